"""A workbook of live formulas, with a row for each case and a column for each step."""

from collections.abc import Mapping, Sequence
from typing import Any

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError
from fuzzylab.kit import GAPS_AMONG_NUMBERS
from fuzzylab_plugins.export.standalone.dialect import Cases, Dialect, Form, heading
from fuzzylab_plugins.export.standalone.walk import result_names, walk
from fuzzylab_plugins.export.standalone.xlsx import Formula, Sheet, letters, workbook

_MOST_COLUMNS, _MOST_ROWS, _LONGEST_FORMULA = 16_384, 1_048_575, 8_192
_ROW = "@"  # in a formula, for the number of its row. No formula holds a user's text
_FORMS = {"exact": "{}", "trimmed": "TRIM({})", "lowered": "LOWER(TRIM({}))"}
_USE = "On the sheet data, type or paste the inputs under their names. Fill down for more rows."


def excel(model: fl.FuzzyModel, *, rows: int = 100) -> bytes:
    """An .xlsx file. Its first sheet has the inputs, results and steps, for `rows` rows."""
    if type(rows) is not int or not 1 <= rows <= _MOST_ROWS:
        raise SettingError(f"rows must be a whole number from 1 to {_MOST_ROWS:,}, not {rows!r}.")
    dialect = _Excel(model)
    formulas = walk(dialect) + [step.expression for step in dialect.steps]
    titles = [*dialect.titles, *(step.name for step in dialect.steps)]
    longest = max(len(formula.replace(_ROW, str(_MOST_ROWS))) for formula in formulas)
    for size, limit, what in (
        (len(titles), _MOST_COLUMNS, "columns"),
        (longest, _LONGEST_FORMULA, "characters in a formula"),
    ):
        if size > limit:
            raise ModelError(
                f"Excel cannot hold this model: it needs {size:,} {what}, and the limit is "
                f"{limit:,}. Export it as python or c."
            )
    empty = [None] * len(model.variables)
    lines = (
        [*empty, *(Formula(formula.replace(_ROW, str(row))) for formula in formulas)]
        for row in range(2, rows + 2)
    )
    texts = [at for at, name in enumerate(model.variables) if model.schema[name].categories]
    notes = [[line] for line in [*heading(model), _USE]]
    notes += [[step.name, step.note] for step in dialect.steps if step.note]
    return workbook(
        Sheet("data", titles, lines, texts),
        Sheet("notes", ["about"], notes),
        Sheet("words", ["word", "code"], dialect.words),
    )


class _Excel(Dialect):
    """Users' texts stand on the sheet `words`, and EXACT finds them: it has no wildcards."""

    def __init__(self, model: fl.FuzzyModel) -> None:
        super().__init__(model)
        self.titles = [*model.variables, *result_names(model)]
        self.words: list[Sequence[Any]] = []
        self._ranges: dict[tuple[Any, ...], str] = {}

    def define(self, name: str, expression: str, note: str = "") -> str:
        super().define(name, expression, note)
        return letters(len(self.titles) + len(self.steps) - 1) + _ROW

    def number(self, value: float) -> str:
        return super().number(value).removesuffix(".0").upper()

    def call(self, function: str, *arguments: str) -> str:
        return f"{'LN' if function == 'log' else function.upper()}({','.join(arguments)})"

    def cases(self, cases: Cases, otherwise: str) -> str:
        return "".join(f"IF({t},{v}," for t, v in cases) + otherwise + ")" * len(cases)

    def among(self, value: str, numbers: Sequence[float]) -> str:
        if len(numbers) == 1:
            return f"{value}={self.number(numbers[0])}"
        return f"ISNUMBER(MATCH({value},{{{','.join(map(self.number, numbers))}}},0))"

    def read_number(self, column: str, marks: Sequence[str]) -> str:
        cell = self._cell(column)
        lists = {f"LOWER(TRIM({cell}))": sorted(GAPS_AMONG_NUMBERS), f"TRIM({cell})": marks}
        gaps = [(self._holds(t, [(word,) for word in w]), '""') for t, w in lists.items() if w]
        cases = [(f"ISNUMBER({cell})", cell), (f"ISNA({cell})", '""'), *gaps]
        return self.cases(cases, f"{cell}+0")

    def is_gap(self, value: str) -> str:
        return f'{value}=""'

    def read_text(self, column: str) -> str:
        cell = self._cell(column)
        truth = f'IF({cell},"True","False")'  # as Python spells them, in any language
        return self.cases([(f"ISNA({cell})", '""'), (f"ISLOGICAL({cell})", truth)], f'{cell}&""')

    def look_up(self, text: str, form: Form, codes: Mapping[str, int], otherwise: str) -> str:
        text, lines = _FORMS[form].format(text), [*codes.items()]
        code = f"SUMPRODUCT(EXACT({text},{self._range(lines)})*{self._range(lines, 'B')})"
        return self.cases([(self._holds(text, lines), code)], otherwise)

    def label(self, position: str) -> str:
        return f"INDEX({self._range([(c,) for c in self.model.schema.classes])},{position}+1)"

    def _cell(self, column: str) -> str:
        return letters(self.model.variables.index(column)) + _ROW

    def _holds(self, text: str, lines: Sequence[tuple[Any, ...]]) -> str:
        return f"SUMPRODUCT(--EXACT({text},{self._range(lines)}))>0"

    def _range(self, lines: Sequence[tuple[Any, ...]], column: str = "A") -> str:
        if (key := tuple(lines)) not in self._ranges:
            first = len(self.words) + 2
            self.words += lines
            self._ranges[key] = f"words!${{0}}${first}:${{0}}${len(self.words) + 1}"
        return self._ranges[key].format(column)
