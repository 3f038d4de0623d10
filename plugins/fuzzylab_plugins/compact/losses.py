"""The deviance of a rule base, which near a fit is |residual - jacobian @ step|^2.

A rule spreads its weight, as non-negative masses, over poles: the classes, or the two ends of the
target's range. The prediction is the poles' mean under the masses that fire, so a consequent
cannot leave its range, and one residual a row serves any number of classes.

Both losses leave the residual in `lines[0]`, and in `slopes` the fit's slope by each pole's mass.
`roots` are the square roots of the rows' weights.
"""

from math import log, sqrt

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.vectors import ONE, SUMS, TINY, ZERO

ELSE_WEIGHT = 0.01
_SQUARINGS = 3
_LEAST_CURVATURE = np.float32(0.3)  # keeps the steps short on rows that are badly wrong


@kernel(inline="always")
def _pool(masses: Array, firing: Array, pooled: Array, share: Array) -> None:
    """The mass that fires for each pole, and one over all that fires."""
    n_poles, n = pooled.shape
    for i in range(n):
        share[i] = ELSE_WEIGHT
    for k in range(n_poles):
        for i in range(n):
            pooled[k, i] = ZERO
        for r in range(len(masses)):
            mass = np.float32(masses[r, k])
            if mass > 0:
                for i in range(n):
                    pooled[k, i] += mass * firing[r, i]
        for i in range(n):
            share[i] += pooled[k, i]
    for i in range(n):
        share[i] = ONE / share[i]


@kernel(fastmath=SUMS)
def squared_error(
    y: Array,
    roots: Array,
    poles: Array,
    n_rows: float,
    masses: Array,
    firing: Array,
    slopes: Array,
    lines: Array,
) -> float:
    """Rows times the logarithm of the mean squared error. `y` is centred, so ELSE says 0."""
    n_poles, n = poles.shape
    residual, share, mean = lines[0], lines[1], lines[2]
    _pool(masses, firing, slopes, share)
    for i in range(n):
        mean[i] = ZERO
    for k in range(n_poles):
        for i in range(n):
            mean[i] += slopes[k, i] * poles[k, i] * share[i]
    total = ZERO
    for i in range(n):
        residual[i] = roots[i] * (y[i] - mean[i])
        total += residual[i] * residual[i]
    variance = total / n_rows + 1e-7
    scale = np.float32(1 / sqrt(variance))
    for i in range(n):
        residual[i] *= scale
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] = scale * roots[i] * share[i] * (poles[k, i] - mean[i])
    return n_rows * log(variance)


@kernel(fastmath=SUMS)
def log_loss(
    priors: Array,
    roots: Array,
    poles: Array,
    masses: Array,
    firing: Array,
    slopes: Array,
    lines: Array,
) -> float:
    """Twice the log loss of chances that are in proportion to (class share + 1)^8.

    Sharpening keeps the order of the classes, and lets wide ramps draw a firm boundary.
    `poles` holds each class's indicator.
    """
    n_poles, n = poles.shape
    residual, share, right, wrong, power = lines[0], lines[1], lines[2], lines[3], lines[4]
    _pool(masses, firing, slopes, share)
    for i in range(n):
        right[i], wrong[i] = ZERO, ZERO
    for k in range(n_poles):
        prior = np.float32(ELSE_WEIGHT * priors[k])
        for i in range(n):
            slopes[k, i] = (slopes[k, i] + prior) * share[i] + ONE
            power[i] = slopes[k, i]
        for _ in range(_SQUARINGS):
            for i in range(n):
                power[i] *= power[i]
        for i in range(n):
            right[i] += poles[k, i] * power[i]
            wrong[i] += (ONE - poles[k, i]) * power[i]
            slopes[k, i] = power[i] / slopes[k, i]
    for i in range(n):
        power[i] = ZERO
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] /= right[i] if poles[k, i] else -wrong[i]
            power[i] += slopes[k, i]
    gain = np.float32(1 << _SQUARINGS)
    for i in range(n):
        right[i] /= right[i] + wrong[i]
        miss = ONE - right[i] + TINY
        root = np.sqrt(miss * (right[i] if right[i] > _LEAST_CURVATURE else _LEAST_CURVATURE))
        residual[i], wrong[i] = roots[i] * miss / root, roots[i] * root * gain * share[i]
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] = wrong[i] * (slopes[k, i] + power[i])
    total = ZERO
    for i in range(n):
        total -= roots[i] * roots[i] * np.log(right[i])
    return 2.0 * float(total)
