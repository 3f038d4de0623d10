"""Deciding what a column holds, when neither the file nor the user has said."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from fuzzylab.common.limits import MAX_CATEGORIES
from fuzzylab.io import judging
from fuzzylab.io.cells import Cells
from fuzzylab.io.judging import Kind
from fuzzylab.io.numerals import filled_texts
from fuzzylab.io.options import Options

_INDEX_NAME = re.compile(
    r"(?i:unnamed: \d+|index|idx|row(?:[ _.]?(?:id|names?|number))?|#|no\.|nr\.?|id)|No"
)
_ID_NAME = re.compile(r".*(?:[ _.-](?i:id)|[a-z]I[dD])|(?i:id)[ _.-].*")
_DATE_NAME = re.compile(r"(?:.*[ _.-])?(?i:date|datum|fecha|timestamp)(?:[ _.-].*)?|.*[a-z]Date")
_DATE_NUMBERS = ((20_000, 80_000), (19_000_101, 21_001_231))  # a spreadsheet's days; yyyymmdd
_RECENT_DATE_NUMBERS = ((32_874, 51_136), (19_900_101, 20_400_101))  # both from 1990 to 2040
_FEWEST_DATE_NUMBERS = 10


def kind_of(cells: Cells, options: Options) -> Kind:
    """NUMBERS also for numbers with stray words or units, so that reading them names the fault."""
    if cells.is_parsed:
        return Kind.NUMBERS
    filled = Counter({text: cells.sample[text] for text in filled_texts([*cells.sample], options)})
    kind, doubt = judging.kind_of_texts(filled)
    if kind is not Kind.CATEGORIES:
        return kind
    is_partial = filled.total() < len(cells.values) and len(filled) > MAX_CATEGORIES
    if is_partial and len(filled) < 0.995 * filled.total():  # a sample hides most repeats
        filled = Counter({text: cells.counts[text] for text in filled_texts(cells.texts, options)})
    if identifies_rows(cells, len(filled), filled.total()):
        return Kind.IDENTIFIERS
    if doubt:
        cells.notice(f"has {doubt}, so it is read as categories. --numeric reads it as numbers.")
    return Kind.CATEGORIES


def identifies_rows(cells: Cells, different: int, filled: int) -> bool:
    """Whether a column of text is beyond doubt a name for each row. Fitting judges the rest."""
    if different == filled > 1 and _is_named_as_index(cells):
        return True
    is_clear = different >= 0.9 * filled or different > MAX_CATEGORIES
    return is_clear and judging.identifies_rows(different, filled)


def kind_of_numbers(cells: Cells, values: np.ndarray) -> Kind:
    """Numbers are a measurement, unless both the column's name and its values say otherwise."""
    if np.isnan(values[:1]).all() and np.isnan(values).all():
        return Kind.EMPTY
    if _DATE_NAME.fullmatch(cells.name) and _lie_in_one(values, _DATE_NUMBERS):
        return Kind.DATES
    if _is_named_as_index(cells) and len(values) > 1 and (values == np.rint(values)).all():
        is_unnamed_index = cells.position == 0 and 0 in cells.layout.unnamed
        if is_unnamed_index or (np.diff(values) > 0).all() or pd.Index(values).is_unique:
            return Kind.IDENTIFIERS
    if len(values) >= _FEWEST_DATE_NUMBERS and _lie_in_one(values, _RECENT_DATE_NUMBERS):
        cells.notice("may hold dates, but is read as numbers. --drop leaves it out.")
    return Kind.NUMBERS


def _lie_in_one(values: np.ndarray, ranges: tuple[tuple[int, int], ...]) -> bool:
    """Gaps aside. The first rows settle it for nearly every column."""
    return any(
        not any(((part < low) | (part > high)).any() for part in (values[:100], values))
        for low, high in ranges
    )


def _is_named_as_index(cells: Cells) -> bool:
    if cells.position == 0 and 0 in cells.layout.unnamed:
        return True
    return bool(_INDEX_NAME.fullmatch(cells.name) or _ID_NAME.fullmatch(cells.name))
