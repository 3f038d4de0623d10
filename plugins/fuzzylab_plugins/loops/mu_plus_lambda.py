"""The default loop."""

from collections.abc import Iterator

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError


def mu_plus_lambda(
    population: list[fl.Individual], search: fl.Search, *, rng: np.random.Generator
) -> Iterator[list[fl.Individual]]:
    """Parents and their children compete for the places in the next generation."""
    if not (search.crossover_rate or search.mutation_rate):
        raise SettingError("Without mate or mutate at a rate above 0, nothing would vary.")
    size = len(population)
    while True:
        population = search.select(population, size)
        yield population
        if search.rescored:  # `parents` expects the best first
            population = search.select(population, size)
        population = population + search.score(_children(population, search, rng))


def _children(
    population: list[fl.Individual], search: fl.Search, rng: np.random.Generator
) -> list[fl.Individual]:
    """Crossover and mutation happen independently. A parent that neither touches has no child."""
    n_pairs = (len(population) + 1) // 2
    parents = search.parents(population, 2 * n_pairs)
    chances = (search.crossover_rate, search.mutation_rate, search.mutation_rate)
    events = (rng.random((n_pairs, 3)) < chances).tolist()
    mate, mutate, most = search.mate, search.mutate, search.remaining
    children: list[fl.Individual] = []
    for first, second, (crossed, *mutated) in zip(parents[::2], parents[1::2], events, strict=True):
        if len(children) >= most:
            break
        pair = mate(first, second) if crossed else (first, second)
        for child, mutates in zip(pair, mutated, strict=True):
            if mutates:
                children += mutate(child)
            elif crossed:
                children.append(child)
    return children
