"""Errors of outputs, and scores of predicted classes."""

from math import isnan, nan

import numpy as np

from fuzzylab.data.schema import Schema

_LEAST_CHANCE = 1e-15  # so that one certain mistake does not make a log loss infinite


def mean_errors(
    outputs: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray | None = None,
    loss: np.ufunc = np.square,
) -> np.ndarray:
    """Each output's mean squared error, or other `loss`. Rows come last; weights have mean 1."""
    losses = loss(outputs - targets)
    return losses.mean(axis=-1) if weights is None else losses @ weights / len(weights)


def confusion(
    actual: np.ndarray, predicted: np.ndarray, n_classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """The rows, or their weights, by actual x predicted class code."""
    counts = np.bincount(actual * n_classes + predicted, weights, n_classes**2)
    return counts.reshape(n_classes, n_classes)


def f_scores(counts: np.ndarray) -> list[float]:
    """Each class's F1, from a `confusion`; NaN for one that neither occurs nor is predicted."""
    hits, sizes = counts.diagonal().tolist(), (counts + counts.T).sum(axis=0).tolist()
    return [2 * hit / size if size > 0 else nan for hit, size in zip(hits, sizes, strict=True)]


def macro_f_score(counts: np.ndarray) -> float:
    """The mean of `f_scores` over the classes that occur or are predicted."""
    known = [score for score in f_scores(counts) if not isnan(score)]
    return sum(known) / len(known)


def log_loss(chances: np.ndarray, actual: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The mean of -ln(the chance given to the actual class). `chances` is classes x rows."""
    given = chances[actual, np.arange(len(actual))].clip(_LEAST_CHANCE, 1)
    return abs(float(np.average(np.log(given), weights=weights)))


def usual_error(schema: Schema) -> str:
    """The name of the objective that a model is judged by, unless the user names another."""
    if schema.classes:
        return "f_score"  # by wrong rows alone, a rare class would lose its rules
    return "mse" if len(schema.outputs) == 1 else "rse"
