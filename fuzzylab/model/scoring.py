"""How well a finished model predicts some rows, in the measures that people expect."""

from typing import Any

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel


def score(model: FuzzyModel, X: Any, y: Any) -> dict[str, float]:
    """RMSE, MAE and R² of each output, or accuracy and macro F1 for classes."""
    data = model.encode(X, y)
    if model.schema.classes:
        counts = confusion(model, data)
        sizes = (counts + counts.T).sum(axis=0)
        f1 = 2 * counts.diagonal()[sizes > 0] / sizes[sizes > 0]
        return {"accuracy": float(counts.trace() / counts.sum()), "macro F1": float(f1.mean())}
    scores: dict[str, float] = {}
    outputs = model.schema.outputs
    for output, truth, predicted in zip(outputs, data.targets, model.outputs(data), strict=True):
        squared = np.mean((predicted - truth) ** 2)
        measures = {
            "RMSE": np.sqrt(squared),
            "MAE": np.abs(predicted - truth).mean(),
            "R²": 1 - squared / truth.var() if np.ptp(truth) else np.nan,
        }
        suffix = f" of {output.name}" if len(outputs) > 1 else ""
        scores |= {name + suffix: float(value) for name, value in measures.items()}
    return scores


def confusion(model: FuzzyModel, data: Dataset) -> np.ndarray:
    """Rows counted by actual class x predicted class."""
    n_classes = len(model.schema.classes)
    pairs = data.y * n_classes + model.outputs(data).argmax(axis=0)
    return np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, n_classes)
