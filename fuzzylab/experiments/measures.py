"""What a study measures on every model, whichever algorithm made it."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.scores import confusion, f_scores, mean_errors

# The first measure of a task is its default error.
ERRORS = {
    "regression": ("mse", "half_mse", "rmse", "mae"),
    "classification": ("accuracy", "f_score"),
}
SIZES = ("rules", "conditions", "variables", "labels")


def as_error(measure: str, value: Any) -> Any:
    """The value turned so that lower is better and 0 is perfect."""
    return 1 - value if measure in ERRORS["classification"] else value


def error_name(measure: str) -> str:
    """What `as_error` gives, in words."""
    names = {"accuracy": "1 - accuracy", "f_score": "1 - macro F", "half_mse": "MSE/2"}
    return names.get(measure, measure.upper())


def accuracy_measures(task: str, y: Any, predictions: Any) -> dict[str, float]:
    """Every measure of the task."""
    if task == "classification":
        return _classification_measures(np.asarray(y, object), np.asarray(predictions, object))
    truth = np.asarray(y, float).ravel()
    outputs = np.asarray(predictions, float).reshape(truth.shape)
    mse = float(mean_errors(outputs, truth))
    if not np.isfinite(mse):
        raise ArithmeticError("Some predictions are not finite.")
    mae = float(mean_errors(outputs, truth, loss=np.abs))
    return {"mse": mse, "half_mse": mse / 2, "rmse": mse**0.5, "mae": mae}


def _classification_measures(y: np.ndarray, predictions: np.ndarray) -> dict[str, float]:
    # scikit-learn's metrics sort the labels on each call, which costs more than predicting them.
    codes, classes = pd.factorize(np.concatenate([y, predictions]))
    counts = confusion(codes[: len(y)], codes[len(y) :], len(classes))
    return {"accuracy": float(counts.trace() / len(y)), "f_score": float(np.mean(f_scores(counts)))}


def constant_prediction(task: str, y: pd.Series) -> Any:
    """What a model without rules predicts: the mean, or the most frequent class."""
    return y.mode().iloc[0] if task == "classification" else y.mean()
