"""How strongly each rule fires on each row."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.vectors import ONE, SUMS, TINY, ZERO


@kernel(fastmath=SUMS)
def fire(x: Array, cuts: Array, ends: Array, rules: Array, degrees: Array, firing: Array) -> None:
    """Fill the rising side of each cut, and the firing of each rule."""
    n = x.shape[1]
    for s in range(len(cuts)):
        v, members = cuts[s, 0], cuts[s, 1]
        if members:
            for i in range(n):
                degrees[s, i] = (members >> np.int32(x[v, i])) & 1
        else:
            start, slope = np.float32(ends[s, 0]), np.float32(1 / (ends[s, 1] - ends[s, 0]))
            for i in range(n):
                degree = (x[v, i] - start) * slope
                degree = degree if degree > TINY else ZERO
                degrees[s, i] = degree if degree < ONE - TINY else ONE
    for r in range(len(rules)):
        for i in range(n):
            firing[r, i] = ONE
        for c in range(rules.shape[1]):
            if rules[r, c] >= 0:
                s, falling = rules[r, c] >> 1, np.float32(rules[r, c] & 1)
                for i in range(n):
                    firing[r, i] *= abs(falling - degrees[s, i])
