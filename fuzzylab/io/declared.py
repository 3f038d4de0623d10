"""KEEL and ARFF files, whose header declares each column."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from fuzzylab.cells.judging import Kind
from fuzzylab.cells.spelling import clean, quoted
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout, Record, check_width
from fuzzylab.io.source import Source

_KINDS = dict.fromkeys(("real", "integer", "numeric"), Kind.NUMBERS)
_KINDS |= {"string": Kind.CATEGORIES, "date": Kind.DATES}
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# Fields between commas may hold spaces and percent signs. Weka parts them at spaces too.
_FIELD = re.compile(rf"\s*+({_QUOTED}|(?!['\"])(?:[^,\s]|\s++(?!%))*+)\s*+(,|%.*|$)")
_WEKA_FIELD = re.compile(rf"[\s,]*+({_QUOTED}|(?!['\"])[^\s,%{{}}]++)[\s,]*+(%.*|$)?")
_NAME_AND_TYPE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
_SPARSE_CELL = re.compile(rf"\s*+(\d{{1,9}})\s++({_QUOTED}|[^,]++)\s*(?:,|$)")
_ESCAPES = {"n": "\n", "r": "\n", "t": "\t"}
_FIRST_LINES = 30


def declared_layout(source: Source) -> Layout | None:
    """Read the header, up to @data, if there is one. Text above it is a comment."""
    lines = ((n, t) for n, t in enumerate(map(clean, source.lines()), 1) if t and t[0] not in "%#")
    top = list(islice(lines, _FIRST_LINES))
    while top and not re.match(r"@(relation|attribute)\s", top[0][1], re.I):
        del top[0]
    if not top:
        return None
    layout = Layout(source, 0, [], lambda *rows: _records(layout, *rows), decimal=".")
    roles: dict[str, list[str]] = {"@input": [], "@output": []}
    for line, text in chain(top, lines):
        keyword = text.split(maxsplit=1)[0].lower()
        rest, where = text[len(keyword) :].strip(), f"{source.path}, line {line}"
        if keyword == "@data":
            layout.first_line = line + 1
            break
        if keyword == "@attribute":
            name, layout.declared[len(layout.names)] = _attribute(rest, where)
            layout.names.append(name)
            check_width(source.path, len(layout.names))
        elif keyword.removesuffix("s") in roles:
            roles[keyword.removesuffix("s")] += filter(None, _fields(rest, _FIELD) or [rest])
        elif keyword != "@relation":
            raise DataError(f"{where}: expected @attribute or @data, not {quoted(text)}.")
    if not (layout.first_line and layout.names):
        raise DataError(f"{source.path} needs @attribute lines, and then a @data line.")
    layout.targets = list(dict.fromkeys(map(layout.position, roles["@output"])))
    if used := set(map(layout.position, roles["@input"])):
        layout.unused = set(layout.declared) - used - set(layout.targets or [len(layout.names) - 1])
    has_mark = any(isinstance(kind, tuple) and "?" in kind for kind in layout.declared.values())
    layout.is_csv = not (has_mark or source.may_hold("'\"%{\t", layout.first_line))
    return layout


def _attribute(text: str, where: str) -> tuple[str, Kind | tuple[str, ...]]:
    match = _NAME_AND_TYPE.fullmatch(text)
    name, declaration = match.groups() if match else ("", "")
    if declaration.startswith("{") and "}" in declaration:
        listed = re.split(r"\}\s*+(?:%|[^}]*+$)", declaration[1:])[0]
        readings = [_fields(listed, _FIELD), _fields(listed, _WEKA_FIELD)]
        values = chain.from_iterable(readings if "," in listed else reversed(readings))
        return _unquoted(name), tuple(dict.fromkeys(filter(None, values)))
    kind = re.split(r"\W", declaration, maxsplit=1)[0].lower()
    if kind not in _KINDS:
        raise DataError(
            f"{where}: cannot read the attribute {quoted(text)}. It needs a name, in quotes if it "
            f"has spaces, and then {{categories}} or one of: {', '.join(_KINDS)}."
        )
    return _unquoted(name), _KINDS[kind]


def _unquoted(text: str) -> str:
    """A question mark is a gap unless it has quotes."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return clean(re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1]))
    return "" if clean(text) == "?" else clean(text)


def _fields(text: str, field: re.Pattern[str]) -> list[str]:
    """No fields, if the text is not made of such."""
    fields, position = [], 0
    while match := field.match(text, position):
        fields.append(_unquoted(match[1]))
        if match[2] not in (",", None):
            return fields
        position = match.end()
    return []


def _sparse_fields(text: str, layout: Layout, where: str) -> list[str]:
    """A row such as {0 1.5, 3 red}, where an absent cell is zero or the first category."""
    fields = [k[0] if isinstance(k, tuple) and k else "0" for k in layout.declared.values()]
    cells, position = text[1:-1].strip(), 0
    while (match := _SPARSE_CELL.match(cells, position)) and int(match[1]) < len(fields):
        fields[int(match[1])] = _unquoted(match[2].strip())
        position = match.end()
    if position < len(cells) or not text.endswith("}"):
        raise DataError(f"{where}: a sparse row must look like {{0 1.5, 3 red}}.")
    return fields


def _records(layout: Layout, lines: Iterable[str], first_line: int) -> Iterator[Record]:
    width, last = len(layout.names), layout.declared[len(layout.names) - 1]
    for line, text in enumerate(map(clean, lines), first_line):
        where = f"{layout.path}, line {line}"
        if text.startswith("{"):
            yield line, _sparse_fields(text, layout, where)
        elif text and not text.startswith("%"):
            fields = _fields(text, _FIELD)
            is_listed = isinstance(last, tuple) and fields and fields[-1] in last
            if len(fields) != width or ("%" in fields[-1] and not is_listed):
                as_weka = _fields(text, _WEKA_FIELD)
                fields = as_weka if len(as_weka) == width or not fields else fields
            if not fields:
                raise DataError(f"{where}: a quotation mark is left open, or no comma follows it.")
            yield line, fields
