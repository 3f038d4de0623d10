"""The steps of inference, for kernels to call: a membership, a rule's firing, combining rules."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.model.floors import NOISE, UNDERFLOW

_inline = kernel(inline="always")


@_inline
def membership(
    x: float, left: float, rise: float, right: float, fall: float, outside: float
) -> float:
    """In a trapezoid with the core `left` to `right` and these slopes; `outside` past its feet."""
    below, above = (left - x) * rise, (x - right) * fall
    below = below if below > 0.0 else 0.0
    degree = 1.0 - (below if below > above else above)
    return degree if degree > NOISE else outside


@_inline
def label_positions(
    values: Array, n: int, v: int, bounds: Array, cores: Array, count: int, snap: float, out: Array
) -> None:
    """`Grid.positions` of the first n values of variable v, which has `count` labels.

    A position within `snap` of a label becomes that label.
    """
    low, span = bounds[v, 0], bounds[v, 1] - bounds[v, 0]
    if bounds[v, 3] > 0:
        for i in range(n):
            out[i] = min(max(values[i], 0.0), count - 1.0)
        return
    for i in range(n):
        out[i] = 0.0
    for k in range(count - 1 if span > 0 else 0):
        start = cores[v, k, 1] * span
        slope = 1 / (cores[v, k + 1, 0] * span - start)
        for i in range(n):
            ramp = (values[i] - low - start) * slope
            ramp = ramp if ramp > snap else 0.0
            out[i] += ramp if ramp < 1.0 - snap else 1.0


@_inline
def label_membership(position: float, label: float) -> float:
    """In a label of a strong partition, of a value that is counted in labels."""
    degree = 1.0 - abs(position - label)
    return degree if degree > 0.0 else 0.0


@_inline
def conjoin(firing: float, degree: float, product: bool) -> float:
    """A rule's firing with one more condition: the product, or else the minimum."""
    return firing * degree if product else (firing if firing < degree else degree)


@_inline
def combine(score: float, vote: float, winner: bool) -> float:
    """A score with one more rule's vote: the larger for `winner`, or else the sum."""
    return max(vote, score) if winner else score + vote


@_inline
def blend(score: float, total: float, default: float, else_weight: float) -> float:
    """The output for a score that rules of this `total` strength gave, with ELSE mixed in."""
    mean = (score + else_weight * default) / (total + else_weight)
    return mean if total > UNDERFLOW else default


@kernel
def lowest_bit(bits: np.uint64) -> np.uint64:
    """The place of the lowest 1, for walking a bit set of rules."""
    place = np.uint64(64)
    while bits:  # LLVM makes one instruction of this loop, unless numba has inlined it first
        place, bits = place - np.uint64(1), bits << np.uint64(1)
    return place
