"""Selectors that keep the head of a relevance ranking.

All take a `measure`, `max_rules` and `refit`. `error` is the objective that they report and that
a `tolerance` applies to: by default `mse`, `rse` for several outputs, or `f_score`;
for classes whose rules add up, `log_loss`.
"""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import ESTIMATE, by_rank, count_above_gap, measured, name_of, score, usual_error
from fuzzylab_plugins.rule_selection.pool import Pool

_MEASURE = fl.Part("relevance", "pqr")
_ERROR = fl.Part("objective", None)
_TOLERANCE = 0.05
_ROUNDING = 1e-12
_PERFECT = {"f_score": 1.0, "percent_correct": 100.0}  # their error is what they lack of this


def gap(
    model: fl.FuzzyModel, data: fl.Dataset, *, measure: Any = _MEASURE, error: Any = _ERROR,
    max_rules: int | None = None, refit: bool | None = None, relative: bool = False,
) -> fl.Front:  # fmt: skip
    """The rules above the largest break between neighbouring values; with `relative`, by ratio."""
    ranking = _Ranking(model, data, measure, error, max_rules, refit)
    return ranking.front([count_above_gap(ranking.values, relative)])


def threshold(
    model: fl.FuzzyModel, data: fl.Dataset, *, measure: Any = _MEASURE, error: Any = _ERROR,
    max_rules: int | None = None, refit: bool | None = None, threshold: float | None = None,
) -> fl.Front:  # fmt: skip
    """The rules whose value is at least `threshold`; by default, at least the mean value."""
    if threshold is not None:
        check_number("threshold", threshold, -np.inf)
    ranking = _Ranking(model, data, measure, error, max_rules, refit)
    values = ranking.values
    if threshold is None:
        threshold = min(values.mean(), values.max()) if len(values) else 0.0
    return ranking.front([int((values >= threshold).sum())])


def forward(
    model: fl.FuzzyModel, data: fl.Dataset, *, measure: Any = _MEASURE, error: Any = _ERROR,
    max_rules: int | None = None, refit: bool | None = None, tolerance: float = _TOLERANCE,
) -> fl.Front:  # fmt: skip
    """Add rules by rank until the error is within `tolerance`, a share of the whole model's."""
    ranking = _Ranking(model, data, measure, error, max_rules, refit, tolerance)
    return ranking.front([next(filter(ranking.is_within, ranking.lengths), ranking.longest)])


def backward(
    model: fl.FuzzyModel, data: fl.Dataset, *, measure: Any = _MEASURE, error: Any = _ERROR,
    max_rules: int | None = None, refit: bool | None = None, tolerance: float = _TOLERANCE,
) -> fl.Front:  # fmt: skip
    """Drop the least relevant rule for as long as the error stays within `tolerance`."""
    ranking = _Ranking(model, data, measure, error, max_rules, refit, tolerance)
    passing = takewhile(ranking.is_within, reversed(ranking.lengths))
    return ranking.front([min(passing, default=ranking.longest)])


def subgroups(
    model: fl.FuzzyModel, data: fl.Dataset, *, measure: Any = _MEASURE, error: Any = _ERROR,
    max_rules: int | None = None, refit: bool | None = None, tolerance: float = _TOLERANCE,
) -> fl.Front:  # fmt: skip
    """Every head of the ranking whose error is within `tolerance`. The smallest is the pick."""
    ranking = _Ranking(model, data, measure, error, max_rules, refit, tolerance)
    return ranking.front(list(filter(ranking.is_within, ranking.lengths)) or [ranking.longest])


class _SmallestFirst(fl.Front):
    """Every member is good enough, so the pick is the smallest."""

    def best(self, max_rules: int | None = None) -> fl.FuzzyModel:
        pick = super().best(max_rules)
        return self[0] if self[0].n_rules <= pick.n_rules else pick


class _Ranking:
    """A model's rules by relevance. A length stands for the subset of that many from the top."""

    def __init__(
        self, model: fl.FuzzyModel, data: fl.Dataset, measure: Any, error: Any,
        max_rules: int | None, refit: bool | None, tolerance: float = 0.0,
    ) -> None:  # fmt: skip
        check_number("tolerance", tolerance, 0, 1e100)
        if measure is None:
            raise SettingError("Selection by ranking needs a measure.")
        self.pool, self.values = Pool(model, data, refit), measured(measure, model, data)
        self.order = by_rank(self.values)
        self.longest = min(model.n_rules, max_rules or model.n_rules)
        self.lengths = range(1, self.longest + 1)
        by_chances = model.adds_up and data.schema.classes
        usual = "log_loss" if by_chances else usual_error(data.schema)
        self.error = error or fl.registry.get("objective", usual)
        self.estimate = "penalised_log_loss" if by_chances else "penalised_error"
        self.name = name_of(self.error)
        maximised = getattr(getattr(self.error, "func", self.error), "maximize", False)
        self.weight = 1.0 if maximised else -1.0
        whole = self._loss(fl.Candidate(model, data))
        shortfall = abs(whole + _PERFECT.get(self.name, 0.0))
        self.bound = whole + shortfall * tolerance + abs(whole) * _ROUNDING

    def is_within(self, length: int) -> bool:
        return self._loss(self._candidate(length)) <= self.bound

    def front(self, lengths: Iterable[int]) -> fl.Front:
        estimate = fl.registry.get("objective", self.estimate)
        members: dict[bytes, fl.FuzzyModel] = {}
        for length in lengths:
            candidate = self._candidate(min(length, self.longest))
            scores = {
                self.name: score(self.name, self.error, candidate),
                "rules": candidate.n_rules,
                ESTIMATE: estimate(candidate),
            }
            kept = candidate.rules.kept.tobytes()  # a refit may leave two heads the same rules
            members.setdefault(kept, candidate.model.annotated(scores, {}))
        return _SmallestFirst(members.values(), (self.name, "rules"), (self.weight, -1.0))

    def _candidate(self, length: int) -> fl.Candidate:
        return fl.Candidate(self.pool.subset(np.sort(self.order[:length])), self.pool.data)

    def _loss(self, candidate: fl.Candidate) -> float:
        return -self.weight * score(self.name, self.error, candidate)
