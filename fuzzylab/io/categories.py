"""Reading a column as categories, so that one category has one spelling from fit to predict."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.io.cells import Cells
from fuzzylab.io.options import Options
from fuzzylab.io.spelling import GAPS, clean, folded, is_padded, quoted

_WHOLE_WITH_DECIMALS = re.compile(r"(-?\d+)[.,]0{1,2}")
_CODE = re.compile(r"[A-Z]{2,5}")
_SLIP_RARITY = 10


def found_categories(cells: Cells, options: Options, *, literal: bool) -> pd.Categorical:
    """The categories that a column holds. If `literal`, only "", ? and <null> are gaps."""
    gaps = {"", "?", "<null>"} if literal else set(GAPS)
    if not literal and "NA" in cells.counts and _are_codes(cells.counts.keys() - GAPS):
        gaps.remove("NA")
        cells.notice(
            "holds short codes, so 'NA' is one of them. If it is a gap, pass --missing NA."
        )
    if words := sorted(filter(str.isalpha, gaps.difference(options.missing) & set(cells.counts))):
        cells.notice(f"has {quoted(words[0])}, read as a gap. --categorical makes it a category.")
    gaps.update(options.missing)
    counts = Counter({text: count for text, count in cells.counts.items() if text not in gaps})
    return _categorical(
        cells, {text: text for text in counts} if literal else _merged(cells, counts)
    )


def declared_categories(cells: Cells, options: Options, declared: Sequence[str]) -> pd.Categorical:
    """A column whose header lists its categories. Any other value is an error."""
    labels = _matched(cells, options, declared)
    known = set(declared)
    if not known.issuperset(labels.values()):
        raise cells.error(
            lambda text: text in labels and labels[text] not in known,
            "is not among the categories that the header declares.",
        )
    return _categorical(cells, labels)


def known_categories(cells: Cells, options: Options, known: Sequence[Any]) -> pd.Categorical:
    """A column in the spelling of a model's categories. Unseen ones stay as they are."""
    labels = _matched(cells, options, known)
    if unseen := sorted(set(labels.values()).difference(known)):
        more = f" and {len(unseen) - 1} more" if len(unseen) > 1 else ""
        cells.notice(f"has {quoted(unseen[0])}{more}, which the model has not seen.")
    return _categorical(cells, labels)


def with_standard_booleans(labels: pd.Categorical) -> pd.Categorical:
    """TRUE and true as True, which is how a model names an input that pandas read as booleans."""
    names = [name.capitalize() for name in labels.categories]
    are_booleans = sorted(names) == ["False", "True"]
    if not are_booleans:
        return labels
    return labels.rename_categories(names).reorder_categories(sorted(names))


def _are_codes(texts: Iterable[str]) -> bool:
    """Like EU and APAC, beside which NA is North America; unlike YES and NO."""
    codes = set(texts) - {"NO", "OK"}
    are_short = all(map(_CODE.fullmatch, codes))
    return len(codes) > 1 and are_short and any(len(code) == 2 or code == "EMEA" for code in codes)


def _key(text: str) -> str:
    whole = _WHOLE_WITH_DECIMALS.fullmatch(text)
    return whole[1] if whole else folded(text)


def _loose_key(text: str) -> str:
    """Also without the leading zeros that a spreadsheet removes."""
    key = _key(text)
    return (key.lstrip("0") or "0") if is_padded(key) else key


def _merged(cells: Cells, counts: Counter[str]) -> dict[str, str]:
    """Each text's usual spelling. Short ones such as Aa and AA differ, unless one is rare."""
    usual: dict[str, str] = {}
    labels = {}
    kept_apart = []
    for text, count in counts.most_common():
        key = _key(text)
        first = usual.setdefault(key, text)
        is_short = len(key) <= 2 and key.isalpha() and key not in ("no", "ok")
        if is_short and first != text and count * _SLIP_RARITY > counts[first]:
            kept_apart.append(f"both {quoted(first)} and {quoted(text)}")
            first = text
        labels[text] = first
    if kept_apart:
        cells.notice(f"has {kept_apart[0]}, read as different categories.")
    if changed := [text for text, label in labels.items() if text != label]:
        more = f", and {len(changed) - 1} more alike" if len(changed) > 1 else ""
        cells.notice(
            f"has {quoted(changed[0])}, read as {quoted(labels[changed[0]])}{more}. "
            "--categorical keeps every spelling apart."
        )
    return labels


def _matched(cells: Cells, options: Options, known: Sequence[Any]) -> dict[str, Any]:
    """Each text that is no gap, as the one known category that it spells, or else as itself."""
    exact = {clean(str(label)): label for label in known}
    exact |= {label: label for label in known if isinstance(label, str)}
    alike = defaultdict(list)
    for label in known:
        alike[_loose_key(str(label))].append(label)
    labels = {}
    for text in cells.counts:
        if not text or text in options.missing:
            continue
        if text in exact:
            labels[text] = exact[text]
        elif text not in GAPS:
            near = alike.get(_loose_key(text), [])
            labels[text] = near[0] if len(near) == 1 else text
    return labels


def _categorical(cells: Cells, labels: Mapping[str, Any]) -> pd.Categorical:
    """Categories are sorted, so that neither the order of rows nor the format changes a model."""
    categories = sorted(set(labels.values()), key=str)
    code_of = {label: code for code, label in enumerate(categories)}
    codes = [code_of[labels[text]] if text in labels else -1 for text in cells.texts]
    recoded = np.array(codes, np.min_scalar_type(-len(categories) - 2)).take(cells.codes)
    return pd.Categorical.from_codes(recoded, categories, validate=False)
