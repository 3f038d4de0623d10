"""Telling the copies of a row from rows that are equal by chance.

A copy on the other side of a split makes memorised noise look like skill. But in a table of a few
flags equal rows are separate observations, and holding them out together would hide a whole case.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from fuzzylab.data.dataset import Dataset

_MOST_LEVELS = 10  # a column with more different numbers is a measurement
_FEW_CASES = 50
_RELATED = 3  # related columns repeat a row this much more often than unrelated ones would
_LARGEST_SHARE = 0.1  # of the table; a row that is more common could not be split off fairly


class Originals(NamedTuple):
    """`rows` are the positions of the rows that copy no earlier one; `of` indexes them, by row."""

    rows: np.ndarray
    of: np.ndarray

    @property
    def have_copies(self) -> bool:
        return len(self.rows) < len(self.of)

    def with_copies(self, chosen: np.ndarray) -> np.ndarray:
        """The positions of these originals, in their order, each followed by its copies."""
        ranks = np.full(len(self.rows), -1)
        ranks[chosen] = np.arange(len(chosen))
        found = np.flatnonzero(ranks[self.of] >= 0)
        return found[ranks[self.of[found]].argsort(kind="stable")]


def originals_of_table(X: pd.DataFrame, y: pd.Series | pd.DataFrame) -> Originals:
    inputs, targets = ([values for _, values in pd.DataFrame(part).items()] for part in (X, y))
    return _originals(inputs, targets, [values.dtype.kind in "iuf" for values in inputs])


def originals_of_data(data: Dataset) -> Originals:
    inputs = [data.as_rows.column(position) for position in range(data.n_inputs)]
    is_numeric = [not column.categories for column in data.schema.inputs]
    return _originals(inputs, list(data.table[data.n_inputs :]), is_numeric)


def _originals(inputs: list[Any], targets: list[Any], is_numeric: Sequence[bool]) -> Originals:
    n_rows = len(targets[0])
    every, equal = np.arange(n_rows), np.zeros(n_rows, np.int64)
    for values in targets + inputs:
        equal, cases = pd.factorize(equal * n_rows + _codes(values))
        if len(cases) == n_rows:
            return Originals(every, every)
    first, sizes = np.unique(equal, return_index=True, return_counts=True)[1:]
    are_copies = ~_by_chance(inputs, targets, is_numeric, first, sizes)
    sources = np.where(are_copies[equal], first[equal], every)
    return Originals(*np.unique(sources, return_inverse=True))


def _by_chance(
    inputs: list[Any],
    targets: list[Any],
    is_numeric: Sequence[bool],
    first: np.ndarray,
    sizes: np.ndarray,
) -> np.ndarray:
    """For each set of equal rows, whether drawing its values one by one would repeat it so."""
    n_rows, is_measured = sizes.sum(), False
    expected = np.full(len(sizes), float(n_rows))
    for values, numeric in zip(inputs, is_numeric, strict=True):
        totals = _totals(values, first)
        expected *= totals / n_rows
        if numeric and len(levels := _levels(values)) > _MOST_LEVELS:
            # A value that no other row has may have more digits than chance would repeat.
            is_measured = True
            filled = len(levels) * np.diff(levels).min() / np.ptp(levels)
            expected[totals == sizes] *= min(1, filled)
    if not is_measured and len(sizes) <= _FEW_CASES:
        return np.ones(len(sizes), bool)
    of_target = np.prod([_totals(values, first) / n_rows for values in targets], axis=0)
    if not is_measured:  # levels and categories may well settle the target
        of_target = np.maximum(of_target, 0.5)
    return (sizes - 1 <= _RELATED * expected * of_target) | (sizes > _LARGEST_SHARE * n_rows)


def _codes(values: Any) -> np.ndarray:
    return pd.factorize(values, use_na_sentinel=False)[0]


def _totals(values: Any, rows: np.ndarray) -> np.ndarray:
    """How many rows have the value of each of these."""
    codes = _codes(values)
    return np.bincount(codes)[codes[rows]]


def _levels(values: Any) -> np.ndarray:
    numbers = pd.Series(values).to_numpy(float, na_value=np.nan)
    return np.unique(numbers[np.isfinite(numbers)])
