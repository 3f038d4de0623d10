"""Kernels: the scores of a rule base on some rows, and how they move with each of its numbers.

`values` has the two ends of each ramp, then the start of each of the first lanes, then an effect
for each of `terms`, which are pairs of a rule and a lane.
"""

import numpy as np

from fuzzylab.compiling import Array, kernel

SUMS = {"reassoc", "contract", "nnan", "nsz"}  # so that sums run in vector instructions
ZERO, ONE = np.float32(0), np.float32(1)
HALF = np.float32(0.51)  # with room for rounding


@kernel(inline="always")
def rise(x: Array, foot: Array, steepness: Array) -> Array:
    degree = (x - foot) * steepness
    degree = degree if degree > ZERO else ZERO
    return degree if degree < ONE else ONE


@kernel(fastmath=SUMS)
def fire(
    x: Array, n_ramps: int, rules: Array, terms: Array, values: Array, centred: Array,
    margin: float, degrees: Array, firing: Array, scores: Array, untrue: Array,
) -> bool:  # fmt: skip
    """Fill the last four, and tell whether all terms are true.

    A term is true if some row half meets its rule, and its lift has the sign of its effect by
    `margin` standard errors. A negative margin leaves the sign free.
    """
    (n_lanes, n), first = scores.shape, len(values) - len(terms)
    for s in range(n_ramps):
        foot, steepness = (
            np.float32(values[2 * s]),
            np.float32(1 / (values[2 * s + 1] - values[2 * s])),
        )
        for i in range(n):
            degrees[s, i] = rise(x[s, i], foot, steepness)
    for r in range(len(rules)):
        s, falling = rules[r, 0] >> 1, np.float32(rules[r, 0] & 1)
        for i in range(n):
            firing[r, i] = abs(falling - degrees[s, i]) if s >= 0 else ONE
        for c in range(1, rules.shape[1]):
            s, falling = rules[r, c] >> 1, np.float32(rules[r, c] & 1)
            for i in range(n if s >= 0 else 0):
                firing[r, i] *= abs(falling - degrees[s, i])
    for k in range(n_lanes):
        start = np.float32(values[2 * n_ramps + k]) if 2 * n_ramps + k < first else ZERO
        for i in range(n):
            scores[k, i] = start
    all_true = True
    for t in range(len(terms)):
        r, k = terms[t, 0], terms[t, 1]
        effect = np.float32(values[first + t])
        lift = square = met = ZERO
        for i in range(n):
            scores[k, i] += effect * firing[r, i]
            part = firing[r, i] * centred[k, i]
            lift += part
            square += part * part
            met += ONE if firing[r, i] > HALF else ZERO
        is_clear = margin < 0 or (lift * lift > margin * margin * square and lift * effect > 0)
        untrue[t] = effect != 0 and not (met > 0 and is_clear)
        all_true = all_true and not untrue[t]
    return all_true


@kernel(fastmath=SUMS)
def differentiate(
    n_ramps: int, rules: Array, terms: Array, values: Array, degrees: Array, firing: Array,
    directions: Array, residual: Array, jacobian: Array,
) -> None:  # fmt: skip
    """Fill a line for each value, and a last one with the residual."""
    n, first = directions.shape[1], len(values) - len(terms)
    for line in range(2 * n_ramps):
        for i in range(n):
            jacobian[line, i] = ZERO
    for k in range(first - 2 * n_ramps):
        for i in range(n):
            jacobian[2 * n_ramps + k, i] = directions[k, i]
    for t in range(len(terms)):
        r, k, effect = terms[t, 0], terms[t, 1], np.float32(values[first + t])
        for i in range(n):
            jacobian[first + t, i] = firing[r, i] * directions[k, i]
        for c in range(rules.shape[1]):
            literal = rules[r, c]
            for i in range(n if 0 <= literal < 2 * n_ramps else 0):
                jacobian[literal, i] += effect * jacobian[first + t, i]
    # So far a literal's line holds the slope by the logarithm of its degree.
    slope = jacobian[-1]
    for s in range(n_ramps):
        steepness = np.float32(1 / (values[2 * s + 1] - values[2 * s]))
        for i in range(n):
            up, down = degrees[s, i], ONE - degrees[s, i]
            inside = steepness if up * down > ZERO else ZERO
            both = jacobian[2 * s + 1, i] * up - jacobian[2 * s, i] * down
            slope[i] = inside * both / (up * down + np.float32(1e-12))
        for i in range(n):  # apart, because one loop that wrote both lines would not vectorise
            jacobian[2 * s, i] = slope[i] * (ONE - degrees[s, i])
        for i in range(n):
            jacobian[2 * s + 1, i] = slope[i] * degrees[s, i]
    for i in range(n):
        slope[i] = residual[i]
