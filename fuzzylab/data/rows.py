"""Sampling rows, and setting rows aside to measure a model on what it has not seen."""

import warnings
from collections.abc import Iterator

import numpy as np
lazy import pandas as pd

from fuzzylab.common.drawing import draw_rows
from fuzzylab.data.copies import originals_of_data, originals_of_table
from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import DataError, Notice, check_number

FEWEST_ROWS = 5


def thinned_by_class(data: Dataset, max_rows: int) -> Dataset:
    """Past `max_rows` a sample, with a notice. A rare class keeps its rows, and each its share."""
    check_number("max_rows", max_rows, 2, whole=True)
    if data.n_rows <= max_rows:
        return data
    by_class = [np.flatnonzero((data.y == k) & (data.weights > 0)) for k in np.unique(data.y)]
    by_class.sort(key=len)
    rows, weights = list[int](), list[float]()
    for at, own in enumerate(by_class):
        drawn = draw_rows(own, max(1, (max_rows - len(rows)) // (len(by_class) - at))).tolist()
        rows += drawn
        weights += [len(own) / max(1, len(drawn))] * len(drawn)
    text = f"Rules were learnt from {len(rows):,} random rows of the {data.n_rows:,}"
    warnings.warn(f"{text}; max_rows sets that.", Notice, 2)
    return data.take(np.array(rows), np.array(weights))


def thinned(data: Dataset, n_rows: float, seed: int | np.random.Generator = 0) -> Dataset:
    """The data, or if it has more than `n_rows`, a sample of the rows that have weight."""
    if data.n_rows <= n_rows:
        return data
    return data.take(draw_rows(np.flatnonzero(data.weights), int(n_rows), seed))


def split_rows(
    rows: Dataset | int | np.ndarray,
    n_folds: int,
    seed: int | np.random.Generator = 0,
    dealt: bool = False,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each fold: the positions of the other rows in order, and of its own shuffled.

    Of a `Dataset`, the rows that have weight are split, and the copies of a row share its fold.
    Positions, or a count of them, are split as they are.
    The shuffled rows are cut into stretches, or `dealt` out like cards.
    """
    if isinstance(rows, Dataset):
        weighted = np.flatnonzero(rows.weights)
        originals = originals_of_data(rows if rows.weights.all() else rows.take(weighted))
        for _, own in split_rows(len(originals.rows), n_folds, seed, dealt):
            found = originals.with_copies(own)
            yield np.delete(weighted, found), weighted[found]
        return
    shuffled = np.random.default_rng(seed).permutation(rows)
    check_number("n_folds", n_folds, 1, len(shuffled), whole=True)
    for fold, stretch in enumerate(np.array_split(np.arange(len(shuffled)), n_folds)):
        places = np.s_[fold::n_folds] if dealt else stretch
        yield np.sort(np.delete(shuffled, places)), shuffled[places]


def held_out_rows(
    X: pd.DataFrame, y: pd.Series | pd.DataFrame, share: float, stratify: bool, seed: int
) -> np.ndarray:
    """A mask of `share` of the rows, with their copies. Stratified, no class is held out whole.

    scikit-learn's splitters refuse a class with a single row, and take long to import.
    """
    check_number("The held-out share", share, 0, 0.9)
    if len(y) < FEWEST_ROWS:
        raise DataError(f"Too few rows: the table has {len(y)}, and fit needs {FEWEST_ROWS}.")
    if not share:
        return np.zeros(len(y), bool)
    originals = originals_of_table(X, y)
    return _picked(y.iloc[originals.rows], share, stratify, seed)[originals.of]


def _picked(y: pd.Series | pd.DataFrame, share: float, stratify: bool, seed: int) -> np.ndarray:
    order = np.random.default_rng(seed).permutation(len(y))
    groups = pd.factorize(np.asarray(y).ravel())[0] if stratify else np.zeros(len(y), int)
    order = order[groups[order].argsort(kind="stable")]
    # Evenly spaced picks along the rows, sorted by class, give each class its share.
    picked = np.diff(np.floor(np.arange(len(y) + 1) * share + 0.5)) > 0
    picked[np.unique(groups[order], return_index=True)[1]] = False
    mask = np.zeros(len(y), bool)
    mask[order[picked]] = True
    return mask
