"""New rows, matched to the columns that a model was trained on."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells.categories import known_categories
from fuzzylab.cells.column import Cells, Origin
from fuzzylab.cells.spelling import Names, quoted
from fuzzylab.common.reading import Reading
from fuzzylab.data.columns import as_frame, as_numbers, has_names, in_pandas, tell
from fuzzylab.data.dataset import Rows
from fuzzylab.data.schema import UNSEEN, Column, Schema, read_only
from fuzzylab.errors import DataError, choices

_ROWS_AT_ONCE = 64


def match_rows(schema: Schema, X: Any, needed: Collection[str]) -> Rows:
    """The `needed` inputs of X, for the kernels. Gaps stay NaN, and float tables are not copied."""
    origin, X = origin_of(schema.reading), in_pandas(X)
    as_they_are = not (origin.missing or any(schema[name].categories for name in needed))
    matrix: Any
    if type(X) is np.ndarray and X.dtype == np.float64 and X.shape[1:] == (len(schema.names),):
        frame, matrix, names = None, X, schema.names
    else:
        frame = matched_frame(schema, X, needed)
        as_they_are = as_they_are and all(dtype == np.float64 for dtype in frame.dtypes)
        matrix, names = frame.to_numpy() if as_they_are else None, tuple(frame.columns)
    if not as_they_are or np.isinf(extremes := _extremes(matrix)).any():
        frame, names = matched_frame(schema, X, needed) if frame is None else frame, tuple(needed)
        _refuse_infinity(schema, frame, needed)
        encoded = [encode_column(schema[name], frame[name], origin) for name in needed]
        extremes = _extremes(matrix := np.reshape(encoded, (len(names), len(frame))).T)
    positions = {name: position for position, name in enumerate(names)}
    for name in needed:
        _note_far_values(schema[name], extremes[:, positions[name]].tolist(), origin)
    tell(origin)
    return _view(schema, matrix, positions)


def origin_of(reading: Reading) -> Origin:
    """Cells of a frame that are read as those of the model's training file were."""
    return Origin(missing=reading.missing, units=dict(reading.units))


def matched_frame(schema: Schema, X: Any, needed: Collection[str]) -> pd.DataFrame:
    """X under the training names: matched by name, or by position where it has no names."""
    frame = as_frame(X := in_pandas(X))
    if not has_names(X):
        labels = tuple(map(str, X.columns)) if isinstance(X, pd.DataFrame) else ()
        if labels != schema.names and set(labels) == set(schema.names):
            raise DataError("The numbered columns must be in the order that they had in fit.")
        if frame.shape[1] != len(schema.names):
            raise DataError(
                f"X has {frame.shape[1]} columns without names, "
                f"but the model was trained on {len(schema.names)}."
            )
        return frame.set_axis(schema.names, axis=1)
    if absent := [name for name in needed if name not in frame.columns]:
        names, matching = list(frame.columns), Names(frame.columns)
        for name in absent:
            if len(found := matching(name)) != 1 or names[found[0]] in schema.names:
                raise DataError(
                    f"The model needs a column {name!r}. {choices(name, frame.columns)}"
                )
            names[found[0]] = name
        return frame.set_axis(names, axis=1)
    return frame


def encode_column(column: Column, values: pd.Series, origin: Origin) -> np.ndarray:
    """Numbers, or category codes with `UNSEEN` for a new category. A gap is NaN."""
    if not column.categories:
        return as_numbers(values, origin)
    cells = Cells(origin, column.name, values.array)
    labels, known = known_categories(cells, column.categories), pd.Index(column.categories, object)
    codes = known.get_indexer(labels.categories)
    if len(unseen := labels.categories[codes < 0]):
        more = f" and {len(unseen) - 1:,} more" if len(unseen) > 1 else ""
        cells.notice(f"has {quoted(unseen[0])}{more}, which the model has not seen.")
    return np.append(np.where(codes < 0, UNSEEN, codes), np.nan)[labels.codes]


def _extremes(matrix: Any) -> np.ndarray:
    """The lowest and the highest of each column, gaps aside."""
    parts, (n_rows, width) = [matrix], matrix.shape
    if (
        width and matrix.flags.c_contiguous and n_rows > _ROWS_AT_ONCE**2
    ):  # short rows do not vectorise
        whole = n_rows - n_rows % _ROWS_AT_ONCE
        parts = [matrix[:whole].reshape(-1, _ROWS_AT_ONCE * width), matrix[whole:]]
    lines = [f.reduce(part, initial=np.nan) for part in parts for f in (np.fmin, np.fmax)]
    found = np.concatenate(lines).reshape(-1, width) if width else np.zeros((1, 0))
    return np.array([np.fmin.reduce(found), np.fmax.reduce(found)])


def _note_far_values(column: Column, extremes: list[float], origin: Origin) -> None:
    """A value that lies more than the whole training range outside it may be in another unit."""
    (lowest, highest), (low, high), span = extremes, column.limits, column.span
    if not column.categories and (lowest < low - span or highest > high + span):
        value, end = (lowest, low) if lowest < low - span else (highest, high)
        fact = f"has {value:g}, far outside the model's range; it counts as {end:g}."
        Cells(origin, column.name, ()).notice(fact)


def _refuse_infinity(schema: Schema, frame: pd.DataFrame, checked: Collection[str]) -> None:
    """Infinity is an error in any input, whether or not a rule happens to use it."""
    for name, dtype in frame.dtypes.items():
        if name in schema.names and name not in checked and dtype.kind == "f":
            as_numbers(frame[name])


def _view(schema: Schema, matrix: Any, positions: dict[str, int]) -> Rows:
    if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
        matrix = np.asfortranarray(matrix)
    n_rows, n_columns = matrix.shape
    step, column_step = (1, n_rows) if matrix.flags.f_contiguous else (n_columns, 1)
    starts = np.array([positions.get(column.name, 0) for column in schema.inputs], np.int64)
    return Rows(read_only(matrix.ravel(order="K")), starts * column_step, step, n_rows)
