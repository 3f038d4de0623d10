"""From X and y to a `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells import judging
from fuzzylab.cells.categories import known_categories
from fuzzylab.cells.column import Cells
from fuzzylab.cells.judging import Kind
from fuzzylab.cells.numerals import read_numbers
from fuzzylab.cells.spelling import category_text, in_name_order
from fuzzylab.common.limits import MAX_COLUMNS, MAX_MAGNITUDE, MIN_ROWS
from fuzzylab.common.reading import Reading
from fuzzylab.common.tasks import CLASSIFICATION, TASKS
from fuzzylab.data import columns, targets
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.matching import encode_column, matched_frame, origin_of
from fuzzylab.data.schema import Column, Schema, read_only
from fuzzylab.errors import DataError, check_choice

_ROUNDING = 1e-13  # a column that varies by less than this share of its size is constant
_SMALLEST_SPAN = 1e-100


def encode(
    X: Any,
    y: Any,
    task: str | None = None,
    sample_weight: Any = None,
    class_weight: Any = None,
    *,
    by_name: bool = False,
) -> Dataset:
    """Learn the columns of a training table, and encode it. Rows of weight zero are dropped.

    With `by_name` the inputs stand in the order of their names, so X's order changes no search.
    """
    frame = columns.as_frame(X)
    outputs = _outputs(y, frame, taken=set(frame.columns))
    task = task or targets.infer_task(outputs)
    check_choice("task", task, TASKS)
    _check_size(frame)
    labels = None
    if task == CLASSIFICATION:
        if outputs.shape[1] > 1:
            raise DataError(f"Classification takes one target column, not {outputs.shape[1]}.")
        labels = targets.class_column(outputs.iloc[:, 0])
    truth, weights, by_class = _truth(outputs, labels, sample_weight, class_weight)
    kept = slice(None) if weights.all() else weights > 0
    truth = truth[:, kept]
    output_columns = (
        (labels,) if labels else tuple(map(_numeric, outputs.columns, truth, strict=True))
    )

    table = np.empty((frame.shape[1] + len(truth), truth.shape[1]))
    inputs: list[Column] = []
    reading, judged = Reading.marked_on(frame)
    left_out, origin = [], origin_of(reading)
    for name in in_name_order(frame.columns) if by_name else frame.columns:
        cells, kind = columns.as_cells(frame[name], origin)
        cells = cells if weights.all() else cells.where(np.flatnonzero(weights))
        column = _input(cells, kind, name in judged, table[len(inputs)])
        if isinstance(column, Column):
            inputs.append(column)
        else:
            left_out.append(f"{name!r} ({column})")
    if left_out:
        origin.notices.append(f"Left out: {', '.join(left_out)}.")
    columns.tell(origin)
    schema = Schema(tuple(frame.columns), tuple(inputs), output_columns, reading)
    table = table[: len(inputs) + len(truth)]
    table[len(inputs) :] = truth
    return _dataset(schema, table, weights[kept], by_class)


def encode_like(
    schema: Schema,
    X: Any,
    y: Any,
    needed: tuple[str, ...],
    sample_weight: Any = None,
    class_weight: Any = None,
) -> Dataset:
    """Encode rows as a model reads them. Inputs other than the `needed` ones are filled in.

    With y=None the targets are placeholders, for work that reads the inputs alone.
    """
    frame = matched_frame(schema, X, needed)
    if frame.shape[0] == 0:
        raise DataError("The table has no rows.")
    table = np.empty((len(schema.inputs) + len(schema.outputs), len(frame)))
    table[:] = [[column.fill] for column in schema.inputs + schema.outputs]
    origin = origin_of(schema.reading)
    for name in needed:
        table[schema.index[name]] = encode_column(schema[name], frame[name], origin)
    columns.tell(origin)
    if y is None:
        weights = targets.sample_weights(sample_weight, len(frame))
        return _dataset(schema, table, weights, np.ones(len(schema.classes)))
    outputs = _outputs(y, frame)
    names = [column.name for column in schema.outputs]
    if outputs.shape[1] != len(names):
        raise DataError(f"y has {outputs.shape[1]} columns, but the model predicts {len(names)}.")
    if set(names) == set(outputs.columns):
        outputs = outputs[names]
    labels = schema.outputs[0] if schema.classes else None
    truth, weights, by_class = _truth(outputs, labels, sample_weight, class_weight)
    table[len(schema.inputs) :] = truth
    return _dataset(schema, table, weights, by_class)


def _outputs(y: Any, frame: pd.DataFrame, taken: Any = ()) -> pd.DataFrame:
    outputs = targets.target_frame(y, taken)
    if len(outputs) != len(frame):
        raise DataError(f"X has {len(frame)} rows, but y has {len(outputs)}.")
    return outputs


def _check_size(frame: pd.DataFrame) -> None:
    n_rows, n_columns = frame.shape
    if n_rows < MIN_ROWS:
        raise DataError(f"Too few rows: learning needs {MIN_ROWS}, and got {n_rows} sample(s).")
    if not 0 < n_columns <= MAX_COLUMNS:
        raise DataError(f"X has {n_columns:,} input columns; it needs 1 to {MAX_COLUMNS:,}.")


def _truth(
    outputs: pd.DataFrame, labels: Column | None, sample_weight: Any, class_weight: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Targets x rows, a weight a row, and a weight a class."""
    weights = targets.sample_weights(sample_weight, len(outputs))
    if labels is None:
        truth = np.array([targets.numeric_target(values) for _, values in outputs.items()])
        by_class = np.ones(0)
    else:
        codes = targets.class_codes(labels, outputs.iloc[:, 0])
        totals = np.bincount(codes, weights, len(labels.categories))
        by_class = targets.class_weights(class_weight, labels, totals)
        truth, weights = codes[None].astype(float), weights * by_class[codes]
    if not weights.any():
        raise DataError("Every row has a weight of zero; at least one must be positive.")
    return truth, weights, by_class


def _dataset(
    schema: Schema, table: np.ndarray, weights: np.ndarray, by_class: np.ndarray
) -> Dataset:
    scale = float(weights.mean())
    weights = weights / scale
    truth = table[len(schema.inputs) :]
    if schema.classes:
        baseline = np.bincount(truth[0].astype(np.int64), weights, schema.n_scores) / len(weights)
    else:
        mean = (truth * weights).mean(axis=1)
        baseline = np.clip(mean, truth.min(axis=1), truth.max(axis=1))  # a constant stays exact
    gaps = _fill_gaps(schema, table)
    return Dataset(schema, table, weights, by_class, baseline, gaps=gaps, scale=scale)


def _fill_gaps(schema: Schema, table: np.ndarray) -> np.ndarray | None:
    gaps = None
    for position, (column, values) in enumerate(zip(schema.inputs, table, strict=False)):
        if (is_gap := np.isnan(values)).any():
            gaps = np.zeros((len(schema.inputs), len(values)), bool) if gaps is None else gaps
            gaps[position], values[is_gap] = is_gap, column.fill
    return gaps if gaps is None else read_only(gaps)


def _input(cells: Cells, kind: Kind | None, is_read: bool, encoded: np.ndarray) -> Column | str:
    """Write the column into `encoded` and describe it, or give the reason to leave it out.

    A column that `read_table` made has been judged, with the user's options.
    """
    values: Any
    if is_read and kind is Kind.NUMBERS:
        values = read_numbers(cells)
    elif is_read and kind is Kind.CATEGORIES:
        values = judging.within_limit(cells, known_categories(cells, cells.factors[1][:-1]))
    elif kind is Kind.CATEGORIES and judging.identifies_rows(cells):
        values = Kind.IDENTIFIERS
    else:
        values = judging.read_input(cells, kind)
    if isinstance(values, Kind):
        return values.value
    is_text = isinstance(values, pd.Categorical)
    encoded[:] = np.where(values.codes < 0, np.nan, values.codes) if is_text else values
    gaps = np.isnan(encoded)
    if gaps.all():
        return Kind.EMPTY.value
    present = encoded[~gaps] if gaps.any() else encoded
    if gaps.any() and not is_text and np.ptp(present) == 0:  # a box that is ticked or left empty
        values, is_text = pd.Categorical([category_text(present[0])]), True
        present = encoded[~gaps] = present * 0
    if is_text:
        usual = int(np.bincount(present.astype(np.intp)).argmax())
        column = Column.of_categories(cells.name, tuple(values.categories), usual)
    else:
        column = _numeric(cells.name, present)
    if column.span > 0 or (is_text and gaps.any()):
        return replace(column, had_gaps=bool(gaps.any()))
    return "constant"


def _numeric(name: str, values: np.ndarray) -> Column:
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    if size > MAX_MAGNITUDE:
        raise DataError(f"Column {name!r} reaches {size:g}; the limit is {MAX_MAGNITUDE:g}.")
    if high - low <= max(size * _ROUNDING, _SMALLEST_SPAN):
        return Column(name, low, low, low)
    return Column(name, low, high, float(np.median(values)))
