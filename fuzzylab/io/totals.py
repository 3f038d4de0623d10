"""Noticing a row of totals or averages under the data, which would pass for an example."""

import re

import numpy as np
import pandas as pd

from fuzzylab.errors import DataError
from fuzzylab.io.cells import Cells

_LABEL = re.compile(
    r"\s*(?:grand |sub)?(?:totals?|totale|sum|summe|suma|gesamt|合计|合計)\W*", re.I
)
_MEAN_LABEL = re.compile(r"\s*(?:average|avg|mean|mittelwert|moyenne|promedio|平均)\W*", re.I)
_FEWEST_TERMS = 4
_MANY = 1_000


def refuse_totals(cells: list[Cells], *frames: pd.DataFrame) -> None:
    """Refuse a last row that is the sum of the others: in most columns, or in one if it says so.

    Call it before the columns are read, when its label may still pass for a stray word, and
    again with the `frames` read from them, which have the numbers that were not plain.
    """
    converted = {column.name for column in cells if not column.is_parsed}
    numeric = [column.values for column in cells if column.is_parsed] + [
        column.to_numpy()
        for frame in frames
        for name, column in frame.items()
        if name in converted and column.dtype.kind in "if"
    ]
    filled = [values for values in numeric if not np.isnan(values[-1])]
    sums = sum(map(_ends_in_its_sum, filled))
    if (sums > 1 and 2 * sums > len(filled)) or (sums and _is_labelled(cells, _LABEL)):
        raise _refusal(cells[0], "totals")
    if _is_labelled(cells, _MEAN_LABEL) and any(map(_ends_in_its_mean, filled)):
        raise _refusal(cells[0], "averages")


def _is_labelled(cells: list[Cells], label: re.Pattern[str]) -> bool:
    """Whether the last row has such a word, and it is no category that other rows have."""
    last = ((c, c.where(np.array([-1])).texts[0]) for c in cells if not c.is_parsed)
    return any(label.fullmatch(text) and column.counts[text] == 1 for column, text in last)


def _refusal(column: Cells, what: str) -> DataError:
    line = column.layout.line_of(int(column.rows[-1]))
    return DataError(
        f"{column.layout.path}, line {line}: this row holds the {what} of the rows above. "
        f"Delete it, or pass --skip-lines {line}."
    )


def _ends_in_its_mean(values: np.ndarray) -> bool:
    terms = values[:-1][np.isfinite(values[:-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(terms) >= _FEWEST_TERMS and abs(terms.mean() - values[-1]) < 0.02 * terms.std()


def _ends_in_its_sum(values: np.ndarray) -> bool:
    terms, last = values[:-1], float(values[-1])
    if len(terms) > _MANY and abs(last) <= np.fmax.reduce(np.abs(terms[:_MANY])):
        return False  # too ordinary to be a sum of so many
    with np.errstate(over="ignore", invalid="ignore"):
        total = terms.sum(dtype=float)
        if np.isnan(total):
            total = np.nansum(terms)
        is_sum = last != 0 and abs(total - last) <= 1e-4 * abs(last)
    return bool(is_sum and np.count_nonzero(terms) >= _FEWEST_TERMS)
