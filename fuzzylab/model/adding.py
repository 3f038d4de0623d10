"""Rules that add up, as on a scorecard."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.model.combination import Combination, scaled_rows
from fuzzylab.model.domain import Domain
from fuzzylab.model.fired import ELSE, LIMIT, Fired, Votes, in_order
from fuzzylab.model.voting import weighted_values

_LEAST_CHANCE = 1e-300


class Sum(Combination):
    """The start plus each rule's effects times its strength; for classes, the softmax of that."""

    words = "their sum"
    account = (
        "Every row begins at the start, and each rule has its effect as far as the row matches it."
    )
    outvoted = "Fired without an effect"
    adds_up = True

    def check(self, model: Any) -> None:
        if model.else_weight:
            raise ModelError(
                "Rules that add up have a start and no ELSE, so else_weight must be 0."
            )

    def shares(self, fired: Fired) -> np.ndarray:
        return fired.pulls

    def outputs(self, fired: Fired) -> np.ndarray:
        return linked(in_order(weighted_values(fired)), fired.default, fired.outputs)

    def votes(self, fired: Fired) -> Votes:
        effects, every_row = weighted_values(fired), np.arange(fired.n_rows)
        total = in_order(effects)
        start, end = (linked(t, fired.default, fired.outputs) for t in (0 * total, total))
        if fired.outputs[0].column.categories:
            effects, cut, units = _as_chances(effects, total, start, end), 0 * end, np.ones(1)
        else:
            start = 0 * total + fired.default[:, None]
            cut = end - (total + start)
            units = np.array([domain.column.span or 1.0 for domain in fired.outputs])
        rules, rows = fired.lines()
        adds = effects[rules, :, rows]
        sizes = (np.abs(adds) / units).sum(axis=1)
        moved = np.bincount(rows, sizes, fired.n_rows)
        votes = Votes.of_rules(fired, rules, rows, sizes / np.where(moved, moved, 1)[rows], adds)
        limited = np.flatnonzero(cut.any(axis=0))
        votes = votes.beside(ELSE, every_row, (moved == 0).astype(float), start.T)
        return votes.beside(LIMIT, limited, np.zeros(len(limited)), cut.T[limited])

    def design(self, firing: Any, roots: np.ndarray) -> Any:
        return scaled_rows(firing, roots)

    def default_for(self, outputs: Sequence[float], for_classes: bool) -> Sequence[float]:
        return np.log(np.maximum(outputs, _LEAST_CHANCE)).tolist() if for_classes else outputs


def linked(effects: np.ndarray, start: np.ndarray, outputs: Sequence[Domain]) -> np.ndarray:
    """From summed effects, scores x rows, to numbers within their ranges or to chances."""
    scores = effects + start[:, None]
    if not outputs[0].column.categories:
        low, high = np.transpose([domain.column.limits for domain in outputs])
        return scores.clip(low[:, None], high[:, None], out=scores)
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    return np.divide(scores, in_order(scores), out=scores)


def _as_chances(
    effects: np.ndarray, total: np.ndarray, start: np.ndarray, end: np.ndarray
) -> np.ndarray:
    """Each rule's part of the change in each class's chance, whatever the order of the rules.

    The chance that class k takes from class j is end[k]·start[j] - start[k]·end[j]. It is shared
    among the rules by how much each lifts the score of k above that of j.
    """
    crossed = end.T[:, :, None] * start.T[:, None]
    lead = np.maximum(np.abs(total.T[:, :, None] - total.T[:, None]), _LEAST_CHANCE)
    rates = np.maximum(crossed, crossed.mT) * (-np.expm1(-lead) / lead)
    by_row = effects.T
    return (rates.sum(axis=2, keepdims=True) * by_row - rates @ by_row).T
