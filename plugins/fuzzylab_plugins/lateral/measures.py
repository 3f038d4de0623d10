"""What is measured of a tuned model. This NumPy is the truth that the kernel must equal."""

from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab import kit

HALF = 0.5  # some row must meet a rule of a sum this well


class Measures(NamedTuple):
    """Each has a number a genome. Rows count by their weights.

    Attributes:
        loss: summed over the rows: the squared error in each output's variances, averaged over
            the outputs; for classes the Brier score, or the log loss where rules add up.
        right: the rows whose class is predicted.
        uncovered: the rows on which no rule fires.
        guessed: the uncovered rows whose class is predicted.
        untrue: how many of the `Truths` no longer hold.
    """

    loss: np.ndarray
    right: np.ndarray
    uncovered: np.ndarray
    guessed: np.ndarray
    untrue: np.ndarray


class Truths(NamedTuple):
    """What holds of the rules of a plain sum, and must go on holding. Empty for other models.

    Attributes:
        leanings: rules x scores: the sign of each effect that points the way of its rows, else 0.
        are_met: for each rule, whether some row meets it at least half.
    """

    leanings: np.ndarray
    are_met: np.ndarray


def deviations(data: fl.Dataset) -> np.ndarray:
    """Scores x rows. Times a rule's firing, they add up to its rows' lift over the mean."""
    means = np.average(data.targets, axis=1, weights=data.counts)
    return (data.targets - means[:, None]) * data.counts


def precisions(data: fl.Dataset) -> np.ndarray:
    """What each score's squared error is multiplied by."""
    if data.schema.classes:
        return np.ones(len(data.baseline))
    variances = kit.mean_errors(data.baseline[:, None], data.targets, data.weights)
    varies = np.ptp(data.targets, axis=1) * variances > 0
    return 1 / np.where(varies, variances, 1.0) / len(variances)


def truths(model: fl.FuzzyModel, data: fl.Dataset) -> Truths:
    n_scores = len(data.baseline)
    if not kit.has_plain_effects(model):
        return Truths(np.zeros((0, n_scores)), np.zeros(0, bool))
    firing = model.firing(data).T
    signs = np.sign([rule.consequent for rule in model.rules]).reshape(-1, n_scores)
    leanings = signs * (signs * (firing @ deviations(data).T) > 0)
    return Truths(leanings, (firing[:, data.weights > 0] >= HALF).any(axis=1))


def measured(model: fl.FuzzyModel, data: fl.Dataset, kept: Truths | None = None) -> list[float]:
    """The fields of `Measures`. `kept` has what held of these rules before they were tuned."""
    (outputs, covered), weights = model.inference.infer(model.rows(data)), data.weights
    is_right = np.zeros(data.n_rows, bool)
    if data.schema.classes:
        is_right = outputs.argmax(axis=0) == data.y
    if data.schema.classes and model.adds_up:
        loss = kit.log_loss(outputs, data.y, weights)
    else:
        loss = kit.mean_errors(outputs, data.targets, weights) @ precisions(data)
    untrue = 0
    if kept is not None and len(kept.are_met):
        pairs = zip(kept, truths(model, data), strict=True)
        untrue = sum(int(((before != 0) & (now == 0)).sum()) for before, now in pairs)
    counted = np.array([is_right, ~covered, is_right & ~covered]) @ weights
    return [loss * weights.sum(), *counted.tolist(), untrue]
