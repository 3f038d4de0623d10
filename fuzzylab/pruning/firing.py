"""Firing matrices that never stand in memory as dense rows x rules."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.rows import thinned
from fuzzylab.model.fuzzy_model import FuzzyModel, Inference

_CHUNK_CELLS = 2**18
_PILOT_ROWS = 256
_FEWEST_ROWS_TO_SORT = 10_000
_MOST_INPUTS_TO_SORT_BY = 12


def blockwise[Measure: Callable[..., Any]](measure: Measure) -> Measure:
    """Mark a relevance measure that reads only `P.shape` and `P[start:stop]`, in any row order.

    It is given a `LazyShares` in place of an array.
    """
    measure.blockwise = True  # type: ignore[attr-defined]
    return measure


class LazyShares:
    """P, the design matrix of the model's combination, computed for a slice of rows.

    Rows are scaled by the root of their weight, as in weighted least squares.
    With `grouped`, `order` puts like rows together, so that few rules fire in any one slice.
    """

    def __init__(self, model: FuzzyModel, data: Dataset, grouped: bool = False) -> None:
        rules = model.inference
        self.shape = data.n_rows, model.n_rules
        self._rules, self._design, self._data = rules, model.combiner.design, data
        grouped = grouped and data.n_rows >= _FEWEST_ROWS_TO_SORT
        self.order = _near_rows_together(rules, data) if grouped else np.arange(data.n_rows)

    def __getitem__(self, rows: slice) -> np.ndarray:
        chosen = self.order[rows]
        values = self._data.as_rows.flat.reshape(-1, self.shape[0]).take(chosen, axis=1)
        firing = self._rules.firing(Rows.of_lines(values, slice(None), len(values)))
        return self._design(firing, np.sqrt(self._data.weights[chosen]))


def weighted_targets(data: Dataset, origin: Any = 0.0) -> np.ndarray:
    """The y that goes with P: a vector, or a column an output or class."""
    targets = (data.targets.T - origin) / output_units(data) * np.sqrt(data.weights)[:, None]
    return targets[:, 0] if targets.shape[1] == 1 else targets


def output_units(data: Dataset) -> np.ndarray:
    """Several outputs count alike, each in its standard deviations. Other targets stay as is."""
    return np.ones(data.schema.n_scores) if len(data.schema.outputs) == 1 else output_spreads(data)


def output_spreads(data: Dataset) -> np.ndarray:
    """Each output's weighted standard deviation; 1 for a constant."""
    centred = data.targets - np.average(data.targets, axis=1, weights=data.weights)[:, None]
    spreads = np.sqrt(np.average(centred**2, axis=1, weights=data.weights))
    return np.where(np.ptp(data.targets, axis=1) * spreads > 0, spreads, 1.0)


def sparse_shares(model: FuzzyModel, data: Dataset) -> sparse.csc_array:
    """P as a sparse matrix."""
    return model.combiner.design(sparse_firing(model.inference, data), np.sqrt(data.weights))


def sparse_firing(rules: Inference, data: Dataset) -> sparse.csc_array:
    """Rows x rules, neither weighted nor normalised."""
    strengths, rows, counts = [np.zeros(0)], [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for chunk in firing_in_chunks(rules, data):
        fired = np.flatnonzero(chunk > 0)
        line_starts = np.arange(len(chunk) + 1) * data.n_rows
        counts.append(np.diff(fired.searchsorted(line_starts)))
        strengths.append(chunk.ravel()[fired])
        rows.append((fired - line_starts[:-1].repeat(counts[-1])).astype(np.int32))
    starts = np.concatenate(counts).cumsum().astype(np.int32)
    arrays = np.concatenate(strengths), np.concatenate(rows), starts
    return sparse.csc_array(arrays, shape=(data.n_rows, len(rules.weights)))


def firing_in_chunks(rules: Inference, data: Dataset) -> Iterator[np.ndarray]:
    """Rules x rows, a few rules at a time."""
    n_rules, size = len(rules.weights), max(16, _CHUNK_CELLS // data.n_rows)
    for first in range(0, n_rules, size):
        yield rules.only(np.arange(first, min(first + size, n_rules))).firing(data.as_rows).T


def rules_per_row(rules: Inference, data: Dataset) -> float:
    """About how many rules fire on a row."""
    pilot = thinned(data, _PILOT_ROWS)
    return sparse_firing(rules, pilot).nnz / pilot.n_rows


def like_rows_together(rules: Inference, data: Dataset) -> np.ndarray:
    """An order of the rows in which neighbours tend to fire the very same rules."""
    stretches = []  # within one, no set of that input begins or ends
    for v in _inputs_to_sort_by(rules):
        feet = rules.feet(v)
        feet = feet[np.isfinite(feet)]
        stretches.append(feet.searchsorted(data.values[v]) / max(1, len(feet)))
    if not stretches:
        return np.arange(data.n_rows)
    return KDTree(np.column_stack(stretches), 4, balanced_tree=False).indices


def _near_rows_together(rules: Inference, data: Dataset) -> np.ndarray:
    """Even boxes of rows, for slices so long that they span many sets."""
    inputs = _inputs_to_sort_by(rules)
    if not len(inputs):
        return np.arange(data.n_rows)
    return KDTree(data.scaled[inputs].T.clip(0, 1), 256, compact_nodes=False).indices


def _inputs_to_sort_by(rules: Inference) -> np.ndarray:
    return rules.inputs[:_MOST_INPUTS_TO_SORT_BY]
