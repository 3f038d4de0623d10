"""Shrink a tall matrix to a small one with the same inner products between its columns.

Every measure depends on those products alone. Blocks of rows are factorised by QR and merged in
pairs, so memory does not grow with the rows, and small values keep the digits that PᵀP would lose.
Each block leaves out the rules that do not fire in it.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from fuzzylab.errors import DataError

MAX_SIDE = 6_000
_BLOCK_CELLS = 2**21
_BLOCK_ROWS = 8192
_PANEL = 32


class _Piece(NamedTuple):
    columns: np.ndarray
    values: np.ndarray


def checked(P: Any, y: Any = None) -> tuple[Any, np.ndarray]:
    """P as something whose rows can be sliced, and y as rows x targets."""
    P = P if hasattr(P, "shape") else np.asarray(P)
    if len(P.shape) != 2 or P.shape[0] == 0:
        raise DataError(f"P must be rows x rules with at least one row, not shape {P.shape}.")
    if y is None:
        return P, np.empty((P.shape[0], 0))
    try:
        targets = np.asarray(y, dtype=float)
    except ValueError:
        raise DataError("y must be numeric; give classes as one indicator column each.") from None
    if targets.ndim not in (1, 2) or len(targets) != P.shape[0]:
        raise DataError(f"P has {P.shape[0]} rows, but y has the shape {targets.shape}.")
    return P, targets.reshape(len(targets), -1)


def reduced(P: Any, y: Any = None) -> np.ndarray:
    """A with AᵀA = [P y]ᵀ[P y], and no more rows than columns."""
    P, targets = checked(P, y)
    n_rows, n_rules = P.shape
    if min(n_rows, n_rules) * n_rules > MAX_SIDE**2:
        raise DataError(
            f"Ranking {n_rules:,} rules on {n_rows:,} rows is past the limit of {MAX_SIDE:,} rules "
            "on as many rows. Shrink the model first, with max_rules or the spea2 selector."
        )
    piece = _reduce_rows(P, targets, 0, n_rows)
    whole = np.zeros((max(1, min(piece.values.shape)), n_rules + targets.shape[1]), order="F")
    if piece.values.size:
        is_tall = len(piece.values) > len(piece.columns)
        whole[:, piece.columns] = _triangle(piece.values) if is_tall else piece.values
    return whole


def _reduce_rows(P: Any, targets: np.ndarray, start: int, stop: int) -> _Piece:
    if stop - start <= max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // max(1, P.shape[1]))):
        columns, values = _block(P[start:stop], targets[start:stop])
    else:
        middle = (start + stop) // 2
        columns, values = _stacked(
            _reduce_rows(P, targets, start, middle), _reduce_rows(P, targets, middle, stop)
        )
    worth_shrinking = len(values) >= 2 * len(columns)
    return _Piece(columns, _triangle(values) if worth_shrinking else values)


def _block(rows: Any, targets: np.ndarray) -> _Piece:
    values = np.empty((len(targets), rows.shape[1] + targets.shape[1]), order="F")
    values[:, : rows.shape[1]] = rows.toarray() if sparse.issparse(rows) else rows
    values[:, rows.shape[1] :] = targets
    sizes = np.maximum(values.max(axis=0), -values.min(axis=0))
    if not np.isfinite(sizes).all():
        raise DataError("P and y must be finite, but hold NaN or infinity.")
    columns = np.flatnonzero(sizes)
    return _Piece(columns, values if sizes.all() else values.T[columns].T)


def _stacked(top: _Piece, bottom: _Piece) -> _Piece:
    columns = np.union1d(top.columns, bottom.columns)
    split = len(top.values)
    values = np.zeros((split + len(bottom.values), len(columns)), order="F")
    values[:split, columns.searchsorted(top.columns)] = top.values
    values[split:, columns.searchsorted(bottom.columns)] = bottom.values
    return _Piece(columns, values)


def _triangle(tall: np.ndarray) -> np.ndarray:
    """R of the QR factorisation. Overwrites its argument."""
    width = tall.shape[1]
    if width == 0:
        return tall[:0]
    factors = lapack.dgeqrt(min(_PANEL, width), tall, overwrite_a=True)[0]
    return np.tril(factors[:width].T).T
