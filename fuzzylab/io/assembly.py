"""From columns that have been read to frames, which remember how that was done."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells.column import Cells, Origin
from fuzzylab.cells.spelling import quoted
from fuzzylab.common.reading import Reading
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout
from fuzzylab.io.totals import refuse_totals


def as_frame(columns: dict[str, Any], rows: int = 0, origin: Origin | None = None) -> pd.DataFrame:
    tidy = {n: _narrowed(v) if isinstance(v, np.ndarray) else v for n, v in columns.items()}
    frame = pd.DataFrame(tidy, index=None if tidy else pd.RangeIndex(rows), copy=False)
    if origin:
        Reading.of(origin.missing, origin.decimal, origin.separator, origin.units).mark(frame)
    return frame


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Integers if every value is whole, however the file spelled them."""
    values.flags.writeable = True  # pandas lent it, from a frame that is gone
    for part in (values[:100], values):
        if part.dtype.kind == "i" or not ((part == np.rint(part)) & (abs(part) < 2**53)).all():
            return values
    return values.astype(np.int64)


def rows_with_target(
    layout: Layout, columns: list[Cells], y: pd.DataFrame
) -> tuple[list[Cells], pd.DataFrame, int]:
    """Without the rows where a target is missing, and how many of those were not empty."""
    lacks, names, skipped = y.isna().to_numpy().any(axis=1), " or ".join(map(quoted, y)), 0
    if lacks.all():
        raise DataError(f"{layout.path}: no row has a value for the target {names}.")
    if lacks.any():
        lost, kept = np.flatnonzero(lacks), np.flatnonzero(~lacks)
        skipped = int(np.logical_or.reduce([_is_filled(c.where(lost)) for c in columns]).sum())
        columns = [cells.where(kept) for cells in columns]
        y = as_frame({name: values.values[kept] for name, values in y.items()})
    if skipped:
        rows = "1 row was" if skipped == 1 else f"{skipped:,} rows were"
        layout.notices.append(f"{rows} skipped for having no {names}.")
    refuse_totals(layout, columns)
    return columns, y, skipped


def _is_filled(cells: Cells) -> np.ndarray:
    if cells.is_parsed:
        return ~np.isnan(cells.values)
    return np.array(list(map(bool, cells.texts)))[cells.factors[0]]
