"""Weighted errors of the outputs, averaged over the outputs.

For classes they compare the probabilities with the indicators, so `mse` is a Brier score.
"""

from math import sqrt

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import PluginError
from fuzzylab.kit import mean_errors


@kernel(fastmath={"reassoc"})
def _mean_squared_error(outputs: Array, targets: Array, weights: Array) -> float:
    """`mean_errors` in one pass, as a search asks for it of every candidate."""
    total = 0.0
    for k in range(len(targets)):
        for i in range(len(weights)):
            total += weights[i] * (outputs[k, i] - targets[k, i]) ** 2
    return total / targets.size


def mse(candidate: fl.Candidate) -> float:
    """Mean squared error."""
    outputs, targets = candidate.outputs, candidate.data.targets
    if outputs.shape != targets.shape:
        raise PluginError(
            f"A rule base gave outputs of shape {outputs.shape}, not {targets.shape}."
        )
    return _mean_squared_error(outputs, targets, candidate.weights)


def half_mse(candidate: fl.Candidate) -> float:
    """Half the mean squared error, which is what papers in the field report."""
    return mse(candidate) / 2


def rmse(candidate: fl.Candidate) -> float:
    """Root of the mean squared error."""
    return sqrt(mse(candidate))


def mae(candidate: fl.Candidate) -> float:
    """Mean absolute error."""
    data = candidate.data
    return float(mean_errors(candidate.outputs, data.targets, data.weights, np.abs).mean())


def rse(candidate: fl.Candidate) -> float:
    """Squared error relative to that of the targets' mean; outputs count alike in any units."""
    return _relative(candidate, np.square)


def rae(candidate: fl.Candidate) -> float:
    """Absolute error relative to that of the targets' mean."""
    return _relative(candidate, np.abs)


def _relative(candidate: fl.Candidate, loss: np.ufunc) -> float:
    data = candidate.data
    errors = mean_errors(candidate.outputs, data.targets, data.weights, loss)
    spreads = mean_errors(data.baseline[:, None], data.targets, data.weights, loss)
    return float(np.divide(errors, spreads, out=np.zeros_like(errors), where=spreads > 0).mean())
