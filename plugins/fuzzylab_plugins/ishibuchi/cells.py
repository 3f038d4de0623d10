"""β for the cells of a grid that the rows touch. A large grid is never listed."""

from math import prod

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import NOISE, label_membership, label_positions

_BLOCK = 256
_MOST_DIRECT_CELLS = 4096
_MOST_SWEPT = 600  # cells x (classes + 1), up to which visiting every cell is the quicker way
_FEWEST_ROWS_SWEPT = 1000


def touched_cells(
    data: fl.Dataset, grid: fl.Grid, weights: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """Labels (cells x used inputs) and β (cells x classes) in grid order; None past `limit`."""
    if not len(grid.used):
        return np.zeros((0, 0), np.int64), np.zeros((0, len(data.baseline)))
    if limit == 0:
        return None
    shape = grid.counts[grid.used].tolist()
    is_small = prod(shape) <= min(limit, _MOST_SWEPT / (len(data.baseline) + 1))
    if is_small and data.n_rows >= _FEWEST_ROWS_SWEPT:
        beta = np.zeros((prod(shape), len(data.baseline)))
        _sweep(
            data.table, data.y, weights, data.schema.bounds,
            grid.cores, grid.counts, grid.used, beta,
        )  # fmt: skip
        touched = np.flatnonzero(beta.any(axis=1))
        return np.column_stack(np.unravel_index(touched, shape)), beta[touched]
    count, labels, beta = _accumulate(
        data.table, data.y, weights, len(data.baseline), data.schema.bounds,
        grid.cores, grid.counts, grid.used, limit,
    )  # fmt: skip
    if count > limit:
        return None
    order = np.lexsort(labels[:count].T[::-1])
    return labels[order], beta[order]


@kernel
def _positions(
    values: Array, n: int, v: int, bounds: Array, cores: Array, count: int, out: Array
) -> None:
    """A kernel apart, so that the fast math of `_sweep` does not change its rounding."""
    label_positions(values, n, v, bounds, cores, count, NOISE, out)


@kernel(inline="always")
def _add_votes(degrees: Array, votes: Array, n: int, beta: Array) -> None:
    for cell in range(len(beta)):
        for k in range(len(votes)):
            total = 0.0
            for i in range(n):
                total += degrees[cell, i] * votes[k, i]
            beta[cell, k] += total


@kernel(fastmath={"reassoc", "contract"})
def _sweep(
    table: Array, y: Array, weights: Array, bounds: Array, cores: Array, counts: Array,
    used: Array, beta: Array,
) -> None:  # fmt: skip
    """Add up β for every cell of a small grid, in loops that have no branches."""
    degrees, votes = np.empty((len(beta), _BLOCK)), np.empty((beta.shape[1], _BLOCK))
    positions, product = np.empty(_BLOCK), np.empty(_BLOCK)
    for start in range(0, len(y), _BLOCK):
        n, n_cells = min(_BLOCK, len(y) - start), 1
        own_class, weight = y[start:], weights[start:]
        for i in range(n):
            degrees[0, i] = 1.0
        for v in used:
            _positions(table[v, start:], n, v, bounds, cores, counts[v], positions)
            for cell in range(n_cells - 1, -1, -1):  # each splits into its labels, in place
                for i in range(n):
                    product[i] = degrees[cell, i]
                for label in range(counts[v]):
                    split = degrees[cell * counts[v] + label]
                    for i in range(n):
                        split[i] = product[i] * label_membership(positions[i], label)
            n_cells *= counts[v]
        for k in range(len(votes)):
            for i in range(n):
                votes[k, i] = weight[i] * (own_class[i] == k)
        _add_votes(degrees, votes, n, beta)


@kernel
def _strides(counts: Array, used: Array) -> tuple[Array, int]:
    """What a label of each input adds to a cell's key, and the number of keys.

    On a large grid that number is 0, and keys are hashes of 64 bits.
    """
    strides, n_cells = np.empty(len(used), np.uint64), 1
    for j in range(len(used)):
        strides[j] = n_cells
        n_cells = min(n_cells * counts[used[j]], _MOST_DIRECT_CELLS + 1)
    if n_cells <= _MOST_DIRECT_CELLS:
        return strides, n_cells
    for j in range(len(used)):
        mixed = np.uint64(j + 1)
        for _ in range(3):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        strides[j] = mixed
    return strides, 0


@kernel
def _accumulate(
    table: Array, y: Array, weights: Array, n_classes: int, bounds: Array, cores: Array,
    counts: Array, used: Array, limit: int,
) -> tuple[int, Array, Array]:  # fmt: skip
    """The number of touched cells, with their labels and β. It stops at `limit` + 1.

    A row lies between two labels of each input, so it touches the corners of one box of cells.
    """
    strides, n_keys = _strides(counts, used)
    most = min(limit, n_keys) if n_keys else limit
    n_slots = n_keys if n_keys else 2
    while not n_keys and n_slots <= 2 * most:
        n_slots *= 2
    cell_at = np.zeros(n_slots, np.int32)  # counted from 1
    cell_keys = np.empty(most + 1, np.uint64)
    labels, beta = np.empty((most, len(used)), np.int64), np.empty((most, n_classes))
    keys, degrees = np.empty(most, np.uint64), np.empty(most)
    positions = np.empty((len(used), _BLOCK))
    n_cells = 0
    for start in range(0, len(y), _BLOCK):
        n = min(_BLOCK, len(y) - start)
        for j in range(len(used)):
            v = used[j]
            _positions(table[v, start:], n, v, bounds, cores, counts[v], positions[j])
        for i in range(n):
            n_corners, base = np.uint64(1), np.uint64(0)
            keys[0], degrees[0] = 0, weights[start + i]
            for j in range(len(used)):
                lower = np.int64(positions[j, i])
                upper_share, stride = positions[j, i] - lower, strides[j]
                base += np.uint64(lower) * stride
                if upper_share > 0:
                    if 2 * np.int64(n_corners) > most:
                        return limit + 1, labels, beta
                    for c in range(n_corners):
                        twin = np.uint64(c) + n_corners
                        keys[twin] = keys[c] + stride
                        degrees[twin] = degrees[c] * upper_share
                        degrees[c] *= 1 - upper_share
                    n_corners += n_corners
            own_class = np.uint64(y[start + i])
            for c in range(n_corners):
                slot = key = base + keys[c]
                if not n_keys:
                    slot = (key >> np.uint64(32)) & np.uint64(n_slots - 1)
                    while cell_at[slot] and cell_keys[cell_at[slot]] != key:
                        slot = (slot + np.uint64(1)) & np.uint64(n_slots - 1)
                if not cell_at[slot]:
                    if n_cells == most:
                        return limit + 1, labels, beta
                    corner = np.int64(c)  # a bit for each input that lies between two labels
                    for j in range(len(used)):
                        labels[n_cells, j] = np.int64(positions[j, i])
                        if positions[j, i] > labels[n_cells, j]:
                            labels[n_cells, j] += corner & 1
                            corner >>= 1
                    for k in range(n_classes):
                        beta[n_cells, k] = 0.0
                    n_cells += 1
                    cell_at[slot], cell_keys[n_cells] = n_cells, key
                beta[np.uint64(cell_at[slot] - 1), own_class] += degrees[c]
    return n_cells, labels, beta
