"""Reading a table to learn from."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells import judging
from fuzzylab.cells.categories import found_categories, known_categories
from fuzzylab.cells.column import Cells
from fuzzylab.cells.judging import Kind
from fuzzylab.cells.numerals import note_unit, read_numbers
from fuzzylab.cells.spelling import quoted
from fuzzylab.common.limits import MAX_CLASSES
from fuzzylab.common.tasks import CLASSIFICATION, REGRESSION, TASKS
from fuzzylab.errors import DataError, SettingError, check_choice
from fuzzylab.io.assembly import as_frame, rows_with_target
from fuzzylab.io.body import read_cells
from fuzzylab.io.layout import Layout
from fuzzylab.io.opening import announce, open_layout
from fuzzylab.io.options import Options, listed
from fuzzylab.io.table import Table

_FEWEST_DECLARED_IDENTIFIERS = 50  # a small test fold must keep the columns of its training fold
_FEWEST_ROWS = 10  # to tell a row number by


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
    check_choice("task", task, (None, *TASKS))
    settings = Options.checked(options)
    layout = open_layout(path, settings)
    if not layout.has_header and target in (None, "y", ["y"], ("y",)):
        layout.names[-1 - len(layout.unnamed)] = "y"
    table = _Reader(layout, categorical, settings.numeric, drop).table(target, task)
    announce(layout)
    return table


class _Reader:
    """Reads each column as the user marked it, else as the file declares it, else as it looks."""

    def __init__(self, layout: Layout, *choices: Any) -> None:
        self.layout = layout
        _, self.categorical, self.numeric, self.dropped = (
            set(map(layout.position, listed(names))) for names in (layout.names, *choices)
        )  # the first refuses a name that two columns have
        self._refuse_overlap(self.categorical, self.numeric, "categorical and numeric")

    def table(self, target: str | Iterable[str] | None, task: str | None) -> Table:
        layout, targets = self.layout, self._target_positions(target)
        as_text = {n for n, kind in layout.declared.items() if kind is not Kind.NUMBERS}
        as_text.update(self.categorical, self.dropped, targets * (task == CLASSIFICATION))
        every_row = read_cells(layout, as_text)
        for position in self.numeric:
            note_unit(every_row[position])
        y = as_frame({layout.names[n]: self._target(n, every_row[n], task) for n in targets})
        columns, y, skipped = rows_with_target(layout, every_row, y)
        X, left_out = {}, {}
        for position, cells in enumerate(columns):
            if position in self.dropped:
                left_out[cells.name] = "dropped"
            elif position in targets:
                continue
            elif position in layout.unused - self.categorical - self.numeric:
                left_out[cells.name] = "not among the @inputs"
            elif not isinstance(values := self._input(position, cells), Kind):
                X[cells.name] = values
            elif values is not Kind.EMPTY or position not in layout.unnamed:
                left_out[cells.name] = values.value
                cells.notice(f"holds {values.value}, so it is left out.")
        is_one = len(targets) == 1 and (target is None or listed(target)[0] is target)
        inputs = as_frame(X, len(y), layout)
        return Table(inputs, y.iloc[:, 0] if is_one else y, skipped, layout.notices, left_out)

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

    def _target(self, position: int, cells: Cells, task: str | None) -> Any:
        stated = {REGRESSION: Kind.NUMBERS, CLASSIFICATION: Kind.CATEGORIES}.get(task or "")
        kind = stated or self._stated_kind(position) or judging.kind_of(cells)
        if kind is Kind.NUMBERS:
            return read_numbers(cells, "; for classes, pass --task classification" * (not task))
        problem = f"holds {kind.value}"
        repeats = kind is Kind.IDENTIFIERS and max(cells.sample.values()) > 1
        if kind is Kind.CATEGORIES or repeats:
            labels = self._categories(position, cells)
            if len(labels.categories) <= MAX_CLASSES:
                return labels
            problem = f"has {len(labels.categories):,} classes, and the limit is {MAX_CLASSES:,}"
        advice = ", or pass --task classification" * (kind is Kind.IDENTIFIERS)
        raise DataError(
            f"{self.layout.path}: the target {quoted(cells.name)} {problem}. "
            f"Name another column with --target{advice}."
        )

    def _input(self, position: int, cells: Cells) -> Any:
        """The column's values, or the kind for which it is left out."""
        kind = self._stated_kind(position)
        if position in self.numeric:
            return read_numbers(cells)
        if kind is not Kind.CATEGORIES:
            values = judging.read_input(cells, kind)
            return Kind.IDENTIFIERS if position == 0 and self._counts_rows(values) else values
        is_large = len(cells.values) >= _FEWEST_DECLARED_IDENTIFIERS
        if is_large and position not in self.categorical and judging.identifies_rows(cells):
            return Kind.IDENTIFIERS
        return judging.within_limit(cells, self._categories(position, cells))

    def _counts_rows(self, values: Any) -> bool:
        """Whether the first column is an index without a name, or numbers the rows from 0 or 1."""
        layout = self.layout
        if not isinstance(values, np.ndarray):
            return False
        may_count = not layout.has_header and len(layout.names) > 2 and len(values) >= _FEWEST_ROWS
        rises = may_count and 0 <= values[0] <= 1 and (np.diff(values) > 0).all()
        counts = 0 in layout.unnamed or (rises and values[-1] < 2 * len(values))
        return bool(counts and (values == np.rint(values)).all())

    def _stated_kind(self, position: int) -> Kind | None:
        if position in self.numeric or position in self.categorical:
            return Kind.NUMBERS if position in self.numeric else Kind.CATEGORIES
        declared = self.layout.declared.get(position)
        return Kind.CATEGORIES if isinstance(declared, tuple) else declared

    def _categories(self, position: int, cells: Cells) -> pd.Categorical:
        declared = self.layout.declared.get(position)
        if position in self.categorical or not isinstance(declared, tuple):
            return found_categories(cells, literal=position in self.categorical or bool(declared))
        labels = known_categories(cells, declared)
        if unknown := set(labels.categories).difference(declared):
            raise cells.error(unknown.__contains__, "is not among the header's categories.")
        return labels
