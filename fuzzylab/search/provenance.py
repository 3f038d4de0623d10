"""The record of how a result came about, as plain JSON values."""

import platform
from collections.abc import Mapping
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
from fuzzylab.search.run import Run
from fuzzylab.search.settings import SearchSettings

_LIBRARIES = ("deap", "moocore", "numba", "numpy", "pandas", "scikit-learn", "scipy")


@cache
def versions() -> dict[str, str]:
    own = {"fuzzylab": VERSION, "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}


def provenance(run: Run, search: SearchSettings) -> dict[str, Any]:
    settings = run.plan.settings() | asdict(search)
    del settings["n_jobs"]  # it never changes the result
    return {
        "algorithm": run.plan.name,
        "seed": run.seed,
        "parts": {role: [p.name for p in found] for role, found in run.plan.parts.items() if found},
        "settings": plain(settings),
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
