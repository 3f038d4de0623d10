"""A firing matrix stored as its non-zero tiles, and the outputs of any subset of its rules.

Like rows are put together, and a tile is one rule's strengths on `WIDTH` neighbouring rows. So a
subset costs one vector instruction a tile, whether the matrix is sparse or dense.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.model.packed import PackedRules
from fuzzylab.pruning.firing import UNDERFLOW, firing_in_chunks, like_rows_together, reordered

WIDTH = 8


class Tiles(NamedTuple):
    """Rule r has the tiles `starts[r]` to `starts[r + 1]`.

    Attributes:
        offsets: the first place that each tile covers.
        strengths: `WIDTH` values a tile.
        places: where each row of the data stands.
    """

    starts: np.ndarray
    offsets: np.ndarray
    strengths: np.ndarray
    places: np.ndarray

    def outputs(self, rules: PackedRules, kept: np.ndarray) -> np.ndarray:
        """Scores x rows, by the same arithmetic as the model of the `kept` rules."""
        out = np.empty((len(rules.default), len(self.places)))
        _outputs(
            kept, *self, rules.consequents, rules.weights, rules.default, rules.else_weight,
            rules.winner, out,
        )  # fmt: skip
        return out


def tiled(rules: PackedRules, data: fl.Dataset, most_bytes: float) -> Tiles | None:
    """The rules' firing on these rows, or None as soon as it is likely to pass `most_bytes`."""
    order = like_rows_together(rules, data, WIDTH)
    padded = reordered(data, np.pad(order, (0, -len(order) % WIDTH), "edge"))
    counts, offsets, strengths = [np.zeros(1, np.int64)], [np.zeros(0, np.uint32)], [np.zeros(0)]
    n_done = n_bytes = 0
    for chunk in firing_in_chunks(rules, padded):
        is_used = (chunk > 0).view(np.uint64) != 0  # a tile's eight flags, read as one number
        used = np.flatnonzero(is_used)
        counts.append(is_used.sum(axis=1))
        offsets.append((used % is_used.shape[1] * WIDTH).astype(np.uint32))
        strengths.append(chunk.reshape(-1, WIDTH).take(used, axis=0).ravel())
        n_done, n_bytes = n_done + len(chunk), n_bytes + strengths[-1].nbytes
        if n_bytes > most_bytes * (n_done / len(rules.weights)) ** 0.5:
            return None
    starts, places = np.concatenate(counts).cumsum(), order.argsort().astype(np.uint32)
    joined = np.concatenate(strengths, out=_aligned_zeros(n_bytes // 8))
    return Tiles(starts, np.concatenate(offsets), joined, places)


@kernel
def _aligned_zeros(n: int) -> Array:
    """A tile that straddles two cache lines is slower to read and to write."""
    spare = np.zeros(n + WIDTH)
    first = (WIDTH - np.int64(spare.ctypes.data) // 8 % WIDTH) % WIDTH
    return spare[first : first + n]


def _join(sums: Array, place: int, values: Array, first: int, factor: float, most: bool) -> None:
    """Add a tile times `factor` to the sums at `place`; with `most`, keep the larger of the two."""
    old, new = sums[place : place + WIDTH], values[first : first + WIDTH] * factor
    old[:] = np.maximum(old, new) if most else old + new


@intrinsic
def _join_as_vectors(
    _: Any, sums: Any, place: Any, values: Any, first: Any, factor: Any, most: Any
) -> Any:
    """Numba turns no loop this short into vector instructions, so they are written out."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), WIDTH)

        def tile_at(array: int) -> Any:
            data = context.make_array(signature.args[array])(context, builder, given[array]).data
            return builder.bitcast(builder.gep(data, [given[array + 1]]), vector.as_pointer())

        factors = ir.Constant(vector, ir.Undefined)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, given[4], ir.IntType(32)(lane))
        old = builder.load(tile_at(0), align=8)
        new = builder.fmul(builder.load(tile_at(2), align=8), factors)
        larger = builder.select(builder.fcmp_ordered(">", new, old), new, old)
        builder.store(builder.select(given[5], larger, builder.fadd(old, new)), tile_at(0), align=8)

    return types.void(sums, types.int64, values, types.int64, types.float64, types.bool_), generate


@overload(_join, strict=False)
def _join_in_kernels(*_: Any) -> Any:
    return lambda *_: _join_as_vectors(*_)


@kernel
def _outputs(
    kept: Array, starts: Array, offsets: Array, strengths: Array, places: Array, consequents: Array,
    weights: Array, default: Array, else_weight: float, winner: bool, out: Array,
) -> None:  # fmt: skip
    n_scores, n_rows = out.shape
    line = (n_rows // WIDTH + 1) * WIDTH
    sums = _aligned_zeros((n_scores + 1) * line)  # the totals, then a line a score
    for r in kept:
        weight, is_counted = weights[r], winner
        for k in range(n_scores):
            vote, own = weight * consequents[r, k], (k + 1) * line
            if not is_counted and (vote != 0.0 or k == n_scores - 1):
                is_counted = True
                for t in range(starts[r], starts[r + 1]):
                    place = int(offsets[t])
                    _join(sums, place, strengths, t * WIDTH, weight, False)
                    _join(sums, own + place, strengths, t * WIDTH, vote, False)
            elif vote != 0.0:
                for t in range(starts[r], starts[r + 1]):
                    _join(sums, own + offsets[t], strengths, t * WIDTH, vote, winner)
    for k in range(n_scores if winner else 0):
        scores = sums[(k + 1) * line :]
        for i in range(n_rows):
            sums[i] += scores[i]
    for k in range(n_scores):
        fallback, scores = default[k], sums[(k + 1) * line :]
        for i in range(n_rows):
            blend = (scores[i] + else_weight * fallback) / (sums[i] + else_weight)
            scores[i] = blend if sums[i] > UNDERFLOW else fallback
        for i in range(n_rows):
            out[k, i] = scores[places[i]]
