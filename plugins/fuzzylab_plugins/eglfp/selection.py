"""NSGA-II's two selections."""

from collections.abc import Sequence
from itertools import cycle, islice

import moocore
import numpy as np

import fuzzylab as fl


def nsga2(individuals: Sequence[fl.Individual], k: int) -> list[fl.Individual]:
    """Selection of survivors by Pareto rank, then by crowding distance.

    Repeats of a fitness come last, or copies of a few models would fill the population. The latest
    one keeps its place, so that a search can drift along a plateau.
    """
    latest = {individual.fitness.wvalues: index for index, individual in enumerate(individuals)}
    costs = -np.array(list(latest))
    if costs.shape[1] == 1:
        order = costs[:, 0].argsort(kind="stable")
    else:
        ranks = moocore.pareto_rank(costs)
        order = np.lexsort((-crowding_distances(costs, ranks), ranks))
    chosen = np.array(list(latest.values()))[order[:k]].tolist()
    if len(chosen) < k:
        chosen += sorted(set(range(len(individuals))) - set(chosen))
    return [individuals[index] for index in islice(cycle(chosen), k)]


def crowding_distances(costs: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Each point's distance between its neighbours in its own front; infinite at a front's ends."""
    sizes = np.unique(ranks, return_counts=True)[1]
    lasts = sizes.cumsum() - 1
    firsts = lasts - sizes + 1
    distances, gaps = np.zeros(len(ranks)), np.zeros(len(ranks))
    for column in costs.T:
        order = np.lexsort((column, ranks))
        values = column[order]
        spans = values[lasts] - values[firsts]
        gaps[1:-1] = values[2:] - values[:-2]
        gaps /= np.where(spans > 0, spans, np.inf).repeat(sizes)
        gaps[firsts] = gaps[lasts] = np.inf
        distances[order] += gaps
        gaps[0] = gaps[-1] = 0.0
    return distances


def tournament(
    population: Sequence[fl.Individual], k: int, *, rng: np.random.Generator
) -> list[fl.Individual]:
    """Selection of parents: the better of two, in a population that is ordered best first."""
    winners = rng.integers(len(population), size=(2, k)).min(axis=0)
    return [population[index] for index in winners.tolist()]
