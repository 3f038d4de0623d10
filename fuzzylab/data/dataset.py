"""Training rows as numbers: what every component works on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from fuzzylab.data.schema import Schema, read_only

_ROUNDING = 1e-12


class Rows(NamedTuple):
    """Inputs in any memory order: input v of row i is `flat[offsets[v] + i * step]`."""

    flat: np.ndarray
    offsets: np.ndarray
    step: int
    n_rows: int

    @classmethod
    def of_lines(cls, values: np.ndarray, positions: Any, n_inputs: int) -> Rows:
        """A view of `values`, which has a line for each of the inputs at `positions`."""
        offsets = np.zeros(n_inputs, np.int64)
        offsets[positions] = np.arange(len(values)) * values.shape[1]
        return cls(read_only(values.reshape(-1)), offsets, 1, values.shape[1])

    def column(self, position: int) -> np.ndarray:
        """One input's values. A gap is NaN."""
        return self.flat[self.offsets[position] :: self.step][: self.n_rows]

    def blocks(self, size: int) -> Iterator[tuple[slice, Rows]]:
        """At most `size` rows at a time, each block with its place. There is at least one."""
        for start in range(0, max(1, self.n_rows), size):
            offsets, n_rows = self.offsets + start * self.step, min(size, self.n_rows - start)
            yield slice(start, start + n_rows), Rows(self.flat, offsets, self.step, n_rows)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Encoded rows. Arrays are read-only, and each column of the table is contiguous.

    Attributes:
        table: (inputs + outputs) x rows, in the data's units; gaps filled, categories as codes.
        weights: sample weight times class weight, with mean 1.
        class_weights: the class weights that `weights` includes; empty for regression.
        baseline: the ELSE consequent: the mean or class frequencies of all training rows.
        rows: where a sample's rows stand among the training rows; None for all of them.
        gaps: inputs x rows, true where a gap was filled; None if there is none.
        scale: what `weights` were divided by, to have the mean 1.
    """

    schema: Schema
    table: np.ndarray
    weights: np.ndarray
    class_weights: np.ndarray
    baseline: np.ndarray
    rows: np.ndarray | None = None
    gaps: np.ndarray | None = None
    scale: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", read_only(np.ascontiguousarray(self.table)))
        object.__setattr__(self, "weights", read_only(self.weights))

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = self.table, self.weights, self.class_weights, self.baseline, self.rows, self.gaps
        return Dataset, (self.schema, *arrays, self.scale)

    @property
    def n_rows(self) -> int:
        return self.table.shape[1]

    @property
    def n_inputs(self) -> int:
        return len(self.schema.inputs)

    @property
    def task(self) -> str:
        return self.schema.task

    @cached_property
    def values(self) -> np.ndarray:
        """Inputs x rows."""
        return self.table[: self.n_inputs]

    @cached_property
    def scaled(self) -> np.ndarray:
        """Inputs x rows, numeric ones scaled to [0, 1] by the training range."""
        low, high, _, n_categories = self.schema.bounds[: self.n_inputs].T
        scaled = self.values - low[:, None]
        scaled /= np.where(n_categories > 0, 1.0, high - low)[:, None]
        return read_only(scaled)

    @cached_property
    def y(self) -> np.ndarray:
        """Class codes, or the target a row, or rows x outputs when there are several."""
        if self.schema.classes:
            return read_only(self.table[-1].astype(np.int64))
        return self.table[-1] if len(self.schema.outputs) == 1 else self.targets.T

    @cached_property
    def targets(self) -> np.ndarray:
        """Outputs x rows, or for classes one row of indicators a class."""
        if self.schema.classes:
            codes = np.arange(len(self.schema.classes))
            return read_only((codes[:, None] == self.y).astype(float))
        return self.table[self.n_inputs :]

    @cached_property
    def counts(self) -> np.ndarray:
        """The sample weights as they were given, without class weights: 1 a row by default."""
        counts = self.weights * self.scale
        if self.schema.classes:
            counts = counts / np.where(self.class_weights > 0, self.class_weights, 1.0)[self.y]
        whole = counts.round()  # dividing and multiplying must not leave 0.999... of a row
        return read_only(np.where(abs(counts - whole) <= _ROUNDING * whole, whole, counts))

    @cached_property
    def as_rows(self) -> Rows:
        """The inputs as models take them, with the gaps open again."""
        values = self.values if self.gaps is None else np.where(self.gaps, np.nan, self.values)
        return Rows.of_lines(values, slice(None), self.n_inputs)

    def take(self, rows: np.ndarray, weights: np.ndarray | None = None) -> Dataset:
        """A sample of the rows. `weights` multiply the weights that those rows have."""
        combined = self.weights[rows] if weights is None else self.weights[rows] * weights
        return replace(
            self,
            table=self.table.take(rows, axis=1),
            weights=combined / combined.mean(),
            scale=self.scale * float(combined.mean()),
            rows=rows if self.rows is None else self.rows[rows],
            gaps=None if self.gaps is None else self.gaps.take(rows, axis=1),
        )

    def digest(self) -> str:
        """A hash of the names, values and weights."""
        columns = self.schema.inputs + self.schema.outputs
        digest = sha256(repr([(column.name, column.categories) for column in columns]).encode())
        digest.update(self.table.data)
        digest.update(self.weights.data)
        if self.gaps is not None:
            digest.update(np.packbits(self.gaps).data)
        return digest.hexdigest()
