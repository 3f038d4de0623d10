"""The rows of a file, with none lost, padded or cut unnoticed."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.reading.cells import Cells
from fuzzylab.data.reading.layout import Layout, Record
from fuzzylab.data.reading.options import Options
from fuzzylab.data.reading.parsing import FEW_TEXTS, FLOATS, MANY_TEXTS, Columns, Parser
from fuzzylab.data.reading.source import as_csv
from fuzzylab.data.reading.spelling import GAPS, PLAIN_NUMBER, clean, decimal_marks
from fuzzylab.errors import DataError

_HEAD_ROWS = 1_000
_HEAD_CELLS = 100_000
_COUNTED_AT_ONCE = 1 << 18


def read_cells(layout: Layout, options: Options, as_text: Collection[int]) -> list[Cells]:
    """Every column. Those in `as_text` keep their spelling even if they hold numbers."""
    parser = _parser_for(layout, options, as_text)
    columns = _parse_if_regular(layout, parser) if layout.is_csv else None
    if columns is None:
        columns = parser.parse(as_csv(_rows(layout)), 0, ",", split=False)
    rows = np.arange(len(columns[0]))
    return [Cells(layout, position, values, rows) for position, values in enumerate(columns)]


def _parser_for(layout: Layout, options: Options, as_text: Collection[int]) -> Parser:
    """The first rows choose the quickest way to parse each column, and the decimal mark."""
    head = list(islice(_rows(layout), min(_HEAD_ROWS, _HEAD_CELLS // len(layout.names))))
    if not head:
        raise DataError(f"{layout.path} has column names but no rows of data.")
    gaps = GAPS.union(options.missing)
    seen = [set(map(clean, set(column))) - gaps for column in zip(*head, strict=True)]
    layout.decimal = layout.decimal or _evident_mark(
        [cells for position, cells in enumerate(seen) if position not in as_text]
    )
    mark = layout.decimal or "."
    # Under an unknown mark, 1.234 may be a whole number.
    is_mark_safe = layout.decimal or layout.separator in ", " or b"." not in layout.content
    types = []
    for position, cells in enumerate(seen):
        repeats = 2 * len(cells) <= len(head)
        # A few whole numbers may be followed by a code such as 01, and hashing them is as quick.
        may_be_codes = repeats and bool(cells) and all(map(str.isdecimal, cells))
        is_plain = is_mark_safe and all(map(PLAIN_NUMBER[mark].fullmatch, cells))
        if is_plain and not may_be_codes and position not in as_text:
            types.append(FLOATS)
        else:
            types.append(FEW_TEXTS if repeats else MANY_TEXTS)
    return Parser(types, mark, gaps)


def _parse_if_regular(layout: Layout, parser: Parser) -> Columns | None:
    """The file as it is, unless a row is empty or has another number of fields."""
    start = layout.body().tell()
    try:
        columns = parser.parse(layout.content, start, layout.separator, split=True)
    except pd.errors.ParserError:
        return None
    expected = len(columns[0]) * (len(columns) - 1)
    if layout.content.find(b'"', start) >= 0:
        inside = [_separators_inside(values, layout.separator) for values in columns]
        if None in inside:
            return None
        expected += sum(filter(None, inside))
    is_even = expected == _count(layout.content, start, layout.separator)
    return columns if is_even and not _may_have_empty_row(columns) else None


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
            f"{layout.separator!r}, found {len(fields)}. Mend the line, or pass --skip-lines {line}."
        )
    return fields


def _swallows_rows(layout: Layout, field: str) -> bool:
    return layout.is_csv and field.count(layout.separator) >= max(1, len(layout.names) - 1)


def _evident_mark(columns: list[set[str]]) -> str | None:
    """The decimal mark, if the columns of numbers prove one and not the other."""
    proven = set()
    for cells in columns:
        marks = {".", ","}
        for cell in cells:
            if "." in cell or "," in cell or not cell.isdecimal():
                marks &= set(decimal_marks(cell))
            if not marks:
                break
        if len(marks) == 1:
            proven |= marks
    return proven.pop() if len(proven) == 1 else None


def _count(content: bytes, start: int, sign: str) -> int:
    """bytes.count, ten times as fast."""
    codes = np.frombuffer(content, np.uint8)
    parts = (codes[n : n + _COUNTED_AT_ONCE] for n in range(start, len(codes), _COUNTED_AT_ONCE))
    return sum(int(np.count_nonzero(part == ord(sign))) for part in parts)


def _separators_inside(values: Any, separator: str) -> int | None:
    """How many separators are inside quoted cells; None if a cell runs over several lines."""
    if values.dtype.kind == "f":
        return 0
    is_coded = isinstance(values, pd.Categorical)
    texts = (values.categories if is_coded else values).tolist()
    joined = "".join(texts)
    if "\n" in joined:
        return None
    if not is_coded or separator not in joined:
        return joined.count(separator)
    return int(np.array([text.count(separator) for text in texts])[values.codes].sum())


def _may_have_empty_row(columns: Columns) -> bool:
    """Whether some row has no number and no text. Free text is slow to ask, so it is last."""
    rows: Any = slice(None)
    for column in sorted(columns, key=lambda values: values.dtype == object):
        values = pd.Series(column[rows], copy=False)
        if values.dtype.kind == "f":
            is_empty = values.isna()
        else:
            is_empty = values.isin([text for text in values.unique() if not clean(text)])
        found = np.flatnonzero(is_empty)
        rows = found if isinstance(rows, slice) else rows[found]
        if not len(rows):
            return False
    return True
