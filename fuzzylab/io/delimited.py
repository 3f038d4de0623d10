"""Files of separated fields: telling titles, the header and the first row of data apart."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, pairwise
from pathlib import Path

from fuzzylab.common.limits import MAX_COLUMNS
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout, Record, check_width, csv_splitter
from fuzzylab.io.options import Options
from fuzzylab.io.separators import find_separator, usual_width
from fuzzylab.io.source import Source
from fuzzylab.io.spelling import (
    clean,
    decimal_marks,
    folded_name,
    is_date,
    is_gap_among_numbers,
    number,
)

_HEAD_LINES = 80
_HEAD_BYTES = 20_000
_FEWEST_HEAD_LINES = 12
_YEAR = re.compile(r"(?:18|19|20)\d\d")
_EXCEL_HINT = re.compile(r'"?sep=([\t;|,:])"?\s*', re.I)


def delimited_layout(source: Source, options: Options, expected: Collection[str] = ()) -> Layout:
    """Find the separator and the header. `expected` are names that the header should have."""
    path, lines = source.path, _head(source)
    separator = options.separator
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        lines[0], separator = "\n", separator or hint[1]
    if not separator:
        check_width(path, max((line.count(s) // 2 for line in lines for s in "\t;|,"), default=0))
        separator = find_separator(path, lines)
    split = csv_splitter(path, separator)
    records = list(split(lines, 1))
    if not records:
        raise DataError(f"{path} is empty.")
    check_width(path, usual_width([fields for _, fields in records]))
    head = _Head(path, records, options.missing)
    header = head.find_header(options.header, expected)
    top = head.first_row() if header is None else header

    layout = Layout(source, records[top][0], [], separator, split, separator != " ")
    if top:
        layout.notices.append(f"The text above line {layout.first_line} was skipped as a title.")
    if header is None:
        layout.has_header = False
        layout.names = [f"x{position}" for position in range(head.width)]
        filled = [position for position, cells in enumerate(head.columns) if any(cells)]
        layout.unnamed = set(range(filled[-1] + 1, head.width))  # rows end in a separator
        if options.header is None:
            layout.notices.append(
                f"Line {layout.first_line} looks like data, so the columns are taken in order. "
                "Pass --header if it holds their names."
            )
    else:
        layout.first_line += 1 + "".join(records[header][1]).count("\n")
        names = head.names(header)
        check_width(path, len(names))
        layout.unnamed = {position for position, name in enumerate(names) if not name}
        layout.names = [name or f"column {n}" for n, name in enumerate(names, 1)]
    return layout


def _head(source: Source) -> list[str]:
    lines: list[str] = []
    filled = size = 0
    for line in source.lines():
        lines.append(line)
        size += len(line)
        filled += bool(line.strip(" \t\n,;|"))
        if filled >= (_HEAD_LINES if size < _HEAD_BYTES else _FEWEST_HEAD_LINES):
            break
    return lines


def _is_value(cell: str) -> bool:
    return bool(decimal_marks(cell)) or is_date(cell)


class _Head:
    """The first rows. A header shows by having words in the columns that hold numbers below."""

    def __init__(self, path: Path, records: list[Record], gaps: Collection[str]) -> None:
        self.path = path
        self.lines = [line for line, _ in records]
        self.rows = [[clean(cell) for cell in fields[: MAX_COLUMNS + 1]] for _, fields in records]
        self.width = usual_width(self.rows)
        cells = {cell for row in self.rows for cell in row}
        self.values = set(filter(_is_value, cells))
        self.words = {c for c in cells - self.values if not (is_gap_among_numbers(c) or c in gaps)}
        even = [row for row in self.rows if len(row) == self.width]
        self.columns = list(zip(*even, strict=True))
        lower_halves = (column[len(column) // 2 :] for column in self.columns)
        self.numeric = [
            position
            for position, column in enumerate(lower_halves)
            if sum(cell in self.values for cell in column)
            >= max(1, sum(cell in self.words for cell in column))
        ]
        self.filled_width = sum(map(any, self.columns))

    def find_header(self, declared: bool | None, expected: Collection[str]) -> int | None:
        """The position of the header among the rows, if there is one."""
        if declared is False:
            return None
        if (found := self._row_naming(expected)) is not None:
            return found
        first = next((n for n in range(len(self.rows)) if self._is_data(n)), None)
        if first is None:
            found = max(range(len(self.rows)), key=self._breadth)
            found = next((n for n in range(found) if self._is_broad(n)), found)
            return found if declared or not self._recurs(found) else None
        candidates = [n for n in range(first) if self._is_broad(n) and self._has_names(n)]
        if candidates:
            return max(self._last_block(candidates), key=self._breadth)
        if first and self._has_names(first - 1) and any(self.rows[first - 1][1:]):
            return first - 1  # most of its columns have no name
        if declared or self._counts_columns(first):
            return first
        if not expected:
            self._refuse_if_in_doubt(first)
        return None

    def first_row(self) -> int:
        """Where the data start in a file without a header."""
        for position, row in enumerate(self.rows):
            is_lone_phrase = row[0] in self.words and not any(row[1:])
            if not (is_lone_phrase and self.width > 1 and len(row) < self.width):
                return position
        return 0

    def names(self, header: int) -> list[str]:
        """A name, which may be empty, for each field of the rows below."""
        names, below = list(self.rows[header]), self.rows[header + 1 :]
        width = usual_width(below) or len(names)
        while len(names) > width and not names[-1]:
            names.pop()
        if not any(any(row[len(names) :]) for row in below):  # rows end in a separator
            return names + [""] * (width - len(names))
        if len(names) == width - 1 and self._starts_with_row_names(below):
            return ["", *names]
        return names

    def _starts_with_row_names(self, rows: list[list[str]]) -> bool:
        """R writes no field above the row names, which count up unless they are words."""
        firsts = [row[0] for row in rows]
        if len(firsts) < 3 or len(set(firsts)) < len(firsts):
            return False
        counts_up = firsts == [str(n) for n in range(1, len(firsts) + 1)]
        return counts_up or self.words.issuperset(firsts)

    def _last_block(self, positions: list[int]) -> list[int]:
        """Those of the rows that no empty line parts from the last of them."""
        last = positions[-1]
        return [n for n in positions if self.lines[last] - self.lines[n] == last - n]

    def _row_naming(self, expected: Collection[str]) -> int | None:
        wanted = {folded_name(name) for name in expected}
        for position, row in enumerate(self.rows if wanted else ()):
            if 2 * len(wanted.intersection(map(folded_name, row))) > len(wanted):
                are_numbers = all(map(_is_value, wanted))  # which a row of data may hold too
                return None if are_numbers and (position or not wanted <= set(row)) else position
        return None

    def _count(self, position: int, kind: set[str]) -> int:
        row = self.rows[position]
        return sum(row[column] in kind for column in self.numeric if column < len(row))

    def _breadth(self, position: int) -> int:
        return len(set(self.rows[position]) - {""})

    def _is_broad(self, position: int) -> bool:
        """Wider than a title. A header may lack the name of an index column."""
        row = self.rows[position]
        filled = sum(map(bool, row))
        return 2 * filled > self.filled_width or (len(row) == 2 == self.width and not row[0])

    def _is_data(self, position: int) -> bool:
        has_numbers = self._count(position, self.values) > self._count(position, self.words)
        return has_numbers and self._is_broad(position)

    def _has_names(self, position: int) -> bool:
        return self._count(position, self.words) > 0

    def _recurs(self, position: int) -> bool:
        """Whether most cells of a row turn up again in their columns, as names never do."""
        pairs = zip(self.rows[position], self.columns, strict=False)
        return 2 * sum(bool(cell) and column.count(cell) > 1 for cell, column in pairs) > self.width

    def _counts_columns(self, position: int) -> bool:
        """Whether a row is like 0, 1, 2 (pandas' own names) or 2019, 2020, 2021."""
        row = self.rows[position]
        numbers = [cell for cell in row if cell in self.values]
        if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in numbers):
            return False
        if any(int(b) - int(a) != 1 for a, b in pairwise(numbers)):
            return False
        below = self.values.intersection(chain.from_iterable(self.rows[position + 1 :]))
        if numbers[0] == "0":
            return len(numbers) > 4 or not all(map(str.isdecimal, below))
        return _YEAR.fullmatch(numbers[0]) is not None and not all(map(_YEAR.fullmatch, below))

    def _rises(self, position: int) -> bool:
        """Whether a row has many numbers and each exceeds the last, as wavelengths do."""
        row = self.rows[position]
        numbers = [value for cell in row if (value := number(cell.replace(",", "."), "."))]
        return len(numbers) > 7 and all(a < b for a, b in pairwise(numbers))

    def _refuse_if_in_doubt(self, position: int) -> None:
        """A first row of numbers that is unlike the rest may be names, or data with a slip."""
        others = range(position + 1, len(self.rows))
        is_unlike = bool(others) and self._rises(position) and not any(map(self._rises, others))
        for column, cell in enumerate(self.rows[position][: self.width]):
            if cell in self.words:
                counts = Counter(self.columns[column])
                is_odd_one_out = counts.pop(cell, 0) == 1 and min(counts.values(), default=0) >= 10
                is_unlike |= is_odd_one_out or column in self.numeric
        if is_unlike:
            raise DataError(
                f"{self.path}, line {self.lines[position]}: this row has numbers, yet is unlike "
                "the rows below. Pass --header or --no-header to say whether it names the columns."
            )
