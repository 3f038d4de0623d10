"""Partitions that are set once, before any rule is learnt."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_choice

_LABELS = 3
_MARGIN = 0.15  # the share of the rows beyond an outer peak is this over the number of labels
_ROUNDING = 1e-9


class PlacedPartitions:
    """Triangles that are spread evenly over each column's range, or over its rows.

    Args:
        labels: one count, or counts by column; the other columns then get three.
        placement: "uniform" or "quantiles".
        partitions: the user's own, by column. They take the place of both.
    """

    def __init__(
        self,
        data: fl.Dataset,
        *,
        labels: int | Mapping[str, int] = _LABELS,
        placement: str = "quantiles",
        partitions: Mapping[str, Any] | None = None,
    ) -> None:
        check_choice("placement", placement, ("uniform", "quantiles"))
        self.grid = fl.Grid.uniform(data.schema, labels, partitions, _LABELS)
        if placement == "quantiles":
            placed = _at_quantiles(data, self.grid.counts) | dict(partitions or {})
            self.grid = fl.Grid.uniform(data.schema, labels, placed, _LABELS)

    def population(self, n: int) -> list[np.ndarray]:
        return [np.zeros(1) for _ in range(n)]

    def decode(self, genome: np.ndarray) -> fl.Grid:
        return self.grid

    def is_valid(self, genome: np.ndarray) -> bool:
        return np.array_equal(genome, [0])


def _at_quantiles(data: fl.Dataset, counts: np.ndarray) -> dict[str, np.ndarray]:
    """The peaks of each numeric input that has more than one value."""
    rows = np.flatnonzero(data.weights)
    weights = data.weights[rows]
    if data.schema.classes:  # each counts alike, or a rare one in a tail would get no label
        weights = weights / np.bincount(data.y, data.weights)[data.y[rows]]
    found = {
        column.name: _peaks(data.values[v, rows], weights, counts[v])
        for v, column in enumerate(data.schema.inputs)
        if not column.categories
    }
    return {name: peaks for name, peaks in found.items() if len(peaks) > 1}


def _peaks(values: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the values, with equal weights of rows between them."""
    distinct, places = np.unique(values, return_inverse=True)
    if len(distinct) <= count:
        return distinct
    mass = np.bincount(places, weights)
    # A value that most rows share, such as a zero, counts for one label and leaves the others.
    below = np.sort(mass).cumsum()[-count:]
    mass = np.minimum(mass, (below / np.arange(1, count + 1)).min())
    shares = np.linspace(_MARGIN / count, 1 - _MARGIN / count, count)
    return np.unique(distinct[(mass.cumsum() / mass.sum()).searchsorted(shares - _ROUNDING)])
