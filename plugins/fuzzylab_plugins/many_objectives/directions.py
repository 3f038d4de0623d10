"""Objective space: the individuals' places in it, and directions that are spread over it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, count
from math import comb

import numpy as np

import fuzzylab as fl

FAINT = 1e-6  # in place of a weight of 0, so that every objective still breaks ties


def costs_of(individuals: Sequence[fl.Individual]) -> np.ndarray:
    """Individuals x objectives, every one minimised."""
    return -np.array([individual.fitness.wvalues for individual in individuals])


def spans(front: np.ndarray, every: np.ndarray) -> np.ndarray:
    """Each objective's range on a front; where that is nothing, among all the points; or 1."""
    widths = np.ptp(front, axis=0)
    widths = np.where(widths > 0, widths, np.ptp(every, axis=0))
    return np.where(widths > 0, widths, 1.0)


@lru_cache(maxsize=16)
def directions(n: int, n_objectives: int) -> np.ndarray:
    """n points of the coarsest simplex lattice that has so many: its corners, then well apart."""
    points = np.ones((n, 1)) if n_objectives == 1 else _lattice(n, n_objectives)
    if len(points) > n:
        kept, distances = [], np.where(points.max(axis=1) == 1, np.inf, 4.0)
        for _ in range(n):
            kept.append(int(distances.argmax()))
            to_latest = ((points - points[kept[-1]]) ** 2).sum(axis=1).round(12)
            is_waiting_corner = np.isinf(distances) & (to_latest > 0)
            distances = np.where(is_waiting_corner, np.inf, np.minimum(distances, to_latest))
        points = points[sorted(kept)]
    points.flags.writeable = False
    return points


def _lattice(n: int, n_objectives: int) -> np.ndarray:
    """Every way to share some steps among the objectives, by placing bars between the steps."""
    n_bars = n_objectives - 1
    steps = next(steps for steps in count(1) if comb(steps + n_bars, n_bars) >= n)
    bars = np.array(list(combinations(range(steps + n_bars), n_bars)))
    return (np.diff(bars, prepend=-1, append=steps + n_bars) - 1) / steps
