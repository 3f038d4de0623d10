"""Finding the sign that separates a file's fields."""

import re
from collections import Counter
from pathlib import Path

from fuzzylab.errors import DataError
from fuzzylab.io.layout import csv_splitter
from fuzzylab.io.spelling import decimal_marks

_CANDIDATES = "\t;|,"  # the comma loses a tie, since it also occurs in numbers and in prose
_SIGN_OF_A_BAD_SPLIT = re.compile('[\t;|,"]')
_CELLS_JUDGED = 30  # in each row


def find_separator(path: Path, lines: list[str]) -> str:
    """The sign that cuts the first lines into the most even rows of the cleanest cells."""
    scores = {sign: _score(_rows(path, lines, sign)) for sign in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    spaced = _rows(path, lines, " ")
    if _score(spaced) > 2 * scores[best] and _holds_numbers(spaced):
        return " "
    return best if scores[best] else ","


def usual_width(rows: list[list[str]]) -> int:
    """The number of fields of the rows that hold the most cells. Later rows win a tie."""
    widths = Counter(map(len, reversed(rows)))
    return max(widths, key=lambda width: width * (widths[width] - 0.5), default=0)


def _rows(path: Path, lines: list[str], sign: str) -> list[list[str]]:
    try:
        return [fields for _, fields in csv_splitter(path, sign)(lines, 1)]
    except DataError:  # under the wrong sign, a wide row is one overlong field
        return []


def _score(rows: list[list[str]]) -> float:
    width = usual_width(rows)
    if width < 2:
        return 0.0
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even for cell in row[:_CELLS_JUDGED]]
    bad = sum(bool(_SIGN_OF_A_BAD_SPLIT.search(cell)) and not decimal_marks(cell) for cell in cells)
    return len(even) / len(rows) * (1.1 - bad / len(cells))


def _holds_numbers(rows: list[list[str]]) -> bool:
    """Tells columns set apart by spaces from one column of phrases or of quantities."""
    has_even_rows = len(rows[0]) == len(rows[-1]) or len(rows[-1]) > 2
    return has_even_rows and any(map(decimal_marks, rows[-1]))
