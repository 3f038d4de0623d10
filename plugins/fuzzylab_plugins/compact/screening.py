"""Kernels: for each of a few probes and each line, the literal that best explains the residual.

A probe is a conjunction that moves the scores in some direction. Its `slope` is how each row's fit
moves with it. Lines are binned, so one pass over the rows serves every literal on a line.
"""

from math import lgamma

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.firing import HALF, ONE, SUMS, ZERO, rise
from fuzzylab_plugins.compact.lines import CATEGORIES, NUMBER
from fuzzylab_plugins.compact.stepping import LEAST_WIDTH, narrow

NEW = -1  # in place of the position of a cut
NONE = -1e8  # in place of a gain
_SHRINKAGE = 3.0


@kernel(fastmath=SUMS)
def probe(
    bases: Array, lanes: Array, degrees: Array, directions: Array, centred: Array,
    residual: Array, slopes: Array, lifting: Array, firing: Array, moments: Array,
) -> None:  # fmt: skip
    """Fill each probe's slope and its part in the lift.

    `moments`, rows x 2 probes, gets slope times residual, and then slope squared.
    """
    n_probes, n = slopes.shape
    for p in range(n_probes):
        for i in range(n):
            slopes[p, i], lifting[p, i], firing[p, i] = ZERO, ZERO, ONE
        for c in range(bases.shape[1]):
            s, falling = bases[p, c] >> 1, np.float32(bases[p, c] & 1)
            for i in range(n if s >= 0 else 0):
                firing[p, i] *= abs(falling - degrees[s, i])
        for k in range(lanes.shape[1]):
            amount = np.float32(lanes[p, k])
            for i in range(n if amount else 0):
                slopes[p, i] += amount * firing[p, i] * directions[k, i]
                lifting[p, i] += amount * firing[p, i] * centred[k, i]
    for i in range(n):
        for p in range(n_probes):
            moments[i, p] = slopes[p, i] * residual[i]
            moments[i, n_probes + p] = slopes[p, i] * slopes[p, i]


@kernel(fastmath=SUMS)
def histograms(bins: Array, offsets: Array, chosen: Array, moments: Array, sums: Array) -> None:
    """Add each row's moments to its bin of each chosen line."""
    width = np.uint64(moments.shape[1])
    for line in chosen:
        own = sums[offsets[line] : offsets[line + 1]]
        for b in range(len(own)):
            for m in range(width):
                own[b, m] = ZERO
        for i in range(len(moments)):
            b = bins[line, i]
            for m in range(width):
                own[b, m] += moments[i, m]


@kernel(inline="always")
def _joins(along: float, square: float, mean: float, effect: float, price: float) -> bool:
    """Whether a category gains more than `price` by taking this effect."""
    return effect * (2 * (along - mean * square) - effect * square) > price


@kernel
def set_price(
    size: int, members: int, side: float, per_choice: float, ample: float, per_lacking: float
) -> float:
    """For the choice of a set's members, and for a side with fewer observations than `ample`."""
    if side < ample / 5:
        return -NONE
    choices = lgamma(size + 1.0) - lgamma(members + 1.0) - lgamma(size - members + 1.0)
    return per_choice * choices + per_lacking * max(0.0, ample - side)


@kernel(fastmath=SUMS)
def best_literals(
    sums: Array, offsets: Array, knots: Array, means: Array, ladder: Array, kinds: Array,
    chosen: Array, ramps: Array, ends: Array, push: float, prices: Array, per_choice: float,
    ample: float, per_lacking: float, gains: Array, found: Array,
) -> None:  # fmt: skip
    """Fill chosen lines x probes with the best gain less its price, and `found` with what has it.

    That is a ramp's position or `NEW`, and its ends; for a set, the mean and the effect.
    """
    n_probes = gains.shape[1]
    below = np.zeros((len(ladder) + 2, 5, n_probes))  # sums over the bins before each
    trial = np.empty(n_probes)
    for place in range(len(chosen)):
        line = chosen[place]
        first, count = offsets[line], offsets[line + 1] - offsets[line]
        for p in range(n_probes):
            gains[place, p] = NONE
        if kinds[line] == CATEGORIES:
            for p in range(n_probes):
                along, total = 0.0, 1e-9
                for b in range(first, first + count):
                    along, total = along + sums[b, p], total + sums[b, n_probes + p]
                mean, least, most = along / total, 0.0, 0.0
                for b in range(first, first + count):
                    shift = sums[b, p] - mean * sums[b, n_probes + p]
                    shift /= sums[b, n_probes + p] + _SHRINKAGE
                    least, most = min(least, shift), max(most, shift)
                for rung in range(min(2 * count - 2, 8)):
                    effect = (least if rung % 2 else most) / 2 ** (rung // 2)
                    lean, square, members, inside, outside = 0.0, 0.0, 0, 0.0, 0.0
                    for b in range(first, first + count):
                        if _joins(sums[b, p], sums[b, n_probes + p], mean, effect, per_choice / 2):
                            lean += sums[b, p] - mean * sums[b, n_probes + p]
                            square, members = square + sums[b, n_probes + p], members + 1
                            inside += means[b]
                        else:
                            outside += means[b]
                    side = min(inside, outside)
                    price = prices[line]
                    price += set_price(count, members, side, per_choice, ample, per_lacking)
                    gain = lean * lean / (square * (1 - square / total) + 1) - price
                    if gain > gains[place, p]:
                        gains[place, p], found[place, p, 0], found[place, p, 3] = gain, NEW, price
                        found[place, p, 1], found[place, p, 2] = mean, effect
            continue
        for b in range(count):
            at = means[first + b]
            for p in range(n_probes):
                along, square = sums[first + b, p], sums[first + b, n_probes + p]
                below[b + 1, 0, p] = below[b, 0, p] + along
                below[b + 1, 1, p] = below[b, 1, p] + along * at
                below[b + 1, 2, p] = below[b, 2, p] + square
                below[b + 1, 3, p] = below[b, 3, p] + square * at
                below[b + 1, 4, p] = below[b, 4, p] + square * at * at
        for option in range(len(ramps) + len(ladder)):
            cut, price = option, 0.0
            if option < len(ramps):
                if ramps[cut] != line:
                    continue
                start, stop = ends[cut, 0], ends[cut, 1]
            else:
                low, high = ladder[option - len(ramps), 0], ladder[option - len(ramps), 1]
                if low >= count - 1 or high - count >= (high - low) // 2:
                    continue
                cut, start, stop = NEW, knots[first + low], knots[first + min(high, count - 1)]
                middle, width = (start + stop) / 2, stop - start
                for s in range(len(ramps)):  # it may take the share `push` of each neighbour
                    if ramps[s] == line:
                        taken = push * (ends[s, 1] - ends[s, 0])
                        if ends[s, 0] + ends[s, 1] < 2 * middle:
                            start = max(start, ends[s, 1] - taken)
                        else:
                            stop = min(stop, ends[s, 0] + taken)
                if stop - start < max(0.3 * width, LEAST_WIDTH):
                    continue
                price = prices[line]
                if kinds[line] == NUMBER:
                    price += narrow(stop - start)
            a = 0
            while a < count and means[first + a] <= start:
                a += 1
            b = a
            while b < count and means[first + b] < stop:
                b += 1
            steep = 1 / (stop - start)
            for p in range(n_probes):
                total, inside = below[count, 2, p] + 1e-9, below[b, 2, p] - below[a, 2, p]
                moment, above = below[b, 3, p] - below[a, 3, p], below[count, 2, p] - below[b, 2, p]
                along = below[b, 1, p] - below[a, 1, p] - start * (below[b, 0, p] - below[a, 0, p])
                along = along * steep + below[count, 0, p] - below[b, 0, p]
                shared = (moment - start * inside) * steep + above
                square = below[b, 4, p] - below[a, 4, p] - start * (2 * moment - start * inside)
                spread = (square * steep * steep + above) * total - shared * shared
                lean = along * total - shared * below[count, 0, p]
                gain = lean * lean / (total * (abs(spread) + total * (1e-5 * total + 0.3)))
                trial[p] = gain - price if spread > 1e-6 * total * total else -1e30
            for p in range(n_probes):
                if trial[p] > gains[place, p]:
                    gains[place, p], found[place, p, 0], found[place, p, 3] = trial[p], cut, price
                    found[place, p, 1], found[place, p, 2] = start, stop


@kernel(fastmath=SUMS)
def narrowed(
    x: Array, bins: Array, kinds: Array, sums: Array, offsets: Array, lines: Array, probes: Array,
    found: Array, per_choice: float, slopes: Array, lifting: Array, firing: Array, residual: Array,
    curvatures: Array, members: Array, columns: Array, totals: Array,
) -> None:  # fmt: skip
    """Each candidate's slope, on its literal's rising side, and a set's members.

    `totals` is 4 x candidates x (rising, falling): the sums of the slope squared (or of the
    curvature if that is more), of the slope times the residual, and of that squared; and the
    lift in standard errors. Line -1 adds no literal.
    """
    n_probes, n = slopes.shape
    degree = np.empty(n, np.float32)
    for c in range(len(probes)):
        line, p = lines[c], probes[c]
        if line < 0:
            for i in range(n):
                degree[i] = ONE
        elif kinds[line] == CATEGORIES:
            for b in range(offsets[line + 1] - offsets[line]):
                along, square = sums[offsets[line] + b, p], sums[offsets[line] + b, n_probes + p]
                members[c, b] = _joins(along, square, found[c, 1], found[c, 2], per_choice / 2)
            for i in range(n):
                degree[i] = members[c, bins[line, i]]
        else:
            foot, steepness = np.float32(found[c, 1]), np.float32(1 / (found[c, 2] - found[c, 1]))
            for i in range(n):
                degree[i] = rise(x[line, i], foot, steepness)
        for i in range(n):
            columns[c, i] = slopes[p, i] * degree[i]
        for side in range(2 if line >= 0 else 1):
            falling = np.float32(side)
            square = along = noise = lift = spread = met = curvature = ZERO
            for i in range(n):
                share = abs(falling - degree[i])
                slope, part = slopes[p, i] * share, lifting[p, i] * share
                square, along = square + slope * slope, along + slope * residual[i]
                noise += (slope * residual[i]) * (slope * residual[i])
                lift, spread = lift + part, spread + part * part
                curvature += curvatures[p, i] * share * share
                met += ONE if firing[p, i] * share > HALF else ZERO
            totals[0, c, side] = max(square, curvature)
            totals[1, c, side], totals[2, c, side] = along, noise
            totals[3, c, side] = lift / np.sqrt(spread + 1e-30) if met > 0 else 0.0
