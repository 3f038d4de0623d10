"""Weights and class shares that are easy to read, at next to no cost in error."""

import numpy as np

from fuzzylab_plugins.compact.fitting import Fitting
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.losses import ELSE_WEIGHT

_PURIFICATIONS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)
_MOST_DIGITS = 4  # as many as are printed
_ALLOWANCE, _ALLOWANCE_A_ROW = 1.0, 0.003  # in deviance: 0.3% of a squared error


def plain_numbers(
    genome: Genome, fitting: Fitting, rule_weights: bool
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each rule's weight (the largest is 1), its mixture of poles, and the weight of ELSE.

    Weights are all 1 if that fits as well, and else have as few digits as fit as well.
    """
    work, masses = fitting.fire(genome), genome.masses
    if fitting.is_classes and rule_weights:
        masses = _purified(masses, work.firing, fitting)
    exact = masses.sum(axis=1)
    mixtures, top = masses / exact[:, None], exact.max()
    if fitting.is_classes:
        mixtures = _whole_percent(mixtures)
    allowed = fitting.deviance(masses, work) + max(_ALLOWANCE, _ALLOWANCE_A_ROW * fitting.n_rows)
    for digits in range(_MOST_DIGITS + 1):
        weights = np.array([_rounded(w / top, digits) if digits else 1.0 for w in exact])
        else_weight = _rounded(ELSE_WEIGHT / top, max(digits - 1, 1))
        rounded = mixtures * weights[:, None] * ELSE_WEIGHT / else_weight
        if not rule_weights or fitting.deviance(rounded, work) <= allowed:
            break
    return weights, mixtures, else_weight


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _whole_percent(shares: np.ndarray) -> np.ndarray:
    """Rounded down, with what is left given to the largest remainders."""
    percent, remainders = np.divmod(100 * shares, 1)
    ranks = np.argsort(-remainders, axis=1, kind="stable").argsort(axis=1)
    return (percent + (ranks < 100 - percent.sum(axis=1, keepdims=True))) / 100


def _purified(masses: np.ndarray, firing: np.ndarray, fitting: Fitting) -> np.ndarray:
    """Take from each rule some of what all classes share, as suits the plain log loss best.

    That changes no predicted class, and undoes the timidity that the sharpened loss leaves.
    """
    shared, data = masses.min(axis=1) * (np.ptp(masses, axis=1) > 0), fitting.data
    if not shared.any():
        return masses
    firing = firing[:, : data.n_rows]
    right = np.einsum("ri,ri->i", firing, masses[:, data.y]) + ELSE_WEIGHT * data.baseline[data.y]
    total = masses.sum(axis=1) @ firing + ELSE_WEIGHT
    taken = np.outer(_PURIFICATIONS, shared @ firing)
    chances = (right - taken) / (total - masses.shape[1] * taken)
    best = (np.log(chances + 0.01) @ data.weights).argmax()
    return masses - _PURIFICATIONS[best] * shared[:, None]
