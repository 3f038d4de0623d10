"""What the text of one cell is: a gap, a number, a quantity with a unit, a date or a word."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

SURE_GAPS = frozenset({"", "?", "<null>"})
GAPS = SURE_GAPS | {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"}
BOOLEANS = {"false": "0", "true": "1"}
# Among words these may be real values ("None", the element "Na"); among numbers they are gaps.
GAPS_AMONG_NUMBERS = frozenset({gap.lower() for gap in GAPS} | {"none", "n.a.", "-nan"})

# Not NFKC, which would read 10² as 102.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–’", "--'")
_ODD_SPACES = str.maketrans("\u00a0\u2009\u202f\u3000", "    ", "\u200b\ufeff")

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₽₩]|USD|EUR|GBP|CHF)"
_PRICE = re.compile(rf"([-+(]?) ?({_CURRENCY}) ?(.+)|(.+?) ?({_CURRENCY})(\)?)")
_QUANTITY = re.compile(r"([-+]?[.,]?\d(?:[\d.,' ]{0,30}\d)?) ?([^\d\s.,][^\d]{0,9}[23]?)")
_PLAIN_FRACTION = re.compile(r"-?\d+[.,](?:\d\d?|\d{4,})")  # the usual case, for speed
_WORD_BREAK = re.compile(r"(?<!\d)[ _]|[ _](?!\d)")  # x1_2 is not x12
_PADDED = re.compile(r"0\d+")


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?\d+)?|(?ai:inf|infinity))")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
PLAIN_NUMBER = {
    mark: re.compile(rf"[-+]?(?:(?:0|[1-9]\d*)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A)
    for mark in ".,"
}

_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MONTH = rf"{_MONTH_NAME}[a-z]{{0,6}}\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d\d))?"
_DAY = "|".join(
    (
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d){1,2}",
        r"(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/](?:19|20)\d\d",
        r"\d\d?\.?[- /](?:de )?[^\W\d]{3,10}\.?[- /,]+(?:de )?\d{4}",  # a month in any language
        rf"\d\d?(?:st|nd|rd|th)?[- /]?{_MONTH}[- /,]*(?:\d\d){{1,2}}",
        rf"{_MONTH}[- /](?:\d\d?(?:st|nd|rd|th)?[- /,]+)?(?:\d\d){{1,2}}",
        rf"\d\d?[- ]{_MONTH_NAME}|{_MONTH_NAME}[- ]\d\d?",  # a spreadsheet's default hides the year
        r"(?:19|20)\d\d(?:[- ]?q[1-4]|-?w[0-5]\d(?:-[1-7])?|\d{4}t\d{4,6}z?)",
        r"\d{4}[年년] ?\d\d?[月월](?: ?\d\d?[日일])?",
    )
)
_DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:(?:t|,? ){_TIME})?|{_TIME}", re.I)


def clean(text: str) -> str:
    """Without the differences that nobody can see: outer spaces, and how accents are stored."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_ODD_SPACES)
    return text.strip()


def folded(text: str) -> str:
    """What spellings of one name share, whatever their case, spacing, quotes or final period."""
    words = clean(text).translate(_TO_ASCII).casefold().split()
    return " ".join(words).strip("'").removesuffix(".")


def folded_name(name: str) -> str:
    """The same for columns, so that `bill_length`, `billLength` and `Bill Length` agree."""
    return _WORD_BREAK.sub("", folded(name))


class Names:
    """Finds where a name is: as it is written, or else in another case or spacing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact, self._alike = defaultdict(list), defaultdict(list)
        for position, name in enumerate(names):
            self._exact[name].append(position)
            self._alike[folded_name(name)].append(position)

    def __call__(self, name: str) -> list[int]:
        return self._exact.get(name) or self._alike.get(folded_name(name), [])


def is_gap_among_numbers(text: str) -> bool:
    return text.lower() in GAPS_AMONG_NUMBERS


def number(text: str, mark: str) -> float | None:
    """The value of a number written with this decimal mark, or None."""
    if not text.isascii():
        text = text.translate(_TO_ASCII).replace("\u066b", mark)  # the Arabic decimal mark
    if text.endswith("-"):
        text = f"-{text[:-1]}"
    elif text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    return float(text.translate(_TO_PYTHON[mark])) if _NUMBER[mark].fullmatch(text) else None


def decimal_marks(text: str) -> str:
    """The decimal marks under which a text, less its currency sign, is a number."""
    if text.isdecimal():
        return ".,"
    if _PLAIN_FRACTION.fullmatch(text):
        return "." if "." in text else ","
    amount = split_currency(text)[0]
    return "".join(mark for mark in ".," if number(amount, mark) is not None)


def split_currency(text: str) -> tuple[str, str]:
    """("-12", "$") for "-$12". A text without a currency comes back whole."""
    if len(text) > 40 or not (match := _PRICE.fullmatch(text)):
        return text, ""
    sign, before, rest, start, after, bracket = match.groups("")
    return sign + rest + start + bracket, before + after


def split_unit(text: str) -> tuple[str, str]:
    """("12.5", "kg") for "12.5 kg". A text without a unit comes back whole."""
    match = _QUANTITY.fullmatch(text)
    return (match[1], match[2]) if match and not decimal_marks(text) else (text, "")


def is_padded(text: str) -> bool:
    """Whether this is a code such as 01, which would lose its zero as a number."""
    return _PADDED.fullmatch(text) is not None


def is_date(text: str) -> bool:
    """Whether this is a date or a time of day. Which day is meant never matters here."""
    return _DATE.fullmatch(text) is not None


def quoted(text: str) -> str:
    """A cell or a name as it appears in a one-line message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def in_name_order(names: Iterable[str]) -> list[str]:
    """Sorted whatever the letter case and punctuation, with x2 before x10."""

    def key(name: str) -> tuple[list[str], str]:
        words = re.findall(r"\d+|[^\W\d_]", name.casefold())
        return [word.zfill(20) if word.isdigit() else word for word in words], name

    return sorted(names, key=key)


def category_text(value: Any) -> str:
    """A category's name. 3, 3.0 and "3" are one category, so a gap in a column changes nothing."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def identity(text: str) -> str:
    """What all ways to write one category share: True, 1, 1.0 and 01; Red and red."""
    key = BOOLEANS.get(key := folded(text), key)
    if key.isdecimal():
        return key.lstrip("0") or "0"
    value = number(key, "," if "," in key else ".")
    if "," in key and number(key, ".") is not None:  # 1,000 may be 1 or 1000
        return key
    return key if value is None else category_text(value if value % 1 == 0 else np.float32(value))
