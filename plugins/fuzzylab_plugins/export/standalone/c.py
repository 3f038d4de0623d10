"""A C99 file with one function, which allocates nothing and keeps no state."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab.kit import quoted
from fuzzylab_plugins.export.naming import identifiers
from fuzzylab_plugins.export.standalone.dialect import (
    Cases,
    Dialect,
    Form,
    heading,
    of_one_type,
    without_nul,
)
from fuzzylab_plugins.export.standalone.walk import result_names, walk

_TYPES = {str: "const char *", bool: "int ", int: "long long ", float: "double "}
_FUNCTIONS = {"abs": "fabs", "min": "fmin", "max": "fmax"}
_FORMS = {"exact": 0, "trimmed": 1, "lowered": 2}
_LOOK_UP = r"""typedef struct { const char *text; int code; } @_spelling;

// Form 0 compares the text as it is, 1 without outer spaces, and 2 also in lower case.
static double @_look_up(const char *text, int form, const @_spelling *known, double otherwise) {
    size_t size = strlen(text);
    while (form && size && strchr(" \t\r\n", text[0])) text++, size--;
    while (form && size && strchr(" \t\r\n", text[size - 1])) size--;
    for (; known->text; known++) {
        size_t at = 0;
        for (; at < size; at++) {
            int is_lowered = form == 2 && text[at] >= 'A' && text[at] <= 'Z';
            if (known->text[at] != text[at] + is_lowered * ('a' - 'A')) break;
        }
        if (at == size && !known->text[at]) return known->code;
    }
    return otherwise;
}
"""


def c(model: fl.FuzzyModel, *, prefix: str = "model") -> str:
    """The types `PREFIX_row` and `PREFIX_result`, and the function `PREFIX_predict`."""
    if not (isinstance(prefix, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", prefix)):
        raise SettingError(f"prefix must be a name in C, such as credit, not {prefix!r}.")
    dialect = _C(model, prefix)
    results, names = walk(dialect), result_names(model)
    fields = identifiers(names, "result")
    types = [dialect.label_type, *["double "] * (len(names) - 1)]
    inputs = [
        f"    {_TYPES[str if model.schema[name].categories else float]}{field};  // {quoted(name)}"
        for name, field in dialect.fields.items()
    ]
    used = {*re.findall(r"\w+", " ".join([*results, *(step.expression for step in dialect.steps)]))}
    unused = [step.name for step in dialect.steps if step.name not in used]  # rules without effect
    lines = [
        *(f"// {line}" for line in heading(model)),
        "// A gap is NAN or NULL, and text is UTF-8. Link with -lm, and do not use -ffast-math.",
        "\n#include <math.h>\n#include <string.h>\n\ntypedef struct {",
        *(inputs or ["    char unused;"]),
        f"}} {prefix}_row;\n\ntypedef struct {{",
        *(
            f"    {kind}{field};" + f"  // {quoted(name)}" * (name != field)
            for kind, field, name in zip(types, fields, names, strict=True)
        ),
        f"}} {prefix}_result;\n",
        *[_LOOK_UP.replace("@", prefix)] * bool(dialect.texts),
        f"{prefix}_result {prefix}_predict(const {prefix}_row *row) {{",
        *(f"    static {table};" for table in dialect.tables),
        *(
            f"    // {note}\n" * bool(note)
            + f"    {_TYPES[str if value in dialect.texts else float]}{name} = {value};"
            for name, value, note in dialect.steps
        ),
        *(f"    (void){name};" for name in (unused if inputs else ["row", *unused])),
        f"    const {prefix}_result result = {{{', '.join(results)}}};",
        "    return result;\n}",
    ]
    return "\n".join(lines) + "\n"


class _C(Dialect):
    def __init__(self, model: fl.FuzzyModel, prefix: str) -> None:
        super().__init__(model)
        self.prefix, self.label_type = prefix, _TYPES[float]
        self.tables: list[str] = []
        self.texts: set[str] = set()
        # With in_ before it, no name is a keyword or a macro.
        fields = [f"in_{name}" for name in identifiers(model.variables, "x")]
        self.fields = dict(zip(model.variables, fields, strict=True))

    def call(self, function: str, *arguments: str) -> str:
        name = _FUNCTIONS.get(function, function)
        if len(arguments) == 1:
            return super().call(name, *arguments)
        return reduce(lambda a, b: f"{name}({a}, {b})", arguments)

    def cases(self, cases: Cases, otherwise: str) -> str:
        return "".join(f"{test} ? {value} : " for test, value in cases) + otherwise

    def among(self, value: str, numbers: Sequence[float]) -> str:
        return " || ".join(f"{value} == {self.number(number)}" for number in numbers)

    def read_number(self, column: str, marks: Sequence[str]) -> str:
        return f"row->{self.fields[column]}"

    def is_gap(self, value: str) -> str:
        return f"isnan({value})"

    def read_text(self, column: str) -> str:
        field = f"row->{self.fields[column]}"
        self.texts.add(expression := f'{field} ? {field} : ""')
        return expression

    def look_up(self, text: str, form: Form, codes: Mapping[str, int], otherwise: str) -> str:
        entries = "".join(f"{{{_literal(word)}, {code}}}, " for word, code in codes.items())
        self.tables.append(f"const {self.prefix}_spelling {text}_{form}[] = {{{entries}{{0, 0}}}}")
        return f"{self.prefix}_look_up({text}, {_FORMS[form]}, {text}_{form}, {otherwise})"

    def label(self, position: str) -> str:
        labels = of_one_type(self.model.schema.classes)
        self.label_type = _TYPES[float if float in map(type, labels) else type(labels[0])]
        entries = ", ".join(map(_literal, labels))
        self.tables.append(f"{self.label_type}const classes[] = {{{entries}}}")
        return f"classes[(int){position}]"


def _literal(value: Any) -> str:
    if not isinstance(value, str):
        return repr(int(value) if isinstance(value, bool) else value)
    signs = (  # two question marks would begin a trigraph
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}"
        for byte in without_nul(value, "C").encode()
    )
    return f'"{"".join(signs)}"'
