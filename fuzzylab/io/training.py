"""Reading a table to learn from."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.common.limits import MAX_CATEGORIES, MAX_CLASSES
from fuzzylab.common.tasks import CLASSIFICATION, REGRESSION, TASKS
from fuzzylab.errors import DataError, SettingError, check_choice
from fuzzylab.io.assembly import announce, as_frame, rows_with_target
from fuzzylab.io.body import read_cells
from fuzzylab.io.categories import declared_categories, found_categories, with_standard_booleans
from fuzzylab.io.cells import Cells
from fuzzylab.io.judging import Kind
from fuzzylab.io.kinds import identifies_rows, kind_of, kind_of_numbers
from fuzzylab.io.layout import DATES, NUMBERS, Layout
from fuzzylab.io.numerals import narrowed, read_numbers
from fuzzylab.io.opening import open_layout
from fuzzylab.io.options import Options, listed
from fuzzylab.io.spelling import quoted
from fuzzylab.io.table import Table
from fuzzylab.io.totals import refuse_totals

_FEWEST_DECLARED_IDENTIFIERS = 50  # a small test fold must keep the columns of its training fold


def read_table(
    path: str | os.PathLike[str],
    target: str | Iterable[str] | None = None,
    *,
    task: str | None = None,
    categorical: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
    **options: Any,
) -> Table:
    """Read a CSV, KEEL, ARFF or Excel file.

    `target` is a name or a list of names; by default the declared outputs, or the last column.
    `task` reads the target as numbers ("regression") or as labels ("classification").
    Columns in `categorical` are read as written, and those in `drop` are left out. The other
    options are `numeric`, `missing`, `encoding`, `separator`, `decimal`, `header`, `skip_lines`
    and `sheet`. Each of the table's notices is also raised as a `Notice` warning.
    """
    if task is not None:
        check_choice("task", task, TASKS)
    settings = Options.checked(options)
    layout = open_layout(path, settings)
    if not layout.has_header and target in (None, "y", ["y"], ("y",)):
        layout.names[-1 - len(layout.unnamed)] = "y"
    reader = _Reader(layout, settings, task, listed(categorical), listed(drop))
    table = reader.table(target)
    announce(layout)
    return table


class _Reader:
    """Reads each column as the user marked it, else as the file declares it, else as it looks."""

    def __init__(
        self,
        layout: Layout,
        options: Options,
        task: str | None,
        categorical: Iterable[str],
        drop: Iterable[str],
    ) -> None:
        for name, count in Counter(layout.names).items():
            if count > 1:
                raise DataError(
                    f"{layout.path} has {count} columns called {quoted(name)}. "
                    "Rename them, or pass --no-header if the file has no column names."
                )
        self.layout, self.options, self.task = layout, options, task
        self.categorical = set(map(layout.position, categorical))
        self.numeric = set(map(layout.position, options.numeric))
        self.dropped = set(map(layout.position, drop))
        self._refuse_overlap(self.categorical, self.numeric, "categorical and numeric")

    def table(self, target: str | Iterable[str] | None) -> Table:
        layout = self.layout
        targets = self._target_positions(target)
        as_text = self.categorical | self.dropped
        as_text |= {n for n, kind in layout.declared.items() if kind != NUMBERS}
        if self.task == CLASSIFICATION:
            as_text.update(targets)
        every_row = read_cells(layout, self.options, as_text)

        y = {layout.names[n]: self._target(every_row[n]) for n in targets}
        cells = rows_with_target(layout, every_row, y)
        refuse_totals(cells)
        rows = cells[0].rows
        if len(rows) < len(every_row[0].rows):
            y = {name: values[rows] for name, values in y.items()}
        X, left_out = self._inputs(column for column in cells if column.position not in targets)

        inputs, outputs = _frame(X, len(rows)), _frame(y, len(rows))
        refuse_totals(cells, inputs, outputs)
        is_one = len(targets) == 1 and (target is None or listed(target)[0] is target)
        skipped = len(every_row[0].rows) - len(rows)
        return Table(
            inputs, outputs.iloc[:, 0] if is_one else outputs, skipped, layout.notices, left_out
        )

    def _target_positions(self, target: str | Iterable[str] | None) -> list[int]:
        layout = self.layout
        positions = list(dict.fromkeys(map(layout.position, listed(target))))
        self._refuse_overlap(set(positions), self.dropped, "the target and dropped")
        candidates = [n for n in range(len(layout.names)) if n not in self.dropped]
        named = [n for n in candidates if n not in layout.unnamed]
        positions = positions or [n for n in layout.targets if n in candidates] or named[-1:]
        if not positions or len(candidates) == len(positions):
            advice = " If its fields run together, pass --separator." * (len(layout.names) == 1)
            raise DataError(f"{layout.path} needs a column for the target and an input.{advice}")
        return positions

    def _refuse_overlap(self, some: set[int], others: set[int], roles: str) -> None:
        if both := some & others:
            name = self.layout.names[min(both)]
            raise SettingError(f"Column {quoted(name)} cannot be both {roles}.")

    def _target(self, cells: Cells) -> Any:
        if self.task == REGRESSION:
            return self._numbers(cells, "")
        kind = Kind.CATEGORIES if self.task == CLASSIFICATION else self._kind(cells)
        if kind is Kind.NUMBERS:
            return self._numbers(cells, "; if the target holds classes, pass --task classification")
        problem = f"holds {kind.value}"
        if kind is Kind.CATEGORIES:
            labels = self._categories(cells)
            if len(labels.categories) <= MAX_CLASSES:
                return labels
            problem = f"has {len(labels.categories):,} classes, and the limit is {MAX_CLASSES:,}"
        advice = ", or pass --task classification" * (kind is Kind.IDENTIFIERS)
        raise DataError(
            f"{self.layout.path}: the target {quoted(cells.name)} {problem}. "
            f"Name another column with --target{advice}."
        )

    def _inputs(self, columns: Iterable[Cells]) -> tuple[dict[str, Any], dict[str, str]]:
        inputs, left_out = {}, {}
        for cells in columns:
            position, is_marked = cells.position, self._is_marked(cells)
            if position in self.dropped:
                left_out[cells.name] = "dropped"
            elif position in self.layout.unused and not is_marked:
                left_out[cells.name] = "not among the @inputs"
            elif not isinstance(values := self._input(cells), Kind):
                inputs[cells.name] = values
            elif values is not Kind.EMPTY or position not in self.layout.unnamed:
                left_out[cells.name] = values.value
                cells.notice(f"holds {values.value}, so it is left out.")
        return inputs, left_out

    def _input(self, cells: Cells) -> Any:
        """The column's values, or the kind for which it is left out."""
        kind = self._kind(cells)
        if kind is Kind.NUMBERS:
            values = self._numbers(cells, "; --categorical or --drop deal with the whole column")
            kind = kind if self._is_marked(cells) else kind_of_numbers(cells, values)
            return values if kind is Kind.NUMBERS else kind
        if kind is not Kind.CATEGORIES:
            return kind
        labels = self._categories(cells)
        count = len(labels.categories)
        is_large = len(labels) >= _FEWEST_DECLARED_IDENTIFIERS
        is_declared = cells.position in self.layout.declared and not self._is_marked(cells)
        if is_declared and is_large and identifies_rows(cells, count, len(labels)):
            return Kind.IDENTIFIERS
        if count > MAX_CATEGORIES:
            raise DataError(
                f"{self.layout.path}: column {quoted(cells.name)} has {count:,} categories, and "
                f"the limit is {MAX_CATEGORIES:,}. Leave it out with --drop {quoted(cells.name)}."
            )
        if cells.position not in self.layout.declared and not self._is_marked(cells):
            labels = with_standard_booleans(labels)
        return labels if count else Kind.EMPTY

    def _is_marked(self, cells: Cells) -> bool:
        return cells.position in self.categorical or cells.position in self.numeric

    def _kind(self, cells: Cells) -> Kind:
        declared = self.layout.declared.get(cells.position)
        if self._is_marked(cells):
            return Kind.NUMBERS if cells.position in self.numeric else Kind.CATEGORIES
        if declared is None:
            return kind_of(cells, self.options)
        return {NUMBERS: Kind.NUMBERS, DATES: Kind.DATES}.get(str(declared), Kind.CATEGORIES)

    def _numbers(self, cells: Cells, advice: str) -> np.ndarray:
        strip_unit = cells.position in self.numeric
        return read_numbers(cells, self.options, strip_unit=strip_unit, advice=advice)

    def _categories(self, cells: Cells) -> pd.Categorical:
        declared = self.layout.declared.get(cells.position)
        if cells.position in self.categorical:
            return found_categories(cells, self.options, literal=True)
        if isinstance(declared, tuple):
            return declared_categories(cells, self.options, declared)
        return found_categories(cells, self.options, literal=declared is not None)


def _frame(columns: dict[str, Any], rows: int) -> pd.DataFrame:
    tidy = {
        name: narrowed(values) if isinstance(values, np.ndarray) else values
        for name, values in columns.items()
    }
    return as_frame(tidy, rows)
