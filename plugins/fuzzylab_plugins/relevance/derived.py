"""Indices that join the pivoted QR values with the size of each rule's consequent."""

from typing import Any

import numpy as np
from scipy.special import expit

from fuzzylab import FuzzyModel
from fuzzylab.errors import check_number
from fuzzylab.kit import blockwise
from fuzzylab_plugins.relevance.spectral import pqr


@blockwise
def c_value(P: Any, y: Any = None, *, model: FuzzyModel) -> np.ndarray:
    """The size of the consequent over the largest one."""
    return _over_largest(_consequent_sizes(model))


@blockwise
def w1(P: Any, y: Any = None, *, model: FuzzyModel) -> np.ndarray:
    """`c_value` times the normalised `pqr` value."""
    return c_value(P, model=model) * _over_largest(pqr(P))


@blockwise
def w2(P: Any, y: Any = None, *, model: FuzzyModel) -> np.ndarray:
    """The smaller of `c_value` and the normalised `pqr` value."""
    return np.minimum(c_value(P, model=model), _over_largest(pqr(P)))


@blockwise
def l_value(P: Any, y: Any = None, *, model: FuzzyModel, steepness: float = 1.0) -> np.ndarray:
    """1 - 1/(1 + exp(-steepness·‖consequent‖)), which falls as the consequent grows."""
    check_number("steepness", steepness, 0, 1e100)
    return expit(-steepness * _consequent_sizes(model))


@blockwise
def w_value(P: Any, y: Any = None, *, model: FuzzyModel, steepness: float = 1.0) -> np.ndarray:
    """`l_value` times the normalised `pqr` value."""
    return l_value(P, model=model, steepness=steepness) * _over_largest(pqr(P))


def _consequent_sizes(model: FuzzyModel) -> np.ndarray:
    return np.linalg.norm(model.inference.consequents, axis=1)


def _over_largest(values: np.ndarray) -> np.ndarray:
    return values / (values.max(initial=0) or 1.0)
