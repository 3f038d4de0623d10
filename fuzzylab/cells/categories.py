"""Reading a column as categories, so that one category has one spelling from fit to predict."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cells.column import Cells
from fuzzylab.cells.spelling import BOOLEANS, GAPS, SURE_GAPS, clean, folded, identity, quoted

_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0{1,2}")
_REGION = re.compile(r"[A-Z]{2}|EMEA")
_RARITY = 15


def found_categories(cells: Cells, is_input: bool = False, literal: bool = False) -> pd.Categorical:
    """The categories that a column holds. If `literal`, as they are written, NA included."""
    # A frame has real gaps, so an NA in it was meant.
    gaps = SURE_GAPS if literal or not cells.origin.has_options else GAPS
    codes = cells.counts.keys() - gaps - {"NO", "OK"}
    if len(codes) > 1 and all(map(str.isupper, codes)) and any(map(_REGION.fullmatch, codes)):
        gaps -= {"NA"}  # beside EU and APAC, it is North America
    if words := sorted(
        filter(str.isalpha, gaps.difference(cells.origin.missing) & {*cells.counts})
    ):
        cells.notice(f"has {quoted(words[0])}, read as a gap.", "--categorical keeps it.")
    gaps = gaps.union(cells.origin.missing)
    texts = [text for text, _ in cells.counts.most_common() if text not in gaps]
    labels = {text: text for text in texts} if literal else _merged(cells, texts)
    if is_input and not literal and BOOLEANS.keys() >= set(map(str.lower, texts)):
        labels = {text: text.capitalize() for text in texts}  # as Python spells them
    return _categorical(cells, [labels.get(text) for text in cells.texts])


def known_categories(cells: Cells, known: Sequence[Any]) -> pd.Categorical:
    """A column as the known categories that it spells. Other values stay as they are."""
    exact = {clean(str(label)): label for label in known} | {label: label for label in known}
    alike, respelt = defaultdict(list), dict[str, Any]()
    for label in known:
        alike[identity(str(label))].append(label)

    def label_of(spelling: str | None, text: str) -> Any:
        if spelling is None or text in cells.origin.missing:
            return None
        if spelling in exact or text in exact:
            return exact.get(spelling, exact.get(text))
        near = alike.get(identity(text), [])
        if text in GAPS or len(near) != 1:
            return None if text in GAPS else text
        if not identity(text).lstrip("-")[:1].isdecimal():  # more than another type
            respelt[text] = near[0]
        return near[0]

    labels = list(map(label_of, cells.factors[1], cells.texts, strict=True))
    for text, label in islice(respelt.items(), 1):
        cells.notice(f"has {quoted(text)}, read as {quoted(str(label))}.")
    return _categorical(cells, labels)


def _merged(cells: Cells, texts: list[str]) -> dict[str, str]:
    """Each text's category. Spellings of one value join, and a slip joins the usual spelling.

    Where two spellings are common none joins, so `known_categories` later finds the same.
    """
    groups, counts = defaultdict(list), cells.counts
    for text in texts:
        whole = _WHOLE_WITH_DECIMALS.fullmatch(text)
        groups[whole[1] if whole else BOOLEANS.get(folded(text), folded(text))].append(text)
    labels = {text: text for text in texts}
    for key, (usual, *others) in groups.items():
        if not others:
            continue
        is_rare = counts[others[0]] <= max(counts[usual] / _RARITY, counts[usual] > 2)
        if is_rare or key.lstrip("-").isdecimal():
            labels |= dict.fromkeys(others, usual)
            cells.notice(f"has {quoted(others[0])}, read as {quoted(usual)}.")
        else:
            cells.notice(f"has both {quoted(usual)} and {quoted(others[0])}, read as two values.")
    return labels


def _categorical(cells: Cells, labels: list[Any]) -> pd.Categorical:
    """From a label or None for each code. Sorted, so that the rows' order changes no model."""
    categories = sorted(set(labels) - {None}, key=str)
    code_of = {label: code for code, label in enumerate(categories)}
    codes = [code_of.get(label, -1) for label in labels]
    recoded = np.array(codes, np.min_scalar_type(-len(categories) - 2)).take(cells.factors[0])
    return pd.Categorical.from_codes(recoded, categories, validate=False)
