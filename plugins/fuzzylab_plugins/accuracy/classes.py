"""Weighted measures of predicted classes."""

import numpy as np

import fuzzylab as fl
from fuzzylab import kit
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import PluginError, SettingError


@kernel
def _confusion(probabilities: Array, y: Array, weights: Array) -> Array:
    """`kit.confusion` in one pass with the argmax. A tie goes to the first class."""
    n_classes = len(probabilities)
    confusion = np.zeros((n_classes, n_classes))
    for i in range(len(y)):
        best, highest = 0, probabilities[0, i]
        for k in range(1, n_classes):
            higher = probabilities[k, i] > highest
            best = k if higher else best
            highest = probabilities[k, i] if higher else highest
        confusion[y[i], best] += weights[i]
    return confusion


def _confusion_of(candidate: fl.Candidate, objective: str) -> np.ndarray:
    chances = _chances_of(candidate, objective)
    if getattr(candidate.rules, "threshold", None) is not None:
        return kit.confusion(candidate.y, candidate.predictions, len(chances), candidate.weights)
    return _confusion(chances, candidate.y, candidate.weights)


def _chances_of(candidate: fl.Candidate, objective: str) -> np.ndarray:
    data = candidate.data
    if not data.schema.classes:
        raise SettingError(f"The objective {objective!r} is for classification, not regression.")
    shape = (len(data.schema.classes), data.n_rows)
    if candidate.outputs.shape != shape:
        raise PluginError(
            f"A rule base gave outputs of shape {candidate.outputs.shape}, not {shape}."
        )
    return candidate.outputs


@fl.maximize
def percent_correct(candidate: fl.Candidate) -> float:
    """Rows with the right class, from 0 to 100."""
    confusion = _confusion_of(candidate, "percent_correct")
    return 100 * confusion.trace() / confusion.sum()


def percent_wrong(candidate: fl.Candidate) -> float:
    """Rows with a wrong class, from 0 to 100."""
    confusion = _confusion_of(candidate, "percent_wrong")
    return max(0.0, 100 * (1 - confusion.trace() / confusion.sum()))


@fl.maximize
def f_score(candidate: fl.Candidate) -> float:
    """Macro F1 over the classes that occur or are predicted, from 0 to 1."""
    return kit.macro_f_score(_confusion_of(candidate, "f_score"))


def log_loss(candidate: fl.Candidate) -> float:
    """The mean of -ln(the chance given to the right class)."""
    return kit.log_loss(_chances_of(candidate, "log_loss"), candidate.y, candidate.weights)
