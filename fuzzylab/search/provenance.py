"""The record of how a result came about, as plain JSON values."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from math import isfinite
from typing import Any

import numpy as np

from fuzzylab.common.about import VERSION
from fuzzylab.data.dataset import Dataset
from fuzzylab.model.partition import Partition
from fuzzylab.plugin.components import name_of
from fuzzylab.search.deap_parts import decoration, undecorated
from fuzzylab.search.run import Run
from fuzzylab.search.settings import SearchSettings

_LIBRARIES = ("deap", "moocore", "numba", "numpy", "pandas", "scikit-learn", "scipy")


@cache
def versions() -> dict[str, str]:
    own = {"fuzzylab": VERSION, "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}


def provenance(run: Run, search: SearchSettings) -> dict[str, Any]:
    plan, own = run.plan, _registered(run)
    planned = (top for role, found in plan.parts.items() if role not in own for top in found)
    owners = [owner for top in planned for owner in top.in_force(plan.options)]
    owners += [(_name(f), getattr(f, "keywords", {})) for f in own.values()]
    settings = settings_record(owners, asdict(search))
    del settings["n_jobs"]  # it never changes the result
    if "mutate" not in own and any(rate is not None for rate in plan.mutation_rates):
        settings["mutation_rates"] = plain(run.mutation_rates)
    return {
        "algorithm": plan.name,
        "seed": run.seed,
        "parts": part_names(run),
        "settings": settings,
        **of_rows(run.data),
        "versions": dict(versions()),
    }


def of_rows(data: Dataset) -> dict[str, Any]:
    """What was learnt from, and how its classes were weighted, if they were."""
    record: dict[str, Any] = {"training_rows": data.n_rows, "data_hash": data.digest()}
    if (data.class_weights != 1).any():
        totals = np.bincount(data.y, data.weights)[np.unique(data.y)]
        by_class = plain(dict(zip(data.schema.classes, data.class_weights, strict=True)))
        record["class_weight"] = "balanced" if np.allclose(totals, totals[0]) else by_class
    return record


def part_names(run: Run) -> dict[str, list[str]]:
    """What runs in each role, which a user may have registered in place of the plan's part."""
    planned = {
        role: [_name(p.component) if decoration(p.component) else p.name for p in found]
        for role, found in run.plan.parts.items()
        if found
    }
    return planned | {role: [_name(function)] for role, function in _registered(run).items()}


def _name(function: Any) -> str:
    return name_of(undecorated(function))


def _registered(run: Run) -> dict[str, Any]:
    """What a user has put in place of the plan's functions.

    A `History` only watches, and `map` never changes the result.
    """
    return {
        role: function
        for role, function in run.replaced.items()
        if role in (run.composed.keys() | {"tune"}) - {"map", "run"}
        and (role == "evaluate" or undecorated(function) != undecorated(run.composed.get(role)))
    }


def settings_record(
    owners: Iterable[tuple[str, Mapping[str, Any]]], search: Mapping[str, Any]
) -> dict[str, Any]:
    """Each setting by its name; or as "part.setting", where it has several values in one run."""
    values: dict[str, dict[str, Any]] = defaultdict(dict)
    for owner, settings in owners:
        for name, value in settings.items():
            taken = values[name]
            taken[f"{owner}_{len(taken) + 1}" if owner in taken else owner] = plain(value)
    record, general = {}, plain(search)
    for name, by_owner in values.items():
        usual = general.get(name, next(iter(by_owner.values())))
        if all(value == usual for value in by_owner.values()):
            record[name] = usual
        else:
            record |= {f"{owner}.{name}": value for owner, value in by_owner.items()}
    return record | general


def plain(value: Any) -> Any:
    """A setting as JSON can hold it. An object is recorded by its name."""
    if isinstance(value, Partition):
        value = value.cores
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else name_of(value)
