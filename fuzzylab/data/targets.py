"""The target side of training data: the task, the classes and the weights."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells.judging import Kind, kind_of
from fuzzylab.cells.spelling import category_text, identity
from fuzzylab.common.limits import MAX_CLASSES, MAX_MAGNITUDE
from fuzzylab.common.tasks import CLASSIFICATION, REGRESSION
from fuzzylab.data.columns import as_cells, as_numbers, has_names, in_pandas
from fuzzylab.data.schema import Column
from fuzzylab.errors import DataError, SettingError, check_number, choices


def as_target(y: Any) -> Any:
    """A series or a frame, or else an array. Bytes become text, and a gap among words stays one."""
    y = in_pandas(y)
    if isinstance(y, pd.api.extensions.ExtensionArray):
        return pd.Series(y)
    if not isinstance(y, pd.Series | pd.DataFrame):
        array = np.asarray(y)
        is_text = array.dtype.kind in "ST" or (array.dtype.kind == "U" and array is not y)
        y = np.asarray(y, object) if is_text else array
    if y.ndim == 1 and len(y) and isinstance(next(iter(y)), bytes):
        return pd.Series(y).map(category_text, na_action="ignore")
    return y


def target_frame(y: Any, taken: Any = ()) -> pd.DataFrame:
    """y as a DataFrame, with names that differ from each other and from the `taken` ones."""
    if y is None:
        raise DataError("Learning requires y to be passed, but the target y is None.")
    if (y := as_target(y)).ndim not in (1, 2) or 0 in y.shape[1:]:
        raise DataError(f"y must hold one value or one row a row of X, not shape {y.shape}.")
    frame = pd.DataFrame(y)
    names = [str(name) for name in frame.columns]
    if not has_names(frame):
        names = ["y"] if len(names) == 1 else [f"y{name}" for name in names]
    for position, name in enumerate(names):
        while name in taken or name in names[:position]:
            name += "_"
        names[position] = name
    return frame.set_axis(names, axis=1)


def infer_task(y: Any) -> str:
    """Regression for a numeric target, and classification for any other."""
    columns = (as_cells(values) for _, values in target_frame(y).items())
    numeric = all((kind or kind_of(cells)) is Kind.NUMBERS for cells, kind in columns)
    return REGRESSION if numeric else CLASSIFICATION


def task_of_file(y: Any) -> str:
    """As `infer_task`, but a file cannot say that its whole numbers are labels.

    They are taken for classes if there are just two, or if the column's name says so.
    """
    frame = target_frame(y)
    if infer_task(frame) == CLASSIFICATION:
        return CLASSIFICATION
    values = np.unique(as_numbers(frame.iloc[:, 0]))
    whole = frame.shape[1] == 1 and (values == values.round()).all()
    named = (
        frame.columns[0].lower() in ("class", "label", "category") and len(values) <= MAX_CLASSES
    )
    return CLASSIFICATION if whole and (named or 2 == len(values) < len(frame)) else REGRESSION


def numeric_target(values: pd.Series) -> np.ndarray:
    _refuse_gaps(values)
    try:
        numbers = as_numbers(values)
    except DataError as error:
        raise DataError(f"The target of a regression must be numeric. {error}") from None
    _refuse_gaps(pd.Series(numbers, name=values.name, copy=False))  # such as "?"
    return numbers


def class_column(values: pd.Series) -> Column:
    """The classes, sorted as scikit-learn sorts them."""
    _refuse_gaps(values)
    found = [v.item() if isinstance(v, np.generic) else v for v in values.drop_duplicates()]
    if len(found) > MAX_CLASSES:
        raise DataError(
            f"The target {values.name!r} has {len(found):,} classes; the limit is {MAX_CLASSES}. "
            "If it is a quantity, the task is regression."
        )
    for label in found:
        if not (isinstance(label, str | int) or (isinstance(label, float) and isfinite(label))):
            raise DataError(f"The class {label!r} must be text, a finite number or a boolean.")
    found.sort(key=lambda label: (isinstance(label, str), label))
    return Column.of_categories(str(values.name), tuple(found))


def class_codes(column: Column, values: pd.Series) -> np.ndarray:
    _refuse_gaps(values)
    codes, found = pd.factorize(values)
    known = {label: code for code, label in enumerate(column.categories)}
    keys = [identity(category_text(label)) for label in column.categories]
    alike = {key: code for code, key in enumerate(keys) if keys.count(key) == 1}
    matches = [known.get(label, alike.get(identity(category_text(label)))) for label in found]
    if None in matches:
        label = category_text(found[matches.index(None)])
        raise DataError(f"The model has no class {label!r}. {choices(label, column.categories)}")
    return np.array(matches, dtype=np.int64)[codes]


def sample_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(in_pandas(sample_weight))
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise DataError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    weights = as_numbers(pd.Series(weights, name="sample_weight"))
    if not ((weights >= 0) & (weights <= MAX_MAGNITUDE)).all():
        raise DataError(f"Every sample_weight must be a number from 0 to {MAX_MAGNITUDE:g}.")
    return weights


def class_weights(class_weight: Any, column: Column, totals: np.ndarray) -> np.ndarray:
    """A weight a class, from None, "balanced" or {class: weight}; `totals` are the class sizes."""
    if class_weight is None:
        return np.ones(len(totals))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.divide(totals.mean(), totals, out=np.zeros(len(totals)), where=totals > 0)
    if not isinstance(class_weight, Mapping):
        raise SettingError(
            f"class_weight must be None, 'balanced' or a dict by class, not {class_weight!r}."
        )
    # A fold may lack a rare class, so an unknown key is a mistake only beside an unnamed class.
    names_every_class = all(label in class_weight for label in column.categories)
    for label, weight in class_weight.items():
        if label not in column.categories and not names_every_class:
            hint = choices(repr(label), map(repr, column.categories))
            raise SettingError(f"class_weight names the unknown class {label!r}. {hint}")
        check_number(f"The weight of class {label!r}", weight, 0, MAX_MAGNITUDE)
    return np.array([class_weight.get(label, 1.0) for label in column.categories], dtype=float)


def _refuse_gaps(values: pd.Series) -> None:
    gaps = (values.isna() | (values.dtype.kind == "O" and values.isin([""]))).to_numpy()
    if gaps.any():
        row = gaps.argmax() + 1
        raise DataError(f"The target {values.name!r} is missing (NaN) in row {row}; drop the row.")
