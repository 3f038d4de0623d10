"""Keeping ramps and masses where they may be."""

from fuzzylab.compiling import Array, kernel

LEAST_WIDTH = 0.1  # of a ramp, in robust ranges of its input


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
def advance(
    old_ends: Array,
    old_masses: Array,
    owners: Array,
    step: Array,
    length: float,
    ends: Array,
    masses: Array,
) -> None:
    """Take a step. A mass that all but vanishes becomes 0; a rule keeps a fifth of its weight."""
    for r in range(len(masses)):
        for k in range(masses.shape[1]):
            masses[r, k] = old_masses[r, k]
    for a in range(len(step)):
        if a < 2 * len(ends):
            ends[a // 2, a % 2] = old_ends[a // 2, a % 2] + length * step[a]
        else:
            r, k = owners[a, 0], owners[a, 1]
            mass = old_masses[r, k] + length * step[a]
            masses[r, k] = mass if mass > 2e-3 * old_masses[r, k] + 1e-5 else 0.0
    for r in range(len(masses)):
        new = old = 0.0
        for k in range(masses.shape[1]):
            new, old = new + masses[r, k], old + old_masses[r, k]
        if not new > 0.2 * old:
            for k in range(masses.shape[1]):
                masses[r, k] = 0.2 * old_masses[r, k]
