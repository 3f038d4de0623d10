"""Noticing a row of totals or averages under the data, which would pass for an example."""

import re

import numpy as np

from fuzzylab.cells.column import Cells
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout

_LABEL = re.compile(r"(?:grand |sub)?(?:totals?|sum|summe|gesamt|average|mean|合计|合計)\W*", re.I)
_FEWEST_ROWS = 5


def refuse_totals(layout: Layout, columns: list[Cells]) -> None:
    """Refuse a last row that alone has such a label, or is the sum of the others in two columns."""
    last = np.array([len(columns[0].values) - 1])
    ends = [cells.where(last) for cells in columns]
    sums = 0
    for cells, end in zip(columns, ends, strict=True) if last[0] + 1 >= _FEWEST_ROWS else ():
        if not cells.is_parsed:
            sums += 2 * bool(_LABEL.fullmatch(end.texts[0]) and cells.counts[end.texts[0]] == 1)
        elif (total := end.values[0]) > np.fmax.reduce(cells.values[:-1][:1000]) > 0:
            with np.errstate(all="ignore"):
                sums += abs(np.nansum(cells.values[:-1]) / total - 1) < 1e-4
    if sums > 1:
        line = layout.line_of(ends[0].row(0))
        problem = "this row holds the totals or averages of the rows above"
        raise DataError(f"{layout.path}, line {line}: {problem}. Pass --skip-lines {line}.")
