"""FARC-HD's second step: subgroup discovery among the mined rules, by weighted covering."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab import kit
from fuzzylab.errors import SettingError, check_number
from fuzzylab_plugins.farc.itemsets import DIGITS

_LEARNER = fl.Part("rule_learner", "association_rules")


def prescreened(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    learner: Any = _LEARNER,
    times_covered: int = 2,
    max_rows: int = 5_000,
) -> fl.GridRules | fl.FuzzyModel:
    """The few rules of `learner` that cover each row of their class `times_covered` times.

    Args:
        max_rows: a larger table is sampled, class by class, for the learner too.
    """
    if not data.schema.classes:
        raise SettingError("The learner 'prescreened' is for classification, not regression.")
    if learner is None:
        raise SettingError("'prescreened' needs a learner, whose rules it screens.")
    check_number("times_covered", times_covered, 1, whole=True)
    sample = kit.thinned_by_class(data, max_rows)
    rules = learner(sample, grid)
    if not isinstance(rules, fl.GridRules):
        rules = fl.Candidate(rules, sample).model
    inference, kept = rules.inference, []
    classes = inference.consequents.argmax(axis=1)
    for code in np.unique(classes).tolist():
        own = np.flatnonzero(classes == code)
        matches = kit.sparse_firing(inference.only(own), sample).T
        matches.data *= inference.weights[own].repeat(np.diff(matches.indptr))
        kept += own[_covering(matches, sample.y == code, sample.weights, times_covered)].tolist()
    if isinstance(rules, fl.FuzzyModel):
        return rules.subset(kept)
    return fl.GridRules(
        rules.grid,
        data,
        rules.labels[kept],
        consequents=inference.consequents[kept],
        weights=inference.weights[kept],
        t_norm=rules.t_norm,
        combination=rules.combination,
    )


def _covering(matches: Any, in_class: np.ndarray, weights: np.ndarray, times: int) -> list[int]:
    """The rules of one class, as they are picked. `matches` is rules x rows, sparse by rules."""
    prior = weights @ in_class / weights.sum()
    covered, is_free = np.zeros(len(weights)), np.ones(matches.shape[0], bool)
    picked: list[int] = []
    while True:
        left = np.where(covered < times, weights / (covered + 1), 0.0)
        own, totals = matches @ (left * in_class), matches @ left
        is_free &= own > 0
        if not (rules := np.flatnonzero(is_free)).size:
            return picked
        merits = own[rules] / (left @ in_class) * (own[rules] / totals[rules] - prior)
        picked.append(best := int(rules[merits.round(DIGITS).argmax()]))
        is_free[best] = False
        covered[matches.indices[matches.indptr[best] : matches.indptr[best + 1]]] += 1
