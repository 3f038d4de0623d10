"""The rows of a file, through pandas, with none lost, padded or cut unnoticed."""

import io
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

import pandas as pd

from fuzzylab.cells.column import Cells
from fuzzylab.cells.spelling import GAPS, PLAIN_NUMBER, clean, decimal_marks
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout
from fuzzylab.io.source import as_csv
from fuzzylab.io.survey import survey

_HEAD_CELLS = 3_000  # enough to choose how to parse each column; a wrong choice costs only time
_FEWEST_HEAD_ROWS = 30
_MOST_LEVELS = 200
_INFERRED = "inferred"  # pandas reads text several times as fast if it is not told to


def read_cells(
    layout: Layout, as_text: Collection[int], usual_mark: str | None = None
) -> list[Cells]:
    """Every column. Those in `as_text` keep their spelling even if they hold numbers."""
    width, source, separator = len(layout.names), layout.source, layout.separator
    head = [row for _, row in islice(layout.rows(), max(_FEWEST_HEAD_ROWS, _HEAD_CELLS // width))]
    if not head:
        raise DataError(f"{layout.path} has column names but no rows of data.")
    gaps = GAPS.union(layout.missing)
    seen = [set(map(clean, set(column))) - gaps for column in zip(*head, strict=True)]
    candidates = [position for position in range(width) if position not in as_text]
    layout.decimal = layout.decimal or _evident_mark(seen[n] for n in candidates) or usual_mark
    mark = layout.decimal or "."
    plain = {n for n in candidates if all(map(PLAIN_NUMBER[mark].fullmatch, seen[n]))}
    levels = {n for n in plain if len(seen[n]) <= _MOST_LEVELS and all(map(str.isdecimal, seen[n]))}
    found = survey(source.mapped(), separator, layout.quote, count_padded=bool(levels))
    if found.padded:  # a few whole numbers may be followed by a code such as 01
        plain -= levels
    texts = {n: _text_type(cells, len(head)) for n, cells in enumerate(seen) if n not in plain}
    # Under an unknown mark, 1.234 may be a whole number.
    is_open = (
        not layout.decimal and separator not in ", " and source.may_hold(".", layout.first_line)
    )

    def parsed(text: Path | bytes, **dialect: Any) -> list[Cells]:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(text) if isinstance(text, bytes) else text, header=None, decimal=mark,
                dtype={n: t for n, t in texts.items() if t != _INFERRED} or None,
                keep_default_na=False, compression=None,
                na_values={n: gaps for n in range(width) if n not in texts}, **dialect,
            )  # fmt: skip
        kinds = "i" if is_open else "if"
        if misjudged := [n for n, own in frame.items() if not _is_sound(own, texts.get(n), kinds)]:
            texts.update(dict.fromkeys(misjudged, "object"))
            return parsed(text, **dialect)
        arrays = [own.array if n in texts else own.to_numpy() for n, own in frame.items()]
        if len(arrays) != width:
            raise pd.errors.ParserError
        return [Cells(layout, *named) for named in zip(layout.names, arrays, strict=True)]

    *above, first = islice(source.lines(), layout.first_line)
    is_plain = layout.is_csv and width > 1 and not found.oddities
    if is_plain and not any(line.count(layout.quote) % 2 for line in above):
        is_spaced = found.spaced_quotes > 0 or first.count(f"{separator} ") >= width - 1
        with source.reading(), suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
            columns = parsed(
                source.content or source.path, sep=separator, quotechar=layout.quote,
                skiprows=len(above), skipinitialspace=is_spaced,
            )  # fmt: skip
            if _are_all_fields(columns, found.separators - "".join(above).count(separator)):
                return columns
    return parsed(as_csv(row for _, row in layout.rows()), skip_blank_lines=False)


def _text_type(cells: set[str], n_rows: int) -> str:
    if all(map(decimal_marks, cells)):
        return "str"
    return "category" if 2 * len(cells) < n_rows else _INFERRED


def _is_sound(values: pd.Series, text_type: str | None, kinds: str) -> bool:
    """pandas makes numbers or booleans of texts that all look like them."""
    if text_type == "category":
        return values.cat.categories.inferred_type == "string"
    if text_type == _INFERRED:
        return values.dtype == "str"
    return bool(text_type) or values.dtype.kind in kinds


def _are_all_fields(columns: list[Cells], n_separators: int) -> bool:
    """pandas pads a short row in silence, and an open quotation mark swallows rows."""
    left = n_separators - len(columns[0].values) * (len(columns) - 1)
    for cells in columns:
        if left > 0 and not cells.is_parsed:
            inside = {t: n for t, n in cells.counts.items() if cells.origin.separator in t}
            if any("\n" in text for text in inside):
                return False
            left -= sum(text.count(cells.origin.separator) * n for text, n in inside.items())
    return left == 0


def _evident_mark(columns: Iterable[set[str]]) -> str | None:
    """The decimal mark, if the columns of numbers prove one and not the other."""
    proven = set()
    for cells in columns:
        marks = {".", ","}
        for cell in filterfalse(str.isdecimal, cells):
            if not (marks := marks.intersection(decimal_marks(cell))):
                break
        proven |= marks if len(marks) == 1 else set()
    return proven.pop() if len(proven) == 1 else None
