"""How many independent observations a row stands for: copies for less than one, counts for more."""

import numpy as np

import fuzzylab as fl

_CHANCE = 10  # related columns repeat a row this much more often than unrelated ones would
_FEW_HEAVY = 10


def trials(data: fl.Dataset, counts: np.ndarray) -> np.ndarray:
    """For each row. `counts` are the sample weights as they were given.

    Weights are counts in a table of counts: no row repeats, and most inputs come with several
    targets. Equal rows count in full where chance could have repeated the row, or where the same
    inputs also come with another target. Otherwise they are one observation.
    """
    spreads = np.ptp(data.table, axis=1)
    mixture = np.random.default_rng(0).normal(size=len(spreads)) / np.where(spreads, spreads, 1)
    by_inputs = np.einsum("v,vi->i", mixture[: data.n_inputs], data.values)
    by_all = by_inputs + np.einsum("v,vi->i", mixture[data.n_inputs :], data.table[data.n_inputs :])
    copies = _totals(by_all)
    if copies.max() == 1 and counts.max() <= 1:
        return np.ones(data.n_rows)
    is_mixed = _totals(by_inputs) > copies
    if copies.max() == 1:
        return np.maximum(counts * (np.average(is_mixed, weights=counts) > 0.5), 1)
    rarity = sum(np.log(_totals(values) / data.n_rows) for values in data.table)
    by_chance = np.where(is_mixed, np.inf, _CHANCE * data.n_rows * np.exp(rarity))
    return np.minimum(1, np.maximum(by_chance, 1) / copies)


def with_heavy_rows(found: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The few heaviest rows count as several, or the noise of one row would decide everything."""
    few = min(_FEW_HEAVY, len(counts) // _FEW_HEAVY)
    usual = np.partition(counts, -1 - few)[-1 - few]
    return np.where(counts > usual, np.maximum(found, counts / usual), found)


def _totals(values: np.ndarray) -> np.ndarray:
    """For each row, how many rows have its value."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return sizes[groups]
