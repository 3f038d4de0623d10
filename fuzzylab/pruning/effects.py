"""The effects and the start of a sum, fitted anew for the rules that it has left."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
lazy from scipy import linalg, optimize

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import ModelError
from fuzzylab.model.adding import Sum, linked
from fuzzylab.model.floors import NOISE
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.pruning.firing import output_spreads

# Pulls towards the old values, which hold what the rows say little about. In a class that a rule
# sets apart, the effect would otherwise grow without end.
_PULL_ON_NUMBERS, _PULL_ON_CLASSES, _PULL_ON_STARTS = 0.01, 0.25, 1e-7
_MOST_STEPS, _MOST_HALVINGS = 50, 20
_SETTLED = 1e-9  # a fall of the loss, a row
_MOST_EFFECTS = 2_000
_CELLS_AT_ONCE = 2**18


def has_plain_effects(model: FuzzyModel) -> bool:
    """Whether it is a sum of plain numbers, as `refitted_sum` needs."""
    return type(model.combiner) is Sum and not model.varying


def with_rules(model: FuzzyModel, positions: Iterable[int], data: Dataset) -> FuzzyModel:
    """`model.subset`, but a sum is refitted: its start and effects made up for the other rules."""
    subset = model.subset(positions)
    return refitted_sum(subset, data)[0] if has_plain_effects(model) else subset


def refitted_sum(model: FuzzyModel, data: Dataset) -> tuple[FuzzyModel, list[int]]:
    """The sum of least squared error or log loss, and the positions of the rules that stay in it.

    An effect has the sign of its rows' lift, or is 0. One that was 0 stays so, and a rule without
    effects leaves. The start is free, so the mean chance of a class is its weighted rate.
    """
    if np.count_nonzero(model.definition.consequents) > _MOST_EFFECTS:
        raise ModelError(f"A refit takes a sum of at most {_MOST_EFFECTS:,} effects.")
    fit = _Fit(model, data)
    start, *effects = fit.table(fit.best()).tolist()
    stay = [r for r, own in enumerate(effects) if any(own)]
    rules = [model.rules[r]._replace(consequent=tuple(effects[r]), labels=None) for r in stay]
    return replace(model.subset(stay), rules=rules, default=start), stay


class _Fit:
    """Newton's method within bounds.

    The unknowns are the starts, and then the size of each effect, which cannot be negative. Each
    has a line of `design`, a score, and a factor that turns it into the data's units.
    """

    def __init__(self, model: FuzzyModel, data: Dataset) -> None:
        self.data, self.domains, self.has_classes = data, model.domains.outputs, data.schema.classes
        self.n_scores = n_scores = data.schema.n_scores
        self.design = np.ones((model.n_rules + 1, data.n_rows))
        self.design[1:] = model.firing(data).T * model.definition.weights[:, None]
        means = data.targets @ data.weights / data.n_rows
        self.units = np.ones(n_scores) if self.has_classes else output_spreads(data)
        old = model.definition.consequents
        lifts = _lift_signs(self.design[1:], data)
        # No effect turns round, so a model that was monotone stays so.
        signs = np.vstack([np.ones(n_scores), lifts * (old * lifts > 0)])
        self.lines, self.scores = np.nonzero(signs)
        self.factors = signs[self.lines, self.scores] * self.units[self.scores]
        effects = np.where(old * signs[1:] > 0, old, 0.0)
        start = np.array(model.combiner.default_for(means.tolist(), bool(self.has_classes)))
        start -= self.design[1:] @ data.weights / data.n_rows @ effects
        self.old = np.vstack([start, effects])[self.lines, self.scores] / self.factors
        pull = _PULL_ON_CLASSES if self.has_classes else _PULL_ON_NUMBERS
        self.pulls = np.where(self.lines > 0, pull, _PULL_ON_STARTS)

    def table(self, unknowns: np.ndarray) -> np.ndarray:
        """The start and then each rule, by score."""
        table = np.zeros((len(self.design), self.n_scores))
        table[self.lines, self.scores] = unknowns * self.factors + 0.0
        return table

    def best(self) -> np.ndarray:
        unknowns = self.old
        loss, outputs = self._loss(unknowns)
        for _ in range(_MOST_STEPS):
            trial = self._aim(unknowns, outputs)
            for _ in range(_MOST_HALVINGS):
                lower, after = self._loss(trial)
                if lower <= loss:
                    break
                trial = (trial + unknowns) / 2
            else:
                break
            fall, unknowns, loss, outputs = loss - lower, trial, lower, after
            if fall <= _SETTLED * self.data.n_rows:
                break
        return unknowns

    def _loss(self, unknowns: np.ndarray) -> tuple[float, np.ndarray]:
        table, data = self.table(unknowns), self.data
        outputs = linked(table[1:].T @ self.design[1:], table[0], self.domains)
        if self.has_classes:
            losses = -np.log(outputs[data.y, np.arange(data.n_rows)].clip(1e-300))
        else:
            losses = self.units**-2 @ (outputs - data.targets) ** 2 / 2
        return losses @ data.weights + self.pulls @ (unknowns - self.old) ** 2 / 2, outputs

    def _aim(self, unknowns: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        """Where the loss would be least if it were quadratic."""
        slopes, curvature = self._derivatives(outputs)
        slopes += self.pulls * (unknowns - self.old)
        curvature[np.diag_indices(len(slopes))] += self.pulls + NOISE * curvature.diagonal()
        root, free = linalg.cholesky(curvature, check_finite=False), self.n_scores
        goal = root @ unknowns - linalg.solve_triangular(root, slopes, "T", check_finite=False)
        sizes = optimize.nnls(root[free:, free:], goal[free:])[0] if goal[free:].size else goal[:0]
        rest = goal[:free] - root[:free, free:] @ sizes
        return np.r_[linalg.solve_triangular(root[:free, :free], rest, check_finite=False), sizes]

    def _derivatives(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lines, scores, weights = self.lines, self.scores, self.data.weights
        errors, rates = (outputs - self.data.targets) * weights, outputs
        if not self.has_classes:  # a row that is cut off at the range does not follow the effects
            low, high = np.transpose([domain.column.limits for domain in self.domains])
            rates = ((low[:, None] < outputs) & (outputs < high[:, None])).astype(float)
            errors *= rates
        own, across = np.zeros((len(lines), len(self.design))), np.zeros((len(lines),) * 2)
        size = max(1, _CELLS_AT_ONCE // len(lines))
        for first in range(0, len(weights), size):
            rows = slice(first, first + size)
            roots = np.sqrt(weights[rows])
            design = self.design[:, rows] * roots
            moved = design[lines] * rates[scores, rows]
            own += moved @ design.T
            if self.has_classes:
                across += moved @ moved.T
        scales = self.factors / self.units[scores]
        slopes = (self.design @ errors.T)[lines, scores] * scales / self.units[scores]
        curvature = own[:, lines] * (scores == scores[:, None]) - across
        return slopes, curvature * scales * scales[:, None]


def _lift_signs(firing: np.ndarray, data: Dataset) -> np.ndarray:
    """Rules x scores: on which side of the overall mean the printed figures lie, if on any."""
    means = data.targets @ data.counts / data.counts.sum()
    deviations = (data.targets - means[:, None]) * data.counts
    lifts = firing @ deviations.T
    is_clear = abs(lifts) > NOISE * abs(deviations).sum(axis=1)
    return np.sign(lifts) * (is_clear & (np.ptp(data.targets, axis=1) > 0))
