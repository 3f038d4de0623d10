"""From a model to one that fits some rows better."""

from typing import Any

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import DataError, PluginError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.posthoc.method import Method
from fuzzylab.pruning.ranking import encoded_for
from fuzzylab.search.toolbox import seed_from


def tune(
    model: FuzzyModel,
    X: Any,
    y: Any = None,
    method: Any = "lateral",
    random_state: Any = 0,
    *,
    sample_weight: Any = None,
    class_weight: Any = None,
    **options: Any,
) -> FuzzyModel:
    """The model with its fuzzy sets tuned to these rows, and its rules observed on them.

    It keeps its `provenance`, and each tuning adds its own record to the list `"tuned"` there.

    Args:
        method: a registered tuner, such as "lateral" or "type2", or a function `f(model, data)`.
        options: its settings.
    """
    if y is None and not isinstance(X, Dataset):
        raise DataError("Tuning a model needs the target y.")
    data, seed = encoded_for(model, X, y, sample_weight, class_weight), seed_from(random_state)
    model.check_plain("tuned")
    tuner = Method.of("tuner", method, data.task, options, len(data.schema.outputs))
    name, tuned = tuner.resolved.name, tuner.call(model.annotated({}, {}), data, seed)
    if not isinstance(tuned, FuzzyModel):
        raise PluginError(f"The tuner {name!r} must give a FuzzyModel, not {tuned!r:.40}.")
    tuned.check_plain("returned by a tuner")
    record = dict(tuned.provenance or tuner.record(data, seed)) | {"tuner": name}
    history = [*model.provenance.get("tuned", ()), record]
    return tuned.observed_on(data).annotated({}, {**model.provenance, "tuned": history})
