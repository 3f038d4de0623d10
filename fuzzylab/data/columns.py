"""Any table as a pandas frame, and each of its columns as the cells that the judge reads."""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
lazy import narwhals as nw

from fuzzylab.cells.column import Cells, Origin
from fuzzylab.cells.judging import Kind
from fuzzylab.cells.numerals import read_numbers
from fuzzylab.errors import DataError, Notice

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_DATES = ("date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64")
_PANDAS_INDEX = "__index_level_"  # as Arrow and Parquet keep it
_PACKAGES = (str(Path(__file__).parents[1]),)


def in_pandas(table: Any) -> Any:
    """Another library's frame or series, or an array with names or a mask. All else stays."""
    if isinstance(table, np.ndarray):
        if names := table.dtype.names:
            return pd.DataFrame({name: in_pandas(table[name]) for name in names})
        if isinstance(table, np.ma.MaskedArray) and table.ndim in (1, 2):
            filled = np.ma.filled(
                table.astype(float if table.dtype.kind in "iuf" else object), np.nan
            )
            return filled if np.ma.is_masked(table) else table.data
        return table
    if table is None or isinstance(table, pd.DataFrame | pd.Series | list | tuple):
        return table
    found = nw.from_native(table, pass_through=True, allow_series=True)
    if found is table and hasattr(table, "__arrow_c_array__"):  # one piece of an Arrow table
        arrow = sys.modules["pyarrow"]
        whole = arrow.table(table) if hasattr(table, "schema") else arrow.chunked_array([table])
        found = nw.from_native(whole, allow_series=True)
    if isinstance(found, nw.DataFrame | nw.LazyFrame):
        columns = (found.collect() if isinstance(found, nw.LazyFrame) else found).iter_columns()
        own = {c.name: _series(c) for c in columns if not c.name.startswith(_PANDAS_INDEX)}
        return pd.DataFrame(own, copy=False)
    return _series(found) if isinstance(found, nw.Series) else table


def _series(series: nw.Series[Any]) -> pd.Series:
    is_category = series.dtype in (nw.Categorical, nw.Enum)
    is_foreign = is_category or series.dtype.is_nested() or series.dtype in (nw.Int128, nw.UInt128)
    values = series.to_list() if is_foreign else series.to_numpy()
    return pd.Series(values, None, "category" if is_category else None, series.name or None, False)


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame with distinct text names: x0, x1, ... where it has none."""
    if hasattr(X, "tocsr"):
        raise DataError("X is sparse; make it dense with X.toarray().")
    if not isinstance(X := in_pandas(X), pd.DataFrame):
        try:
            array = np.asarray(X, dtype=None if hasattr(X, "dtype") else object)
        except ValueError as error:
            raise DataError(f"X is not a table: {error}") from error
        if array.ndim != 2:
            raise DataError(f"X must be a table of rows x columns, not of shape {array.shape}.")
        X = pd.DataFrame(array, copy=False)
    names = [str(name) for name in X.columns] if has_names(X) else default_names(X.shape[1])
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise DataError(f"Two columns are named {twice!r}; give each its own name.")
    return X.set_axis(names, axis=1)


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and not X.columns.equals(pd.RangeIndex(X.shape[1]))


def default_names(count: int) -> list[str]:
    return [f"x{position}" for position in range(count)]


def as_cells(values: pd.Series, origin: Origin | None = None) -> tuple[Cells, Kind | None]:
    """The column, and the kind that its type states. Text states none."""
    name, dtype, origin = str(values.name), values.dtype, origin or Origin()
    if types.is_complex_dtype(dtype):
        raise DataError(f"Complex data not supported: column {name!r}.")
    if dtype.type is pd.CategoricalDtype.type:  # Arrow's dictionaries too
        return Cells(origin, name, values.array), Kind.CATEGORIES
    content = types.infer_dtype(values) if types.is_object_dtype(dtype) else ""
    if content in _NUMBERS or (types.is_numeric_dtype(dtype) and not types.is_bool_dtype(dtype)):
        return Cells(origin, name, values.to_numpy(dtype=float, na_value=np.nan)), Kind.NUMBERS
    is_dated = content in _DATES or dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype)
    return Cells(origin, name, values.array), Kind.DATES if is_dated else None


def as_numbers(values: pd.Series, origin: Origin | None = None) -> np.ndarray:
    """The column as floats, NaN for a gap. Text and infinity are errors."""
    return read_numbers(as_cells(values, origin)[0])


def tell(origin: Origin) -> None:
    """Raise each notice as a warning at the user's own call."""
    for notice in origin.notices:
        warnings.warn(notice, Notice, skip_file_prefixes=_PACKAGES)
