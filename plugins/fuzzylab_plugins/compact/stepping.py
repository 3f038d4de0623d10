"""Kernels for a step of the values: their priors, and the bounds that they must keep."""

from math import log, sqrt

from fuzzylab.compiling import Array, kernel

LEAST_WIDTH = 1e-4  # of a ramp, in spans of its input
_NARROWNESS, _CAUTION = 4.0, 100.0
# Past this charge, an effect's grows only in proportion, so splitting a rule in two saves little.
_LARGE = 4.0
_STIFF = 1e5  # a bound is held by a spring this many times stiffer than the fit


@kernel
def separate(lines: Array, values: Array, limits: Array) -> None:
    """Move sorted ramps until they are wide enough, apart and within their line's limits."""
    for s in range(len(lines)):
        low = limits[lines[s], 0]
        if s > 0 and lines[s] == lines[s - 1]:
            low = max(values[2 * s - 2] + LEAST_WIDTH, (values[2 * s] + values[2 * s - 1]) / 2)
            low = values[2 * s - 1] = min(values[2 * s - 1], low)
        values[2 * s] = max(values[2 * s], low)
        values[2 * s + 1] = max(values[2 * s + 1], values[2 * s] + LEAST_WIDTH)
    for s in range(len(lines) - 1, -1, -1):
        precedes = s + 1 < len(lines) and lines[s] == lines[s + 1]
        high = values[2 * s + 2] if precedes else limits[lines[s], 1]
        values[2 * s + 1] = min(values[2 * s + 1], high)
        values[2 * s] = min(values[2 * s], values[2 * s + 1] - LEAST_WIDTH)


@kernel(inline="always")
def narrow(width: float) -> float:
    """The charge for a narrow ramp: 0 for one as wide as the bulk of its input."""
    return _NARROWNESS * log((1 + 1 / width) / 2)


@kernel
def prior(values: Array, n_ramps: int, n_terms: int, ridge: float) -> float:
    """The charge for large effects and for narrow ramps."""
    charge = 0.0
    for s in range(n_ramps):
        charge += narrow(values[2 * s + 1] - values[2 * s])
    for a in range(len(values) - n_terms, len(values)):
        charge += 2 * _LARGE * (sqrt(1 + ridge * values[a] ** 2 / _LARGE) - 1)
    return charge


@kernel
def assemble(
    products: Array, values: Array, n_ramps: int, n_terms: int, ridge: float,
    damping: float, frozen: Array, system: Array, pull: Array,
) -> None:  # fmt: skip
    """The damped normal equations, from the products of the Jacobian's lines and from `prior`."""
    count = len(values)
    for a in range(count):
        for b in range(count):
            system[a, b] = products[a, b]
        system[a, a] += damping * system[a, a] * (1.0 if a < 2 * n_ramps else 0.01) + 1e-3
        pull[a] = products[count, a]
        if a >= count - n_terms:
            own = ridge / sqrt(1 + ridge * values[a] ** 2 / _LARGE)
            system[a, a] += own
            pull[a] -= own * values[a]
    for s in range(n_ramps):
        a, b = 2 * s, 2 * s + 1
        width = values[b] - values[a]
        slope = _NARROWNESS / (2 * width * (1 + width))
        curve = slope * (1 + 2 * width) / (width * (1 + width))
        pull[a], pull[b] = pull[a] - slope, pull[b] + slope
        system[a, b], system[b, a] = system[a, b] - curve, system[b, a] - curve
        # The fit is near to linear only for moves that are small beside the width.
        stiffness = _STIFF * (system[a, a] + system[b, b] + curve) * frozen[s]
        system[a, a] += curve + damping * _CAUTION / width**2 + stiffness
        system[b, b] += curve + damping * _CAUTION / width**2 + stiffness


@kernel
def hold(
    lines: Array, limits: Array, signs: Array, values: Array, step: Array, reach: float,
    held: Array, system: Array, pull: Array,
) -> bool:  # fmt: skip
    """Put a spring on each bound that `reach` times the step would cross. Was there any?

    A ramp has a bound before, between and after its ends, and an effect keeps any sign it has.
    """
    found = False
    for bound in range(len(held)):
        s, place = bound // 3, bound % 3
        if s >= len(lines):
            t = bound - 3 * len(lines)
            a = len(values) - len(signs) + t
            if not signs[t]:
                continue
            low, high, least = (-1, a, 0.0) if signs[t] > 0 else (a, -1, 0.0)
        elif place == 1:
            low, high = 2 * s, 2 * s + 1
            least = max(LEAST_WIDTH, 0.25 * (values[high] - values[low]))
        elif place == 2:
            low, high, least = 2 * s + 1, -1, -limits[lines[s], 1]
        elif s > 0 and lines[s] == lines[s - 1]:
            low, high, least = 2 * s - 1, 2 * s, 0.0
        else:
            low, high, least = -1, 2 * s, limits[lines[s], 0]
        room, move = -least, 0.0
        if high >= 0:
            room, move = room + values[high], step[high]
        if low >= 0:
            room, move = room - values[low], move - step[low]
        if not held[bound] and room + reach * move < -1e-12:
            held[bound] = found = True
            a, b = max(low, high), low if low >= 0 else high
            stiffness = _STIFF * min(system[a, a], system[b, b])
            if low >= 0:
                system[low, low] += stiffness
                pull[low] += stiffness * room
            if high >= 0:
                system[high, high] += stiffness
                pull[high] -= stiffness * room
            if low >= 0 and high >= 0:
                system[high, low] -= stiffness
                system[low, high] -= stiffness
    return found
