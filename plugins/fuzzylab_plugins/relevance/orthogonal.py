"""Orthogonal least squares: rules taken one by one, by the error that each removes."""

from typing import Any

import numpy as np
from scipy import sparse

from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import DataError, check_number
from fuzzylab.kit import blockwise
from fuzzylab_plugins.relevance.reduction import checked, reduced

# A column has no norm left below these shares of its own squared norm, and of the largest one.
_SPENT, _SPENT_IN_PRODUCTS, _NEGLIGIBLE = 1e-18, 1e-10, 1e-24


@blockwise
def ols(P: Any, y: Any, *, steps: int | None = None) -> np.ndarray:
    """The part of yᵀy/N that each rule explains beyond the rules taken before it.

    With `steps`, stop after taking that many, and give each other rule what it would explain
    next. That suits a sparse P with any number of rules.
    """
    if y is None:
        raise DataError("The ols measure needs the target y.")
    P, targets = checked(P, y)
    if steps is not None:
        check_number("steps", steps, 0, whole=True)
        return _first_steps(sparse.csc_array(P[:]), targets, steps) / len(targets)
    values = np.zeros(P.shape[1])
    _all_steps(reduced(P, targets).T, values)
    return values / len(targets)


ols.leading = lambda P, y, count: ols(P, y, steps=count)  # type: ignore[attr-defined]


@kernel(inline="always")
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel(fastmath={"reassoc"})
def _all_steps(columns: Array, values: Array) -> None:
    """Householder steps on the rules' columns, which the targets' columns follow."""
    n_rules = len(values)
    floor, waiting = np.empty(n_rules), np.ones(len(columns), np.bool_)
    largest = 0.0
    for j in range(n_rules):
        floor[j] = _dot(columns[j], columns[j])
        largest = max(largest, floor[j])
    for j in range(n_rules):
        floor[j] = max(floor[j] * _SPENT, largest * _NEGLIGIBLE)
    mirror = np.zeros(0)
    for step in range(columns.shape[1]):
        best, best_gain, best_norm = -1, 0.0, 0.0
        for j in range(len(columns) - 1, -1, -1):  # targets first: the gains need them reflected
            if not waiting[j]:
                continue
            if step > 0:
                column = columns[j, step - 1 :]
                overlap = _dot(column, mirror)
                for i in range(len(column)):
                    column[i] -= overlap * mirror[i]
            if j >= n_rules:
                continue
            column = columns[j, step:]
            norm, gain = _dot(column, column), 0.0
            waiting[j] = norm > floor[j]
            for target in range(n_rules, len(columns)):
                gain += _dot(column, columns[target, step:]) ** 2 / norm
            if waiting[j] and gain >= best_gain:
                best, best_gain, best_norm = j, gain, np.sqrt(norm)
        if best < 0:
            return
        values[best], waiting[best] = best_gain, False
        mirror = columns[best, step:]
        scale = 1 / np.sqrt(best_norm * (best_norm + abs(mirror[0])))
        mirror[0] += best_norm if mirror[0] >= 0 else -best_norm
        for i in range(len(mirror)):
            mirror[i] *= scale


def _first_steps(P: sparse.csc_array, targets: np.ndarray, steps: int) -> np.ndarray:
    """The same steps from inner products alone, each needing only the rows of the rule taken."""
    by_row = P.tocsr()
    norms = P.power(2).sum(axis=0)
    floor = np.maximum(norms * _SPENT_IN_PRODUCTS, norms.max(initial=0) * _NEGLIGIBLE)
    products = P.T @ targets
    values, waiting = np.zeros(len(norms)), np.ones(len(norms), bool)
    factor = np.empty((min(steps, len(norms)), len(norms)))
    for step in range(len(factor) + 1):
        values[waiting] = 0
        waiting &= norms > floor
        np.divide((products**2).sum(axis=1), norms, out=values, where=waiting)
        if step == len(factor) or not waiting.any():
            break
        best = np.where(waiting, values, -1).argmax()
        waiting[best] = False
        own = slice(*P.indptr[best : best + 2])
        overlaps = P.data[own] @ by_row[P.indices[own]] - factor[:step, best] @ factor[:step]
        factor[step] = overlaps / np.sqrt(norms[best])
        products -= np.outer(factor[step], products[best] / np.sqrt(norms[best]))
        norms -= factor[step] ** 2
    return values
