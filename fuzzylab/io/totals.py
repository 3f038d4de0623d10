"""Noticing a row of totals or averages under the data, which would pass for an example."""

import re

import numpy as np

from fuzzylab.cells.column import Cells
from fuzzylab.cells.spelling import clean, number, split_currency
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout

_SUM = re.compile(r"(?:grand |sub)?(?:total[es]?|sum(?:a|me)?|gesamt|合计|合計)\W*", re.I)
_MEAN = re.compile(r"(?:average|avg|mean|mittelwert|moyenne|promedio|平均)\W*", re.I)
_FEWEST_TERMS, _MANY = 4, 1_000


def refuse_totals(layout: Layout, columns: list[Cells]) -> None:
    """Refuse one of the last two rows if its numbers sum up those above, and that is no chance."""
    n_rows, mark = len(columns[0].values), layout.decimal or "."
    for row in range(max(n_rows - 2, _FEWEST_TERMS), n_rows):
        texts = [(c, clean(str(c.values[row]))) for c in columns]
        filled = [(cells, text) for cells, text in texts if text not in ("", "nan")]
        labels = [
            t for c, t in filled if (_SUM.fullmatch(t) or _MEAN.fullmatch(t)) and c.counts[t] == 1
        ]
        is_mean = any(map(_MEAN.fullmatch, labels))
        found = sum(
            _sums_up(_numbers(cells, mark)[: row + 1], is_mean)
            for cells, text in filled
            if cells.is_parsed or _number(text, mark) is not None
        )
        if found >= (1 if labels or len(filled) == 1 < len(columns) else 2):
            line = layout.line_of(columns[0].row(row))
            problem = f"this row holds the {'averages' if is_mean else 'totals'} of the rows above"
            raise DataError(f"{layout.path}, line {line}: {problem}. Pass --skip-lines {line}.")


def _number(text: str, mark: str) -> float | None:
    return number(split_currency(text)[0], mark)


def _numbers(cells: Cells, mark: str) -> np.ndarray:
    if cells.is_parsed:
        return cells.values
    return np.array([_number(text, mark) for text in cells.texts], float)[cells.factors[0]]


def _sums_up(values: np.ndarray, is_mean: bool) -> bool:
    terms, last = values[:-1], values[-1]
    with np.errstate(all="ignore"):
        if is_mean:
            terms = terms[np.isfinite(terms)]
            return len(terms) > 0 and abs(terms.mean() - last) < 0.02 * terms.std()
        is_large = last > np.fmax.reduce(terms[:_MANY]) > 0
        is_sum = is_large and abs(np.nansum(terms) / last - 1) < 1e-4
    return bool(is_sum and np.count_nonzero(terms) >= _FEWEST_TERMS)
