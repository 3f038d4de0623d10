"""Reading a table for a model that exists: each column as the model knows it."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells.categories import known_categories
from fuzzylab.cells.column import Cells
from fuzzylab.cells.numerals import note_unit, read_numbers
from fuzzylab.cells.spelling import clean, is_gap_among_numbers, number
from fuzzylab.data.columns import default_names
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import DataError
from fuzzylab.io.assembly import as_frame, rows_with_target
from fuzzylab.io.body import read_cells
from fuzzylab.io.layout import Layout
from fuzzylab.io.opening import announce, open_layout
from fuzzylab.io.options import Options
from fuzzylab.io.table import Table
from fuzzylab.io.totals import refuse_totals

_PLACEHOLDER = re.compile(r"x(0|[1-9]\d{0,5})")
_ROWS_COMPARED = 50


def read_inputs(
    path: str | os.PathLike[str],
    schema: Schema,
    needed: Collection[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The inputs of a model's `schema`, a row for each row of the file.

    Columns are found by name, or by order if the file has no header. The target may be absent,
    and so may an input that is not `needed`, which is then all gaps.
    The options are those of `read_table`, and notices are raised as `Notice` warnings.
    """
    required = [column.name for column in schema.inputs] if needed is None else needed
    layout, cells, positions = _open(path, schema, schema.inputs, required, options)
    refuse_totals(layout, cells)
    inputs = _frame(schema.inputs, cells, positions).reindex(columns=schema.names)
    for name in required:
        if name in inputs and pd.isna(inputs[name].iloc[0]) and inputs[name].isna().all():
            cells[positions[name]].notice("has no values, so the model fills it in.")
    if required and (empty := np.flatnonzero(inputs.isna().to_numpy().all(axis=1))).size:
        first = f"The first is on line {layout.line_of(int(empty[0]))}."
        layout.notices.append(f"Rows without any input get a prediction too. {first}")
    announce(layout)
    return inputs


def read_labelled(path: str | os.PathLike[str], schema: Schema, **options: Any) -> Table:
    """Like `read_inputs`, with the target too, to score or prune a model on."""
    wanted = schema.inputs + schema.outputs
    layout, cells, positions = _open(path, schema, wanted, [c.name for c in wanted], options)
    cells, y, skipped = rows_with_target(layout, cells, _frame(schema.outputs, cells, positions))
    X = _frame(schema.inputs, cells, positions).reindex(columns=schema.names)
    announce(layout)
    return Table(X, y.iloc[:, 0] if y.shape[1] == 1 else y, skipped, layout.notices)


def _open(
    path: Any, schema: Schema, wanted: Sequence[Column], needed: Collection[str], given: Any
) -> tuple[Layout, list[Cells], dict[str, int]]:
    """The file's columns, and where the `wanted` ones are."""
    options, usual = Options.checked(given), schema.reading
    options = replace(options, missing=options.missing + usual.missing)
    layout = open_layout(path, options, needed, usual.separator)
    if not layout.has_header:
        layout.names = _names_by_order(layout, schema)
    present = [c.name for c in wanted if c.name in needed or layout.matching(c.name)]
    positions = {name: layout.position(name) for name in present}
    for name, position in positions.items():
        if name in needed and name != layout.names[position] in schema.names:
            raise DataError(f"{layout.path} has no column {name!r} in that very spelling.")
    layout.units = {layout.names[positions[n]]: unit for n, unit in usual.units if n in positions}
    as_text = {positions.get(column.name, -1) for column in wanted if column.categories}
    is_alike = layout.separator == usual.separator and not layout.source.is_workbook
    cells = read_cells(layout, as_text, usual.decimal if is_alike else None)
    for name in options.numeric:
        note_unit(cells[layout.position(name)])
    return layout, cells, positions


def _frame(
    columns: Sequence[Column], cells: list[Cells], positions: dict[str, int]
) -> pd.DataFrame:
    found = [
        (c.name, cells[positions[c.name]], c.categories) for c in columns if c.name in positions
    ]
    values = {
        n: known_categories(own, known) if known else read_numbers(own) for n, own, known in found
    }
    return as_frame(values, len(cells[0].values))


def _names_by_order(layout: Layout, schema: Schema) -> list[str]:
    """Names for a file without a header: the inputs in order, then perhaps the targets."""
    inputs, targets = list(schema.names), [column.name for column in schema.outputs]
    width, choices = len(layout.names), [inputs, inputs + targets]
    if inputs and all(map(_PLACEHOLDER.fullmatch, inputs)):  # named by their place in a file
        last = max(int(name[1:]) for name in choices[1] if _PLACEHOLDER.fullmatch(name))
        every = list(dict.fromkeys([*default_names(last + 1), *targets]))
        choices[1:] = [name for name in every if name not in targets], every
    names = next((c for c in choices if len(c) <= width <= len(c) + len(layout.unnamed)), None)
    problem = f"{width} columns where the model has {len(inputs)} inputs"
    if names is not None:
        rows = [fields for _, fields in islice(layout.rows(), _ROWS_COMPARED)]
        as_given, turned = (_misfits(rows, n, schema) for n in (names, names[-1:] + names[:-1]))
        if names is inputs or as_given <= 2 * turned:
            return names + [""] * (width - len(names))
        problem = "its columns seem to be in another order than the inputs and then the target"
    raise DataError(f"{layout.path} has no header, and {problem}. Add a line that names them.")


def _misfits(rows: list[list[str]], names: list[str], schema: Schema) -> int:
    """How many cells would be unlike anything in training, if the columns had these names."""
    cells = (pair for row in rows for pair in zip(names, map(clean, row), strict=False))
    return sum(not _fits(schema[name], cell) for name, cell in cells if name in schema.index)


def _fits(column: Column, cell: str) -> bool:
    values, middle = (number(cell, mark) for mark in ".,"), column.low + column.span / 2
    is_near = any(value is not None and abs(value - middle) <= column.span for value in values)
    return is_gap_among_numbers(cell) or (
        cell in column.categories if column.categories else is_near
    )
