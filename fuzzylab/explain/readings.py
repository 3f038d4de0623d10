"""The values that a model reads from each row, and what is unusual about them."""

from collections import defaultdict
from math import isnan
from typing import Any

import numpy as np

from fuzzylab.cells.spelling import category_text
from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.matching import matched_frame
from fuzzylab.data.schema import UNSEEN, Column
from fuzzylab.model.condition import Condition
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import fill_text, name_text, number_text, word_text

Value = float | str | None  # a number, a category or a gap


class Readings:
    """A copy of the inputs that the model uses, a line an input. `rows` is `model.rows(X)`."""

    def __init__(self, model: FuzzyModel, X: Any, rows: Rows) -> None:
        self.columns = [model.schema[name] for name in model.variables]
        self._names = [name_text(name) for name in model.variables]
        self._filled = set(model.filled_variables)
        self._open = {c.column for c in model.conditions if _takes_new_categories(model, c)}
        self._asked_for_gaps = {c.column for c in model.conditions if c.sees_gaps}
        self._values = np.empty((len(self.columns), rows.n_rows))
        self._new_categories: dict[tuple[int, int], str] = {}
        for line, column in enumerate(self.columns):
            self._values[line] = rows.column(model.schema.index[column.name])
            if column.categories and not isinstance(X, Dataset):
                new = np.flatnonzero(self._values[line] == UNSEEN).tolist()
                cells = matched_frame(model.schema, X, ())[column.name].iloc[new] if new else ()
                for row, cell in zip(new, cells, strict=True):
                    self._new_categories[line, row] = category_text(cell)

    def value(self, line: int, row: int) -> Value:
        value, categories = self._values.item(line, row), self.columns[line].categories
        if isnan(value) or not categories:
            return None if isnan(value) else value
        if value == UNSEEN:
            return self._new_categories.get((line, row), "unknown")
        return categories[int(value)]

    def equation(self, line: int, row: int) -> str:
        return f"{self._names[line]} = {_value_text(self.columns[line], self.value(line, row))}"

    def notes(self) -> defaultdict[int, list[str]]:
        """By row, a sentence for each gap, value out of range and new category."""
        notes = defaultdict(list)
        for line, (column, values) in enumerate(zip(self.columns, self._values, strict=True)):
            low, high = (column.low, column.high) if column.categories else column.limits
            is_unusual = ~((low <= values) & (values <= high)) & (column.name in self._filled)
            for row in np.flatnonzero(is_unusual).tolist():
                value = self.value(line, row)
                remark = _remark(column, value, column.name in self._open)
                if value is None and column.name in self._asked_for_gaps:
                    remark += " where a rule asks for its value"
                notes[row].append(f"{self._names[line]} {remark}.")
        return notes


def _takes_new_categories(model: FuzzyModel, condition: Condition) -> bool:
    domain = model.domains[condition.column]
    return bool(domain.column.categories and np.any(condition.degree(np.array([UNSEEN]), domain)))


def _value_text(column: Column, value: Value) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return word_text(value)
    return number_text(value, column.span / 10)


def _remark(column: Column, value: Value, is_open: bool) -> str:
    if value is None:
        return f"is missing, and counts as {fill_text(column)}"
    if isinstance(value, str):
        fate = "counts as other than all known ones" if is_open else "matches no condition"
        return f"is {word_text(value)}, a new category that {fate}"
    side, end = ("below", column.low) if value < column.low else ("above", column.high)
    detail = min(column.span, 10 * abs(value - end))
    shown, limit = number_text(value, detail), number_text(end, detail)
    return f"is {shown}, {side} the model's range, and counts as {limit}"
