"""The threshold at which a model's mistakes cost least."""

from math import ceil, log10

import numpy as np


def cheapest_threshold(chances: np.ndarray, is_second: np.ndarray, costs: np.ndarray) -> float:
    """`costs` are those of mistaking a row of the first class, and of the second.

    Of equally cheap thresholds it takes the nearest to the one that true chances would call for.
    """
    values, places = np.unique(chances, return_inverse=True)
    firsts, seconds = (np.bincount(places, own, len(values)) for own in (~is_second, is_second))
    # Option k predicts the second class from values[k] up, and the last option never does.
    totals = np.r_[0, np.cumsum(costs[1] * seconds - costs[0] * firsts)]
    lows, highs = np.r_[0, values], np.r_[values, 1]
    totals[-1] += np.inf if values[-1] == 1 else 0
    ideal = costs[0] / costs.sum()
    distances = np.maximum(lows - ideal, ideal - highs)
    best = np.where(np.isclose(totals, totals.min(), 1e-12, 1e-9), distances, np.inf).argmin()
    low, high = lows.item(best), highs.item(best)
    if low == high:
        return high
    middle = ideal if low < ideal <= high else (low + high) / 2
    fewest = max(2, 1 + ceil(-log10(middle or 1)))
    short = (round(float(middle), digits) for digits in range(fewest, 18))
    return next((value for value in short if low < value <= high), high)
