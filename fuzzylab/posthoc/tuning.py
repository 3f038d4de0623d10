"""From a model to one that fits some rows better."""

from collections.abc import Mapping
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
        class_weight: by default, the weights that the model was fitted with.
        options: its settings.
    """
    if y is None and not isinstance(X, Dataset):
        raise DataError("Tuning a model needs the target y.")
    class_weight = class_weight or class_weight_of(model)
    data = encoded_for(model, X, y, sample_weight, class_weight)
    return tuned_by(method, model, data, seed_from(random_state), options)


def class_weight_of(model: Any) -> Any:
    """As it was given to the fit. The record has each class as text."""
    recorded = getattr(model, "provenance", {}).get("class_weight")
    if isinstance(recorded, Mapping):
        return {label: recorded.get(str(label), 1.0) for label in model.schema.classes}
    return recorded


def tuned_by(
    method: Any, model: FuzzyModel, data: Dataset, seed: int, options: Mapping[str, Any]
) -> FuzzyModel:
    model.check_plain("tuned")
    tuner = Method.of("tuner", method, data.task, options, len(data.schema.outputs))
    name, tuned = tuner.resolved.name, tuner.call(model.annotated({}, {}), data, seed)
    if not isinstance(tuned, FuzzyModel):
        raise PluginError(f"The tuner {name!r} must give a FuzzyModel, not {tuned!r:.40}.")
    tuned.check_plain("returned by a tuner")
    record = dict(tuned.provenance or tuner.record(data, seed)) | {"tuner": name}
    history = [*model.provenance.get("tuned", ()), record]
    weighting = {key: value for key, value in record.items() if key == "class_weight"}
    return tuned.observed_on(data).annotated(
        {}, {**model.provenance, **weighting, "tuned": history}
    )
