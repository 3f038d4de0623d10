"""The inputs as the search reads them: a line for each, and one more for each that has gaps."""

from typing import Any, NamedTuple

import numpy as np

import fuzzylab as fl

NUMBER, FLAG, CATEGORIES = range(3)
_FARTHEST, _MARGIN = 7, 0.02
_MOST_QUARTILES = 20
_FAR = 1e6  # in spans; float32 must hold the square


class Cut(NamedTuple):
    """A ramp between two labels of a number, a flag, or a set of categories.

    `members` has a byte for each category: 1 if it is in the set.
    """

    kind: int
    line: int
    members: bytes = b""


class Lines:
    """Numbers count in spans of their bulk from their median, and a flag is 0 or 1.

    Attributes:
        inputs: the input that each line reads.
        twins: the other line of the same input, or the line itself.
        kinds: a flag is a column with two values, or the gaps of a column.
        limits: lines x 2: where ramps may lie.
        is_whole: whether an input holds whole numbers.
        sizes: the number of each line's categories.
        factors: the lines that a rule may have a slope on.
        known: the `Constraints` that the user's knowledge sets, if there are any.
    """

    def __init__(self, data: fl.Dataset, sample: fl.Dataset) -> None:
        columns = data.schema.inputs
        self.with_gaps = np.flatnonzero([] if data.gaps is None else data.gaps.any(axis=1))
        self.inputs = np.r_[: len(columns), self.with_gaps].astype(np.int64)
        self.twins = np.arange(len(self.inputs))
        self.twins[self.with_gaps], self.twins[len(columns) :] = (
            self.twins[len(columns) :].copy(),
            self.with_gaps,
        )
        self.kinds = np.full(len(self.inputs), FLAG)
        ordered, n_rows = np.sort(sample.values, axis=1), sample.n_rows
        # A ramp that reached to the few farthest values would extrapolate on their word alone.
        few = min((n_rows >= 50) + n_rows // 400, _FARTHEST)
        tails = np.array([0, few, n_rows // 10, n_rows // 2])
        (lowest, low, lower, middle), (highest, high, higher, _) = (
            ordered[:, places].T for places in (tails, -1 - tails)
        )
        ends, _ = np.split(data.schema.bounds[: len(columns)].T, 2)
        spans = np.array([higher - lower, high - low, highest - lowest, ends[1] - ends[0]])
        self.centres, self.spans = middle, spans[(spans > 0).argmax(axis=0), range(len(columns))]
        margin = _MARGIN * (high - low)  # where those few are near, they may be a region
        for v, values in enumerate(ordered):  # nor may a common code, such as 9999, set the scale
            distinct = values[np.diff(values, prepend=np.nan) != 0]
            first, third = distinct[[len(distinct) // 4, -1 - len(distinct) // 4]]
            if 0 < _MOST_QUARTILES * (third - first) < self.spans[v]:
                self.centres[v], self.spans[v] = np.clip(middle[v], first, third), third - first
        limits = np.where(low < high, [low - margin, high + margin], ends).clip(*ends)
        at_ends = ((ordered == ends[0, :, None]) | (ordered == ends[1, :, None])).all(axis=1)
        for v, column in enumerate(columns):
            if column.categories:
                self.kinds[v], self.centres[v], self.spans[v] = CATEGORIES, 0, 1
            elif at_ends[v] and np.isin(data.values[v], ends[:, v]).all():
                self.centres[v], self.spans[v] = column.low, column.span
            else:
                self.kinds[v] = NUMBER
        self.limits = ((limits - self.centres) / self.spans).T.clip(-_FAR, _FAR).copy()
        self.is_whole = (ordered == ordered.round()).all(axis=1)
        self.sizes = np.array([len(columns[v].categories) for v in self.inputs])
        self.factors = np.zeros(0, np.int64)
        self.known: Any = None

    def __len__(self) -> int:
        return len(self.inputs)

    def n_lanes(self, n_targets: int) -> int:
        """A lane for each target, and then as many again for each of the `factors`."""
        return n_targets * (1 + len(self.factors))

    def are_kept(self, genome: Any) -> np.ndarray:
        """For each rule, whether the user asked for it."""
        return self.known.are_kept(genome) if self.known else np.zeros(len(genome.rules), bool)

    def are_fixed(self, lines: Any) -> np.ndarray:
        """For each of these lines, whether it has the user's labels."""
        return np.isin(lines, list(self.known.ramps)) if self.known else np.zeros(len(lines), bool)

    def is_gap(self, line: int) -> bool:
        return line >= len(self.centres)

    def read(self, data: fl.Dataset) -> np.ndarray:
        """Lines x rows."""
        x = np.empty((len(self), data.n_rows), np.float32)
        scaled = (data.values - self.centres[:, None]) / self.spans[:, None]
        x[: len(scaled)] = scaled.clip(-_FAR, _FAR, out=scaled)
        x[len(scaled) :] = 0 if data.gaps is None else data.gaps[self.with_gaps]
        return x
