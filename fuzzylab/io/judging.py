"""What a column's values say that it holds, whether they come from a file or from a frame."""

from collections import Counter
from enum import Enum

from fuzzylab.io.spelling import decimal_marks, is_date, is_padded, quoted, split_unit

_FEWEST_IDENTIFIERS = 5
_MOST_RARE_CATEGORIES = 20
_FEW = 10  # different values; more than this do not look like levels


class Kind(Enum):
    NUMBERS = "numbers"
    CATEGORIES = "categories"
    DATES = "dates or times"
    IDENTIFIERS = "row identifiers"
    EMPTY = "no values"


def kind_of_texts(texts: Counter[str]) -> tuple[Kind, str]:
    """What a column holds, given how often each text other than a gap occurs in it.

    Numbers with stray words or units are NUMBERS, so that converting them names the fault.
    CATEGORIES that might be taken for numbers come with the reason why they are not.
    """
    if not texts:
        return Kind.CATEGORIES, ""
    if 2 * sum(count for text, count in texts.items() if is_date(text)) > texts.total():
        return Kind.DATES, ""
    numbers = Counter({text: count for text, count in texts.items() if decimal_marks(text)})
    words = texts - numbers
    code = next(filter(is_padded, numbers), None)
    if code and all(map(str.isdecimal, numbers)):
        return Kind.CATEGORIES, f"codes such as {quoted(code)}"
    if not words or _has_stray_words(numbers, words) or _are_quantities(words, texts.total()):
        return Kind.NUMBERS, ""
    doubt = f"both numbers and words such as {quoted(next(iter(words)))}"
    return Kind.CATEGORIES, doubt if numbers else ""


def identifies_rows(n_categories: int, n_rows: int) -> bool:
    """Whether text is so varied that it names rows, and no rule could generalise from it."""
    if n_categories == n_rows:
        return n_rows >= _FEWEST_IDENTIFIERS
    return n_categories > max(_MOST_RARE_CATEGORIES, n_rows / 2)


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
