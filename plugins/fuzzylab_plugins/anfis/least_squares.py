"""All consequents at once, drawn towards one shared formula as far as the rows call for."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg

import fuzzylab as fl

_SHARED = 3.0  # the shared formula may be this many times as large as a rule's own part
_RIDGES = np.logspace(-9, 3, 49)  # for each row
_ROUNDING = 1e-13
_CELLS_AT_ONCE = 2**20


class Scaling:
    """The used numeric inputs and the targets, each about its mean and in its spread."""

    def __init__(self, data: fl.Dataset, used: np.ndarray) -> None:
        self.inputs = used[data.schema.bounds[used, 3] == 0]
        self._names = [data.schema.inputs[v].name for v in self.inputs]
        self._x, self._y = (
            _means_and_spreads(lines, data.weights)
            for lines in (data.values[self.inputs], data.targets)
        )

    def terms(self, data: fl.Dataset) -> np.ndarray:
        """(1, then the inputs) x rows."""
        means, spreads = self._x[:, :, None]
        return np.vstack([np.ones(data.n_rows), (data.values[self.inputs] - means) / spreads])

    def targets(self, data: fl.Dataset) -> np.ndarray:
        means, spreads = self._y[:, :, None]
        return (data.targets - means) / spreads

    def formulas(self, factors: np.ndarray) -> tuple[fl.Linear, ...]:
        """One rule's consequent in the data's units, from outputs x terms."""
        (x_means, x_spreads), (y_means, y_spreads) = self._x, self._y
        slopes = factors[:, 1:] * y_spreads[:, None] / x_spreads
        intercepts = y_means + y_spreads * factors[:, 0] - slopes @ x_means
        return tuple(
            fl.Linear(intercept, [t for t in zip(self._names, line, strict=True) if t[1]])
            for intercept, line in zip(intercepts.tolist(), slopes.tolist(), strict=True)
        )


def _means_and_spreads(lines: np.ndarray, weights: np.ndarray) -> np.ndarray:
    first = lines[:, :1]  # measured from a value, a constant line has no spread at all
    offsets = (lines - first) @ weights / weights.sum()
    spreads = np.sqrt((lines - first - offsets[:, None]) ** 2 @ weights / weights.sum())
    return np.array([first[:, 0] + offsets, np.where(spreads > 0, spreads, 1.0)])


class Equations(NamedTuple):
    """The normal equations. Each rule's formula is its own unknowns plus a multiple of all rules'.

    A ridge on these unknowns therefore holds back the rules' differences far more than their mean.
    """

    gram: np.ndarray
    moments: np.ndarray
    squares: np.ndarray
    n_rules: int
    n_rows: int

    @classmethod
    def of(
        cls, shares: np.ndarray, terms: np.ndarray, targets: np.ndarray, weights: np.ndarray
    ) -> Self:
        """From rules x rows, terms x rows and outputs x rows."""
        (n_rules, n_rows), roots = shares.shape, np.sqrt(weights)
        mixed = (shares + _SHARED / np.sqrt(n_rules) * shares.sum(axis=0)) * roots
        size, targets = n_rules * len(terms), targets * roots
        gram, moments = np.zeros((size, size)), np.zeros((size, len(targets)))
        for rows in stretches(n_rows, size):
            design = (mixed[:, None, rows] * terms[:, rows]).reshape(size, -1)
            gram += design @ design.T
            moments += design @ targets[:, rows].T
        return cls(gram, moments, (targets**2).sum(axis=1), n_rules, n_rows)

    def plus(self, other: Self) -> Self:
        """With the rows of `other` too."""
        return self._replace(
            gram=self.gram + other.gram,
            moments=self.moments + other.moments,
            squares=self.squares + other.squares,
            n_rows=self.n_rows + other.n_rows,
        )

    def likeliest_ridge(self) -> tuple[float, float]:
        """The ridge under which the targets are likeliest, and -2 ln of that likelihood."""
        sizes, axes = np.linalg.eigh(self.gram)
        sizes, ridges = sizes.clip(0), np.maximum(_RIDGES * self.n_rows, self._least_ridge)[:, None]
        left = self.squares - (1 / (sizes + ridges)) @ (axes.T @ self.moments) ** 2
        misfits = self.n_rows * np.log(left.clip(_ROUNDING * self.n_rows))
        costs = (misfits + np.log1p(sizes / ridges).sum(axis=1, keepdims=True)).sum(axis=1)
        return ridges.item(costs.argmin()), costs.min()

    def solve(self, ridge: float) -> tuple[np.ndarray, float]:
        """Rules x outputs x terms, and the sum of their squared errors and the ridge's charge."""
        held = self.gram + max(ridge, self._least_ridge) * np.eye(len(self.gram))
        root = linalg.cho_factor(held.T, overwrite_a=True, check_finite=False)
        unknowns = linalg.cho_solve(root, self.moments, check_finite=False)
        own = unknowns.reshape(self.n_rules, -1, len(self.squares)).mT
        error = self.squares.sum() - (unknowns * self.moments).sum()
        return own + _SHARED / np.sqrt(self.n_rules) * own.sum(axis=0), error

    @property
    def _least_ridge(self) -> float:
        return _ROUNDING * max(self.gram.trace(), 1.0)


def stretches(n_rows: int, width: int) -> Iterator[slice]:
    """Rows in turn, so that a matrix of this width never stands whole in memory."""
    size = max(_CELLS_AT_ONCE // width, width)
    return (slice(start, start + size) for start in range(0, n_rows, size))
