"""Joining a plan's operators into the one `mate` and the one `mutate` of a toolbox."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from operator import attrgetter
from typing import Any

import numpy as np

from fuzzylab.errors import PluginError
from fuzzylab.search.individual import Individual


def unchanged(*individuals: Individual) -> tuple[Individual, ...]:
    return individuals


def best_first(individuals: Sequence[Individual], k: int) -> list[Individual]:
    return sorted(individuals, key=attrgetter("fitness.wvalues"), reverse=True)[:k]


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


def guarded(role: str, operator: Any, toolbox: Any, *, tuned: bool) -> Callable[..., Any]:
    """`mate` or `mutate` on copies of the parents, with its children checked and perhaps tuned.

    `clone` and `tune` are looked up at each call, so that users can register others.
    """
    checked = partial(_mated if role == "mate" else _mutated, operator, toolbox)
    return partial(_tuned, checked, toolbox) if tuned else checked


def _mated(mate: Any, toolbox: Any, first: Individual, second: Individual) -> Sequence[Individual]:
    children = mate(toolbox.clone(first), toolbox.clone(second))
    match children:
        case (one, other) if isinstance(one, Individual) and isinstance(other, Individual):
            return children
    raise _wrong_result("mate", "two individuals", children)


def _mutated(mutate: Any, toolbox: Any, parent: Individual) -> Sequence[Individual]:
    children = mutate(toolbox.clone(parent))
    match children:
        case (child,) if isinstance(child, Individual):
            return children
    raise _wrong_result("mutate", "a tuple of one individual", children)


def _tuned(operator: Any, toolbox: Any, *parents: Individual) -> tuple[Individual, ...]:
    children = []
    for child, parent in zip(operator(*parents), parents, strict=True):
        tuned = toolbox.tune(child, toolbox.clone(parent))
        if not isinstance(tuned, Individual):
            raise _wrong_result("tune", "an individual", tuned)
        children.append(tuned)
    return tuple(children)


def _wrong_result(role: str, wanted: str, result: Any) -> PluginError:
    return PluginError(
        f"{role} must return {wanted}, not {' '.join(repr(result).split()):.60}. "
        "individual.with_genome(genome) makes one."
    )
