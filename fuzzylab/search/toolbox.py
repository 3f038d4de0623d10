"""Composing an algorithm into a DEAP toolbox."""

from collections.abc import Sequence
from functools import partial
from math import isfinite
from numbers import Integral
from operator import mul
from typing import Any

import numpy as np
from deap import base

from fuzzylab.data.dataset import Dataset
from fuzzylab.data.encoding import encode
from fuzzylab.errors import ModelError, PluginError, SettingError, TooManyRules
from fuzzylab.search import variation
from fuzzylab.search.evaluator import penalties
from fuzzylab.search.individual import Individual
from fuzzylab.search.plan import resolve, tasks_of
from fuzzylab.search.run import Run, starting_model
from fuzzylab.search.threads import ThreadMap, thread_count


def build_toolbox(
    algorithm: Any,
    X: Any,
    y: Any = None,
    task: str | None = None,
    sample_weight: Any = None,
    random_state: Any = 0,
    class_weight: Any = None,
    **options: Any,
) -> base.Toolbox:
    """A DEAP toolbox for one algorithm on one table.

    It has `population(n)`, `mate`, `mutate`, `select`, `evaluate`, `clone`, `map` and
    `decode(individual)`; and for `evolve` also `parents`, `observe`, `refresh` and `finish`.

    Args:
        algorithm: a registered name or an `Algorithm`.
        X, y: the table; or a `Dataset` as X, without y.
        task: by default the algorithm's only task, or else regression for a numeric y.
        options: parts to replace (encoding, rule_learner, mate, mutate, tune, select, parents,
            loop, sampler, objectives, estimate, ranking), each a name or an object, and settings.
    """
    model, tasks = starting_model(options), tasks_of(algorithm)
    if isinstance(X, Dataset):
        data = X
    elif model is not None:
        data = model.encode(X, y, sample_weight, class_weight)
    else:
        only_task = tasks[0] if len(tasks) == 1 else None
        data = encode(X, y, task or only_task, sample_weight, class_weight)
    if task not in (None, data.task):
        raise SettingError(f"The task is {task}, but the data or model is for {data.task}.")
    plan = resolve(algorithm, data.task, options, len(data.schema.outputs))
    return _compose(Run(plan, data, seed_from(random_state)))


def seed_from(random_state: Any) -> int:
    """The run's seed, which results record: given, drawn from a generator, or new for None."""
    if isinstance(random_state, Integral) and random_state >= 0:  # type: ignore[operator]
        return int(random_state)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    raise SettingError(
        f"random_state must be a whole number from 0, a generator or None, not {random_state!r}."
    )


def score_all(toolbox: base.Toolbox, individuals: Sequence[Individual]) -> None:
    """Give each individual its fitness, through the toolbox's own `map` and `evaluate`."""
    evaluate = toolbox.evaluate
    if "evaluate" in toolbox.run.replaced:
        evaluate = partial(_penalising, evaluate, toolbox.run.evaluator.weights)
    scores = toolbox.map(evaluate, individuals)
    for individual, values in zip(individuals, scores, strict=True):
        fitness = individual.fitness
        if len(values) != len(fitness.weights) or not all(map(isfinite, values)):
            names = ", ".join(toolbox.run.evaluator.objectives)
            raise PluginError(f"evaluate must give a finite number for {names}, not {values!r}.")
        fitness.wvalues = tuple(map(mul, values, fitness.weights, strict=True))


def _penalising(evaluate: Any, weights: tuple[float, ...], individual: Individual) -> Any:
    """A user's `evaluate`, which may try to decode an individual that has too many rules."""
    try:
        return evaluate(individual)
    except ModelError as error:
        if not isinstance(error.__cause__, TooManyRules):
            raise
        return penalties(weights, error.__cause__.n_rules)


def _refresh(toolbox: base.Toolbox, population: Sequence[Individual]) -> bool:
    """Move to new rows and score the population on them. False if there was nothing to move."""
    moved = toolbox.run.move(population)
    if moved:
        score_all(toolbox, population)
    return moved


def _compose(run: Run) -> base.Toolbox:
    toolbox = base.Toolbox()
    toolbox.run = run
    mate, mutations = run.part("mate") or variation.unchanged, run.parts["mutate"]
    mutate = run.part("mutate") or variation.unchanged
    if len(mutations) > 1:
        mutate = variation.Mutations(mutations, run.mutation_rates, run.rng)
    if run.part("tune"):
        _register(toolbox, tune=run.part("tune"))
        mate = variation.guarded("mate", mate, toolbox, tuned=True)
        mutate = variation.guarded("mutate", mutate, toolbox, tuned=True)
    _register(
        toolbox,
        population=run.population,
        clone=Individual.clone,
        mate=mate,
        mutate=mutate,
        select=run.part("select") or variation.best_first,
        evaluate=run.evaluator.evaluate,
        decode=run.evaluator.decode,
        observe=run.observe,
        finish=run.finish,
    )
    toolbox.register("refresh", _refresh, toolbox)
    toolbox.register("parents", variation.any_parents, rng=run.rng)
    if run.part("parents"):
        _register(toolbox, parents=run.part("parents"))
    n_threads = thread_count(run.settings.n_jobs)
    if n_threads > 1:
        _register(toolbox, map=ThreadMap(n_threads))
    run.composed = dict(vars(toolbox))
    return toolbox


def _register(toolbox: base.Toolbox, **functions: Any) -> None:
    for name, function in functions.items():
        toolbox.register(name, function)
