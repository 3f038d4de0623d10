"""The steps that reading for training and reading for a model have in common."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.errors import DataError, Notice
from fuzzylab.io.cells import Cells
from fuzzylab.io.layout import Layout
from fuzzylab.io.spelling import quoted


def as_frame(columns: dict[str, Any], rows: int) -> pd.DataFrame:
    for values in columns.values():
        if isinstance(values, np.ndarray):
            values.flags.writeable = True  # pandas lent it, from a frame that is gone
    return pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False)


def rows_with_target(layout: Layout, cells: list[Cells], targets: dict[str, Any]) -> list[Cells]:
    """`cells` without the rows where a target is missing."""
    keep = ~np.logical_or.reduce([pd.isna(values) for values in targets.values()])
    if keep.all():
        return cells
    names = " or ".join(map(quoted, targets))
    if not keep.any():
        raise DataError(f"{layout.path}: no row has a value for the target {names}.")
    skipped = len(keep) - int(keep.sum())
    rows = "1 row was" if skipped == 1 else f"{skipped:,} rows were"
    layout.notices.append(f"{rows} skipped for having no {names}.")
    return [column.where(keep) for column in cells]


def announce(layout: Layout) -> None:
    """Raise each notice as a warning at the user's own call."""
    for notice in layout.notices:
        warnings.warn(f"{layout.path.name}: {notice}", Notice, stacklevel=3)
