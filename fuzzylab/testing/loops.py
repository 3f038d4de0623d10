"""The contract of a generational scheme."""

from functools import partial
from typing import Any

import numpy as np

from fuzzylab.errors import SettingError
from fuzzylab.search.evolve import Generation, evolve
from fuzzylab.testing.contract import Contract, snapshot
from fuzzylab.testing.fixtures import POPULATION, Builder, hosts

_EVALUATIONS = 8 * POPULATION + 3  # the budget runs out inside a generation


def check_loop(loop: Any, *, algorithm: Any = None, **options: Any) -> None:
    """Valid individuals with their true scores, on moving rows too; and one result for one seed."""
    contract = Contract("loop", loop)
    options = {"evaluations": _EVALUATIONS, "population_size": POPULATION} | options
    with contract.watching():
        for build in hosts(contract, "loop", algorithm, options):
            contract.repeatable(partial(_generations, contract, build))
            moving = partial(build, sampler=_half_of_the_rows, refresh_period=2)
            try:
                moving()
            except SettingError:  # this algorithm takes no sampler
                continue
            _generations(contract, moving)


def _half_of_the_rows(population: Any, evaluator: Any, *, rng: np.random.Generator) -> Any:
    n_rows = evaluator.data.n_rows
    return np.sort(rng.choice(n_rows, n_rows // 2, replace=False)), None


def _generations(contract: Contract, build: Builder) -> list[Any]:
    """Snapshots of the populations of one run, each checked as it is yielded."""
    toolbox = build()
    encoding, evaluate, refresh = toolbox.run.evaluator.encoding, toolbox.evaluate, toolbox.refresh
    evaluated: list[Any] = []
    seen: list[Any] = []

    def counted(individual: Any) -> Any:
        evaluated.append(individual)
        return evaluate(individual)

    def uncounted_refresh(population: Any) -> bool:
        before = len(evaluated)
        moved = refresh(population)
        del evaluated[before:]
        return moved

    def inspect(generation: Generation) -> None:
        population = generation.population
        contract.require(
            len(evaluated) <= generation.evaluations,
            "evaluated outside the budget. Score individuals with `search.score` alone.",
        )
        now = snapshot(population)
        if seen[-1:] == [now]:
            return
        contract.require(
            all(encoding.is_valid(individual.genome) for individual in population),
            "yielded an individual that the encoding's `is_valid` refuses.",
        )
        contract.require(
            all(i.fitness.values == evaluate(i) for i in population),
            "yielded an individual whose fitness is not its own. Pass every child through "
            "`search.score`, change no genome in place, and mind `search.rescored`.",
        )
        seen.append(now)

    toolbox.register("evaluate", counted)
    toolbox.register("refresh", uncounted_refresh)
    evolve(toolbox, callback=inspect)
    return seen
