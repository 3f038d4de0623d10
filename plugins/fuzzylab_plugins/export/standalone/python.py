"""A Python module that needs the standard library alone."""

from collections.abc import Mapping, Sequence

import fuzzylab as fl
from fuzzylab.kit import GAPS_AMONG_NUMBERS
from fuzzylab_plugins.export.standalone.dialect import Cases, Dialect, Form, heading
from fuzzylab_plugins.export.standalone.walk import result_names, walk

_FORMS = {"exact": "{}", "trimmed": "{}.strip()", "lowered": "{}.strip().lower()"}
_READING = """
def _text(value):
    if value is None or isinstance(value, float) and isnan(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _number(value, marks):
    text = _text(value).strip()
    if text.lower() in _GAPS or text in marks:
        return nan
    if isinf(float(value)):
        raise ValueError("A value is infinite. Give a number, or None.")
    return float(value)
"""
_FUNCTION = '''

def {name}(row):
    """{account}"""
    values = _results(row)
    return {value}
'''


def python(model: fl.FuzzyModel) -> str:
    """A module with `predict(row)`, and `predict_proba` or `predict_interval` as the model has."""
    dialect = _Python(model)
    results, n = walk(dialect), len(model.schema.outputs)
    functions = [
        (
            "predict",
            "The prediction for a dict with the INPUTS. None and NaN are gaps.",
            "values[0]" if n == 1 else f"values[:{n}]",
        ),
        ("results", "All RESULTS, by name.", "dict(zip(RESULTS, values))"),
    ]
    if model.schema.classes:
        functions.append(("predict_proba", "The probability of each of CLASSES.", "values[1:]"))
    if model.interval:
        ends = "values[1:]" if n == 1 else f"[values[i : i + 2] for i in range({n}, {3 * n}, 2)]"
        functions.append(("predict_interval", "Low and high; a pair an output if several.", ends))
    lines = [
        *(f"# {line}" for line in heading(model)),
        "\nfrom math import exp, isinf, isnan, log, nan\n",
        f"INPUTS = {[*map(str, model.variables)]!r}",
        f"RESULTS = {result_names(model)!r}",
        *[f"CLASSES = {[*model.schema.classes]!r}"] * bool(model.schema.classes),
        f"_GAPS = frozenset({sorted(GAPS_AMONG_NUMBERS)!r})",
        *dialect.tables,
        "".join(_FUNCTION.format(name=f, account=a, value=v) for f, a, v in functions),
        _READING,
        "\ndef _results(row):",
        *(
            f"    # {note}\n" * bool(note) + f"    {name} = {expression}"
            for name, expression, note in dialect.steps
        ),
        f"    return [{', '.join(results)}]",
    ]
    return "\n".join(lines) + "\n"


class _Python(Dialect):
    def __init__(self, model: fl.FuzzyModel) -> None:
        super().__init__(model)
        self.tables: list[str] = []

    def cases(self, cases: Cases, otherwise: str) -> str:
        return "".join(f"{value} if {test} else " for test, value in cases) + otherwise

    def among(self, value: str, numbers: Sequence[float]) -> str:
        return f"{value} in {{{', '.join(map(repr, numbers))}}}"

    def read_number(self, column: str, marks: Sequence[str]) -> str:
        return f"_number(row[{str(column)!r}], {tuple(marks)!r})"

    def is_gap(self, value: str) -> str:
        return f"isnan({value})"

    def read_text(self, column: str) -> str:
        return f"_text(row[{str(column)!r}])"

    def look_up(self, text: str, form: Form, codes: Mapping[str, int], otherwise: str) -> str:
        table = f"_{text}_{form}".upper()
        self.tables.append(f"{table} = { ({str(word): code for word, code in codes.items()})!r}")
        return f"{table}.get({_FORMS[form].format(text)}, {otherwise})"

    def label(self, position: str) -> str:
        return f"CLASSES[int({position})]"
