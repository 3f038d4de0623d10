"""Joining a plan's operators into the one `mate` and the one `mutate` of a toolbox."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from fuzzylab.search.foreign import checked_children
from fuzzylab.search.individual import Individual


def unchanged(*individuals: Individual) -> tuple[Individual, ...]:
    return individuals


def best_first(individuals: Sequence[Individual], k: int) -> list[Individual]:
    return sorted(individuals, key=lambda individual: individual.fitness, reverse=True)[:k]


def any_parents(population: Sequence[Individual], k: int, rng: np.random.Generator) -> list[Any]:
    return [population[index] for index in rng.integers(len(population), size=k).tolist()]


def chance_of_any(rates: Sequence[float]) -> float:
    return 1 - prod(1 - rate for rate in rates)


class Mutations:
    """Several mutations as one.

    A call applies at least one. Called with the chance `chance_of_any(rates)`, each of them
    happens at its own rate, whatever the others do.
    """

    def __init__(
        self, mutations: Sequence[Any], rates: Sequence[float], rng: np.random.Generator
    ) -> None:
        self.rng = rng
        self.steps = [
            (mutation, rate, rate / (chance_of_any(rates[position:]) or 1))
            for position, (mutation, rate) in enumerate(zip(mutations, rates, strict=True))
        ]

    def __call__(self, individual: Individual) -> tuple[Individual]:
        none_yet = True
        for mutation, rate, rate_if_none_yet in self.steps:
            if self.rng.random() < (rate_if_none_yet if none_yet else rate):
                (individual,) = mutation(individual)
                none_yet = False
        return (individual,)


@dataclass(frozen=True)
class Tuned:
    """An operator followed by local tuning of each child."""

    operator: Callable[..., Sequence[Individual]]
    toolbox: Any  # `tune` is looked up at each call, so that users can register another

    def __call__(self, *parents: Individual) -> tuple[Individual, ...]:
        role = "mate" if len(parents) == 2 else "mutate"
        children = checked_children(role, self.operator, *[parent.clone() for parent in parents])
        return tuple(map(self.toolbox.tune, children, parents, strict=True))
