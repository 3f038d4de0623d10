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
from fuzzylab.search import batches, deap_parts, variation
from fuzzylab.search.deap_selection import Selection
from fuzzylab.search.deap_variation import Variation
from fuzzylab.search.evaluator import penalties
from fuzzylab.search.individual import Individual
from fuzzylab.search.plan import resolve, tasks_of
from fuzzylab.search.run import Run, starting_model
from fuzzylab.search.threads import ThreadMap, thread_count

_OPERATORS = ("mate", "mutate", "tune", "select", "parents", "evaluate")


class Toolbox(base.Toolbox):
    """DEAP's toolbox, which fits each of DEAP's own operators to the run as it is registered."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run

    def register(self, alias: str, function: Any, /, *args: Any, **kargs: Any) -> None:
        fitted = _fitted(self.run, alias, function) if alias in _OPERATORS else function
        super().register(alias, fitted, *args, **kargs)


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
    if individuals and batches.can_score(toolbox):
        batches.score(toolbox, individuals)
        return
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


def _fitted(run: Run, role: str, operator: Any) -> Any:
    """One of DEAP's operators in a form that is right for this run; any other as it is."""
    deap_parts.check_role(role, operator)
    if not (name := deap_parts.deap_name(operator)) or role == "evaluate":
        return operator
    if found := deap_parts.decoration(operator):
        history, inner = found
        recording = history.decorator(_fitted(run, role, inner))
        if isinstance(operator, partial):
            return partial(recording, *operator.args, **operator.keywords)
        return recording
    if role in ("select", "parents"):
        return Selection(name, role, operator, run.evaluator)
    return Variation(name, role, operator, run.evaluator.encoding)


def _compose(run: Run) -> base.Toolbox:
    toolbox = Toolbox(run)
    mate = _fitted(run, "mate", run.part("mate") or variation.unchanged)
    mutations = [_fitted(run, "mutate", mutation) for mutation in run.parts["mutate"]]
    mutate = mutations[0] if mutations else variation.unchanged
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
