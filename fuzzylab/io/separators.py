"""Finding the signs that separate and quote a file's fields."""

import re
from collections import Counter
from pathlib import Path

from fuzzylab.cells.spelling import decimal_marks
from fuzzylab.errors import DataError
from fuzzylab.io.layout import csv_records
from fuzzylab.io.source import Source

_CANDIDATES = "\t;|,"  # the comma loses a tie, since it also occurs in numbers and in prose
_SIGN_OF_A_BAD_SPLIT = re.compile('[\t;|,"]')
_QUOTED_FIELD = re.compile(r"(?:^|[\t;|,]) *+'(?:[^'\n]|'')*+' *+(?=[\t;|,]|$)", re.M)
_CELLS_JUDGED = 30  # in each row


def find_quote(source: Source, lines: list[str]) -> str:
    """The single quote, if it does nothing but enclose fields, and there is no double one."""
    rest, count = _QUOTED_FIELD.subn("", "".join(lines))
    return "'" if count and "'" not in rest and not source.may_hold('"', 1) else '"'


def find_separator(path: Path, lines: list[str], quote: str, usual: str) -> str:
    """The sign that cuts the first lines into the most even rows of the cleanest cells."""

    def rows(sign: str) -> list[list[str]]:
        try:
            return [fields for _, fields in csv_records(path, sign, quote, lines) if any(fields)]
        except DataError:  # under the wrong sign, a wide row is one overlong field
            return []

    scores = {sign: _score(rows(sign)) for sign in dict.fromkeys(_CANDIDATES + usual.strip(" "))}
    best, spaced = max(scores, key=scores.__getitem__), rows(" ")
    if _score(spaced) > 2 * scores[best]:  # unless it is one column of phrases or of quantities
        has_even_rows = len(spaced[0]) == len(spaced[-1]) or len(spaced[-1]) > 2
        if has_even_rows and any(map(decimal_marks, spaced[-1])):
            return " "
    are_numbers = all("," in decimal_marks(line.strip()) for line in lines if "," in line)
    if best == "," and usual == ";" and are_numbers:  # one column, with decimal commas
        return usual
    return best if scores[best] else usual.strip(" ") or ","


def usual_width(rows: list[list[str]]) -> int:
    """The number of fields of the rows that hold the most cells. Later rows win a tie."""
    widths = Counter(map(len, reversed(rows)))
    return max(widths, key=lambda width: width * (widths[width] - 0.5), default=0)


def _score(rows: list[list[str]]) -> float:
    if (width := usual_width(rows)) < 2:
        return 0.0
    even = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in even for cell in row[:_CELLS_JUDGED]]
    bad = sum(bool(_SIGN_OF_A_BAD_SPLIT.search(cell)) and not decimal_marks(cell) for cell in cells)
    return len(even) / len(rows) * (1.1 - bad / len(cells))
