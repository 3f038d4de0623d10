"""Trying a study's settings on a few rows, since a component checks its own when it is built."""

import warnings
from typing import Any

import numpy as np

from fuzzylab.errors import SettingError
from fuzzylab.experiments.datasets import DataSet
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.plan import Plan
from fuzzylab.search.toolbox import build_toolbox

_ROWS = 60


def rehearse(plan: Plan, indices: dict[str, Any], data: DataSet) -> None:
    """Raise the `SettingError` that every run would raise. Users' code runs in workers alone."""
    if not plan.is_built_in:
        return
    X, y = data.folds[0].X, data.folds[0].y
    rows = np.unique(np.linspace(0, len(y) - 1, _ROWS).astype(int))
    try:
        with warnings.catch_warnings(action="ignore"):
            toolbox = build_toolbox(plan, X.iloc[rows], y.iloc[rows], plan.task)
            (individual,) = toolbox.population(1)
            with toolbox.run.evaluator.remembering():
                toolbox.evaluate(individual)
                candidate = Candidate(toolbox.decode(individual), toolbox.run.data)
            for index in indices.values():
                if index.is_built_in:
                    index.bind({"data": candidate.data})(candidate)
    except SettingError as error:
        raise SettingError(f"on {data.name}: {error}") from error
    except ValueError:
        pass  # these few rows may be the cause; a run will tell
