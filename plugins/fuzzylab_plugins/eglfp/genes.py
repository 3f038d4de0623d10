"""Compiled operations on a genome: variables x most labels x (left, right), NaN where no label is.

Each kernel changes its first argument, and takes its random numbers as an array of uniform
`draws`, since passing a generator costs more than the operation.
"""

import math

import numpy as np

from fuzzylab.compiling import Array, kernel

LEFT, RIGHT = 0, 1
FUSION, FISSION = 1, 2
_CAM_TRIES = 8
CAM_DRAWS = 3 + 2 * _CAM_TRIES
GRANULARITY_DRAWS = 5


@kernel(inline="always")
def _count(genome: Array, v: int) -> int:
    count = 1
    while count < genome.shape[1] and not np.isnan(genome[v, count, LEFT]):
        count += 1
    return count


@kernel
def variation_interval(genome: Array, v: int, gene: int, field: int) -> tuple[float, float]:
    """Where a field may move. A triangle moves whole; the interval always holds the value."""
    count = _count(genome, v)
    gap = 1 / (2 * count)
    left, right = genome[v, gene, LEFT], genome[v, gene, RIGHT]
    low = genome[v, gene - 1, RIGHT] + gap if gene > 0 else 0.0
    high = genome[v, gene + 1, LEFT] - gap if gene < count - 1 else 1.0
    if left != right:
        low, high = (low, right) if field == LEFT else (left, high)
    return min(low, genome[v, gene, field]), max(high, genome[v, gene, field])


@kernel
def cpcx_interval(own: float, other: float, low: float, high: float) -> tuple[float, float]:
    """From the dominant value towards the recessive one, shrunk into the variation interval."""
    if other < own:
        return own - (own - low) * (own - other) / own, own
    if other > own:
        return own, own + (high - own) * (other - own) / (1 - own)
    return own, own


@kernel(inline="always")
def _move(genome: Array, v: int, gene: int, field: int, value: float) -> None:
    if genome[v, gene, LEFT] == genome[v, gene, RIGHT]:
        genome[v, gene, 1 - field] = value
    genome[v, gene, field] = value


@kernel(inline="always")
def _middle(genome: Array, v: int, gene: int) -> float:
    return (genome[v, gene, LEFT] + genome[v, gene, RIGHT]) / 2


@kernel
def crossing_draws(one: Array, other: Array) -> int:
    """Enough draws to cross two genomes both ways; on a wide table, far fewer than their size."""
    n_genes = 0
    for v in range(len(one)):
        if _count(one, v) > 1 and _count(other, v) > 1:
            n_genes += _count(one, v) + _count(other, v)
    return 2 * n_genes


@kernel
def cross(child: Array, recessive: Array, numeric: Array, draws: Array) -> int:
    """CPCX. `child` starts as the dominant parent. Returns the number of draws that it used."""
    n_drawn = 0
    for v in range(len(child)):
        count, other_count = _count(child, v), _count(recessive, v)
        if not numeric[v] or count < 2 or other_count < 2:
            continue
        for gene in range(count):
            middle, nearest, least = _middle(child, v, gene), 0, np.inf
            for other in range(other_count):
                distance = abs(_middle(recessive, v, other) - middle)
                if distance < least:
                    nearest, least = other, distance
            triangle = child[v, gene, LEFT] == child[v, gene, RIGHT]
            for field in range(1 if triangle else 2):
                pull = _middle(recessive, v, nearest) if triangle else recessive[v, nearest, field]
                low, high = variation_interval(child, v, gene, field)
                start, end = cpcx_interval(child[v, gene, field], pull, low, high)
                value = start + (end - start) * draws[n_drawn]
                _move(child, v, gene, field, min(max(value, low), high))
                n_drawn += 1
    return n_drawn


@kernel
def shift(genome: Array, numeric: Array, draws: Array) -> None:
    """CAM: move one field by a half-Gaussian, cut at three deviations, to one side."""
    n_genes = 0
    for v in range(len(genome)):
        n_genes += _count(genome, v) if numeric[v] and _count(genome, v) > 1 else 0
    gene = int(draws[0] * n_genes)
    for v in range(len(genome)):
        count = _count(genome, v) if numeric[v] and _count(genome, v) > 1 else 0
        if gene >= count:
            gene -= count
            continue
        field = int(draws[1] * 2)
        value = genome[v, gene, field]
        low, high = variation_interval(genome, v, gene, field)
        end = low if value == high or (draws[2] < 0.5 and value > low) else high
        for attempt in range(_CAM_TRIES):
            radius = math.sqrt(-2 * math.log(1 - draws[3 + 2 * attempt]))
            step = radius * math.cos(math.pi / 2 * draws[4 + 2 * attempt]) / 3
            if step <= 1:
                _move(genome, v, gene, field, min(max(value + step * (end - value), low), high))
                break
        return


@kernel
def fuse(genome: Array, v: int, gene: int, is_input: bool) -> None:
    """Join a gene with its nearest neighbour. An input's last two labels leave it unused."""
    count = _count(genome, v)
    before = genome[v, gene, LEFT] - genome[v, gene - 1, RIGHT] if gene > 0 else np.inf
    after = genome[v, gene + 1, LEFT] - genome[v, gene, RIGHT] if gene < count - 1 else np.inf
    first = gene - 1 if before <= after + 1e-12 else gene  # uniform gaps differ by rounding
    genome[v, first, RIGHT] = genome[v, first + 1, RIGHT]
    for later in range(first + 1, count):
        for field in range(2):
            genome[v, later, field] = genome[v, later + 1, field] if later < count - 1 else np.nan
    if is_input and count == 2:
        genome[v, 0, LEFT], genome[v, 0, RIGHT] = 0.0, 1.0


@kernel
def split(genome: Array, v: int, gene: int, first_draw: float, second_draw: float) -> None:
    """Split a core in two parts that keep its outer ends and the least gap between them."""
    count = _count(genome, v)
    left, right = genome[v, gene, LEFT], genome[v, gene, RIGHT]
    slack = right - left - 1 / (2 * (count + 1))
    for later in range(count, gene, -1):
        for field in range(2):
            genome[v, later, field] = genome[v, later - 1, field]
    genome[v, gene, RIGHT] = left + slack * min(first_draw, second_draw)
    genome[v, gene + 1, LEFT] = right - slack * (1 - max(first_draw, second_draw))


@kernel(inline="always")
def _can_split(genome: Array, v: int, gene: int, count: int) -> bool:
    width = genome[v, gene, RIGHT] - genome[v, gene, LEFT]
    return count < genome.shape[1] and width >= 1 / (2 * (count + 1))


@kernel
def regranulate(genome: Array, numeric: Array, n_inputs: int, allowed: int, draws: Array) -> None:
    """One fusion or fission, of those `allowed`, on a variable where it is possible."""
    n_used = 0
    for v in range(n_inputs):
        n_used += _count(genome, v) > 1
    options = np.empty(len(genome), np.int64)
    preferred = FUSION if draws[0] < 0.5 else FISSION
    for action in (preferred, FUSION + FISSION - preferred):
        n_options = 0
        for v in range(len(genome) if action & allowed else 0):
            count = _count(genome, v)
            possible = False
            if action == FUSION:
                possible = count > 2 or (count == 2 and v < n_inputs and n_used > 1)
            elif numeric[v] or count == 1:
                for gene in range(count):
                    possible |= _can_split(genome, v, gene, count)
            options[n_options] = v
            n_options += possible
        if n_options == 0:
            continue
        v = options[int(draws[1] * n_options)]
        count = _count(genome, v)
        if action == FUSION:
            fuse(genome, v, int(draws[2] * count), v < n_inputs)
            return
        n_wide = 0
        for gene in range(count):
            n_wide += _can_split(genome, v, gene, count)
        skip = int(draws[2] * n_wide)
        for gene in range(count):
            skip -= _can_split(genome, v, gene, count)
            if skip < 0:
                split(
                    genome,
                    v,
                    gene,
                    draws[3] if numeric[v] else 0.0,
                    draws[4] if numeric[v] else 1.0,
                )
                return
