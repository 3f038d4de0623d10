"""Keeping a user's text literal in plots, LaTeX, Markdown and spreadsheets."""

import re

import pandas as pd

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a table row, \\ would take these as its own arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
_MARKDOWN = str.maketrans(
    {sign: f"\\{sign}" for sign in "\\`*_[]|"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "~": "&#126;"}
)
_LIGATURE = re.compile(r"([-'`,])(?=\1)|[!?](?=`)")  # -- would be set as a dash
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# A number, or signs alone: + and - are common names of classes.
_HARMLESS = re.compile(r"\s*([+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?|[+-]+)\s*")


def one_line(text: object) -> str:
    """`text` with each run of control characters, line breaks among them, as one space."""
    return re.sub(r"[\x00-\x1f\x7f]+", " ", str(text))


def for_plot(text: object) -> str:
    """`text` as matplotlib must be given it, so that `$` starts no formula.

    A legend also skips labels that start with `_`, unless they are passed with their handles.
    """
    return one_line(text).replace("$", r"\$")


def for_latex(text: object) -> str:
    """`text` for LaTeX's text mode."""
    return _LIGATURE.sub(r"\g<0>{}", one_line(text).translate(_LATEX))


def for_markdown(text: object) -> str:
    """`text` for a Markdown paragraph or table cell."""
    return one_line(text).translate(_MARKDOWN)


def for_spreadsheet(value: object) -> object:
    """`value`, behind an apostrophe if it is text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and _FORMULA.match(value) and not _HARMLESS.fullmatch(value):
        return f"'{value}"
    return value


def csv_text(frame: pd.DataFrame, sep: str = ",", decimal: str = ".", header: bool = True) -> str:
    """`frame` as CSV without its index, with no formula in a cell or in the header."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = frame.iloc[:, position]
            texts = {cell for cell in cells.tolist() if isinstance(cell, str)}
            if any(for_spreadsheet(text) != text for text in texts):
                safe.isetitem(position, cells.map(for_spreadsheet))
    names = header and [for_spreadsheet(str(name)) for name in frame.columns]
    return safe.to_csv(index=False, header=names, sep=sep, decimal=decimal, lineterminator="\n")
