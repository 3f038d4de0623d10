"""Measures that hand out the values of a decomposition of P to its columns."""

from typing import Any

import numpy as np
from scipy import linalg

from fuzzylab.errors import DataError, check_number
from fuzzylab.kit import blockwise, count_above_gap
from fuzzylab_plugins.relevance.reduction import checked, reduced


@blockwise
def pqr(P: Any, y: Any = None) -> np.ndarray:
    """|R_kk| of the pivoted QR factorisation, for the k-th pivot."""
    R, order = _pivoted(reduced(P))
    return _handed_out(np.abs(R.diagonal()), order, len(order))


@blockwise
def svd(P: Any, y: Any = None) -> np.ndarray:
    """Each singular value, for the unused rule that weighs most in its right vector."""
    singular, vectors = _decomposed(reduced(P))
    weights, order = np.abs(vectors), []
    for vector in weights:
        order.append(vector.argmax())
        weights[:, order[-1]] = -1
    return _handed_out(singular, np.array(order, dtype=int), weights.shape[1])


@blockwise
def ed(P: Any, y: Any = None) -> np.ndarray:
    """Eigenvalues of PᵀP. They are the squares of the singular values, so `svd` ranks alike."""
    return svd(P) ** 2


@blockwise
def svd_qr(P: Any, y: Any = None, *, rank: int | None = None) -> np.ndarray:
    """Singular values, in the pivot order of the first `rank` right vectors (to the gap)."""
    A = reduced(P)
    return _by_subset_selection(A, A.shape[1], rank)


@blockwise
def tls(P: Any, y: Any, *, rank: int | None = None) -> np.ndarray:
    """Total least squares: `svd_qr` on the decomposition of [P y]."""
    if y is None:
        raise DataError("The tls measure needs the target y.")
    P, targets = checked(P, y)
    return _by_subset_selection(reduced(P, targets), P.shape[1], rank)


@blockwise
def d_svd(P: Any, y: Any = None, *, rank: int | None = None) -> np.ndarray:
    """Singular values, in the order of the rules' σ²-weighted parts in the first `rank` vectors."""
    singular, vectors = _decomposed(reduced(P))
    leading = slice(_rank(singular, rank))
    parts = singular[leading] ** 2 @ vectors[leading] ** 2
    return _handed_out(singular, np.argsort(-parts, kind="stable"), len(parts))


def _by_subset_selection(A: np.ndarray, n_rules: int, rank: int | None) -> np.ndarray:
    singular, vectors = _decomposed(A)
    singular = singular[:n_rules]
    rank = _rank(singular, rank)
    if rank == A.shape[1]:
        rank = 0  # a full set of vectors favours no rule
    order = _pivoted(vectors[:rank, :n_rules])[1]
    if rank < len(singular):
        # The vectors say nothing of the later rules: pivot on what the first ones leave of them.
        remainder = linalg.qr(A[:, order], mode="r")[0][rank:, rank:]
        order[rank:] = order[rank:][_pivoted(remainder)[1]]
    return _handed_out(singular, order, n_rules)


def _rank(singular: np.ndarray, given: int | None) -> int:
    if given is None:
        return count_above_gap(singular)
    check_number("rank", given, 1, whole=True)
    return min(given, len(singular))


def _decomposed(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not A.size:
        return np.zeros(0), A[:0]
    return linalg.svd(A, full_matrices=False, check_finite=False)[1:]


def _pivoted(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not A.size:
        return A, np.arange(A.shape[1])
    return linalg.qr(A, mode="r", pivoting=True, check_finite=False)


def _handed_out(spectrum: np.ndarray, order: np.ndarray, n_rules: int) -> np.ndarray:
    """The k-th value for the k-th rule in `order`, and 0 for rules past the last value."""
    values = np.zeros(n_rules)
    values[order[: len(spectrum)]] = spectrum
    return values
