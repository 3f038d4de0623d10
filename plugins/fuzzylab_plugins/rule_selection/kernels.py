"""Compiled work on a sparse firing matrix.

Rule r fires on `rows[starts[r]:starts[r + 1]]` with the `strengths` at the same places.
"""

import numpy as np

from fuzzylab.compiling import Array, kernel

_UNDERFLOW = 1e-250


@kernel
def subset_outputs(
    kept: Array, starts: Array, rows: Array, strengths: Array, consequents: Array, weights: Array,
    default: Array, else_weight: float, winner: bool, out: Array,
) -> None:  # fmt: skip
    """Fill `out` (scores x rows) with the arithmetic of the model of the `kept` rules."""
    n_scores, n_rows = out.shape
    totals = np.zeros(n_rows)
    for k in range(n_scores):
        for i in range(n_rows):
            out[k, i] = 0.0
    for r in kept:
        weight, counted = weights[r], False
        for k in range(n_scores):
            vote, sums = weight * consequents[r, k], out[k]
            if vote == 0.0 and (winner or counted or k < n_scores - 1):
                continue
            if winner:
                for p in range(starts[r], starts[r + 1]):
                    row, h = rows[p], strengths[p] * vote
                    sums[row] = h if h > sums[row] else sums[row]
            elif counted:
                for p in range(starts[r], starts[r + 1]):
                    sums[rows[p]] += strengths[p] * vote
            else:
                counted = True
                for p in range(starts[r], starts[r + 1]):
                    row, h = rows[p], strengths[p]
                    totals[row] += h * weight
                    sums[row] += h * vote
    if winner:
        for k in range(n_scores):
            for i in range(n_rows):
                totals[i] += out[k, i]
    for k in range(n_scores):
        fallback, sums = default[k], out[k]
        for i in range(n_rows):
            blend = (sums[i] + else_weight * fallback) / (totals[i] + else_weight)
            sums[i] = blend if totals[i] > _UNDERFLOW else fallback
