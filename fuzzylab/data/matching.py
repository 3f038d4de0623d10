"""New rows, matched to the columns that a model was trained on."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.columns import as_categories, as_frame, as_numbers, has_names
from fuzzylab.data.dataset import Rows
from fuzzylab.data.schema import UNSEEN, Column, Schema, read_only
from fuzzylab.errors import DataError, choices
from fuzzylab.io.spelling import category_text


def match_rows(schema: Schema, X: Any, needed: Collection[str]) -> Rows:
    """The `needed` inputs of X, for the kernels. Gaps stay NaN, and float tables are not copied."""
    if _is_plain_matrix(schema, X, needed):
        return _view(schema, X, schema.names)
    frame = matched_frame(schema, X, needed)
    if _is_plain_frame(schema, frame, needed):
        matrix = frame.to_numpy()
        if _has_no_infinity(matrix):
            return _view(schema, matrix, tuple(frame.columns))
    _refuse_infinity(schema, frame, needed)
    matrix = np.empty((len(needed), len(frame)))
    for position, name in enumerate(needed):
        matrix[position] = encode_column(schema[name], frame[name])
    return _view(schema, matrix.T, tuple(needed))


def matched_frame(schema: Schema, X: Any, needed: Collection[str]) -> pd.DataFrame:
    """X under the training names: matched by name, or by position where it has no names."""
    frame = as_frame(X)
    if not has_names(X):
        if frame.shape[1] != len(schema.names):
            raise DataError(
                f"X has {frame.shape[1]} columns without names, "
                f"but the model was trained on {len(schema.names)}."
            )
        return frame.set_axis(schema.names, axis=1)
    for name in needed:
        if name not in frame.columns:
            raise DataError(f"The model needs a column {name!r}. {choices(name, frame.columns)}")
    return frame


def encode_column(column: Column, values: pd.Series) -> np.ndarray:
    """Numbers, or category codes with `UNSEEN` for a new category. A gap is NaN."""
    if not column.categories:
        return as_numbers(values)
    codes, found = as_categories(values)
    known = {name: code for code, name in enumerate(column.categories)}
    if pd.api.types.is_numeric_dtype(values):  # a reader made numbers of codes such as "01"
        as_read = pd.to_numeric(pd.Series(column.categories), errors="coerce").dropna()
        distinct = as_read.drop_duplicates(keep=False)
        known = {category_text(number): code for code, number in distinct.items()} | known
    return np.array([*(known.get(name, UNSEEN) for name in found), np.nan])[codes]


def _is_plain_matrix(schema: Schema, X: Any, needed: Collection[str]) -> bool:
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.shape[1:] == (len(schema.names),)
        and not any(schema[name].categories for name in needed)
        and _has_no_infinity(X)
    )


def _is_plain_frame(schema: Schema, frame: pd.DataFrame, needed: Collection[str]) -> bool:
    return all(dtype == np.float64 for dtype in frame.dtypes) and not any(
        schema[name].categories for name in needed
    )


def _has_no_infinity(matrix: np.ndarray) -> bool:
    return not np.isinf(matrix).any()


def _refuse_infinity(schema: Schema, frame: pd.DataFrame, checked: Collection[str]) -> None:
    """Infinity is an error in any input, whether or not a rule happens to use it."""
    for name, dtype in frame.dtypes.items():
        if name in schema.names and name not in checked and dtype.kind == "f":
            as_numbers(frame[name])


def _view(schema: Schema, matrix: np.ndarray, names: tuple[str, ...]) -> Rows:
    if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
        matrix = np.asfortranarray(matrix)
    n_rows, n_columns = matrix.shape
    step, column_step = (1, n_rows) if matrix.flags.f_contiguous else (n_columns, 1)
    position = {name: index for index, name in enumerate(names)}
    positions = np.array([position.get(column.name, 0) for column in schema.inputs], np.int64)
    return Rows(read_only(matrix.ravel(order="K")), positions * column_step, step, n_rows)
