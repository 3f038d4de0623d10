"""Whether each variable's fuzzy sets can be read as words. All lie in [0, 1] and are maximised.

Each kernel rates one variable, from its sets' corners and centres in the order of the centres.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import index, membership
from fuzzylab_plugins.interpretability.anatomy import dissect
from fuzzylab_plugins.interpretability.sets import OPEN

_POINTS = 100
_NARROWEST = 1e-300  # the width of a vertical edge


@fl.maximize
@index("partition semantics")
def coverage(candidate: fl.Candidate) -> float:
    """The share of a variable's range that belongs to some set; 0 without rules."""
    return _mean_rating(candidate, _coverage) if candidate.n_rules else 0.0


@fl.maximize
@index("partition semantics")
def normality(candidate: fl.Candidate) -> float:
    """The highest membership that a set reaches within the range."""
    return _mean_rating(candidate, _normality)


@fl.maximize
@index("partition semantics")
def distinguishability(candidate: fl.Candidate) -> float:
    """One minus the height at which neighbouring sets cross; 0.5 for a strong partition."""
    return _mean_rating(candidate, _distinguishability)


@fl.maximize
@index("partition semantics")
def complementarity(candidate: fl.Candidate) -> float:
    """How nearly the memberships add up to 1 across the range."""
    return _mean_rating(candidate, _complementarity)


@fl.maximize
@index("partition semantics")
def gm3m(candidate: fl.Candidate) -> float:
    """How well sets keep the place, symmetry and area that a uniform partition gives them."""
    return _mean_rating(candidate, _gm3m)


def _mean_rating(candidate: fl.Candidate, rate: Callable[..., float]) -> float:
    """The mean over the variables in use. Categories are crisp and complete, and rate 1."""
    anatomy, kept = dissect(candidate)
    sets = anatomy.sets
    in_use, n_categorical = sets.in_use(kept)
    chosen = in_use.nonzero()[0]
    corners, centres = sets.corners.take(chosen, axis=0), sets.centres[chosen]
    starts = chosen.searchsorted(sets.starts).tolist()
    ratings = [rate(corners[i:j], centres[i:j]) for i, j in pairwise(starts) if i < j]
    ratings += [1.0] * n_categorical
    return min(1.0, round(sum(ratings) / len(ratings), 12)) if ratings else 1.0


@kernel
def _coverage(corners: Array, centres: Array) -> float:
    # A stack of disjoint stretches. A support holds its centre, so it can only join the top ones.
    starts, ends, n = np.empty(len(corners)), np.empty(len(corners)), 0
    for s in range(len(corners)):
        start, end = corners[s, 0], corners[s, 3]
        while n and ends[n - 1] >= start:
            n -= 1
            start, end = min(start, starts[n]), max(end, ends[n])
        starts[n], ends[n] = start, end
        n += 1
    total = 0.0
    for s in range(n):
        total += max(0.0, min(ends[s], 1.0) - max(starts[s], 0.0))
    return total


@kernel(inline="always")
def _degree(corners: Array, s: int, x: float) -> float:
    a, b, c, d = corners[s, 0], corners[s, 1], corners[s, 2], corners[s, 3]
    return membership(x, b, 1 / max(b - a, _NARROWEST), c, 1 / max(d - c, _NARROWEST), 0.0)


@kernel
def _normality(corners: Array, centres: Array) -> float:
    total = 0.0
    for s in range(len(corners)):
        total += _degree(corners, s, min(max(corners[s, 1], 0.0), 1.0))
    return total / len(corners)


@kernel
def _distinguishability(corners: Array, centres: Array) -> float:
    heights = 0.0
    for s in range(1, len(corners)):
        between_cores = corners[s, 1] - corners[s - 1, 2]
        overlap = corners[s - 1, 3] - corners[s, 0]
        if between_cores < 0 or centres[s] == centres[s - 1]:
            heights += 1.0
        elif overlap > 0:
            heights += overlap / (overlap + between_cores)
    return 1 - heights / max(1, len(corners) - 1)


@kernel
def _complementarity(corners: Array, centres: Array) -> float:
    sums = np.zeros(_POINTS)
    for s in range(len(corners)):
        for i in range(_POINTS):
            sums[i] += _degree(corners, s, (i + 0.5) * (1 / _POINTS))
    total = 0.0
    for i in range(_POINTS):
        total += min(sums[i], 1 / sums[i])
    return total / _POINTS


@kernel(inline="always")
def _area_under_rise(a: float, b: float) -> float:
    """The area, within [0, 1], under a line that rises from 0 at a to 1 at b and stays there."""
    start, end = min(max(a, 0.0), 1.0), min(max(b, 0.0), 1.0)
    slope = (end - start) * ((start + end) / 2 - a) / (b - a) if end > start else 0.0
    return slope + 1 - end


@kernel(inline="always")
def _ratio(first: float, second: float) -> float:
    return 1.0 if first == second else max(0.0, min(first, second) / max(first, second))


@kernel
def _gm3m(corners: Array, centres: Array) -> float:
    last, total = len(corners) - 1, 0.0
    step = 1 / last if last else 0.5
    for s in range(len(corners)):
        a, b, c, d = corners[s, 0], corners[s, 1], corners[s, 2], corners[s, 3]
        place = step / (step + abs(centres[s] - (s * step if last else 0.5)))
        symmetry = 1.0 if b == -OPEN or c == OPEN else _ratio(centres[s] - a, d - centres[s])
        is_outer = last > 0 and (s == 0 or s == last)
        area = _area_under_rise(a, b) - _area_under_rise(c, d)
        total += np.cbrt(place * symmetry * _ratio(area, step / 2 if is_outer else step))
    return total / len(corners)
