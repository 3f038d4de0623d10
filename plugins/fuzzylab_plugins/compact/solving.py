"""Normal equations: a lower triangle, whose last line is the right-hand side."""

from math import sqrt

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.bounds import LEAST_WIDTH

_STIFF = 1e4  # a bound is held by a spring this many times stiffer than the fit
_CAUTION = 300.0
_MOST_AMOUNT = 3.0


@kernel(no_cpython_wrapper=True)
def _eliminate(matrix: Array, count: int, upper: Array) -> None:
    """Cholesky on the first `count` lines. The other lines are left solved against the factor."""
    size = len(matrix)
    for a in range(size):
        for b in range(min(a + 1, count)):
            upper[b, a] = matrix[a, b]
    last = np.uint64(size)
    for a in range(count):
        first = np.uint64(a)
        for b in range(0, a - 3, 4):
            f0, f1, f2, f3 = upper[b, a], upper[b + 1, a], upper[b + 2, a], upper[b + 3, a]
            for j in range(first, last):
                upper[a, j] -= (
                    f0 * upper[b, j]
                    + f1 * upper[b + 1, j]
                    + f2 * upper[b + 2, j]
                    + f3 * upper[b + 3, j]
                )
        for b in range(a - a % 4, a):
            f0 = upper[b, a]
            for j in range(first, last):
                upper[a, j] -= f0 * upper[b, j]
        scale = 1 / sqrt(max(upper[a, a], 1e-9 * matrix[a, a]))
        for j in range(first, last):
            upper[a, j] *= scale


@kernel(no_cpython_wrapper=True)
def _hold_bounds(
    cuts: Array,
    ends: Array,
    masses: Array,
    limits: Array,
    owners: Array,
    count: int,
    step: Array,
    reach: float,
    held: Array,
    system: Array,
) -> bool:
    """Put a spring on each bound that `reach` times the step would cross. Was there any?

    A bound limits step[high] - step[low], where the position -1 stands still.
    """
    found = False
    n_ends = 2 * len(cuts)
    for bound in range(count + len(cuts)):
        low, high, s = -1, bound, bound // 2
        if bound >= count:
            s = bound - count
            low, high, room = 2 * s + 1, -1, limits[cuts[s, 0], 1] - ends[s, 1]
        elif bound >= n_ends:
            room = masses[owners[bound, 0], owners[bound, 1]]
        elif bound % 2:
            low, room = bound - 1, ends[s, 1] - ends[s, 0] - LEAST_WIDTH
        elif s > 0 and cuts[s, 0] == cuts[s - 1, 0]:
            low, room = bound - 1, ends[s, 0] - ends[s - 1, 1]
        else:
            room = ends[s, 0] - limits[cuts[s, 0], 0]
        if not n_ends <= bound < count and cuts[s, 1]:
            continue
        if not held[bound] and room + reach * (step[high] - step[low]) < -1e-12:
            held[bound] = found = True
            a = max(low, high)
            stiffness = _STIFF * system[a, a]
            if low >= 0:
                system[low, low] += stiffness
                system[count, low] += stiffness * room
            if high >= 0:
                system[high, high] += stiffness
                system[count, high] -= stiffness * room
            if low >= 0 and high >= 0:
                system[high, low] -= stiffness
    return found


@kernel
def bounded_step(
    cuts: Array,
    ends: Array,
    masses: Array,
    limits: Array,
    owners: Array,
    normal: Array,
    damping: float,
    step: Array,
) -> float:
    """Fill in the damped step that keeps within bounds, and a last 0. Returns its expected gain."""
    count = len(normal) - 1
    system, upper = np.empty((count + 1, count + 1)), np.empty((count + 1, count + 1))
    held = np.empty(count + len(cuts), np.bool_)
    for bound in range(len(held)):
        held[bound] = False
    for a in range(count + 1):
        for b in range(a + 1):
            system[a, b] = normal[a, b]
    for a in range(count):
        size = 0.0  # the fit is near to linear for steps that are small beside this
        if a < 2 * len(cuts):
            size = (ends[a // 2, 1] - ends[a // 2, 0]) / 2
        else:
            for k in range(masses.shape[1]):
                size += masses[owners[a, 0], k]
        system[a, a] += damping * (normal[a, a] + _CAUTION / size**2) + 1e-2
        step[a] = normal[count, a] / system[a, a]
    step[count] = 0.0
    for attempt in range(2):
        reach = 1.0 if attempt else 1e-3  # at first, only the bounds that the gradient leans on
        found = _hold_bounds(cuts, ends, masses, limits, owners, count, step, reach, held, system)
        if attempt and not found:
            break
        _eliminate(system, count, upper)
        for a in range(count - 1, -1, -1):
            rest = upper[a, count]
            for b in range(a + 1, count):
                rest -= upper[a, b] * step[b]
            step[a] = rest / upper[a, a]
    gain = 0.0
    for a in range(count):
        rest = normal[count, a] - normal[a, a] * step[a] / 2
        for b in range(a):
            rest -= normal[a, b] * step[b]
        gain += 2 * step[a] * rest
    return gain


@kernel
def promise(normal: Array, count: int, damping: float, outlook: Array) -> None:
    """For each line after the first `count`: its gain and its best amount, if those all adapt."""
    last = len(normal) - 1
    upper = np.empty((count, last + 1))
    for a in range(last):
        normal[a, a] += damping * normal[a, a] + (1.0 if a < count else 1e-3)
    _eliminate(normal, count, upper)
    for c in range(count, last):
        length, along = normal[c, c], normal[last, c]
        for a in range(count):
            length -= upper[a, c] * upper[a, c]
            along -= upper[a, c] * upper[a, last]
        amount = min(max(along / length, 0.0), _MOST_AMOUNT)
        outlook[0, c - count] = amount * (2 * along - amount * length)
        outlook[1, c - count] = amount
