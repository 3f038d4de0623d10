"""A firing matrix stored as its non-zero tiles, and the outputs of any subset of its rules.

Like rows are put together, and a tile is one rule's strengths on `WIDTH` neighbouring rows. So a
subset costs a few vector instructions a tile, whether the matrix is sparse or dense.
"""

from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import Inference, blend, combine, firing_in_chunks, like_rows_together

WIDTH = 16
_PAIR = 2 * WIDTH


class Tiles(NamedTuple):
    """Rule r has the tiles `starts[r]` to `starts[r + 1]`.

    Attributes:
        offsets: where each tile's rows begin in a line of sums.
        strengths: `WIDTH` values a tile.
        places: where each row of the data stands.
    """

    starts: np.ndarray
    offsets: np.ndarray
    strengths: np.ndarray
    places: np.ndarray

    def outputs(self, rules: Inference, kept: np.ndarray) -> np.ndarray:
        """Scores x rows, by the same arithmetic as the model of the `kept` rules."""
        out = np.empty((len(rules.default), len(self.places)))
        _outputs(
            kept, *self, rules.consequents, rules.weights, rules.default, rules.else_weight,
            rules.winner, WIDTH, out,
        )  # fmt: skip
        return out


def tiled(rules: Inference, data: fl.Dataset, most_bytes: float) -> Tiles | None:
    """The rules' firing on these rows, or None as soon as it is likely to pass `most_bytes`."""
    order = like_rows_together(rules, data)
    padded = data.take(np.pad(order, (0, -len(order) % WIDTH), "edge"))
    counts, offsets, strengths = [np.zeros(1, np.int64)], [np.zeros(0, np.uint32)], [np.zeros(0)]
    n_done = n_bytes = 0
    for chunk in firing_in_chunks(rules, padded):
        flags = (chunk > 0).view(np.uint64)  # eight to a number
        is_used = (flags[:, ::2] | flags[:, 1::2]) != 0
        used = np.flatnonzero(is_used)
        counts.append(is_used.sum(axis=1))
        offsets.append((used % is_used.shape[1] * _PAIR).astype(np.uint32))
        strengths.append(chunk.reshape(-1, WIDTH).take(used, axis=0).ravel())
        n_done, n_bytes = n_done + len(chunk), n_bytes + strengths[-1].nbytes
        if n_bytes > most_bytes * (n_done / len(rules.weights)) ** 0.5:
            return None
    starts = np.concatenate(counts).cumsum(dtype=np.uint32)
    joined = np.concatenate(strengths, out=_aligned_zeros(n_bytes // 8))
    return Tiles(starts, np.concatenate(offsets), joined, order.argsort().astype(np.uint32))


@kernel
def _aligned_zeros(n: int) -> Array:
    """A tile that straddles two cache lines is slower to read and to write."""
    spare = np.zeros(n + WIDTH)
    first = (WIDTH - np.int64(spare.ctypes.data) // 8 % WIDTH) % WIDTH
    return spare[first : first + n]


@kernel(inline="always")
def _line_start(line: int, length: int) -> np.uint64:
    """Lines of sums go in pairs that take turns every `WIDTH` places. At that fixed distance, one
    vector loop can add to the totals (line 0) and to the first score (line 1)."""
    return np.uint64(line // 2 * 2 * length + line % 2 * WIDTH)


@kernel
def _outputs(
    kept: Array, starts: Array, offsets: Array, strengths: Array, places: Array, consequents: Array,
    weights: Array, default: Array, else_weight: float, winner: bool, width: int, out: Array,
) -> None:  # fmt: skip
    n_scores, n_rows = out.shape
    length = (n_rows // WIDTH + 1) * WIDTH
    sums, scores = _aligned_zeros((n_scores // 2 + 1) * 2 * length), np.empty(length)
    # LLVM unrolls a short loop of a known length, but vectorises one of 0 or `WIDTH` steps.
    width &= WIDTH
    for r in kept:
        weight = weights[r]
        for k in range(n_scores):
            vote, own = weight * consequents[r, k], _line_start(k + 1, length)
            if k == 0 and not winner:
                for t in range(starts[r], starts[r + 1]):
                    place, first = np.uint64(offsets[np.uint64(t)]), np.uint64(t * WIDTH)
                    for i in range(width):
                        at, strength = place + np.uint64(i), strengths[first + np.uint64(i)]
                        sums[at] += strength * weight
                        sums[at + np.uint64(WIDTH)] += strength * vote
            elif vote != 0.0:
                for t in range(starts[r], starts[r + 1]):
                    place, first = own + offsets[np.uint64(t)], np.uint64(t * WIDTH)
                    for i in range(width):
                        at, strength = place + np.uint64(i), strengths[first + np.uint64(i)]
                        sums[at] = combine(sums[at], strength * vote, winner)
    for k in range(n_scores if winner else 0):
        own = _line_start(k + 1, length)
        for row in range(0, length, WIDTH):
            for i in range(width):
                at = np.uint64(2 * row + i)
                sums[at] += sums[own + at]
    for k in range(n_scores):
        fallback, own = default[k], _line_start(k + 1, length)
        for row in range(0, length, WIDTH):
            for i in range(width):
                at = np.uint64(2 * row + i)
                scores[np.uint64(row + i)] = blend(sums[own + at], sums[at], fallback, else_weight)
        for i in range(n_rows):
            out[k, i] = scores[places[i]]
