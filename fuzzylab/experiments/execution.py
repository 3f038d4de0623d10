"""One run, as a worker does it. A job carries all that it needs, so workers share no disk."""

import json
import pickle
import traceback
import warnings
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fuzzylab.common.escaping import one_line
from fuzzylab.experiments.datasets import Split
from fuzzylab.experiments.measures import SIZES, accuracy_measures, constant_prediction
from fuzzylab.experiments.methods import Fitted
from fuzzylab.experiments.sources import loaded_digest
from fuzzylab.experiments.stopwatch import stopwatch
from fuzzylab.experiments.store import to_json
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.storage import from_dict, to_dict
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.provenance import versions

_THIS_PROCESS = uuid4()


@dataclass(frozen=True)
class Job:
    """`start` is the stored model of a selection; the last three are the caller's."""

    key: str
    payload: bytes
    task: str
    split: Split
    seed: int
    start: dict[str, Any] | None
    keep_models: str
    versions: dict[str, str]
    packages: dict[str, str]
    caller: UUID = _THIS_PROCESS


def execute(job: Job) -> tuple[str, dict[str, Any]]:
    """The job's key and its outcome: `members` and more, or else `error` and `traceback`."""
    try:
        if job.caller != _THIS_PROCESS:
            _check_code(job)
        method, indices = pickle.loads(job.payload)
        start = None if job.start is None else from_dict(job.start)
        # One thread, so that neither the sums nor the times depend on the number of workers.
        with threadpool_limits(1), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            with stopwatch() as times:
                fitted = method.fit(job.split.X_train, job.split.y_train, job.seed, start)
            outcome = _describe(fitted, job, indices)
        notices = list(dict.fromkeys(one_line(warning.message) for warning in caught))
        return job.key, json.loads(to_json(outcome | {"times": times, "notices": notices}))
    except (Exception, SystemExit) as error:
        return job.key, failure(f"{type(error).__name__}: {error}", traceback.format_exc())


def failure(cause: str, trace: str = "") -> dict[str, Any]:
    """The outcome of a run that made no model."""
    return {"error": one_line(cause), "traceback": trace}


def _check_code(job: Job) -> None:
    other = [name for name, wanted in job.versions.items() if versions().get(name) != wanted]
    other += [name for name, wanted in job.packages.items() if loaded_digest(name) != wanted]
    if other:
        raise RuntimeError(f"The worker has another version of {other[0]}: update and restart it.")


def _describe(fitted: Fitted, job: Job, indices: dict[str, Any]) -> dict[str, Any]:
    constant = constant_prediction(job.task, job.split.y_train)
    kept = range(len(fitted.models)) if job.keep_models == "front" else [fitted.pick]
    return {
        "pick": fitted.pick,
        "constant": _accuracy(lambda X: np.full(len(X), constant, object), job),
        "members": [
            _structure(model, job.split, indices) | _accuracy(model.predict, job)
            for model in fitted.models
        ],
        "logbook": pd.DataFrame(list(fitted.logbook or ())).to_dict("list"),
        "models": {
            str(member): to_dict(fitted.models[member])
            for member in kept
            if isinstance(fitted.models[member], FuzzyModel)
        },
    }


def _accuracy(predict: Any, job: Job) -> dict[str, float]:
    parts = {"train": job.split[:2], "test": job.split[2:]}
    return {
        f"{rows}_{name}": value
        for rows, (X, y) in parts.items()
        for name, value in accuracy_measures(job.task, y, predict(X)).items()
    }


def _structure(model: Any, split: Split, indices: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(model, FuzzyModel):
        tree = model[-1]
        return {"rules": int(tree.get_n_leaves())} if hasattr(tree, "get_n_leaves") else {}
    sizes = {size: getattr(model, f"n_{size}") for size in SIZES}
    scores = {f"score_{name}": value for name, value in model.scores.items()}
    if indices:
        data = model.encode(split.X_train, split.y_train)
        candidate = Candidate(model, data)
        sizes |= {name: float(one.bind({"data": data})(candidate)) for name, one in indices.items()}
    kept = {key: model.provenance[key] for key in ["kept_rules"] if key in model.provenance}
    return sizes | scores | kept
