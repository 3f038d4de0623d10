"""What tuning prefers where the rows say little: even weights, wide ramps, mild consequents.

Each preference is a square that adds to the deviance. `strengths` has their three factors, and
`points` has each pole's place in standard deviations of each numeric output.
"""

from math import log

from fuzzylab.compiling import Array, kernel


@kernel
def prior_charge(cuts: Array, ends: Array, masses: Array, points: Array, strengths: Array) -> float:
    total = 0.0
    for s in range(len(cuts)):
        if not cuts[s, 1]:
            total += strengths[1] * log(min(ends[s, 1] - ends[s, 0], 1.0)) ** 2
    for r in range(len(masses)):
        weight = _weight(masses, r)
        total += strengths[0] * log(weight) ** 2
        for o in range(points.shape[1]):
            total += strengths[2] * (_moment(masses, r, points, o) / weight) ** 2
    return total


@kernel
def add_priors(
    cuts: Array,
    ends: Array,
    masses: Array,
    points: Array,
    strengths: Array,
    owners: Array,
    normal: Array,
) -> None:
    """Add the charge to the lower triangle of normal equations, whose last line is their side."""
    count, n_ends = len(normal) - 1, 2 * len(cuts)
    for s in range(len(cuts)):
        width = ends[s, 1] - ends[s, 0]
        if width < 1 and not cuts[s, 1]:
            stiffness, pull = strengths[1] / width**2, strengths[1] * log(width) / width
            normal[2 * s, 2 * s] += stiffness
            normal[2 * s + 1, 2 * s + 1] += stiffness
            normal[2 * s + 1, 2 * s] -= stiffness
            normal[count, 2 * s] += pull
            normal[count, 2 * s + 1] -= pull
    first = n_ends
    for a in range(n_ends, count):
        r = owners[a, 0]
        first = first if owners[first, 0] == r else a
        weight = _weight(masses, r)
        normal[count, a] -= strengths[0] * log(weight) / weight
        for b in range(first, a + 1):
            normal[a, b] += strengths[0] / weight**2
        for o in range(points.shape[1]):
            value = _moment(masses, r, points, o) / weight
            slope = strengths[2] * (points[owners[a, 1], o] - value) / weight
            normal[count, a] -= slope * value
            for b in range(first, a + 1):
                normal[a, b] += slope * (points[owners[b, 1], o] - value) / weight


@kernel(no_cpython_wrapper=True)
def _weight(masses: Array, r: int) -> float:
    total = 0.0
    for k in range(masses.shape[1]):
        total += masses[r, k]
    return total


@kernel(no_cpython_wrapper=True)
def _moment(masses: Array, r: int, points: Array, o: int) -> float:
    total = 0.0
    for k in range(masses.shape[1]):
        total += masses[r, k] * points[k, o]
    return total
