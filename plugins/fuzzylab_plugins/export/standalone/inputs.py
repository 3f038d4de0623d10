"""The steps from a row's cells to the values that rules see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isfinite

import numpy as np

from fuzzylab.kit import GAPS, UNSEEN, Column, category_key, cell_number, quoted
from fuzzylab_plugins.export.standalone.dialect import Dialect, Form

_GAP = -2  # beside the categories' codes and UNSEEN
_BOOLEANS = {"0": "false", "1": "true"}


class Inputs:
    """For each input in use: its `values`, clipped and filled, and the tests for `gaps`."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, model = dialect, dialect.model
        self.marks, filled = model.schema.reading.missing, set(model.filled_variables)
        self.values: dict[str, str] = {}
        self.gaps: dict[str, list[str]] = {}
        for number, name in enumerate(model.variables, 1):
            column = model.schema[name]
            read = self._code if column.categories else self._number
            given, self.gaps[name] = read(column, number)
            if name in filled:
                self.values[name] = dialect.define(
                    f"input_{number}",
                    self._filled(column, given),
                    f"{quoted(name)} as the rules see it",
                )

    def _filled(self, column: Column, given: str) -> str:
        dialect = self.dialect
        cases = [(test, dialect.number(column.fill)) for test in self.gaps[column.name]]
        if not (column.categories or column.open_ended):
            low, high = map(dialect.number, column.limits)
            cases += [(f"{given} < {low}", low), (f"{given} > {high}", high)]
        return dialect.cases(cases, given)

    def _number(self, column: Column, number: int) -> tuple[str, list[str]]:
        dialect = self.dialect
        given = dialect.define(f"given_{number}", dialect.read_number(column.name, self.marks))
        marked = [cell_number(mark, ".") for mark in self.marks]
        numbers = [value for value in marked if value is not None and isfinite(value)]
        return given, [dialect.is_gap(given), *([dialect.among(given, numbers)] if numbers else [])]

    def _code(self, column: Column, number: int) -> tuple[str, list[str]]:
        dialect = self.dialect
        text = dialect.define(f"text_{number}", dialect.read_text(column.name))
        code = dialect.number(UNSEEN)
        for form, codes in reversed(_spellings(column.categories, self.marks).items()):
            code = dialect.look_up(text, form, codes, code) if codes else code
        note = f"the position of the category; {UNSEEN:g} for a new one, {_GAP} for a gap"
        code = dialect.define(f"code_{number}", code, note)
        return code, [dialect.among(code, [_GAP])]


def _spellings(categories: Sequence[str], marks: Sequence[str]) -> dict[Form, dict[str, int]]:
    """The codes of texts, in the order in which `predict` tries them."""
    own = {text: code for code, text in enumerate(categories) if text.strip() not in marks}
    trimmed = dict.fromkeys(sorted(GAPS), _GAP) | {text.strip(): own[text] for text in own}
    trimmed |= dict.fromkeys(["", *marks], _GAP)
    # Databases spell the number 3.0 with its point, and to the model it is "3".
    for text in [text for text in trimmed if text.removeprefix("-").isdecimal()]:
        if text == category_key(text):
            trimmed.setdefault(f"{text}.0", trimmed[text])
    keys = [*map(category_key, categories)]
    counts = Counter(keys)
    return {
        "exact": {text: code for text, code in own.items() if text != " ".join(text.split())},
        "trimmed": trimmed,
        "lowered": {
            spelling: code
            for code, (text, key) in enumerate(zip(categories, keys, strict=True))
            for spelling in _in_lower_case(text.strip(), key)
            if counts[key] == 1 and category_key(spelling) == key
        },
    }


def _in_lower_case(text: str, key: str) -> Iterator[str]:
    yield from (text.lower(), key, _BOOLEANS.get(key, key))
    yield "".join(sign.lower() if sign.isascii() else sign for sign in text)  # as SQLite and C do
    if (value := cell_number(key, ".")) is not None and abs(value) < 1e15:
        yield from (repr(value), f"{value:.2f}", repr(float(np.float32(value))))
        yield key.replace(".", ",")  # as a spreadsheet may write it
