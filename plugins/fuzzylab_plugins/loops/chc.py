"""CHC (Eshelman, 1991): elitist, with no crossing of relatives, and restarts for mutation."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import non_dominated
from fuzzylab_plugins.loops.hamming import DeclaredBits, InferredBits

_STEPS = 1  # of the threshold, where the encoding does not count its bits


def chc(
    population: list[fl.Individual],
    search: fl.Search,
    *,
    encoding: Any,
    rng: np.random.Generator,
    threshold_steps: int | None = None,
    restart_mutations: int = 2,
) -> Iterator[list[fl.Individual]]:
    """Only unlike parents are crossed, and a population that has converged starts again.

    Args:
        threshold_steps: the generations without progress that take the threshold to 0.
        restart_mutations: how often a restart mutates each copy of the best.
    """
    if threshold_steps is not None:
        check_number("threshold_steps", threshold_steps, 1, whole=True)
    check_number("restart_mutations", restart_mutations, 0, whole=True)
    if not search.crossover_rate:
        raise SettingError("The loop 'chc' needs mate, with a crossover_rate above 0.")
    size = len(population)
    population = search.select(population, size)
    yield population
    if size < 2:
        raise SettingError("The loop 'chc' needs a population_size of at least 2.")
    distances: Any
    if hasattr(encoding, "gene_bits"):
        distances = DeclaredBits(encoding.gene_bits)
        start = distances.n_bits / 4
        steps = threshold_steps or start
    else:  # of random genomes, this too is a quarter of the bits
        distances = InferredBits(population)
        start = distances(_paired(population, rng)).mean() / 2
        steps = threshold_steps or _STEPS
    left = steps
    while True:
        if search.rescored:
            population = search.select(population, size)
        if left < 0:
            population, left = _restarted(population, search, restart_mutations), steps
        else:
            paired = _paired(population, rng)
            threshold, parents = start * left / (steps or 1), []
            for pair, distance in enumerate(distances(paired).tolist()):
                if distance / 2 > threshold:
                    parents += paired[2 * pair : 2 * pair + 2]
            if not parents:
                left -= 1
                continue
            before = _standing(population)
            children = search.score(search.mate_pairs(parents))
            population = search.select(population + children, size)
            left -= _standing(population) == before
        yield population


def _paired(population: list[fl.Individual], rng: np.random.Generator) -> list[fl.Individual]:
    """In a random order, and without the odd one."""
    shuffled = population.copy()
    rng.shuffle(shuffled)
    return shuffled[len(shuffled) % 2 :]


def _standing(population: list[fl.Individual]) -> Any:
    """What progress changes: any survivor's fitness; with several objectives, the front."""
    if len(population[0].fitness.wvalues) == 1:
        return [individual.fitness.wvalues for individual in population]
    return {individual.fitness.wvalues for individual in non_dominated(population)}


def _restarted(
    population: list[fl.Individual], search: fl.Search, n_mutations: int
) -> list[fl.Individual]:
    """The best, beside their mutants; or, in an algorithm without mutation, beside newcomers."""
    size, best = len(population), non_dominated(population)
    count = min(max(size - len(best), size // 2), search.remaining)
    if best and n_mutations and search.toolbox.run.has("mutate"):
        others = list(islice(cycle(best), count))
        for _ in range(n_mutations):
            others = [search.mutate(individual)[0] for individual in others]
    else:  # the first of a population is often not random, and has had its chance
        others = search.newcomers(count + 1)[1:]
    pool = best + search.score(others)
    return search.select(pool, min(size, len(pool)))
