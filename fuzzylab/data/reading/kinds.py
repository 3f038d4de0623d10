"""Deciding what a column holds, when neither the file nor the user has said."""

import re
from collections import Counter
from enum import Enum

import numpy as np
import pandas as pd

from fuzzylab.data import columns
from fuzzylab.data.reading.cells import Cells
from fuzzylab.data.reading.numerals import filled_texts
from fuzzylab.data.reading.options import Options
from fuzzylab.data.reading.spelling import decimal_marks, is_date, is_padded, quoted, split_unit
from fuzzylab.limits import MAX_CATEGORIES

_FEW = 10  # different values; more than this do not look like levels
_INDEX_NAME = re.compile(
    r"(?i:unnamed: \d+|index|idx|row(?:[ _.]?(?:id|names?|number))?|#|no\.|id)"
)
_ID_NAME = re.compile(r".*(?:[ _.-](?i:id)|[a-z]I[dD])|(?i:id)[ _.-].*")
_DATE_NAME = re.compile(r"(?:.*[ _.-])?(?i:date|datum|fecha|timestamp)(?:[ _.-].*)?|.*[a-z]Date")
_DATE_NUMBERS = ((20_000, 80_000), (19_000_101, 21_001_231))  # a spreadsheet's days; yyyymmdd


class Kind(Enum):
    NUMBERS = "numbers"
    CATEGORIES = "categories"
    DATES = "dates or times"
    IDENTIFIERS = "row identifiers"
    EMPTY = "no values"


def kind_of(cells: Cells, options: Options) -> Kind:
    """NUMBERS also for numbers with stray words or units, so that reading them names the fault."""
    if cells.is_parsed:
        return Kind.NUMBERS
    filled = Counter({text: cells.sample[text] for text in filled_texts([*cells.sample], options)})
    if not filled:
        return Kind.CATEGORIES
    if 2 * sum(count for text, count in filled.items() if is_date(text)) > filled.total():
        return Kind.DATES
    numbers = Counter({text: count for text, count in filled.items() if decimal_marks(text)})
    words = filled - numbers
    code = next(filter(is_padded, numbers), None)
    if code and all(map(str.isdecimal, numbers)):
        reason = f"codes such as {quoted(code)}"
    elif not words or _has_stray_words(numbers, words) or _are_quantities(words, filled.total()):
        return Kind.NUMBERS
    else:
        reason = f"both numbers and words such as {quoted(next(iter(words)))}" if numbers else ""
    if identifies_rows(cells, len(filled), filled.total()):
        return Kind.IDENTIFIERS
    if reason:
        cells.notice(f"has {reason}, so it is read as categories. --numeric reads it as numbers.")
    return Kind.CATEGORIES


def identifies_rows(cells: Cells, different: int, filled: int) -> bool:
    """Whether a column of text is beyond doubt a name for each row. Fitting judges the rest."""
    if different == filled > 1 and _is_named_as_index(cells):
        return True
    is_clear = different >= 0.9 * filled or different > MAX_CATEGORIES
    return is_clear and columns.identifies_rows(different, filled)


def kind_of_numbers(cells: Cells, values: np.ndarray) -> Kind:
    """Numbers are a measurement, unless both the column's name and its values say otherwise."""
    if np.isnan(values[:1]).all() and np.isnan(values).all():
        return Kind.EMPTY
    if _DATE_NAME.fullmatch(cells.name):
        low, high = np.nanmin(values), np.nanmax(values)
        if any(first <= low and high <= last for first, last in _DATE_NUMBERS):
            return Kind.DATES
    if _is_named_as_index(cells) and len(values) > 1 and (values == np.rint(values)).all():
        is_unnamed_index = cells.position == 0 and 0 in cells.layout.unnamed
        if is_unnamed_index or (np.diff(values) > 0).all() or pd.Index(values).is_unique:
            return Kind.IDENTIFIERS
    return Kind.NUMBERS


def _is_named_as_index(cells: Cells) -> bool:
    if cells.position == 0 and 0 in cells.layout.unnamed:
        return True
    return bool(_INDEX_NAME.fullmatch(cells.name) or _ID_NAME.fullmatch(cells.name))


def _has_stray_words(numbers: Counter[str], words: Counter[str]) -> bool:
    """Tells 1.5, 2.7, "broken" from levels such as 2, 3, 4, "5more", whose words recur."""
    if len(numbers) > _FEW:
        return numbers.total() >= words.total() or len(numbers) > len(words)
    are_whole = all(text.lstrip("-").isdecimal() for text in numbers)
    are_levels = are_whole and min(words.values()) >= max(3, numbers.total() / 50)
    return numbers.total() >= words.total() and not are_levels


def _are_quantities(words: Counter[str], filled: int) -> bool:
    """Tells 12 kg, 15 kg, ... from a few sizes that recur, such as "36 months" and "60 months"."""
    units = Counter(unit for word in words if (unit := split_unit(word)[1]))
    are_varied = len(words) > min(_FEW, filled / 2)
    return are_varied and 2 * max(units.values(), default=0) > max(len(words), 2)
