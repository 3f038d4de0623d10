"""A model as LaTeX tables, for a paper."""

from collections.abc import Sequence

import pandas as pd

import fuzzylab as fl
from fuzzylab.kit import (
    LABELS_HEADING,
    closing_texts,
    for_latex,
    label_table,
    manner_text,
    rule_table,
    size_text,
)

_WIDTH_OF_NUMBERS, _WIDTH_OF_SHARES, _PADDING = 0.135, 0.23, 0.035
_LEAST_ROOM = 0.3
_SHORT_OUTCOME = 24  # letters
_LAST_LATIN = "\u017f"  # pdfLaTeX knows few signs past it


def latex(model: fl.FuzzyModel) -> str:
    """The rules and the labels as two `longtable`s, with numbers rounded as the model prints."""
    rules = rule_table(model)
    widths = [_WIDTH_OF_SHARES if _are_long(rules[name]) else 0.0 for name in rules.columns[3:]]
    room = max(0.82 - sum(width or _WIDTH_OF_NUMBERS for width in widths), _LEAST_ROOM)
    part = 0.52 if _are_long(rules["THEN"]) else 0.65
    layout = ["r", _wrapped(part * room), _wrapped((1 - part) * room)]
    layout += [_wrapped(width - _PADDING) if width else "r" for width in widths]
    manner = " ".join([manner_text(model), *closing_texts(model)])
    lines = [
        r"% Made by fuzzylab. Numbers are rounded. Needs \usepackage{array,longtable}.",
        *_table(rules, layout, f"{size_text(model)}. {manner}"),
    ]
    if model.partitions:
        layout = [_wrapped(0.32), _wrapped(0.6)]
        lines += ["", *_table(label_table(model), layout, f"{LABELS_HEADING.rstrip(':')}.")]
    if max(map(max, filter(None, lines))) > _LAST_LATIN:
        lines.insert(1, "% Some names need XeLaTeX or LuaLaTeX, and a font that has their signs.")
    return "\n".join(lines) + "\n"


def _are_long(cells: pd.Series) -> bool:
    return max(map(len, cells)) > _SHORT_OUTCOME


def _wrapped(share: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"


def _table(frame: pd.DataFrame, layout: Sequence[str], caption: str) -> list[str]:
    header, *rows = (
        " & ".join(map(for_latex, cells)) + r" \\" for cells in [frame.columns, *frame.to_numpy()]
    )
    return [
        rf"\begin{{longtable}}{{{''.join(layout)}}}",
        rf"\caption{{{for_latex(caption)}}} \\",
        rf"\hline {header} \hline \endfirsthead",
        rf"\hline {header} \hline \endhead",
        r"\hline \endfoot",
        *rows,
        r"\end{longtable}",
    ]
