"""One SELECT, in the SQL that SQLite, DuckDB and PostgreSQL share."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError
from fuzzylab.kit import GAPS_AMONG_NUMBERS, quoted
from fuzzylab_plugins.export.standalone.dialect import (
    Cases,
    Dialect,
    Form,
    Step,
    distinct,
    heading,
    of_one_type,
    without_nul,
)
from fuzzylab_plugins.export.standalone.walk import result_names, walk

_MOST_COLUMNS = 1600  # PostgreSQL allows 1,664 in a SELECT, and SQLite 2,000
_LONGEST_NAME = 58  # PostgreSQL cuts names at 63 bytes, and a clash adds a number
_LONGEST_IN = 4
# Without it, a planner copies each step into all that use it, and the query grows exponentially.
_FENCE = "LIMIT 999999999999999999 OFFSET 0"
_TOKEN = re.compile(r"'[^']*'|\"[^\"]*\"|\w+")
_FORMS = {"exact": "{}", "trimmed": "trim({})", "lowered": "lower(trim({}))"}


def sql(model: fl.FuzzyModel, *, table: str = "data", keys: str | Sequence[str] = ()) -> str:
    """A query with a row of results for each row of `table`, after the columns `keys`."""
    keys = [keys] if isinstance(keys, str) else keys
    if not (isinstance(table, str) and all(table.split("."))):
        raise SettingError(f"table must be a name, such as loans or bank.loans, not {table!r}.")
    if not (isinstance(keys, Sequence) and all(isinstance(key, str) and key for key in keys)):
        raise SettingError(f"keys must be names of columns, not {keys!r}.")
    _check_letter_case(model)
    dialect = _Sql(model)
    results = [dialect.define(f"key_{n}", _cell(key)) for n, key in enumerate(keys, 1)]
    results += walk(dialect)
    names = distinct([*result_names(model), *keys], _LONGEST_NAME)
    names = names[len(names) - len(keys) :] + names[: len(names) - len(keys)]
    source, queries = ".".join(map(_name, table.split("."))) + " AS t", []
    for number, columns in enumerate(_stages(dialect.steps, results), 1):
        queries.append(f"fuzzylab_{number} AS (\n{_select(columns)}\nFROM {source} {_FENCE})")
        source = f"fuzzylab_{number}"
    last = _select([Step(_name(n), result) for n, result in zip(names, results, strict=True)])
    comments = "".join(f"-- {line}\n" for line in heading(model))
    return f"{comments}WITH {',\n'.join(queries)}\n{last}\nFROM {source}\n"


class _Sql(Dialect):
    def number(self, value: float) -> str:
        """With an exponent, as DuckDB takes 0.1 for a decimal and all take 1 for an integer."""
        text = super().number(value).removesuffix(".0")
        return text if "e" in text else f"{text}e0"

    def as_float(self, expression: str) -> str:
        return f"CAST({expression} AS DOUBLE PRECISION)"

    def call(self, function: str, *arguments: str) -> str:
        if function not in ("min", "max"):
            return super().call("ln" if function == "log" else function, *arguments)
        sign = "<=" if function == "min" else ">="  # SQLite has no LEAST, and the others no min
        cases = [
            (" AND ".join(f"{own} {sign} {other}" for other in arguments[at:]), own)
            for at, own in enumerate(arguments[:-1], 1)
        ]
        return self.cases(cases, arguments[-1])

    def cases(self, cases: Cases, otherwise: str) -> str:
        return f"CASE {' '.join(f'WHEN {t} THEN {v}' for t, v in cases)} ELSE {otherwise} END"

    def among(self, value: str, numbers: Sequence[float]) -> str:
        return _is_in(value, [*map(self.number, numbers)])

    def read_number(self, column: str, marks: Sequence[str]) -> str:
        """By its text, which finds NaN too. SQLite would read an empty cell of a CSV file as 0."""
        number, text = self.model.variables.index(column) + 1, f"trim({self.read_text(column)})"
        cell = self.define(f"cell_{number}", _cell(column))
        lists = {"word": (f"lower({text})", sorted(GAPS_AMONG_NUMBERS)), "text": (text, marks)}
        cases = [
            (_is_in(self.define(f"{name}_{number}", form), [*map(_literal, gaps)]), "NULL")
            for name, (form, gaps) in lists.items()
            if gaps
        ]
        return self.cases(cases, self.as_float(cell))

    def is_gap(self, value: str) -> str:
        return f"{value} IS NULL"

    def read_text(self, column: str) -> str:
        return f"coalesce(CAST({_cell(column)} AS TEXT), '')"

    def look_up(self, text: str, form: Form, codes: Mapping[str, int], otherwise: str) -> str:
        cases = " ".join(f"WHEN {_literal(word)} THEN {code}" for word, code in codes.items())
        return f"CASE {_FORMS[form].format(text)} {cases} ELSE {otherwise} END"

    def label(self, position: str) -> str:
        labels = of_one_type(self.model.schema.classes)
        shown = [
            self.as_float(self.number(label)) if type(label) is float else _literal(label)
            for label in labels
        ]
        return f"CASE {position} {' '.join(f'WHEN {n} THEN {s}' for n, s in enumerate(shown))} END"


def _stages(steps: list[Step], results: list[str]) -> list[list[Step]]:
    """Each step as early as it can be, and handed on until its last use."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for name, expression, _ in [*steps, Step("", " ".join(results))]:
        used = first.keys() & _TOKEN.findall(expression)
        first[name] = 1 + max(map(first.__getitem__, used if name else first), default=-1)
        last |= {other: max(last.get(other, 0), first[name]) for other in used}
    stages: list[list[Step]] = [[] for _ in range(first[""])]
    for step in steps:
        stages[first[step.name]].append(step)
        for stage in stages[first[step.name] + 1 : last.get(step.name, 0)]:
            stage.append(Step(step.name, step.name))
    return stages


def _select(columns: list[Step]) -> str:
    if len(columns) > _MOST_COLUMNS:
        raise ModelError(
            f"SQL cannot hold this model: it needs {len(columns):,} columns at once, and the limit "
            f"is {_MOST_COLUMNS:,}. Select fewer rules, or export it as python or c."
        )
    handed_on = ", ".join(name for name, expression, _ in columns if name == expression)
    lines = [f"  {handed_on}"] * bool(handed_on) + [
        f"  -- {note}\n" * bool(note) + f"  {expression} AS {name}"
        for name, expression, note in columns
        if name != expression
    ]
    return "SELECT\n" + ",\n".join(lines)


def _check_letter_case(model: fl.FuzzyModel) -> None:
    """SQLite and DuckDB would read one column in place of the other."""
    counts = Counter(name.encode().lower() for name in model.schema.names)
    for name in model.variables:
        if counts[name.encode().lower()] > 1:
            raise ModelError(
                f"SQL cannot tell the column {quoted(name)} from another whose name differs only "
                "in letter case. Rename one, and fit again."
            )


def _is_in(value: str, literals: list[str]) -> str:
    """DuckDB makes a join of a longer IN, and then the rows lose their order."""
    if len(literals) <= _LONGEST_IN:
        return f"{value} IN ({', '.join(literals)})"
    return f"CASE {value} {' '.join(f'WHEN {own} THEN 1' for own in literals)} ELSE 0 END = 1"


def _cell(column: str) -> str:
    return f"t.{_name(column)}"  # SQLite takes a bare name that it cannot find for a text


def _name(name: str) -> str:
    if not name:
        raise ModelError("SQL cannot hold a column without a name.")
    return '"' + without_nul(name, "SQL").replace('"', '""') + '"'


def _literal(value: Any) -> str:
    if not isinstance(value, str):
        return str(value).upper()
    return "'" + without_nul(value, "SQL").replace("'", "''") + "'"
