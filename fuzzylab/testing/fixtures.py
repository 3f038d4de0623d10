"""The table, the model and the toolboxes that components are tried on."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from deap import base

from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.encoding import encode
from fuzzylab.errors import SettingError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.grid import ANY, Grid, GridRules
from fuzzylab.plugin import registry
from fuzzylab.plugin.binding import REQUIRED, signature_of
from fuzzylab.search.evolve import evolve
from fuzzylab.search.individual import Individual
from fuzzylab.search.plan import Plan, resolve, tasks_of
from fuzzylab.search.toolbox import build_toolbox, score_all
from fuzzylab.testing.contract import Contract

POPULATION = 10
SMALL = 150
LARGE = 6_000  # past the size at which samplers take all rows

Builder = Callable[..., base.Toolbox]  # keywords are further options


@cache
def sample_data(task: str, n_rows: int = SMALL, categorical: bool = True) -> Dataset:
    """Three inputs in unlike units, a gap, and a category."""
    rng = np.random.default_rng(0)
    a, b, c = rng.random((3, n_rows))
    X = pd.DataFrame({"a": 100 * a - 30, "b": b, "c": c.round(1)})
    X.loc[3, "b"] = np.nan
    if categorical:
        X["kind"] = rng.choice(["p", "q"], n_rows)
    y = 5 * a + 2 * np.sin(3 * b) + rng.normal(0, 0.1, n_rows)
    return encode(
        X, np.array(["u", "v", "w"])[np.digitize(y, (3, 5))] if task == CLASSIFICATION else y
    )


@cache
def sample_model(task: str) -> FuzzyModel:
    """Nine rules, each with the mean target of its rows, for `sample_data` without the category."""
    data = sample_data(task, categorical=False)
    grid = Grid.uniform(data.schema, 3)
    labels = np.array([(*pair, ANY) for pair in product(range(3), repeat=2)])
    firing = GridRules(grid, data, labels, consequents=np.zeros((9, len(data.baseline)))).firing(
        data
    )
    means = (data.targets @ firing / firing.sum(axis=0)).T.copy()
    return GridRules(grid, data, labels, consequents=means).to_model()


def builder(algorithm: Any, task: str, options: dict[str, Any], n_rows: int = SMALL) -> Builder:
    """A function that builds the same toolbox anew."""
    plan = resolve(algorithm, task, options)
    plan_learns_rules = any(part.kind == "rule_learner" for part in plan.components())
    if not plan_learns_rules and (wanted := _settings_that_want_a_model(plan)):
        options = options | dict.fromkeys(wanted, sample_model(task))
        return partial(build_toolbox, algorithm, sample_data(task, categorical=False), **options)
    return partial(build_toolbox, algorithm, sample_data(task, n_rows), **options)


def scored_population(toolbox: base.Toolbox) -> list[Individual]:
    population = toolbox.population(POPULATION if toolbox.run.searches else 1)
    score_all(toolbox, population)
    return population


def hosts(
    contract: Contract, role: str, algorithm: Any, options: dict[str, Any], n_rows: int = SMALL
) -> Iterator[Builder]:
    """For each task, a builder of the first toolbox that takes the component in this role.

    A `SettingError` is how a component declines a task or an algorithm.
    """
    refusals, taken = [], set()
    for name, task in _candidates(contract, role, algorithm):
        if task in taken:
            continue
        try:
            build = builder(name, task, {role: contract.given, **options}, n_rows)
            _try_out(build(), role)
        except SettingError as error:
            refusals.append(str(error))
            continue
        taken.add(task)
        yield build
    reason = refusals[0] if refusals else "No algorithm has such a part."
    contract.require(taken, f"fits no algorithm; name one with algorithm=. {reason}")


def role_in_use(contract: Contract) -> str | None:
    """The part that a registered algorithm uses the component as."""
    return next((role for _, plan in _plans(None) if (role := _role(contract, plan))), None)


def _settings_that_want_a_model(plan: Plan) -> list[str]:
    unset = {name for name, value in plan.settings().items() if value is None or value is REQUIRED}
    return [
        name
        for part in plan.components()
        for name in unset & part.defaults.keys()
        if "FuzzyModel" in str(signature_of(part.component).parameters[name].annotation)
    ]


def _candidates(contract: Contract, role: str, algorithm: Any) -> list[tuple[Any, str]]:
    plans = _plans(algorithm)
    using = [(name, plan) for name, plan in plans if _role(contract, plan) == role]
    having = [(name, plan) for name, plan in plans if plan.parts[role]] or plans
    # A new part is most often meant for a search over partitions.
    having.sort(key=lambda pair: not (pair[1].parts["rule_learner"] and pair[1].parts["mutate"]))
    return [(name, plan.task) for name, plan in using or having]


def _plans(algorithm: Any) -> list[tuple[Any, Plan]]:
    names = registry.names("algorithm") if algorithm is None else [algorithm]
    return [(name, resolve(name, task)) for name in names for task in tasks_of(name)]


def _role(contract: Contract, plan: Plan) -> str | None:
    component = contract.component
    roles = (role for role, parts in plan.parts.items() for p in parts if p.component is component)
    return next(roles, None)


def _try_out(toolbox: base.Toolbox, role: str) -> None:
    """Bring out a refusal. Any other fault is left for the check proper to name."""
    try:
        first = scored_population(toolbox)[0]
        if role == "mate":
            toolbox.mate(first.clone(), first.clone())
        if role == "mutate":
            toolbox.mutate(first.clone())
        if role == "loop":
            evolve(toolbox, callback=lambda generation: generation.number)
    except SettingError:
        raise
    except Exception:
        return
