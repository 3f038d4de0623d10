"""Giving each edge of a crisp rule the slope that keeps the rule purest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import fuzzylab as fl

_TIE = 1e-9
# A trapezoid's foot, the end of its core on that side, and the direction away from the core.
_SIDES = ("a", "b", -1), ("d", "c", 1)


def degrees_of(
    conditions: Sequence[fl.Condition], model: fl.FuzzyModel, data: fl.Dataset
) -> np.ndarray:
    """Conditions x rows."""
    return np.array(
        [
            c.degree(data.values[data.schema.index[c.column]], model.domains[c.column])
            for c in conditions
        ]
    ).reshape(len(conditions), data.n_rows)


def softened(
    rule: fl.Rule, model: fl.FuzzyModel, data: fl.Dataset, is_positive: np.ndarray
) -> tuple[fl.Condition, ...]:
    """The rule's conditions, with a slope in place of each vertical edge that has rows beyond."""
    conditions: list[Any] = list(rule.conditions)
    beyond = {}  # by place and foot: the input's values, and how far each lies past the edge
    for place, condition in enumerate(conditions):
        for foot, edge, away in _SIDES if type(condition) is fl.Trapezoid else ():
            values = data.values[data.schema.index[condition.column]]
            distances = away * (values - getattr(condition, edge))
            if getattr(condition, foot) == getattr(condition, edge) and distances.max() > 0:
                beyond[place, foot] = values, distances
    degrees, purity = degrees_of(conditions, model, data), 0.0
    while beyond:
        fails = degrees == 0
        n_failed, found = fails.sum(axis=0), {}
        for (place, foot), (_, distances) in beyond.items():
            is_past = distances > 0
            rows = np.flatnonzero((n_failed == fails[place]) & (is_past | ~fails[place]))
            weights = data.weights[rows] * np.where(is_past[rows], 1.0, degrees[place, rows])
            if best := purest_foot(distances[rows], weights, is_positive[rows]):
                found[place, foot] = best[0], rows[best[1]]
        if not found:
            break
        place, foot = max(found, key=lambda side: round(found[side][0] / _TIE))
        if found[place, foot][0] < purity - _TIE:
            break
        purity, row = found[place, foot]
        conditions[place] = replace(conditions[place], **{foot: beyond.pop((place, foot))[0][row]})
        degrees[place] = degrees_of([conditions[place]], model, data)[0]
    for (place, foot), (values, distances) in beyond.items():
        nearest = np.where(distances > 0, distances, np.inf).argmin()
        conditions[place] = replace(conditions[place], **{foot: values[nearest]})
    return tuple(conditions)


def purest_foot(
    distances: np.ndarray, weights: np.ndarray, is_positive: np.ndarray
) -> tuple[float, int] | None:
    """The best share of positives that a slope gives, and the row at its foot; of equals, the far.

    `distances` say how far past the edge each row is. None if no row is, or all are.
    """
    is_past, both = distances > 0, np.array([weights * is_positive, weights])
    inside, past = both[:, ~is_past].sum(axis=1, keepdims=True), np.flatnonzero(is_past)
    if not (len(past) and inside[1, 0]):
        return None
    past = past[distances[past].argsort()]
    # With the foot at distance s, a nearer row at distance d counts 1 - d / s.
    nearer, reach = both[:, past], distances[past]
    positives, totals = inside + nearer.cumsum(axis=1) - (nearer * reach).cumsum(axis=1) / reach
    purities = positives / totals
    return purities.max(), past[np.flatnonzero(purities >= purities.max() - _TIE)[-1]]
