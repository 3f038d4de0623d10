"""One column: whether it holds numbers or categories, and its values as such."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from fuzzylab.data.spelling import (
    clean,
    decimal_marks,
    is_date,
    is_gap_among_numbers,
    is_padded,
    quoted,
    split_unit,
)
from fuzzylab.errors import DataError

_FEWEST_IDENTIFIERS = 5
_MOST_RARE_CATEGORIES = 20
_FEW = 10  # different values; more than this do not look like levels
_CELLS_ASKED_FOR_DATES = 200
_MOST_TEXTS_JUDGED = 20_000


class Kind(Enum):
    NUMBERS = "numbers"
    CATEGORIES = "categories"
    DATES = "dates or times"
    IDENTIFIERS = "row identifiers"
    EMPTY = "no values"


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


def in_name_order(names: Iterable[str]) -> list[str]:
    """Sorted whatever the letter case and punctuation, with x2 before x10."""

    def key(name: str) -> tuple[list[str], str]:
        words = re.findall(r"\d+|[^\W\d_]", name.casefold())
        return [word.zfill(20) if word.isdigit() else word for word in words], name

    return sorted(names, key=key)


def category_text(value: Any) -> str:
    """A category's name. 3, 3.0 and "3" are one category, so a gap in a column changes nothing."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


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


def kind_of_texts(texts: Counter[str]) -> tuple[Kind, str]:
    """What a column holds, given how often each text other than a gap occurs in it.

    Numbers with stray words or units are NUMBERS, so that converting them names the fault.
    CATEGORIES that might be taken for numbers come with the reason why they are not.
    """
    if not texts:
        return Kind.CATEGORIES, ""
    if 2 * sum(count for text, count in texts.items() if is_date(text)) > texts.total():
        return Kind.DATES, ""
    numbers = Counter({text: count for text, count in texts.items() if decimal_marks(text)})
    words = texts - numbers
    code = next(filter(is_padded, numbers), None)
    if code and all(map(str.isdecimal, numbers)):
        return Kind.CATEGORIES, f"codes such as {quoted(code)}"
    if not words or _has_stray_words(numbers, words) or _are_quantities(words, texts.total()):
        return Kind.NUMBERS, ""
    doubt = f"both numbers and words such as {quoted(next(iter(words)))}"
    return Kind.CATEGORIES, doubt if numbers else ""


def identifies_rows(n_categories: int, n_rows: int) -> bool:
    """Whether text is so varied that it names rows, and no rule could generalise from it."""
    if n_categories == n_rows:
        return n_rows >= _FEWEST_IDENTIFIERS
    return n_categories > max(_MOST_RARE_CATEGORIES, n_rows / 2)


def _counted_texts(present: pd.Series) -> Counter[str]:
    codes, found = as_categories(present)
    texts: Counter[str] = Counter()
    for text, count in zip(found[:_MOST_TEXTS_JUDGED], np.bincount(codes).tolist(), strict=False):
        if not is_gap_among_numbers(text := clean(text)):
            texts[text] += count
    return texts


def _has_stray_words(numbers: Counter[str], words: Counter[str]) -> bool:
    """Tells 1.5, 2.7, "broken" from levels such as 2, 3, 4, "5more", whose words recur."""
    if len(numbers) > _FEW:
        return numbers.total() >= words.total() or len(numbers) > len(words)
    are_whole = all(text.lstrip("-").isdecimal() for text in numbers)
    are_levels = are_whole and min(words.values()) >= max(3, numbers.total() / 50)
    return numbers.total() >= words.total() and not are_levels


def _are_quantities(words: Counter[str], filled: int) -> bool:
    """Tells 12 kg, 15 kg, ... from a few sizes that recur, such as "36 months" and "60 months"."""
    units = Counter(unit for word in words if (unit := split_unit(word)[1]))
    are_varied = len(words) > min(_FEW, filled / 2)
    return are_varied and 2 * max(units.values(), default=0) > max(len(words), 2)


def _parsed(values: pd.Series) -> np.ndarray:
    numbers = pd.to_numeric(values.astype(object), errors="coerce")
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _refuse_first(values: pd.Series, wrong: np.ndarray, fault: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        value = values.iloc[[row]].tolist()[0]
        raise DataError(f"Column {values.name!r}, row {row + 1}: {value!r} {fault}.")
