"""Running a toolbox: all that happens between the generations of its loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

import numpy as np
from deap import base, tools
from threadpoolctl import threadpool_limits
lazy from tqdm import tqdm

from fuzzylab.errors import PluginError, SettingError
from fuzzylab.search.front import Front
from fuzzylab.search.harvest import harvest
from fuzzylab.search.individual import Individual
from fuzzylab.search.loop import Search
from fuzzylab.search.once import learn_once
from fuzzylab.search.run import Run
from fuzzylab.search.seeding import seeded_globals
from fuzzylab.search.settings import SearchSettings
from fuzzylab.search.toolbox import score_all

_MOST_FREE_GENERATIONS = 100_000  # in a row; a scheme may wait thousands for a pair that can mate


@dataclass(frozen=True)
class Generation:
    """What a callback sees: the first population is generation 0."""

    number: int
    evaluations: int
    population: list[Individual]
    logbook: tools.Logbook


def evolve(
    toolbox: base.Toolbox,
    evaluations: int | None = None,
    *,
    population_size: int | None = None,
    time_limit: float | None = None,
    callback: Callable[[Generation], Any] | None = None,
    progress: bool = False,
) -> Front:
    """Run the algorithm's loop through the toolbox's registered functions, or its learner once.

    Args:
        evaluations, population_size, time_limit: replace the toolbox's settings of these names.
        callback: called after each generation; a true result stops the run.
        progress: show a bar on standard error, if that is a terminal.
    """
    run = getattr(toolbox, "run", None)
    if not isinstance(run, Run):
        raise SettingError("evolve needs a toolbox that build_toolbox made.")
    given: dict[str, Any] = {
        "evaluations": evaluations,
        "population_size": population_size,
        "time_limit": time_limit,
    }
    settings = replace(run.settings, **{k: v for k, v in given.items() if v is not None})
    run.replaced = {key: f for key, f in vars(toolbox).items() if f is not run.composed.get(key)}
    # Small BLAS calls are slower on threads, and vary with their count.
    with threadpool_limits(1), seeded_globals(run.rng):
        if not run.searches:
            return learn_once(toolbox, settings)
        logbook = tools.Logbook()
        with run.evaluator.bounded(None if settings.max_rules else settings.search_rules):
            with _bar(settings.evaluations, progress) as advance:
                population, stopped = _search(toolbox, settings, logbook, callback, advance)
            return harvest(toolbox, population, logbook, stopped, settings)


def _search(
    toolbox: base.Toolbox,
    settings: SearchSettings,
    logbook: tools.Logbook,
    callback: Callable[[Generation], Any] | None,
    advance: Callable[[int], Any],
) -> tuple[list[Individual], str]:
    """The last population that the loop yields, and why it was the last."""
    run: Run = toolbox.run
    deadline = monotonic() + (np.inf if settings.time_limit is None else settings.time_limit)
    size = min(settings.population_size, settings.evaluations)
    population = toolbox.population(size)
    toolbox.refresh(population)
    score_all(toolbox, [individual for individual in population if not individual.fitness.valid])
    search = Search(toolbox, settings.evaluations - size, size)
    generations = run.loop()(list(population), search)
    if not isinstance(generations, Iterator):
        raise PluginError("A loop must yield the population of each generation, not return it.")
    spent = idle = free = 0
    known: set[tuple[float, ...]] = set()
    for number, yielded in enumerate(generations):
        population = _scored(yielded)
        cost = settings.evaluations - search.remaining - spent
        spent, free = spent + cost, 0 if cost else free + 1
        if free > _MOST_FREE_GENERATIONS:
            raise PluginError(f"The loop scored nothing in {free - 1:,} generations in a row.")
        advance(cost)
        if settings.patience:
            idle = idle + 1 if all(i.fitness.wvalues in known for i in population) else 0
        _record(run, logbook, number, spent, population)
        reasons = {
            "callback": callback and callback(Generation(number, spent, population, logbook)),
            "evaluations": spent >= settings.evaluations,
            "patience": settings.patience and idle >= settings.patience,
            "time_limit": monotonic() >= deadline,
        }
        if any(reasons.values()):
            return population, next(reason for reason, holds in reasons.items() if holds)
        if isinstance(yielded, list):
            yielded[:] = population  # a callback may have put in individuals of its own
        is_due = (number + 1) % settings.refresh_period == 0
        search.rescored = is_due and toolbox.refresh(population)
        toolbox.observe(population)
        if settings.patience:
            known = {individual.fitness.wvalues for individual in population}
    if not logbook:
        raise PluginError("The loop ended before it yielded a population.")
    return population, "loop"


def _scored(yielded: Any) -> list[Individual]:
    """A copy of the loop's population, since the loop may go on to change its own list."""
    population = list(yielded) if isinstance(yielded, list | tuple) else []
    if not (population and all(isinstance(i, Individual) for i in population)):
        raise PluginError(f"A loop must yield a list of individuals, not {yielded!r:.60}.")
    if not all(individual.fitness.wvalues for individual in population):
        raise PluginError("The loop yielded an individual that search.score has not scored.")
    return population


def _record(
    run: Run, logbook: tools.Logbook, number: int, spent: int, population: list[Individual]
) -> None:
    """A line with the best value of each objective."""
    by_objective = zip(*[individual.fitness.wvalues for individual in population], strict=True)
    evaluator = run.evaluator
    columns = zip(evaluator.objectives, evaluator.weights, by_objective, strict=True)
    best = {name: weight * max(values) for name, weight, values in columns}
    line = {"gen": number, "evaluations": spent, **best, **run.statistics()}
    logbook.header = list(line)
    logbook.record(**line)


@contextmanager
def _bar(total: int, wanted: bool) -> Iterator[Callable[[int], Any]]:
    if not wanted:
        yield int
        return

    with tqdm(total=total, unit=" evaluations", leave=False, disable=None) as bar:
        yield bar.update
