"""Levenberg-Marquardt on a rule base's masses and ramp ends.

A rule spreads its weight, as non-negative masses, over poles: the classes, or the two ends of the
target's range. The prediction is the poles' mean under the masses that fire, so a consequent
cannot leave its range, and one Jacobian row for each data row serves any number of classes.

Everything is measured as a deviance, which near a fit is |residual - jacobian @ step|^2.
Arrays along the rows are float32, with the rows last, so that the inner loops vectorise.
"""

from math import log, sqrt

import numpy as np

from fuzzylab.compiling import Array, kernel

ELSE_WEIGHT = 0.01
LEAST_WIDTH = 0.1  # of a ramp, in robust ranges of its input
MOST_MIXED = 8  # poles in one rule
SPARE_LINES = 32  # of the Jacobian, for the residual and the candidates of a move
TILE = 4  # `_cross` multiplies this many lines at a time

# Positions in the array of settings.
(
    N_ROWS,
    IS_CLASSES,
    WEIGHT_PRIOR,
    WIDTH_PRIOR,
    ADMISSION,
    TOLERANCE,
    SHIFT,
    SQUARINGS,
    EPS,
    PATIENCE,
    DAMP,
) = range(11)

_SUMS = {"reassoc", "contract", "nsz", "arcp"}
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-6)
_BLOCK = 1024
_STIFF = 1e4  # a bound is held by a spring this many times stiffer than the fit


@kernel(fastmath=_SUMS)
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
                degree = degree if degree > _TINY else _ZERO
                degrees[s, i] = degree if degree < _ONE - _TINY else _ONE
    for r in range(len(rules)):
        for i in range(n):
            firing[r, i] = _ONE
        for c in range(rules.shape[1]):
            if rules[r, c] >= 0:
                s, falling = rules[r, c] >> 1, np.float32(rules[r, c] & 1)
                for i in range(n):
                    firing[r, i] *= abs(falling - degrees[s, i])


@kernel(fastmath=_SUMS)
def _squared_error(
    y: Array, roots: Array, poles: Array, n_rows: float, slopes: Array, lines: Array
) -> float:
    n_poles, n = poles.shape
    residual, share, mean = lines[0], lines[1], lines[2]
    for i in range(n):
        mean[i] = _ZERO
    for k in range(n_poles):
        for i in range(n):
            mean[i] += slopes[k, i] * poles[k, i] * share[i]
    total = _ZERO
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


@kernel(fastmath=_SUMS)
def _log_loss(
    priors: Array, roots: Array, poles: Array, settings: Array, slopes: Array, lines: Array
) -> float:
    n_poles, n = poles.shape
    residual, share, right, wrong, power = lines[0], lines[1], lines[2], lines[3], lines[4]
    shift, squarings = np.float32(settings[SHIFT]), int(settings[SQUARINGS])
    for i in range(n):
        right[i], wrong[i] = _ZERO, _ZERO
    for k in range(n_poles):
        prior = np.float32(settings[EPS] * priors[k])
        for i in range(n):
            slopes[k, i] = (slopes[k, i] + prior) * share[i] + shift
            power[i] = slopes[k, i]
        for _ in range(squarings):
            for i in range(n):
                power[i] *= power[i]
        for i in range(n):
            right[i] += poles[k, i] * power[i]
            wrong[i] += (_ONE - poles[k, i]) * power[i]
            slopes[k, i] = power[i] / slopes[k, i]
    for i in range(n):
        power[i] = _ZERO
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] /= right[i] if poles[k, i] else -wrong[i]
            power[i] += shift * slopes[k, i]
    gain = np.float32(1 << squarings)
    for i in range(n):
        right[i] /= right[i] + wrong[i]
        miss = _ONE - right[i] + _TINY
        root = np.sqrt(miss * (right[i] if right[i] > np.float32(0.3) else np.float32(0.3)))
        residual[i], wrong[i] = roots[i] * miss / root, roots[i] * root * gain * share[i]
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] = wrong[i] * (slopes[k, i] + power[i])
    total = _ZERO
    for i in range(n):
        total -= roots[i] * roots[i] * np.log(right[i])
    return 2.0 * total


@kernel(fastmath=_SUMS)
def measure(
    y: Array,
    roots: Array,
    poles: Array,
    settings: Array,
    masses: Array,
    firing: Array,
    slopes: Array,
    lines: Array,
) -> float:
    """The deviance. Leaves the residual in `lines[0]` and the fit's slope by each pole's mass."""
    n_poles, n = poles.shape
    for i in range(n):
        lines[1, i] = settings[EPS]
    for k in range(n_poles):
        for i in range(n):
            slopes[k, i] = _ZERO
        for r in range(len(masses)):
            mass = np.float32(masses[r, k])
            if mass > 0:
                for i in range(n):
                    slopes[k, i] += mass * firing[r, i]
        for i in range(n):
            lines[1, i] += slopes[k, i]
    for i in range(n):
        lines[1, i] = _ONE / lines[1, i]
    if settings[IS_CLASSES]:
        return _log_loss(y, roots, poles, settings, slopes, lines)
    return _squared_error(y, roots, poles, settings[N_ROWS], slopes, lines)


@kernel(fastmath=_SUMS)
def differentiate(
    cuts: Array,
    ends: Array,
    rules: Array,
    masses: Array,
    degrees: Array,
    firing: Array,
    slopes: Array,
    lines: Array,
    owners: Array,
    jacobian: Array,
    admission: float,
) -> int:
    """Fill a line for each ramp end, then for each free mass; return the number of lines.

    `owners` gets each mass line's rule and pole. Of a rule's empty poles, only the most promising
    is freed, and only if it promises to gain `admission`.
    """
    n_poles, n = slopes.shape
    count = 2 * len(cuts)
    for line in range(count):
        for i in range(n):
            jacobian[line, i] = _ZERO
    for r in range(len(rules)):
        entrant, best, room = -1, admission, MOST_MIXED
        for k in range(n_poles):
            room -= masses[r, k] > 0
        for k in range(n_poles if room > 0 and admission < np.inf else 0):
            if masses[r, k] == 0:
                along, length = _ZERO, _TINY
                for i in range(n):
                    slope = firing[r, i] * slopes[k, i]
                    along += slope * lines[0, i]
                    length += slope * slope
                if along > 0 and along * along > best * length:
                    entrant, best = k, along * along / length
        for i in range(n):
            lines[2, i] = _ZERO
        for k in range(n_poles):
            if (masses[r, k] > 0 or k == entrant) and count < len(jacobian) - SPARE_LINES:
                mass = np.float32(masses[r, k])
                for i in range(n):
                    slope = firing[r, i] * slopes[k, i]
                    jacobian[count, i] = slope
                    lines[2, i] += mass * slope
                owners[count, 0], owners[count, 1] = r, k
                count += 1
        for c in range(rules.shape[1]):
            literal = rules[r, c]
            if literal >= 0:
                for i in range(n):
                    jacobian[literal, i] += lines[2, i]
    # So far a literal's line holds the slope by its logarithm.
    for s in range(len(cuts)):
        steep = np.float32(0.0 if cuts[s, 1] else 1 / (ends[s, 1] - ends[s, 0]))
        first, second = jacobian[2 * s], jacobian[2 * s + 1]
        for i in range(n):
            up, down = degrees[s, i], _ONE - degrees[s, i]
            both = up * down
            slope = steep * (second[i] * up - first[i] * down) / (both if both > 0 else _ONE)
            slope = slope if both > 0 else _ZERO
            first[i], second[i] = slope * down, slope * up
    return count


@kernel(fastmath=_SUMS)
def cross(lines: Array, count: int, out: Array) -> None:
    """The lower triangle of lines @ lines.T. Both arrays need room up to a whole tile."""
    padded = (count + TILE - 1) // TILE * TILE
    for a in range(count, padded):
        for i in range(lines.shape[1]):
            lines[a, i] = _ZERO
    for a in range(padded):
        for b in range(padded):
            out[a, b] = 0.0
    for start in range(0, lines.shape[1], _BLOCK):
        stop = min(start + _BLOCK, lines.shape[1])
        for a in range(0, count, TILE):
            for b in range(0, a + 1, TILE):
                s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = _ZERO
                s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = _ZERO
                for i in range(np.uint64(start), np.uint64(stop)):
                    a0, a1, a2, a3 = lines[a, i], lines[a + 1, i], lines[a + 2, i], lines[a + 3, i]
                    b0, b1, b2, b3 = lines[b, i], lines[b + 1, i], lines[b + 2, i], lines[b + 3, i]
                    s00, s01, s02, s03 = s00 + a0 * b0, s01 + a0 * b1, s02 + a0 * b2, s03 + a0 * b3
                    s10, s11, s12, s13 = s10 + a1 * b0, s11 + a1 * b1, s12 + a1 * b2, s13 + a1 * b3
                    s20, s21, s22, s23 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2, s23 + a2 * b3
                    s30, s31, s32, s33 = s30 + a3 * b0, s31 + a3 * b1, s32 + a3 * b2, s33 + a3 * b3
                sums = (
                    s00,
                    s01,
                    s02,
                    s03,
                    s10,
                    s11,
                    s12,
                    s13,
                    s20,
                    s21,
                    s22,
                    s23,
                    s30,
                    s31,
                    s32,
                    s33,
                )
                for t in range(TILE * TILE):
                    out[a + t // TILE, b + t % TILE] += sums[t]


@kernel(fastmath=_SUMS)
def eliminate(matrix: Array, count: int, size: int, upper: Array) -> None:
    """Cholesky on the first `count` of `size` lines of a lower triangle; the factor goes to `upper`.

    The other lines' columns of `upper` are left solved against the factor.
    """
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


@kernel
def separate(cuts: Array, ends: Array, limits: Array) -> None:
    """Move sorted ramps until they are wide enough, apart and within their input's limits."""
    for s in range(1, len(cuts)):
        if cuts[s, 0] == cuts[s - 1, 0] and not cuts[s, 1] and ends[s, 0] < ends[s - 1, 1]:
            ends[s, 0] = ends[s - 1, 1] = (ends[s, 0] + ends[s - 1, 1]) / 2
    for s in range(len(cuts)):
        if cuts[s, 1]:
            continue
        follows = s > 0 and cuts[s, 0] == cuts[s - 1, 0]
        ends[s, 0] = max(ends[s, 0], ends[s - 1, 1] if follows else limits[cuts[s, 0], 0])
        ends[s, 1] = max(ends[s, 1], ends[s, 0] + LEAST_WIDTH)
    for s in range(len(cuts) - 1, -1, -1):
        if cuts[s, 1]:
            continue
        precedes = s + 1 < len(cuts) and cuts[s, 0] == cuts[s + 1, 0]
        ends[s, 1] = min(ends[s, 1], ends[s + 1, 0] if precedes else limits[cuts[s, 0], 1])
        ends[s, 0] = min(ends[s, 0], ends[s, 1] - LEAST_WIDTH)


@kernel
def priors(cuts: Array, ends: Array, masses: Array, settings: Array, weights: Array) -> float:
    """The charge for weights far from 1 and for narrow ramps. Fills in the rules' weights."""
    total = 0.0
    for r in range(len(masses)):
        weights[r] = 0.0
        for k in range(masses.shape[1]):
            weights[r] += masses[r, k]
        total += settings[WEIGHT_PRIOR] * log(weights[r]) ** 2
    for s in range(len(cuts)):
        if not cuts[s, 1]:
            total += settings[WIDTH_PRIOR] * log(min(ends[s, 1] - ends[s, 0], 1.0)) ** 2
    return total


@kernel
def _add_priors(
    cuts: Array,
    ends: Array,
    weights: Array,
    settings: Array,
    owners: Array,
    count: int,
    normal: Array,
) -> None:
    for s in range(len(cuts)):
        width = ends[s, 1] - ends[s, 0]
        if width < 1 and not cuts[s, 1]:
            _add_spring(
                normal,
                count,
                2 * s,
                2 * s + 1,
                settings[WIDTH_PRIOR] / width**2,
                -width * log(width),
            )
    for a in range(2 * len(cuts), count):
        weight = weights[owners[a, 0]]
        normal[count, a] -= settings[WEIGHT_PRIOR] * log(weight) / weight
        b = a
        while b >= 2 * len(cuts) and owners[b, 0] == owners[a, 0]:
            normal[a, b] += settings[WEIGHT_PRIOR] / weight**2
            b -= 1


@kernel
def _add_spring(
    normal: Array, count: int, low: int, high: int, stiffness: float, gap: float
) -> None:
    """Pull step[high] - step[low] towards `gap`. A position of -1 stands still."""
    if low >= 0:
        normal[low, low] += stiffness
        normal[count, low] -= stiffness * gap
    if high >= 0:
        normal[high, high] += stiffness
        normal[count, high] += stiffness * gap
    if low >= 0 and high >= 0:
        normal[high, low] -= stiffness


@kernel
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
    """Put a spring on each bound that `reach` times the step would cross. Was there any?"""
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
            _add_spring(system, count, low, high, _STIFF * system[a, a], -room)
    return found


@kernel
def _bounded_step(
    cuts: Array,
    ends: Array,
    masses: Array,
    limits: Array,
    owners: Array,
    count: int,
    normal: Array,
    damping: float,
    step: Array,
) -> None:
    """Solve the damped normal equations, whose last line is the right-hand side, within bounds."""
    system, upper = np.empty((count + 1, count + 1)), np.empty((count + 1, count + 1))
    held = np.zeros(count + len(cuts), np.bool_)
    for a in range(count + 1):
        for b in range(a + 1):
            system[a, b] = normal[a, b]
        system[a, a] += damping * (normal[a, a] + 10.0) + 1e-2
        step[a] = normal[count, a] / system[a, a]
    step[-1] = 0.0
    for attempt in range(3):
        reach = 1.0 if attempt else 1e-3  # at first, only the bounds that the gradient leans on
        if (
            not _hold_bounds(cuts, ends, masses, limits, owners, count, step, reach, held, system)
            and attempt
        ):
            break
        eliminate(system, count, count + 1, upper)
        for a in range(count - 1, -1, -1):
            rest = upper[a, count]
            for b in range(a + 1, count):
                rest -= upper[a, b] * step[b]
            step[a] = rest / upper[a, a]


@kernel
def _move(
    old_ends: Array,
    old_masses: Array,
    owners: Array,
    count: int,
    step: Array,
    ends: Array,
    masses: Array,
) -> None:
    for a in range(count):
        if a < 2 * len(ends):
            ends[a // 2, a % 2] = old_ends[a // 2, a % 2] + step[a]
        else:
            r, k = owners[a, 0], owners[a, 1]
            mass = old_masses[r, k] + step[a]
            masses[r, k] = mass if mass > 2e-3 * old_masses[r, k] + 1e-5 else 0.0
    for r in range(len(masses)):
        new = old = 0.0
        for k in range(masses.shape[1]):
            new, old = new + masses[r, k], old + old_masses[r, k]
        if not new > 0.2 * old:
            for k in range(masses.shape[1]):
                masses[r, k] = 0.2 * old_masses[r, k]


@kernel
def tune(
    x: Array,
    y: Array,
    roots: Array,
    poles: Array,
    settings: Array,
    limits: Array,
    cuts: Array,
    ends: Array,
    rules: Array,
    masses: Array,
    degrees: Array,
    firing: Array,
    slopes: Array,
    lines: Array,
    owners: Array,
    jacobian: Array,
    steps: int,
    bound: float,
) -> float:
    """Tune `ends` and `masses` in place; return the deviance and the priors' charge.

    Gives up when a few more steps like the last would not bring their sum under `bound`.
    """
    weights = np.empty(len(rules))
    new_ends, new_masses = ends.copy(), masses.copy()
    normal, step = np.empty((1, 1)), np.empty(1)
    deviance = charge = np.inf
    damping, count, failures = settings[DAMP], np.int64(0), 0
    for done in range(steps + 1):
        fire(x, cuts, new_ends, rules, degrees, firing)
        new_deviance = measure(y, roots, poles, settings, new_masses, firing, slopes, lines)
        new_charge = priors(cuts, new_ends, new_masses, settings, weights)
        gain = deviance + charge - new_deviance - new_charge
        if gain > 0:
            deviance, charge, failures = new_deviance, new_charge, 0
            for s in range(len(cuts)):
                ends[s, 0], ends[s, 1] = new_ends[s, 0], new_ends[s, 1]
            for r in range(len(rules)):
                for k in range(masses.shape[1]):
                    masses[r, k] = new_masses[r, k]
            if (
                done == steps
                or gain < settings[TOLERANCE]
                or (done > 1 and deviance + charge - settings[PATIENCE] * gain > bound)
            ):
                break
            count = differentiate(
                cuts,
                ends,
                rules,
                masses,
                degrees,
                firing,
                slopes,
                lines,
                owners,
                jacobian,
                settings[ADMISSION],
            )
            for i in range(x.shape[1]):
                jacobian[count, i] = lines[0, i]
            normal, step = np.empty((count + TILE, count + TILE)), np.empty(count + 2)
            cross(jacobian, count + 1, normal)
            _add_priors(cuts, ends, weights, settings, owners, count, normal)
            damping = max(damping / 4, 1e-5)
        else:
            damping, failures = damping * 10, failures + 1
            if failures == 3:
                break
        _bounded_step(cuts, ends, masses, limits, owners, count, normal, damping, step)
        _move(ends, masses, owners, count, step, new_ends, new_masses)
        separate(cuts, new_ends, limits)
    return deviance + charge


@kernel(fastmath=_SUMS)
def promise(
    jacobian: Array,
    count: int,
    n_ends: int,
    owners: Array,
    replaced: int,
    residual: Array,
    damping: float,
    outlook: Array,
) -> None:
    """For each line after the first `count`: its gain, and its best amount, if those adapt.

    The masses of the rule `replaced` are held still.
    """
    last = count + outlook.shape[1]
    for i in range(len(residual)):
        jacobian[last, i] = residual[i]
    normal, upper = np.empty((last + TILE, last + TILE)), np.empty((count, last + 1))
    cross(jacobian, last + 1, normal)
    for a in range(last):
        normal[a, a] += damping * normal[a, a] + (1.0 if a < count else 1e-3)
        if n_ends <= a < count and owners[a, 0] == replaced:
            normal[a, a] = 1e20
    eliminate(normal, count, last + 1, upper)
    for c in range(count, last):
        length, along = normal[c, c], normal[last, c]
        for a in range(count):
            length -= upper[a, c] * upper[a, c]
            along -= upper[a, c] * upper[a, last]
        amount = min(max(along / length, 0.0), 3.0)
        outlook[0, c - count], outlook[1, c - count] = (
            amount * (2 * along - amount * length),
            amount,
        )


@kernel(fastmath=_SUMS)
def uncovered(
    x: Array, cuts: Array, ends: Array, rules: Array, masses: Array, level: float
) -> float:
    """The share of the rows on which the rules fire hardly more than `level`, counted softly."""
    n = x.shape[1]
    degrees, firing = (
        np.empty((len(cuts), n), np.float32),
        np.empty((len(rules) + 1, n), np.float32),
    )
    fire(x, cuts, ends, rules, degrees, firing)
    for i in range(n):
        firing[-1, i] = level
    for r in range(len(rules)):
        weight = _ZERO
        for k in range(masses.shape[1]):
            weight += np.float32(masses[r, k])
        for i in range(n):
            firing[-1, i] += weight * firing[r, i]
    total = 0.0
    for i in range(n):
        total += (level / firing[-1, i]) ** 2
    return total / n
