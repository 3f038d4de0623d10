"""One column: whether it holds numbers or categories, and its values as such."""

from collections import Counter
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from fuzzylab.errors import DataError
from fuzzylab.io.judging import Kind, kind_of_texts
from fuzzylab.io.spelling import category_text, clean, is_gap_among_numbers

_CELLS_ASKED_FOR_DATES = 200
_MOST_TEXTS_JUDGED = 20_000


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame with distinct text names: x0, x1, ... where it has none."""
    if hasattr(X, "tocsr"):
        raise DataError("X is sparse; make it dense with X.toarray().")
    if not isinstance(X, pd.DataFrame):
        try:
            array = np.asarray(X, dtype=None if hasattr(X, "dtype") else object)
        except ValueError as error:
            raise DataError(f"X is not a table: {error}") from error
        if array.ndim != 2:
            raise DataError(f"X must be a table of rows x columns, not of shape {array.shape}.")
        X = pd.DataFrame(array, columns=getattr(X, "columns", None), copy=False)
    names = [str(name) for name in X.columns] if has_names(X) else default_names(X.shape[1])
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise DataError(f"Two columns are named {twice!r}; give each its own name.")
    return X.set_axis(names, axis=1)


def has_names(X: Any) -> bool:
    return hasattr(X, "columns") and not pd.Index(X.columns).equals(pd.RangeIndex(len(X.columns)))


def default_names(count: int) -> list[str]:
    return [f"x{position}" for position in range(count)]


def as_categories(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A code a row, -1 for a gap, and the name of each code."""
    try:
        codes, found = pd.factorize(values)
    except TypeError as error:
        raise DataError(f"Column {values.name!r} must hold numbers or text: {error}.") from error
    return codes, [category_text(value) for value in found]


def as_numbers(values: pd.Series) -> np.ndarray:
    """The column as floats, NaN for a gap. Text and infinity are errors."""
    if types.is_complex_dtype(values):
        raise DataError(f"Complex data not supported: column {values.name!r}.")
    if types.is_numeric_dtype(values):
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
    else:
        numbers = _parsed(values)
        _refuse_first(values, np.isnan(numbers) & values.notna().to_numpy(), "is not a number")
    _refuse_first(values, np.isinf(numbers), "is infinite; leave the cell empty or drop the row")
    return numbers


def holds_numbers(values: pd.Series) -> bool:
    """Whether a column is numeric. One that is mostly numbers is, so its stray text is refused."""
    if isinstance(values.dtype, pd.CategoricalDtype) or types.is_bool_dtype(values):
        return False
    if types.is_numeric_dtype(values):
        return True
    present = values.dropna()
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in present):
        return True
    return kind_of_texts(_counted_texts(present))[0] is Kind.NUMBERS


def holds_dates(values: pd.Series) -> bool:
    if types.is_numeric_dtype(values) or isinstance(values.dtype, pd.CategoricalDtype):
        return False
    head = values.dropna().head(_CELLS_ASKED_FOR_DATES)
    kinds = ("date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64")
    return types.infer_dtype(head) in kinds or kind_of_texts(_counted_texts(head))[0] is Kind.DATES


def _counted_texts(present: pd.Series) -> Counter[str]:
    codes, found = as_categories(present)
    texts: Counter[str] = Counter()
    for text, count in zip(found[:_MOST_TEXTS_JUDGED], np.bincount(codes).tolist(), strict=False):
        if not is_gap_among_numbers(text := clean(text)):
            texts[text] += count
    return texts


def _parsed(values: pd.Series) -> np.ndarray:
    numbers = pd.to_numeric(values.astype(object), errors="coerce")
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _refuse_first(values: pd.Series, wrong: np.ndarray, fault: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        value = values.iloc[[row]].tolist()[0]
        raise DataError(f"Column {values.name!r}, row {row + 1}: {value!r} {fault}.")
