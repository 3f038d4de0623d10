"""How the fit on each row moves with each ramp end and each mass."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab_plugins.compact.vectors import MOST_MIXED, ONE, SPARE_LINES, SUMS, TINY, ZERO


@kernel(fastmath=SUMS)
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
            jacobian[line, i] = ZERO
    for r in range(len(rules)):
        entrant, best, room = -1, admission, MOST_MIXED
        for k in range(n_poles):
            room -= masses[r, k] > 0
        for k in range(n_poles if room > 0 and admission < np.inf else 0):
            if masses[r, k] == 0:
                along, length = ZERO, TINY
                for i in range(n):
                    slope = firing[r, i] * slopes[k, i]
                    along += slope * lines[0, i]
                    length += slope * slope
                if along > 0 and along * along > best * length:
                    entrant, best = k, float(along * along / length)
        for i in range(n):
            lines[2, i] = ZERO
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
        for i in range(n):
            up, down = degrees[s, i], ONE - degrees[s, i]
            both = up * down
            inside = steep if both > ZERO else ZERO
            by_degree = jacobian[2 * s + 1, i] * up - jacobian[2 * s, i] * down
            lines[2, i] = inside * by_degree / (both + np.float32(1e-12))
        for i in range(n):  # apart, because one loop that wrote both lines would not vectorise
            jacobian[2 * s, i] = lines[2, i] * (ONE - degrees[s, i])
        for i in range(n):
            jacobian[2 * s + 1, i] = lines[2, i] * degrees[s, i]
    return count
