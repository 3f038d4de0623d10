"""Setting rows aside, to measure a model on rows that it has not seen."""

import numpy as np
import pandas as pd

from fuzzylab.errors import DataError, check_number

FEWEST_ROWS = 5


def held_out_rows(
    y: pd.Series | pd.DataFrame, share: float, stratify: bool, seed: int
) -> np.ndarray:
    """A mask of `share` of the rows. Stratified, every class keeps a row to learn from.

    scikit-learn's splitters refuse a class with a single row, and take long to import.
    """
    check_number("The held-out share", share, 0, 0.9)
    if len(y) < FEWEST_ROWS:
        raise DataError(f"Too few rows: the table has {len(y)}, and fit needs {FEWEST_ROWS}.")
    order = np.random.default_rng(seed).permutation(len(y))
    groups = pd.factorize(np.asarray(y).ravel())[0] if stratify else np.zeros(len(y), int)
    order = order[groups[order].argsort(kind="stable")]
    # Evenly spaced picks along the rows, sorted by class, give each class its share.
    picked = np.diff(np.floor(np.arange(len(y) + 1) * share + 0.5)) > 0
    picked[np.unique(groups[order], return_index=True)[1]] = False
    mask = np.zeros(len(y), bool)
    mask[order[picked]] = True
    return mask
