"""Noticing a row of totals under the data, which would pass for an extreme example."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from fuzzylab.data.reading.cells import Cells
from fuzzylab.errors import DataError

_LABEL = re.compile(
    r"\s*(?:grand |sub)?(?:totals?|totale|sum|summe|suma|gesamt|合计|合計)\W*", re.I
)
_FEWEST_TERMS = 4
_MANY = 1_000


def refuse_totals(cells: list[Cells], columns: Iterable[pd.Series]) -> None:
    """Refuse a last row that is the sum of the others: in most columns, or in one if it says so."""
    numeric = [column.to_numpy() for column in columns if column.dtype.kind in "if"]
    filled = [values for values in numeric if not np.isnan(values[-1])]
    sums = sum(map(_ends_in_its_sum, filled))
    last = (column.where(np.array([-1])) for column in cells if not column.is_parsed)
    is_labelled = sums and any(_LABEL.fullmatch(cell.texts[0]) for cell in last)
    if is_labelled or (sums > 1 and 2 * sums > len(filled)):
        layout = cells[0].layout
        line = layout.line_of(int(cells[0].rows[-1]))
        raise DataError(
            f"{layout.path}, line {line}: this row holds the totals of the rows above. "
            f"Delete it, or pass --skip-lines {line}."
        )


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
