"""The numbers of explanations as text, many at a time."""

from collections.abc import Iterable

import numpy as np

from fuzzylab.model.words import percent_text

_DIGITS = 4
_PERCENTS = np.array([percent_text(n / 100) for n in range(101)], dtype=object)


def percents(shares: np.ndarray) -> np.ndarray:
    whole = np.rint(100 * shares).astype(int)
    texts = _PERCENTS[whole.clip(0, 100)]
    texts[(whole == 0) & (shares > 0)] = "<1%"
    is_odd = (shares < 0) | ((whole >= 100) & (shares != 1))  # a combination may mix in any shares
    texts[is_odd] = [percent_text(share) for share in shares[is_odd].tolist()]
    return texts


def fine_percents(shares: np.ndarray) -> list[str]:
    """With one decimal."""
    texts = [*map("{:.1%}".format, shares.tolist())]
    for at in np.flatnonzero((abs(shares) < 0.001) | (abs(shares) > 0.999)).tolist():
        texts[at] = percent_text(shares[at], 1)
    return texts


def short_of_certain(chances: np.ndarray) -> np.ndarray:
    """Classes x rows. Beside a chance of 1e-20 the other is 1.0 as a float, yet is not all."""
    has_rivals = np.count_nonzero(chances, axis=0) > 1
    return np.where(has_rivals, np.minimum(chances, 1 - 1e-9), chances)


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
