"""A quick search for the literal that best explains a residual."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.vectors import ONE, SUMS, ZERO

MAX_GROUPS = 62  # a set of categories is a bit mask
DRAW_FIELDS = 5
NEW_CUT, NOTHING = -1, -2


@kernel(no_cpython_wrapper=True)
def _has_room(cuts: Array, base: Array, v: int, cut: int, max_conditions: int) -> bool:
    """May the rule take a literal on input v, and does it lack this cut?"""
    conditions, last = 1, -1
    for literal in base:
        if literal >= 0:
            if literal >> 1 == cut or (cuts[literal >> 1, 0] == v and cuts[literal >> 1, 1]):
                return False
            if cuts[literal >> 1, 0] != v and cuts[literal >> 1, 0] != last:
                conditions, last = conditions + 1, cuts[literal >> 1, 0]
    return conditions <= max_conditions


@kernel(no_cpython_wrapper=True)
def _place_ramp(
    cuts: Array,
    ends: Array,
    limits: Array,
    v: int,
    centre: float,
    width: float,
    push: float,
    max_ramps: int,
) -> tuple[float, float]:
    """A ramp near the centre that takes at most a part `push` of each neighbour; else empty."""
    start, stop = max(centre - width / 2, limits[v, 0]), min(centre + width / 2, limits[v, 1])
    for s in range(len(cuts)):
        if cuts[s, 0] == v:
            max_ramps -= 1
            taken = push * (ends[s, 1] - ends[s, 0])
            if ends[s, 0] + ends[s, 1] < 2 * centre:
                start = max(start, ends[s, 1] - taken)
            else:
                stop = min(stop, ends[s, 0] + taken)
    return start, stop if max_ramps > 0 else start


@kernel(no_cpython_wrapper=True)
def _pick_categories(codes: Array, slope: Array, residual: Array, level: float) -> int:
    """The categories whose residual lies above a level drawn between the least and the most."""
    along, length = np.zeros(MAX_GROUPS), np.zeros(MAX_GROUPS)
    for i in range(len(codes)):
        along[int(codes[i])] += slope[i] * residual[i]
        length[int(codes[i])] += slope[i] * slope[i]
    least = most = 0.0
    for code in range(MAX_GROUPS):
        along[code] /= length[code] + 1.0
        least, most = min(least, along[code]), max(most, along[code])
    members = 0
    for code in range(MAX_GROUPS):
        if along[code] > least + level * (most - least):
            members |= 1 << code
    return members


@kernel(fastmath=SUMS)
def screen(
    x: Array,
    limits: Array,
    is_categorical: Array,
    favoured: Array,
    cuts: Array,
    ends: Array,
    degrees: Array,
    slopes: Array,
    base: Array,
    masses: Array,
    residual: Array,
    draws: Array,
    max_conditions: int,
    max_ramps: int,
    found: Array,
    found_ends: Array,
    columns: Array,
) -> None:
    """Try a literal for each draw, and keep those that correlate best with the residual.

    `slope` is how the fit moves with the mass of the rule `base`. A line of `found` gets the cut
    (-1 for a new one, -2 for none), input, categories and side; `columns` gets the narrowed slope.
    """
    n, keep = x.shape[1], len(found) - 1
    slope = columns[keep]
    for i in range(n):
        slope[i] = ZERO
    for k in range(len(masses)):
        mass = np.float32(masses[k])
        for i in range(n if mass > 0 else 0):
            slope[i] += mass * slopes[k, i]
    for literal in base:
        falling = np.float32(literal & 1)
        for i in range(n):
            slope[i] *= abs(falling - degrees[literal >> 1, i])
    scores, line = np.zeros(keep), np.empty(n, np.float32)
    seen = np.zeros(len(cuts) + 1, np.bool_)
    along, length = ZERO, np.float32(1e-12)
    for i in range(n):
        along += slope[i] * residual[i]
        length += slope[i] * slope[i]
    for place in range(keep):
        found[place, 0] = NOTHING
        for i in range(n):
            columns[place, i] = ZERO
    for d in range(len(draws)):
        kind, which, where = draws[d, 0], draws[d, 1], draws[d, 2]
        cut, members, start, stop = np.int64(NEW_CUT), 0, 0.0, 1.0
        v = favoured[int(which * len(favoured))]
        if kind < 0.6 and len(cuts):
            s = int(which * len(cuts))
            v = cuts[s, 0]
            if kind < 0.35 and not seen[s]:
                cut, seen[s] = np.int64(s), True
        if not _has_room(cuts, base, v, cut, max_conditions):
            continue
        if cut >= 0:
            for i in range(n):
                line[i] = slope[i] * degrees[cut, i]
        elif is_categorical[v]:
            members = _pick_categories(x[v], slope, residual, where)
            for i in range(n):
                line[i] = slope[i] * ((members >> np.int32(x[v, i])) & 1)
        else:
            row = int(where * n)
            for _ in range(20):  # centre it on a row that the rule reaches
                if slope[row] != 0:
                    break
                row = row + 1 if row + 1 < n else 0
            start, stop = _place_ramp(
                cuts,
                ends,
                limits,
                v,
                x[v, row],
                0.15 + 2.0 * draws[d, 3] ** 2,
                0.6 * draws[d, 4],
                max_ramps,
            )
            if stop - start < 0.07:
                continue
            foot, steep = np.float32(start), np.float32(1 / (stop - start))
            for i in range(n):
                degree = (x[v, i] - foot) * steep
                degree = degree if degree > ZERO else ZERO
                line[i] = slope[i] * (degree if degree < ONE else ONE)
        with_residual = with_slope = square = ZERO
        for i in range(n):
            with_residual += line[i] * residual[i]
            with_slope += line[i] * slope[i]
            square += line[i] * line[i]
        lean = with_residual - with_slope * along / length
        spread = square - with_slope * with_slope / length
        if spread < 1e-4 * length:
            continue
        score = lean * lean / spread
        place = 0  # the worst so far, unless a new ramp on this input is there to be beaten
        for other in range(keep):
            if cut == found[other, 0] == NEW_CUT and found[other, 1] == v:
                place = other
                break
            if scores[other] < scores[place]:
                place = other
        if score > scores[place]:
            scores[place], found_ends[place, 0], found_ends[place, 1] = score, start, stop
            found[place, 0], found[place, 1], found[place, 2], found[place, 3] = (
                cut,
                v,
                members,
                lean < 0,
            )
            for i in range(n):
                columns[place, i] = line[i] if lean > 0 else slope[i] - line[i]
