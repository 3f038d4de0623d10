"""The generational loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
from deap import base, tools
from threadpoolctl import threadpool_limits
lazy from tqdm import tqdm

from fuzzylab.errors import PluginError, SettingError
from fuzzylab.search.foreign import blame_invalid, checked_children, seeded_globals
from fuzzylab.search.front import Front
from fuzzylab.search.harvest import harvest
from fuzzylab.search.individual import Individual
from fuzzylab.search.run import Run
from fuzzylab.search.settings import SearchSettings
from fuzzylab.search.toolbox import score_all
from fuzzylab.search.variation import Tuned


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
    """Run a (mu + lambda) search through the toolbox's registered functions.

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
    logbook = tools.Logbook()
    run.replaced = {name for name, f in vars(toolbox).items() if f is not run.composed.get(name)}
    # Small BLAS calls are slower on threads, and vary with their count.
    with threadpool_limits(1), nullcontext() if _is_built_in(run) else seeded_globals(run.rng):
        if not run.searches:
            front = harvest(toolbox, toolbox.population(1), logbook, "evaluations", settings)
            logbook.record(
                gen=0, evaluations=1, **{k: front[0].scores[k] for k in front.objectives}
            )
            return front
        with run.evaluator.bounded(None if settings.max_rules else settings.search_rules):
            with _bar(settings.evaluations, progress) as advance:
                population, stopped = _search(toolbox, settings, logbook, callback, advance)
            return harvest(toolbox, population, logbook, stopped, settings)


def _is_built_in(run: Run) -> bool:
    return run.plan.is_built_in and not run.replaced


def _search(
    toolbox: base.Toolbox,
    settings: SearchSettings,
    logbook: tools.Logbook,
    callback: Callable[[Generation], Any] | None,
    advance: Callable[[int], Any],
) -> tuple[list[Individual], str]:
    run: Run = toolbox.run
    crossover_rate = settings.crossover_rate if run.has("mate") else 0.0
    if not (crossover_rate or run.mutation_chance):
        raise SettingError("crossover_rate and mutation_rate are both 0, so nothing would vary.")
    deadline = monotonic() + (np.inf if settings.time_limit is None else settings.time_limit)
    size = spent = min(settings.population_size, settings.evaluations)
    population = toolbox.population(size)
    toolbox.refresh(population)
    score_all(toolbox, [individual for individual in population if not individual.fitness.valid])
    population = _survivors(toolbox, population, size)
    advance(size)
    number = idle = 0
    is_built_in = _is_built_in(run)
    while True:
        _record(run, logbook, number, spent, population)
        reasons = {
            "callback": callback and callback(Generation(number, spent, population, logbook)),
            "evaluations": spent >= settings.evaluations,
            "patience": settings.patience and idle >= settings.patience,
            "time_limit": monotonic() >= deadline,
        }
        if any(reasons.values()):
            return population, next(reason for reason, holds in reasons.items() if holds)
        number += 1
        if number % settings.refresh_period == 0 and toolbox.refresh(population):
            population = _survivors(toolbox, population, size)
        toolbox.observe(population)
        operators = (toolbox.mate, toolbox.mutate) if is_built_in else _checked_operators(toolbox)
        most = settings.evaluations - spent
        children = _children(toolbox, *operators, population, crossover_rate, most)
        try:
            score_all(toolbox, children)
        except ValueError as error:
            blame_invalid(children, run.evaluator.encoding, error)
            raise
        parents, population = population, _survivors(toolbox, population + children, size)
        if settings.patience:
            known = {individual.fitness.wvalues for individual in parents}
            idle = idle + 1 if all(i.fitness.wvalues in known for i in population) else 0
        spent += len(children)
        advance(len(children))


def _checked_operators(toolbox: base.Toolbox) -> tuple[Any, Any]:
    mate, mutate = (partial(checked_children, n, getattr(toolbox, n)) for n in ("mate", "mutate"))
    if "tune" in toolbox.run.replaced and not toolbox.run.parts["tune"]:
        return Tuned(mate, toolbox), Tuned(mutate, toolbox)
    return mate, mutate


def _children(
    toolbox: base.Toolbox,
    mate: Callable[..., Any],
    mutate: Callable[..., Any],
    population: list[Individual],
    crossover_rate: float,
    most: int,
) -> list[Individual]:
    """Crossover and mutation happen independently. A parent that neither touches has no child."""
    run: Run = toolbox.run
    n_pairs = (len(population) + 1) // 2
    parents = toolbox.parents(population, 2 * n_pairs)
    chances = (crossover_rate, run.mutation_chance, run.mutation_chance)
    events = (run.rng.random((n_pairs, 3)) < chances).tolist()
    clone = toolbox.clone
    children: list[Individual] = []
    for first, second, (crossed, *mutated) in zip(parents[::2], parents[1::2], events, strict=True):
        if len(children) >= most:
            break
        pair = mate(clone(first), clone(second)) if crossed else (first, second)
        for child, mutates in zip(pair, mutated, strict=True):
            if mutates:
                (child,) = mutate(child if crossed else clone(child))
            if crossed or mutates:
                children.append(child)
    return children[:most]


def _survivors(toolbox: base.Toolbox, individuals: list[Individual], k: int) -> list[Individual]:
    chosen = list(toolbox.select(individuals, k))
    if len(chosen) != k:
        raise PluginError(f"select must return exactly {k} individuals, not {len(chosen)}.")
    return chosen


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
