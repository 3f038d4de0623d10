"""Between the data's units and those of the search."""

from itertools import product

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.compact.screening import MAX_GROUPS

_FENCE = 3.0  # a ramp may reach this many robust ranges past the 0.5% and 99.5% quantiles
_MOST_CORNERED_OUTPUTS = 4
_OUTREACH = 1.3
_MOST_STRAYS = 3
_STRAY_DISTANCE = 30.0


class InputScales:
    """Numbers count in robust ranges (5% to 95%) from their median; categories form groups.

    Attributes:
        limits: inputs x 2: where ramps may lie.
        groups: for each categorical input, the group of each category. The rarest categories of
            a very long list share one.
    """

    def __init__(self, data: fl.Dataset) -> None:
        inputs = data.schema.inputs
        ordered = np.sort(data.values, axis=1)
        tails = (np.array([0, 0.005, 0.05, 0.5]) * data.n_rows).astype(int)
        tails[1:3] = np.maximum(tails[1:3], data.n_rows >= 10)  # so one stray value never counts
        lowest, low, lower, self.centres = ordered[:, tails].T
        highest, high, higher, _ = ordered[:, -1 - tails].T
        spans = np.array([higher - lower, high - low, highest - lowest, [c.span for c in inputs]])
        self.spans = spans[(spans > 0).argmax(axis=0), np.arange(len(inputs))]
        first = np.maximum(lowest - self.centres, low - self.centres - _FENCE * self.spans)
        last = np.minimum(highest - self.centres, high - self.centres + _FENCE * self.spans)
        self.limits = np.column_stack([first, np.maximum(last, first + self.spans)])
        self.limits /= self.spans[:, None]
        self.groups = {
            v: _groups(data.values[v], len(column.categories))
            for v, column in enumerate(inputs)
            if column.categories
        }
        self.is_categorical = np.array([v in self.groups for v in range(len(inputs))])

    def to_search(self, values: np.ndarray) -> np.ndarray:
        scaled = (values - self.centres[:, None]) / self.spans[:, None]
        scaled = scaled.clip(self.limits[:, :1], self.limits[:, 1:]).astype(np.float32)
        for v, groups in self.groups.items():
            scaled[v] = groups[values[v].astype(int)]
        return scaled


def _groups(codes: np.ndarray, n_categories: int) -> np.ndarray:
    commonest_first = np.argsort(
        -np.bincount(codes.astype(int), minlength=n_categories), kind="stable"
    )
    return np.minimum(commonest_first.argsort(), MAX_GROUPS - 1)


class Poles:
    """The points that consequents are mixed from: classes, or extremes of the targets' ranges.

    Attributes:
        points: poles x outputs, in the data's units.
        standard: the same in the search's units; classes have no such columns.
        centres: the consequent of ELSE.
        spreads: each numeric output's standard deviation, which is its unit in the search.
    """

    def __init__(self, data: fl.Dataset) -> None:
        self.centres, self.spreads = data.baseline, np.ones(len(data.baseline))
        if data.schema.classes:
            self.points = np.eye(len(data.baseline))
            self.standard = np.zeros((len(self.points), 0))
            return
        self.ranges = np.array([_range_without_strays(values) for values in data.targets])
        targets = data.targets.clip(self.ranges[:, :1], self.ranges[:, 1:])
        self.centres = (targets * data.weights).mean(axis=1).clip(*self.ranges.T)
        spreads = np.sqrt((targets - self.centres[:, None]) ** 2 @ data.weights / data.n_rows)
        self.spreads[spreads > 0] = spreads[spreads > 0]
        few = len(targets) <= _MOST_CORNERED_OUTPUTS
        self.points = np.array(list(product(*self.ranges))) if few else self._outposts(targets)
        self.standard = np.ascontiguousarray(self.to_search(self.points.T).T)

    def _outposts(self, targets: np.ndarray) -> np.ndarray:
        """Where corners would be too many: points just past rows that lie far from each other."""
        standard = self.to_search(targets)
        rows, distances = [np.square(standard).sum(axis=0).argmax()], np.inf
        while len(rows) < 2**_MOST_CORNERED_OUTPUTS:
            distances = np.minimum(distances, np.square(standard.T - standard[:, rows[-1]]).sum(1))
            rows.append(np.argmax(distances))
        outwards = targets[:, np.unique(rows)].T - self.centres
        return (self.centres + _OUTREACH * outwards).clip(*self.ranges.T)

    def __len__(self) -> int:
        return len(self.points)

    def to_search(self, targets: np.ndarray) -> np.ndarray:
        targets = targets.clip(self.ranges[:, :1], self.ranges[:, 1:])
        return (targets - self.centres[:, None]) / self.spreads[:, None]


def _range_without_strays(values: np.ndarray) -> tuple[float, float]:
    """Strays are the very few values that lie many times the others' range away from them."""
    ordered, few = np.sort(values), min(len(values) // 20, _MOST_STRAYS)
    low, high = ordered[few], ordered[-1 - few]
    reach = _STRAY_DISTANCE * (high - low) or np.inf
    kept = ordered[(ordered >= low - reach) & (ordered <= high + reach)]
    return kept[0], kept[-1]
