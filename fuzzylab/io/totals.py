"""Noticing a row of totals or averages under the data, which would pass for an example."""

import re

import numpy as np

from fuzzylab.cells.column import Cells
from fuzzylab.cells.spelling import clean
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout

_LABEL = re.compile(r"(?:grand |sub)?(?:totals?|sum|summe|gesamt|average|mean|合计|合計)\W*", re.I)
_FEWEST_ROWS = 5


def refuse_totals(layout: Layout, columns: list[Cells]) -> None:
    """Refuse a last row that alone has such a label, or is the sum of the others in two columns."""
    n_rows, sums = len(columns[0].values), 0
    for cells in columns if n_rows >= _FEWEST_ROWS else ():
        if not cells.is_parsed:
            label = clean(str(cells.values[-1]))
            sums += 2 * bool(_LABEL.fullmatch(label) and cells.counts[label] == 1)
        elif (total := cells.values[-1]) > np.fmax.reduce(cells.values[:-1][:1000]) > 0:
            with np.errstate(all="ignore"):
                sums += abs(np.nansum(cells.values[:-1]) / total - 1) < 1e-4
    if sums > 1:
        line = layout.line_of(columns[0].row(n_rows - 1))
        problem = "this row holds the totals or averages of the rows above"
        raise DataError(f"{layout.path}, line {line}: {problem}. Pass --skip-lines {line}.")
