"""NSGA-II's two selections."""

from collections.abc import Sequence
from itertools import chain, cycle, islice

import moocore
import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel


def nsga2(individuals: Sequence[fl.Individual], k: int) -> list[fl.Individual]:
    """Selection of survivors by Pareto rank, then by crowding distance.

    Repeats of a fitness come last, or copies of a few models would fill the population. The latest
    one keeps its place, so that a search can drift along a plateau.
    """
    latest = {individual.fitness.wvalues: index for index, individual in enumerate(individuals)}
    costs = -np.fromiter(chain.from_iterable(latest), float).reshape(len(latest), -1)
    if costs.shape[1] == 1:
        order = costs[:, 0].argsort(kind="stable")
    else:
        ranks = moocore.pareto_rank(costs)
        order = np.lexsort((-crowding_distances(costs, ranks), ranks))
    chosen = np.fromiter(latest.values(), int)[order[:k]].tolist()
    if len(chosen) < k:
        chosen += sorted(set(range(len(individuals))) - set(chosen))
    return [individuals[index] for index in islice(cycle(chosen), k)]


def crowding_distances(costs: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Each point's distance between its neighbours in its own front; infinite at a front's ends."""
    distances = np.zeros(len(ranks))
    for column in costs.T:
        order = np.lexsort((column, ranks))
        _add_gaps(column[order], ranks[order], order, distances)
    return distances


@kernel
def _add_gaps(values: Array, ranks: Array, order: Array, distances: Array) -> None:
    """Add one objective's part. `values` and `ranks` are in `order`: by front, then by value."""
    first = 0
    for last in range(len(order)):
        if last + 1 == len(order) or ranks[last + 1] != ranks[last]:
            span = values[last] - values[first]
            for i in range(first + 1, last if span > 0 else first):
                distances[order[i]] += (values[i + 1] - values[i - 1]) / span
            distances[order[first]] = distances[order[last]] = np.inf
            first = last + 1


def tournament(
    population: Sequence[fl.Individual], k: int, *, rng: np.random.Generator
) -> list[fl.Individual]:
    """Selection of parents: the better of two, in a population that is ordered best first."""
    winners = rng.integers(len(population), size=(2, k)).min(axis=0)
    return [population[index] for index in winners.tolist()]
