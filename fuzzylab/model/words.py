"""Names and numbers as they stand in a rule."""

import json
import re
from math import ceil, log10

import numpy as np

from fuzzylab.data.schema import Column

_DIGITS = 4
_NOISE = 1e-14  # what a sum of shares may lack of 1
SMALLEST_SHARE = 0.005
_AMBIGUOUS = r'^$|^ | $|  |"|:( |$)|(^| )#|(^|[ .)])(if|is|and|then|else|with)( |$)'
_AMBIGUOUS_NAME = re.compile(_AMBIGUOUS, re.IGNORECASE)
_AMBIGUOUS_WORD = re.compile(
    _AMBIGUOUS + r"|[,;{}]|\)$|rows]$|(^| )(about|at|from|to|up|everywhere)( |$)"
    r"|^(not |other than|one of|odds of |missing$)",
    re.IGNORECASE,
)
_PLAIN_TERM = re.compile(r"[^\W\d][\w. ]*")


def quoted(text: str) -> str:
    """A JSON string on one line, in which every printable character stays itself."""
    literal = json.dumps(text, ensure_ascii=False)
    return "".join(sign if sign.isprintable() else json.dumps(sign)[1:-1] for sign in literal)


def name_text(name: str) -> str:
    """A column's name, in quotes if it could be taken for a part of the rule."""
    return name if name.isprintable() and not _AMBIGUOUS_NAME.search(name) else quoted(name)


def word_text(word: object) -> str:
    """The same for a label, a category or a class."""
    text = str(word)
    return text if text.isprintable() and not _AMBIGUOUS_WORD.search(text) else quoted(text)


def term_text(name: str) -> str:
    """A name inside a formula, in quotes unless it is made of plain words."""
    return name if _PLAIN_TERM.fullmatch(name) and word_text(name) == name else quoted(name)


def number_text(value: float, detail: float = 0.0) -> str:
    """Four significant digits, or more where a hundredth of `detail` needs them."""
    digits = _DIGITS
    if value and detail > 0:
        digits = min(17, max(digits, ceil(log10(abs(value)) - log10(detail)) + 2))
    short = f"{value + 0.0:.{digits}g}"
    if (digits > 15 or "e" in short) and 1e-4 <= abs(value) < 1e15:
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return short


def score_text(value: float) -> str:
    """`number_text`, with the digits that tell a score from a perfect 1 or 100."""
    text, digits = number_text(value), _DIGITS
    while text in ("1", "100") and value < float(text) * (1 - _NOISE):
        digits += 1
        text = f"{value:.{digits}g}"
    return text


def percent_text(share: float, decimals: int = 0) -> str:
    """Only none is 0%, and only all is 100%."""
    text, step = f"{abs(share):.{decimals}%}", 10.0**-decimals
    if share and float(text[:-1]) == 0:
        text = f"<{step:.{decimals}f}%"
    elif float(text[:-1]) == 100 and abs(share) < 1 - _NOISE:
        text = f">{100 - step:.{decimals}f}%"
    return f"-{text}" if share < 0 else text


def rate_text(share: float) -> str:
    """A percentage that tells rare from very rare. Only none is 0%, and only all is 100%."""
    if share in (0, 1) or 0.1 <= share <= 0.99:
        return f"{share:.0%}"
    if share < 0.1:
        return f"{100 * share:.2g}%" if share >= 1e-5 else "<0.001%"
    if share <= 0.999:
        return f"{share:.1%}"
    return f"{share:.2%}" if share <= 0.9999 else ">99.99%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def fill_text(column: Column) -> str:
    """What a gap counts as."""
    if column.categories:
        return word_text(column.categories[int(column.fill)])
    return number_text(column.fill, column.span / 10)
