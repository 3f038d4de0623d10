"""The built-in ways to join two degrees. A t-norm is any function of two arrays."""

import numpy as np


def minimum(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The smaller degree."""
    return np.minimum(a, b)


def product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The product of the degrees."""
    return a * b


def lukasiewicz(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """What the degrees have together above 1."""
    return np.maximum(a + b - 1.0, 0.0)


minimum.words = "minimum"  # type: ignore[attr-defined]
