"""SPEA2's environmental selection (Zitzler, Laumanns and Thiele, 2001)."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError


def spea2(individuals: Sequence[Any], k: int) -> list[Any]:
    """The k best by strength and density, best first. A crowded front is thinned to k."""
    if not 0 <= k <= len(individuals):
        raise SettingError(f"Cannot select {k} of {len(individuals)} individuals.")
    if k == 0:
        return []
    gains = np.array([individual.fitness.wvalues for individual in individuals], dtype=float)
    return [individuals[position] for position in survivors(gains, k).tolist()]


def survivors(gains: np.ndarray, k: int) -> np.ndarray:
    """Positions of the k best rows of `gains` (points x objectives, larger is better)."""
    n_points = len(gains)
    raw, distances = np.zeros(n_points), np.zeros((n_points, n_points))
    _compare(np.ascontiguousarray(gains.T), raw, distances)
    neighbour = min(isqrt(n_points), n_points - 1)  # counted from the point itself, at 0
    spacing = np.sqrt(np.partition(distances, neighbour, axis=1)[:, neighbour])
    fitness = raw + 1 / (spacing + 2)
    front = np.flatnonzero(raw == 0)
    if len(front) > k:
        within = distances[front][:, front].copy(order="C")
        alive = np.ones(len(front), np.bool_)
        _thin(within, within.argsort(axis=1), _ends(gains[front], k), k, alive)
        fitness[front[~alive]] = np.inf
    return fitness.argsort(kind="stable")[:k]


def _ends(front: np.ndarray, k: int) -> np.ndarray:
    """Flags on the best point of each objective, for up to k; the first objectives break ties.

    Thinning spares these by itself only in a plane. With three objectives it would soon drop the
    most accurate point.
    """
    order = np.lexsort(-front.T[::-1])
    ends = np.zeros(len(front), np.bool_)
    ends[order[front[order, :k].argmax(axis=0)]] = True
    return ends


@kernel
def _compare(gains: Array, raw: Array, distances: Array) -> None:
    """Fill the raw fitness, and squared distances with each objective scaled to the front."""
    n_objectives, n = gains.shape
    dominated = np.empty(n, np.uint8)
    for i in range(n):
        for j in range(n):
            dominated[j] = 0
        for m in range(n_objectives):
            own = gains[m, i]
            for j in range(n):  # bit 1: i is better somewhere; bit 2: worse somewhere
                dominated[j] |= (own > gains[m, j]) + 2 * (own < gains[m, j])
        strength = 0
        for j in range(n):
            strength += dominated[j] == 1
        for j in range(n):
            raw[j] += strength if dominated[j] == 1 else 0
    for m in range(n_objectives):
        low, high = np.inf, -np.inf
        for i in range(n):
            if raw[i] == 0:
                low, high = min(low, gains[m, i]), max(high, gains[m, i])
        if high - low > 1e-300:
            scale = 1 / (high - low)
            for i in range(n):
                own = gains[m, i]
                for j in range(n):
                    step = (own - gains[m, j]) * scale
                    distances[i, j] += step * step


@kernel
def _thin(distances: Array, nearest: Array, spared: Array, k: int, alive: Array) -> None:
    """Remove the point nearest to another until k are left; the next neighbours break ties."""
    n = len(alive)
    first = np.zeros(n, np.int64)  # where each point's living neighbours begin in `nearest`
    for _ in range(n - k):
        victim, least = -1, np.inf
        for i in range(n):
            if spared[i] or not alive[i]:
                continue
            while nearest[i, first[i]] == i or not alive[nearest[i, first[i]]]:
                first[i] += 1
            gap = distances[i, nearest[i, first[i]]]
            if victim < 0 or gap < least:
                victim, least = i, gap
            elif gap == least:
                own, other, a, b = 0.0, 0.0, first[i], first[victim]
                while own == other and distances[i, victim] > 0:
                    while a < n and (nearest[i, a] == i or not alive[nearest[i, a]]):
                        a += 1
                    while b < n and (nearest[victim, b] == victim or not alive[nearest[victim, b]]):
                        b += 1
                    if a == n:
                        break
                    own, other = distances[i, nearest[i, a]], distances[victim, nearest[victim, b]]
                    a, b = a + 1, b + 1
                if own <= other:  # of two equals the later one goes
                    victim = i
        alive[victim] = False
