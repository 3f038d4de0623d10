"""MOEA/D (Zhang and Li, IEEE Trans. Evolutionary Computation 11(6), 2007)."""

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np
from scipy.spatial import KDTree

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import non_dominated
from fuzzylab_plugins.many_objectives.directions import FAINT, costs_of, directions, spans


def moead(
    population: list[fl.Individual],
    search: fl.Search,
    *,
    rng: np.random.Generator,
    neighbours: int = 20,
) -> Iterator[list[fl.Individual]]:
    """Each member has its own weights on the objectives, and breeds with its nearest neighbours.

    It yields the members, and after them those of its archive that are no longer members.
    """
    check_number("neighbours", neighbours, 1, whole=True)
    if not (search.crossover_rate or search.mutation_rate):
        raise SettingError("Without mate or mutate at a rate above 0, nothing would vary.")
    size = len(population)
    weights = directions(size, len(population[0].fitness.weights))
    near = _neighbourhoods(weights, min(neighbours, size))
    weights, beaten = np.maximum(weights, FAINT), np.empty(size, np.int64)
    archive: list[fl.Individual] = []
    while True:
        members = set(map(id, population))
        everyone = population + [kept for kept in archive if id(kept) not in members]
        yield everyone  # with new scores afterwards, if the rows have moved
        population, archive = list(islice(cycle(everyone), size)), non_dominated(everyone)
        allowed = costs_of([*filter(search.within_limit, everyone)] or everyone)
        ideal = allowed.min(axis=0)
        scaled = weights / spans(costs_of(archive) if archive else allowed, allowed)
        costs, children = costs_of(population), []
        for place, child in _children(population, near, search, rng):
            cost = np.negative(child.fitness.wvalues)
            n_beaten = offer(cost, near[place], scaled, costs, ideal, beaten)
            for rival in beaten[:n_beaten].tolist():
                population[rival] = child
            children.append(child)
        archive = non_dominated(archive + children)
        if len(archive) > size:
            archive = search.select(archive, size)


@kernel
def offer(
    cost: Array, rivals: Array, weights: Array, costs: Array, ideal: Array, beaten: Array
) -> int:
    """Lower `ideal`, and put a child's cost in `costs` for each rival that it equals or beats.

    Lists those rivals in `beaten`, and counts them. A penalty loses by its size alone.
    """
    for j in range(len(cost)):
        ideal[j] = min(ideal[j], cost[j])
    count = 0
    for rival in rivals:
        offered = held = 0.0
        for j in range(len(cost)):
            offered = max(offered, weights[rival, j] * (cost[j] - ideal[j]))
            held = max(held, weights[rival, j] * (costs[rival, j] - ideal[j]))
        if offered <= held:
            for j in range(len(cost)):
                costs[rival, j] = cost[j]
            beaten[count] = rival
            count += 1
    return count


def _neighbourhoods(weights: np.ndarray, n: int) -> np.ndarray:
    """For each vector, the places of its n nearest. One objective has no directions: a ring."""
    size = len(weights)
    if weights.shape[1] == 1:
        return (np.arange(size)[:, None] + np.arange(n) - n // 2) % size
    return KDTree(weights).query(weights, n)[1].reshape(size, n)


def _children(
    population: list[fl.Individual], near: np.ndarray, search: fl.Search, rng: np.random.Generator
) -> Iterator[tuple[int, fl.Individual]]:
    """A scored child for each place, of two neighbours as the population stands at that moment."""
    size, n = near.shape
    firsts = rng.integers(n, size=size)
    seconds = (firsts + rng.integers(1, max(n, 2), size=size)) % n
    pairs = np.take_along_axis(near, np.column_stack([firsts, seconds]), axis=1).tolist()
    events = (rng.random((size, 2)) < (search.crossover_rate, search.mutation_rate)).tolist()
    for place, ((first, second), (crossed, mutated)) in enumerate(zip(pairs, events, strict=True)):
        if search.remaining and (crossed or mutated):
            child = population[first]
            child = search.mate(child, population[second])[0] if crossed else child
            yield place, search.score(search.mutate(child) if mutated else [child])[0]
