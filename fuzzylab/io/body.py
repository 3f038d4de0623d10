"""The rows of a file, with none lost, padded or cut unnoticed."""

from collections.abc import Collection, Iterable, Iterator
from itertools import compress, filterfalse, islice
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.errors import DataError
from fuzzylab.io.cells import Cells
from fuzzylab.io.layout import Layout, Record
from fuzzylab.io.options import Options
from fuzzylab.io.parsing import Parser, factorized, text_type
from fuzzylab.io.source import as_csv
from fuzzylab.io.spelling import GAPS, PLAIN_NUMBER, clean, decimal_marks
from fuzzylab.io.survey import Survey, count, survey

_HEAD_CELLS = 3_000  # enough to choose how to parse each column; a wrong choice costs only time
_FEWEST_HEAD_ROWS = 30
_MOST_LEVELS = 200


def read_cells(layout: Layout, options: Options, as_text: Collection[int]) -> list[Cells]:
    """Every column. Those in `as_text` keep their spelling even if they hold numbers."""
    width = len(layout.names)
    head = list(islice(_rows(layout), max(_FEWEST_HEAD_ROWS, _HEAD_CELLS // width)))
    if not head:
        raise DataError(f"{layout.path} has column names but no rows of data.")
    gaps = GAPS.union(options.missing)
    seen = [set(map(clean, set(column))) - gaps for column in zip(*head, strict=True)]
    candidates = [position for position in range(width) if position not in as_text]
    layout.decimal = layout.decimal or _evident_mark(seen[position] for position in candidates)
    mark = layout.decimal or "."
    plain = {n for n in candidates if all(map(PLAIN_NUMBER[mark].fullmatch, seen[n]))}
    whole = {position for position in plain if all(map(str.isdecimal, seen[position]))}

    found = survey(layout.source, layout.separator, count_padded=bool(whole))
    if found.padded:  # a few whole numbers may be followed by a code such as 01
        plain -= {position for position in whole if len(seen[position]) <= _MOST_LEVELS}
    texts = {n: text_type(cells) for n, cells in enumerate(seen) if n not in plain}
    first_row = next(layout.source.lines(layout.first_line))
    skips_spaces = found.spaced_quotes > 0 or first_row.count(f"{layout.separator} ") >= width - 1
    parser = Parser(width, texts, mark, gaps, _trusted_kinds(layout), skips_spaces)
    with layout.source.reading():
        columns = _parse_if_regular(layout, parser, found)
    if columns is None:
        columns = parser.parse(as_csv(_rows(layout)), 0, ",")
    rows = np.arange(len(columns[0]))
    return [Cells(layout, position, values, rows) for position, values in enumerate(columns)]


def _trusted_kinds(layout: Layout) -> str:
    """The kinds of number that pandas may read. Under an unknown mark, 1.234 may be whole."""
    is_mark_open = not layout.decimal and layout.separator not in ", "
    return "i" if is_mark_open and layout.source.holds(".", layout.first_line) else "if"


def _parse_if_regular(layout: Layout, parser: Parser, found: Survey) -> list[np.ndarray] | None:
    """The file as it is, unless a row is empty or has another number of fields."""
    above = list(islice(layout.source.lines(), layout.first_line - 1))
    if not layout.is_csv or found.oddities or any(line.count('"') % 2 for line in above):
        return None
    separator = layout.separator
    try:
        columns = parser.parse(layout.source.for_pandas, len(above), separator)
    except pd.errors.ParserError, pd.errors.EmptyDataError:
        return None
    expected = len(columns[0]) * (len(columns) - 1) + "".join(above).count(separator)
    if found.separators > expected:
        inside = [_count_inside(values, separator) for values in columns]
        if any(_count_inside(values, "\n") for values in compress(columns, inside)):
            return None  # an open quote may have swallowed rows
        expected += sum(inside)
    return columns if found.separators == expected and not _may_have_empty_row(columns) else None


def _rows(layout: Layout) -> Iterator[list[str]]:
    return (_checked(layout, record) for record in layout.records())


def _checked(layout: Layout, record: Record) -> list[str]:
    (line, fields), width = record, len(layout.names)
    if any(_swallows_rows(layout, field) for field in fields if "\n" in field):
        raise DataError(f"{layout.path}, line {line}: a quotation mark is left open.")
    if len(fields) < width and layout.unnamed.issuperset(range(len(fields), width)):
        return fields + [""] * (width - len(fields))
    if len(fields) != width:
        raise DataError(
            f"{layout.path}, line {line}: expected {width} fields separated by "
            f"{layout.separator!r}, found {len(fields)}. Mend it, or pass --skip-lines {line}."
        )
    return fields


def _swallows_rows(layout: Layout, field: str) -> bool:
    return layout.is_csv and field.count(layout.separator) >= max(1, len(layout.names) - 1)


def _evident_mark(columns: Iterable[set[str]]) -> str | None:
    """The decimal mark, if the columns of numbers prove one and not the other."""
    proven = set()
    for cells in columns:
        marks = {".", ","}
        for cell in filterfalse(str.isdecimal, cells):
            marks &= set(decimal_marks(cell))
            if len(marks) < 2:
                break
        if len(marks) == 1 and _are_numbers(cells, *marks):
            proven |= marks
    return proven.pop() if len(proven) == 1 else None


def _are_numbers(cells: set[str], mark: str) -> bool:
    unusual = filterfalse(PLAIN_NUMBER[mark].fullmatch, cells)
    return all(mark in decimal_marks(cell) for cell in unusual)


def _count_inside(values: np.ndarray, sign: str) -> int:
    """How often a sign occurs inside a column's cells."""
    if values.dtype.kind == "S":
        return sum(count(part == ord(sign)) for part in np.array_split(values.view(np.uint8), 64))
    return "".join(values.tolist()).count(sign) if values.dtype == object else 0


def _may_have_empty_row(columns: list[np.ndarray]) -> bool:
    """Whether some row has no number and no text. Text is slow to ask, so it is last."""
    rows: Any = slice(None)
    for column in sorted(columns, key=lambda values: "ifSO".index(values.dtype.kind)):
        values = column[rows]
        if values.dtype.kind in "if":
            is_empty = values != values
        else:
            codes, texts = factorized(values)
            is_empty = np.array([not clean(text) for text in texts])[codes]
        found = np.flatnonzero(is_empty)
        rows = found if isinstance(rows, slice) else rows[found]
        if not len(rows):
            return False
    return True
