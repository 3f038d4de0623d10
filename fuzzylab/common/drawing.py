"""A random sample of positions."""

import numpy as np


def draw_rows(
    rows: int | np.ndarray, count: int, seed: int | np.random.Generator = 0
) -> np.ndarray:
    """At most `count` of these positions, or of so many, at random and in rising order."""
    if count >= (len(rows) if isinstance(rows, np.ndarray) else rows):
        return np.sort(rows) if isinstance(rows, np.ndarray) else np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, count, replace=False))
