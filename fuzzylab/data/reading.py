"""Reading a table for a model that exists: each column as the model knows it."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

import pandas as pd

from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import DataError
from fuzzylab.io.assembly import announce, as_frame, rows_with_target
from fuzzylab.io.body import read_cells
from fuzzylab.io.categories import known_categories
from fuzzylab.io.cells import Cells
from fuzzylab.io.layout import Layout
from fuzzylab.io.numerals import read_numbers
from fuzzylab.io.opening import open_layout
from fuzzylab.io.options import Options
from fuzzylab.io.spelling import clean, is_gap_among_numbers, number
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
    reader = _Reader(path, schema, Options.checked(options), schema.inputs, required)
    inputs = reader.inputs(reader.cells)
    announce(reader.layout)
    return inputs


def read_labelled(path: str | os.PathLike[str], schema: Schema, **options: Any) -> Table:
    """Like `read_inputs`, with the target too, to score or prune a model on."""
    columns = schema.inputs + schema.outputs
    reader = _Reader(path, schema, Options.checked(options), columns, [c.name for c in columns])
    targets = reader.frame(schema.outputs, reader.cells)
    cells = rows_with_target(reader.layout, reader.cells, dict(targets.items()))
    X, y = reader.inputs(cells), targets.iloc[cells[0].rows].reset_index(drop=True)
    announce(reader.layout)
    skipped = len(targets) - len(y)
    return Table(X, y.iloc[:, 0] if y.shape[1] == 1 else y, skipped, reader.layout.notices)


class _Reader:
    def __init__(
        self,
        path: str | os.PathLike[str],
        schema: Schema,
        options: Options,
        wanted: tuple[Column, ...],
        needed: Collection[str],
    ) -> None:
        self.schema, self.options, self.needed = schema, options, needed
        self.layout = layout = open_layout(path, options, needed)
        if not layout.has_header:
            layout.names = _names_by_order(layout, schema)
        self.positions = {
            column.name: layout.position(column.name)
            for column in wanted
            if column.name in needed or layout.matching(column.name)
        }
        claims = Counter(self.positions.values())
        for name, position in self.positions.items():
            if layout.names[position] != name and claims[position] > 1 and name in needed:
                raise DataError(f"{layout.path} has no column {name!r} in that very spelling.")
        self.with_unit = set(map(layout.position, options.numeric))
        labels = {column.name for column in wanted if column.categories}
        as_text = {position for name, position in self.positions.items() if name in labels}
        self.cells = read_cells(layout, options, as_text)

    def inputs(self, cells: list[Cells]) -> pd.DataFrame:
        present = [column for column in self.schema.inputs if column.name in self.positions]
        refuse_totals(cells)
        inputs = self.frame(present, cells)
        refuse_totals(cells, inputs)
        for name in self.needed:
            if name in inputs and pd.isna(inputs[name].iloc[0]) and inputs[name].isna().all():
                cells[self.positions[name]].notice("has no values, so the model fills it in.")
        return inputs.reindex(columns=self.schema.names)

    def frame(self, columns: Iterable[Column], cells: list[Cells]) -> pd.DataFrame:
        values = {c.name: self._values(c, cells[self.positions[c.name]]) for c in columns}
        return as_frame(values, len(cells[0].rows))

    def _values(self, column: Column, cells: Cells) -> Any:
        if column.categories:
            return known_categories(cells, self.options, column.categories)
        return read_numbers(cells, self.options, strip_unit=cells.position in self.with_unit)


def _names_by_order(layout: Layout, schema: Schema) -> list[str]:
    """Names for a file without a header: the inputs in order, then perhaps the targets."""
    inputs, targets = list(schema.names), [column.name for column in schema.outputs]
    width = len(layout.names)
    if width - len(layout.unnamed) <= len(inputs) <= width:
        return inputs + [""] * (width - len(inputs))
    names = inputs + targets
    if inputs and all(map(_PLACEHOLDER.fullmatch, inputs)):  # named by their place in a file
        places = [int(name[1:]) for name in names if _PLACEHOLDER.fullmatch(name)]
        names = [f"x{place}" for place in range(max(places) + 1)]
        names += [name for name in targets if name not in names]
        if width == len(names) - len(targets):
            names = [name for name in names if name not in targets]
    if not len(names) <= width <= len(names) + len(layout.unnamed):
        raise DataError(
            f"{layout.path} has no header, and {width} columns where the model has "
            f"{len(inputs)} inputs. Add a first line that names the columns."
        )
    rows = [fields for _, fields in islice(layout.records(), _ROWS_COMPARED)]
    if 2 * _misfits(rows, names[-1:] + names[:-1], schema) < _misfits(rows, names, schema):
        raise DataError(
            f"{layout.path} has no header, and its columns seem to be in another order than the "
            "model's inputs followed by the target. Add a first line that names the columns."
        )
    return names + [""] * (width - len(names))


def _misfits(rows: list[list[str]], names: list[str], schema: Schema) -> int:
    """How many cells would be unlike anything in training, if the columns had these names."""
    columns = {column.name: column for column in schema.inputs}
    return sum(
        not _fits(clean(cell), columns[name])
        for row in rows
        for name, cell in zip(names, row, strict=False)
        if name in columns
    )


def _fits(cell: str, column: Column) -> bool:
    if is_gap_among_numbers(cell):
        return True
    if column.categories:
        return cell in column.categories
    values = (number(cell, mark) for mark in ".,")
    low, high = column.low - column.span / 2, column.high + column.span / 2
    return any(value is not None and low <= value <= high for value in values)
