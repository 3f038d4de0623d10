"""How much each rule of a finished model matters."""

from typing import Any

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import bind_component
from fuzzylab.plugin.components import DEFAULT_MEASURE
from fuzzylab.pruning.ranking import encoded_for, measured


def relevance(
    model: FuzzyModel,
    X: Any,
    y: Any = None,
    measure: Any = DEFAULT_MEASURE,
    *,
    sample_weight: Any = None,
    **settings: Any,
) -> np.ndarray:
    """How much each rule matters on these rows, in the model's rule order.

    Args:
        y: needed by the measures that read the target, such as `ols`.
        measure: a registered name, or a function `f(P, y)`.
        settings: those of the measure.
    """
    data = encoded_for(model, X, y, sample_weight)
    bound = bind_component("relevance", measure, settings, data=data)
    return measured(bound, model, data, has_target=y is not None or isinstance(X, Dataset))
