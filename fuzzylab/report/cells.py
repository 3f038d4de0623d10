"""The numbers of explanations as text, many at a time."""

from collections.abc import Iterable

import numpy as np

from fuzzylab.model.words import percent_text

_DIGITS = 4
_PERCENTS = np.array([*(percent_text(n / 100) for n in range(101)), "<1%"], dtype=object)


def percents(shares: np.ndarray) -> np.ndarray:
    whole = np.rint(100 * shares).astype(int)
    if whole.min() < 0 or whole.max() > 100:  # a combination may mix in any shares
        return np.array([f"{percent}%" for percent in whole.tolist()], dtype=object)
    return _PERCENTS[np.where((whole == 0) & (shares > 0), -1, whole)]


def terms(values: np.ndarray, rows: np.ndarray, span: float) -> list[str]:
    """With the same decimals throughout a row, so that they can be added by eye."""
    largest = np.zeros(rows.max() + 1)
    np.maximum.at(largest, rows, np.abs(values))
    size = np.minimum(np.where(largest > 0, largest, 1.0), span or np.inf)
    decimals = (_DIGITS - 1 - np.floor(np.log10(size))).astype(int).clip(0)[rows]
    return list(map("%.*f".__mod__, zip(decimals.tolist(), values.tolist(), strict=True)))


def joined(columns: Iterable[list[str]]) -> list[str]:
    first, *others = columns
    return list(map(", ".join, zip(first, *others, strict=True))) if others else first
