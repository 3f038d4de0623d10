"""Files of separated fields: telling titles, the header and the first row of data apart."""

import re
from collections import Counter
from collections.abc import Collection
from functools import partial
from itertools import chain

from fuzzylab.cells.spelling import clean, decimal_marks, folded_name, is_date, is_gap_among_numbers
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout, Record, check_width, csv_records
from fuzzylab.io.options import Options
from fuzzylab.io.separators import find_quote, find_separator, usual_width
from fuzzylab.io.source import Source

_EXCEL_HINT = re.compile(r'"?sep=([\t;|,:])"?\s*', re.I)


def delimited_layout(
    source: Source, options: Options, expected: Collection[str], usual: str
) -> Layout:
    """Find the separator and the header. `expected` are names that the header should have."""
    path, lines = source.path, source.head()
    separator, quote = (
        (",", '"') if source.is_workbook else (options.separator, find_quote(source, lines))
    )
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        lines[0], separator = "\n", separator or hint[1]
    check_width(
        path, max((line.count(s) // 2 for line in lines for s in separator or "\t;|,"), default=0)
    )
    separator = separator or find_separator(path, lines, quote, usual)
    split = partial(csv_records, path, separator, quote)
    if not (records := [record for record in split(lines) if clean("".join(record[1]))]):
        raise DataError(f"{path} is empty.")
    head = _Head(records, options.missing)
    top, has_header = head.find_top(options.header, expected)
    (line, fields), is_guess = records[top], options.header is None
    layout = Layout(
        source, line, [], split, separator != " ", has_header, quote, separator=separator
    )
    if top:
        layout.notices.append(f"The text above line {line} was skipped as a title.")
    if has_header:
        layout.first_line += 1 + "".join(fields).count("\n")
        names = head.names(top)
        layout.unnamed = {position for position, name in enumerate(names) if not name}
        layout.names = [name or f"column {n}" for n, name in enumerate(names, 1)]
    elif is_guess and not expected and head.is_unlike_the_rest(top):
        advice = "Pass --header or --no-header to say whether it names the columns."
        raise DataError(
            f"{path}, line {line}: this row has numbers, yet is unlike the rest. {advice}"
        )
    else:
        layout.names = [f"x{position}" for position in range(len(head.columns))]
        if not top:  # rows of empty fields may come first
            layout.first_line = next((n for n, row in split(lines[:line]) if len(row) > 1), line)
        filled = max((n for n, cells in enumerate(head.columns) if any(cells)), default=0)
        layout.unnamed = set(range(filled + 1, len(head.columns)))  # rows end in a separator
        layout.notices += [
            f"Line {line} looks like data. Pass --header if it has names."
        ] * is_guess
    check_width(path, len(layout.names))
    return layout


class _Head:
    """The first rows. A header shows by having words in the columns that hold numbers below."""

    def __init__(self, records: list[Record], gaps: Collection[str]) -> None:
        self.lines = [line for line, _ in records]
        self.rows = [list(map(clean, fields)) for _, fields in records]
        cells, width = set(chain(*self.rows)), usual_width(self.rows)
        self.values = {cell for cell in cells if decimal_marks(cell) or is_date(cell)}
        self.words = {c for c in cells - self.values if not (is_gap_among_numbers(c) or c in gaps)}
        self.columns = list(zip(*(row for row in self.rows if len(row) == width), strict=True))
        lower = (column[len(column) // 2 :] for column in self.columns)
        self.numeric = [n for n, half in enumerate(lower) if self._are_values(half, tie=1)]

    def _are_values(self, cells: Collection[str], tie: int = 0) -> bool:
        values, words = (sum(c in kind for c in cells) for kind in (self.values, self.words))
        return values > 0 and values + tie > words

    def find_top(self, has_header: bool | None, expected: Collection[str]) -> tuple[int, bool]:
        """The position of the first row under any title, and whether it is a header."""
        rows, half = self.rows, sum(map(any, self.columns)) / 2
        untitled = next((n for n, row in enumerate(rows) if len(row) > 1), 0)
        if has_header is False:
            return untitled, False
        wanted = set(map(folded_name, expected))
        are_names = not all(map(decimal_marks, wanted))  # else a row of data may hold them too
        for n, row in enumerate(rows if are_names else rows[:1]):
            found = len(wanted.intersection(map(folded_name, row))) if wanted else 0
            if 2 * found > len(wanted) and (are_names or found == len(wanted)):
                return n, True
        broad = [n for n, row in enumerate(rows) if sum(map(bool, row)) > half] or [0]
        in_numbers = [[row[n] for n in self.numeric if n < len(row)] for row in rows]
        first = next((n for n in broad if self._are_values(in_numbers[n])), None)
        if first is None:  # a table of words, whose names do not turn up again in their columns
            pairs = zip(rows[broad[0]], self.columns, strict=False)
            recurs = sum(bool(cell) and column.count(cell) > 1 for cell, column in pairs) > half
            return (broad[0], True) if has_header or not recurs else (untitled, False)
        named = [n for n in range(first) if self.words & {*in_numbers[n]}]
        if named := [n for n in named if n in broad or (n == first - 1 and any(rows[n][1:]))]:
            block = [n for n in named if self.lines[named[-1]] - self.lines[n] == named[-1] - n]
            return max(block, key=lambda n: len({*rows[n]} - {""})), True
        return (first, True) if has_header or self._counts_columns(first) else (untitled, False)

    def names(self, header: int) -> list[str]:
        """A name, which may be empty, for each field of the rows below."""
        names, below = list(self.rows[header]), self.rows[header + 1 :]
        width = usual_width(below) or len(names)
        while len(names) > width and not names[-1]:
            names.pop()
        if not any(any(row[len(names) :]) for row in below):  # rows end in a separator
            return names + [""] * (width - len(names))
        firsts = [row[0] for row in below]  # R writes no field above its row names
        are_names = self.words.issuperset(firsts) or firsts == [
            str(n + 1) for n in range(len(below))
        ]
        return [""] * (
            len(names) == width - 1 and are_names and len({*firsts}) == len(below) > 2
        ) + names

    def _counts_columns(self, position: int) -> bool:
        """Whether a row is like 0, 1, 2 (pandas' own names) or 2019, 2020, 2021."""
        found = [cell for cell in self.rows[position] if cell in self.values]
        first = int(found[0]) if re.fullmatch(r"0|(18|19|20)\d\d", found[0]) else -1
        if first < 0 or len(found) < 2 or found != [str(first + n) for n in range(len(found))]:
            return False
        below = self.values.intersection(chain(*self.rows[position + 1 :]))
        return len(found) > 4 or not all(
            re.fullmatch(r"\d{4}" if first else r"\d+", c) for c in below
        )

    def is_unlike_the_rest(self, position: int) -> bool:
        """Whether it has a word among numbers, or one of its own among common ones."""
        for n, (cell, column) in enumerate(zip(self.rows[position], self.columns, strict=False)):
            counts = Counter(column)
            is_odd = counts.pop(cell, 0) == 1 and min(counts.values(), default=0) >= 10
            if cell in self.words and (is_odd or n in self.numeric):
                return True
        return False
