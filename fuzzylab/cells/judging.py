"""The one judge of what a column holds, whether it comes from a file or from a frame."""

import re
from collections import Counter
from enum import Enum

import numpy as np
import pandas as pd

from fuzzylab.cells.categories import found_categories
from fuzzylab.cells.column import Cells
from fuzzylab.cells.numerals import filled, read_numbers
from fuzzylab.cells.spelling import decimal_marks, is_date, is_padded, quoted, split_unit
from fuzzylab.common.limits import MAX_CATEGORIES
from fuzzylab.errors import DataError

_ID_NAME = re.compile(
    r"(?i:unnamed: \d+|index|idx|row(?:[ _.]?(?:id|names?|number))?|#|no\.|nr\.?|(?:.*[ _.-])?id"
    r"|id[ _.-].*|obs|(?:s|sl|sr|serial|case|record)[ _.]{0,2}(?:no|number)\.?|patient|subject)"
    r"|No|.*[a-z]I[dD]"
)
_DATE_NAME = re.compile(
    r"(?!(?i:.*to.?date))(?:(?:.*[ _.-])?(?i:date|datum|fecha|timestamp)(?:[ _.-].*)?|.*[a-z]Date)"
)
_DATE_NUMBERS = ((20_000, 80_000), (19_000_101, 21_001_231))  # a spreadsheet's days; yyyymmdd
_FEWEST_IDENTIFIERS, _MOST_RARE_CATEGORIES = 5, 20
_FEW = 10  # different values; more than this do not look like levels


class Kind(Enum):
    NUMBERS = "numbers"
    CATEGORIES = "categories"
    DATES = "dates or times"
    IDENTIFIERS = "row identifiers"
    EMPTY = "no values"


def kind_of(cells: Cells) -> Kind:
    """NUMBERS also for numbers with stray words or units, so that reading them names the fault."""
    if cells.is_parsed:
        return Kind.NUMBERS
    texts = filled(cells, cells.sample)
    if 2 * sum(count for text, count in texts.items() if is_date(text)) > texts.total():
        return Kind.DATES
    numbers = Counter({text: count for text, count in texts.items() if decimal_marks(text)})
    words, code = texts - numbers, next(filter(is_padded, numbers), None)
    if code and all(map(str.isdecimal, numbers)):
        doubt = f"codes such as {quoted(code)}"
    elif not words or _has_stray_words(numbers, words) or _are_quantities(words, texts.total()):
        return Kind.NUMBERS
    else:
        doubt = f"both numbers and words such as {quoted(next(iter(words)))}"
    if identifies_rows(cells):
        return Kind.IDENTIFIERS
    if numbers:
        cells.notice(f"has {doubt}, so it is read as categories.", "--numeric reads it as numbers.")
    return Kind.CATEGORIES


def read_input(cells: Cells, kind: Kind | None = None) -> np.ndarray | pd.Categorical | Kind:
    """An input's values, or the kind for which it is left out. `kind` is what its type says."""
    kind = kind or kind_of(cells)
    if kind is Kind.CATEGORIES:
        return within_limit(cells, found_categories(cells, is_input=True))
    if kind is not Kind.NUMBERS:
        return kind
    values = read_numbers(cells, "; --categorical or --drop deal with the whole column")
    if np.isnan(values[:1]).all() and np.isnan(values).all():
        return Kind.EMPTY
    is_dated = _DATE_NAME.fullmatch(cells.name)
    if is_dated and any(not ((values < a) | (values > b)).any() for a, b in _DATE_NUMBERS):
        return Kind.DATES
    return Kind.IDENTIFIERS if identifies_rows(Cells(cells.origin, cells.name, values)) else values


def within_limit(cells: Cells, labels: pd.Categorical) -> pd.Categorical | Kind:
    if (count := len(labels.categories)) > MAX_CATEGORIES:
        raise DataError(
            f"Column {quoted(cells.name)} has {count:,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Drop it, or merge the rare ones."
        )
    return labels if count else Kind.EMPTY


def identifies_rows(cells: Cells) -> bool:
    """Whether all values differ under a name such as id, or text is too varied to learn from."""
    is_named, values = len(cells.values) > 1 and _ID_NAME.fullmatch(cells.name), cells.values
    if cells.is_parsed:
        return bool(is_named and (values == np.rint(values)).all() and pd.Index(values).is_unique)
    texts = filled(cells, cells.sample)
    if len(texts) == texts.total():
        return bool(is_named) or len(texts) >= _FEWEST_IDENTIFIERS
    return len(texts) > max(_MOST_RARE_CATEGORIES, texts.total() / 2)


def _has_stray_words(numbers: Counter[str], words: Counter[str]) -> bool:
    """Tells 1.5, 2.7, "broken" from levels such as 2, 3, 4, "5more", whose words recur."""
    if len(numbers) > _FEW:
        return numbers.total() >= words.total() or len(numbers) > len(words)
    are_whole = all(text.lstrip("-").isdecimal() for text in numbers)
    are_levels = are_whole and min(words.values()) >= max(3, numbers.total() / 50)
    return numbers.total() >= words.total() and not are_levels


def _are_quantities(words: Counter[str], n_filled: int) -> bool:
    """Tells 12 kg, 15 kg, ... from a few sizes that recur, such as "36 months" and "60 months"."""
    units = Counter(unit for word in words if (unit := split_unit(word)[1]))
    are_varied = len(words) > min(_FEW, n_filled / 2)
    return are_varied and 2 * max(units.values(), default=0) > max(len(words), 2)
