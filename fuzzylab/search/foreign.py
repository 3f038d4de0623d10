"""Care that parts from outside need, and that built-in ones should not pay for."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from fuzzylab.errors import ModelError, PluginError, TooManyRules
from fuzzylab.search.evaluator import penalties
from fuzzylab.search.individual import Individual


@contextmanager
def seeded_globals(rng: np.random.Generator) -> Iterator[None]:
    """Seed the global generators, which DEAP's operators draw from, and restore them after."""
    before = random.getstate(), np.random.get_state()  # noqa: NPY002
    seed = int(rng.spawn(1)[0].integers(2**32))
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])  # noqa: NPY002


def checked_children(role: str, operator: Callable[..., Any], *parents: Individual) -> Any:
    children = operator(*parents)
    if not (
        isinstance(children, tuple | list)
        and len(children) == len(parents)
        and all(isinstance(child, Individual) for child in children)
    ):
        wanted = "two individuals" if len(parents) == 2 else "a tuple of one individual"
        raise PluginError(
            f"{role} must return {wanted}, not {' '.join(repr(children).split()):.60}. "
            "individual.with_genome(genome) makes one."
        )
    return children


def penalising(evaluate: Any, weights: tuple[float, ...], individual: Individual) -> Any:
    """A user's `evaluate`, which may try to decode an individual that has too many rules."""
    try:
        return evaluate(individual)
    except ModelError as error:
        if not isinstance(error.__cause__, TooManyRules):
            raise
        return penalties(weights, error.__cause__.n_rules)


def blame_invalid(children: Sequence[Individual], encoding: Any, error: Exception) -> None:
    """Scoring failed. Where an invalid genome may be why, name the operators and not the scorer."""
    if not all(encoding.is_valid(child.genome) for child in children):
        raise PluginError(
            "mate or mutate made a genome that the encoding does not accept, so it cannot be "
            "scored. fuzzylab.testing.check_operator tells which."
        ) from error
