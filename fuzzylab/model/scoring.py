"""How well a finished model predicts some rows, in the measures that people expect."""

from typing import Any

import numpy as np

from fuzzylab.data import scores
from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel

LOG_LOSS = "log loss"


def score(model: FuzzyModel, X: Any, y: Any) -> dict[str, float]:
    """RMSE, MAE and R² of each output, or accuracy, macro F1 and log loss for classes."""
    data = model.encode(X, y)
    return score_outputs(model, data, model.outputs(data))


def score_outputs(model: FuzzyModel, data: Dataset, given: np.ndarray) -> dict[str, float]:
    """The same of any outputs x rows, which decide as the model's do."""
    if model.schema.classes:
        counts = scores.confusion(data.y, model.decide(given), len(given))
        return {
            "accuracy": float(counts.trace() / counts.sum()),
            "macro F1": scores.macro_f_score(counts),
            LOG_LOSS: scores.log_loss(given, data.y),
        }
    found: dict[str, float] = {}
    outputs = model.schema.outputs
    for output, truth, predicted in zip(outputs, data.targets, given, strict=True):
        squared = scores.mean_errors(predicted, truth)
        measures = {
            "RMSE": np.sqrt(squared),
            "MAE": scores.mean_errors(predicted, truth, loss=np.abs),
            "R²": 1 - squared / truth.var() if np.ptp(truth) else np.nan,
        }
        suffix = f" of {output.name}" if len(outputs) > 1 else ""
        found |= {name + suffix: float(value) for name, value in measures.items()}
    return found


def confusion(model: FuzzyModel, data: Dataset) -> np.ndarray:
    """Rows counted by actual class x predicted class."""
    return scores.confusion(data.y, model.decide(model.outputs(data)), len(model.schema.classes))
