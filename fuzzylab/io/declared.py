"""KEEL and ARFF files, whose header declares each column."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from fuzzylab.errors import DataError
from fuzzylab.io.layout import DATES, NUMBERS, TEXT, Layout, Record, check_width
from fuzzylab.io.source import Source
from fuzzylab.io.spelling import clean, quoted

_KINDS = {"real": NUMBERS, "integer": NUMBERS, "numeric": NUMBERS, "string": TEXT, "date": DATES}
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_FIELD = re.compile(rf"\s*+(?:({_QUOTED})\s*(?:%.*)?|((?!['\"])[^,]*+))(,|$)")
_COMMENT = re.compile(r"\s%.*")
_NAME_AND_TYPE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(.*)")
_SPARSE_CELL = re.compile(rf"\s*+(\d{{1,9}})\s++({_QUOTED}|[^,]++)\s*(?:,|$)")
_ESCAPES = {"n": "\n", "r": "\n", "t": "\t"}


def is_declared(source: Source) -> bool:
    lines = (line.strip().lower() for line in source.lines())
    first = next((line for line in lines if line and line[0] not in "%#"), "")
    return re.match(r"@(relation|attribute)\s", first) is not None


def declared_layout(source: Source) -> Layout:
    """Read the header, up to @data."""
    path = source.path
    kinds: list[str | tuple[str, ...]] = []
    layout = Layout(source, 0, [], ",", partial(_records, path, kinds), decimal=".")
    roles: dict[str, list[str]] = {"@input": [], "@output": []}
    for line, text in enumerate(map(clean, source.lines()), 1):
        if not text or text[0] in "%#":
            continue
        keyword = text.split(maxsplit=1)[0].lower()
        rest, where = text[len(keyword) :].strip(), f"{path}, line {line}"
        if keyword == "@data":
            layout.first_line = line + 1
            break
        if keyword == "@attribute":
            name, kind = _attribute(rest, where)
            layout.names.append(name)
            kinds.append(kind)
            check_width(path, len(kinds))
        elif keyword.removesuffix("s") in roles:
            roles[keyword.removesuffix("s")] += filter(None, _fields(rest, where))
        elif keyword != "@relation":
            raise DataError(f"{where}: expected @attribute or @data, not {quoted(text)}.")
    if not (layout.first_line and kinds):
        raise DataError(f"{path} needs @attribute lines, and then a @data line.")

    layout.declared = dict(enumerate(kinds))
    layout.targets = list(dict.fromkeys(map(layout.position, roles["@output"])))
    if roles["@input"]:
        used = {*map(layout.position, roles["@input"]), *(layout.targets or [len(kinds) - 1])}
        layout.unused = set(layout.declared) - used
    layout.is_csv = not source.holds("'\"%{\t", layout.first_line)
    return layout


def _attribute(text: str, where: str) -> tuple[str, str | tuple[str, ...]]:
    match = _NAME_AND_TYPE.fullmatch(text)
    name, declaration = match.groups() if match else ("", "")
    if declaration.startswith("{") and "}" in declaration:
        values = _fields(declaration[1 : declaration.rindex("}")], where)
        return _unquoted(name), tuple(dict.fromkeys(filter(None, values)))
    kind = re.split(r"\W", declaration, maxsplit=1)[0].lower()
    if kind not in _KINDS:
        raise DataError(
            f"{where}: cannot read the attribute {quoted(text)}. It needs a name, in quotes if it "
            f"has spaces, and then {{categories}} or one of: {', '.join(_KINDS)}."
        )
    return _unquoted(name), _KINDS[kind]


def _unquoted(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])
    return clean(text)


def _fields(text: str, where: str) -> list[str]:
    fields: list[str] = []
    position = 0
    while match := _FIELD.match(text, position):
        bare, comments = _COMMENT.subn("", match[2] or "")
        fields.append(_unquoted(match[1]) if match[1] else clean(bare))
        if comments or not match[3]:
            return fields
        position = match.end()
    raise DataError(f"{where}: a quotation mark is left open, or no comma follows it.")


def _sparse_fields(text: str, kinds: list[str | tuple[str, ...]], where: str) -> list[str]:
    """A row such as {0 1.5, 3 red}, where an absent cell is zero or the first category."""
    fields = [kind[0] if isinstance(kind, tuple) and kind else "0" for kind in kinds]
    cells, position = text[1:-1].strip(), 0
    while (match := _SPARSE_CELL.match(cells, position)) and int(match[1]) < len(kinds):
        fields[int(match[1])] = _unquoted(match[2].strip())
        position = match.end()
    if position < len(cells) or not text.endswith("}"):
        raise DataError(f"{where}: a sparse row must look like {{0 1.5, 3 red}}.")
    return fields


def _records(
    path: Path, kinds: list[str | tuple[str, ...]], lines: Iterable[str], first_line: int
) -> Iterator[Record]:
    for line, text in enumerate(map(clean, lines), first_line):
        where = f"{path}, line {line}"
        if text.startswith("{"):
            yield line, _sparse_fields(text, kinds, where)
        elif not text.startswith("%"):
            fields = _fields(text if "," in text else text.replace("\t", ","), where)
            if any(fields):
                yield line, fields
