"""Trying a study's settings before it starts, since a component checks its own when it is used."""

import pickle
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import clone

from fuzzylab.errors import SettingError
from fuzzylab.experiments.datasets import DataSet
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.toolbox import build_toolbox

_ROWS = 60


def rehearse(payload: bytes, data: DataSet) -> None:
    """Raise the `SettingError` that every run of a packed learner would raise.

    Each try unpacks its own copy, as a run does. Any other fault is left for the runs to record.
    """
    X, y = data.folds[0].X, data.folds[0].y
    rows = np.unique(np.linspace(0, len(y) - 1, _ROWS).astype(int))
    # A part may refuse the few rows for being few.
    if _refusal(payload, X.iloc[rows], y.iloc[rows]) and (error := _refusal(payload, X, y)):
        raise SettingError(f"on {data.name}: {error}") from error


def _refusal(payload: bytes, X: Any, y: Any) -> SettingError | None:
    with suppress(Exception, SystemExit), warnings.catch_warnings(action="ignore"):
        try:
            learner, indices = pickle.loads(payload)
            toolbox = build_toolbox(learner.plan, X, y, learner.plan.task)
            (individual,) = toolbox.population(1)
            with toolbox.run.evaluator.remembering():
                toolbox.evaluate(individual)
                candidate = Candidate(toolbox.decode(individual), toolbox.run.data)
            for index in indices.values():
                index.bind({"data": candidate.data})(candidate)
        except SettingError as error:
            return error
    return None


def rehearse_estimator(estimator: Any) -> None:
    """Raise scikit-learn's error for a bad parameter, which its `fit` looks for before any data."""
    if not getattr(estimator.fit, "__module__", "").startswith("sklearn."):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            clone(estimator).fit(None, None)
    except Exception as error:
        # The error for a parameter is both. That for the missing data is one or the other.
        if isinstance(error, ValueError) and isinstance(error, TypeError):
            raise
