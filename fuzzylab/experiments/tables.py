"""A table of results, as CSV, Markdown and LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fuzzylab.common.escaping import csv_text, for_latex, for_markdown
from fuzzylab.model.words import score_text

_GAP = "n/a"


@dataclass(frozen=True)
class ResultTable:
    """`frame` starts with its text columns. `best` ("min" or "max") marks one value a row."""

    caption: str
    frame: pd.DataFrame
    best: str | None = None

    @property
    def text_columns(self) -> int:
        """How many columns come before the numbers."""
        numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in self.frame.dtypes]
        return [*numeric, True].index(True)

    @property
    def cells(self) -> pd.DataFrame:
        """The values as they are printed."""
        return self.frame.astype(object).map(format_value)

    @property
    def bold(self) -> set[tuple[int, int]]:
        """The (row, column) positions of the best values."""
        numbers = self.frame.iloc[:, self.text_columns :]
        if self.best is None or numbers.shape[1] < 2:
            return set()
        is_best = numbers.eq(numbers.agg(self.best, axis=1), axis=0)
        return {(row, column + self.text_columns) for row, column in np.argwhere(is_best).tolist()}

    def to_csv(self) -> str:
        """With every digit."""
        return csv_text(self.frame)

    def to_markdown(self) -> str:
        """A pipe table."""
        header, *rows = self._rows(for_markdown, "**{}**")
        rule = self._alignment(":--", "--:")
        return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])

    def to_latex(self) -> str:
        """A `table` environment that needs no package."""
        header, *rows = (
            " & ".join(row) + r" \\" for row in self._rows(for_latex, r"\textbf{{{}}}")
        )
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{for_latex(self.caption)}}}",
            rf"\begin{{tabular}}{{{''.join(self._alignment('l', 'r'))}}}",
            *[r"\hline", header, r"\hline", *rows, r"\hline"],
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def _alignment(self, left: str, right: str) -> list[str]:
        return [left] * self.text_columns + [right] * (self.frame.shape[1] - self.text_columns)

    def _rows(self, escape: Callable[[object], str], emphasis: str) -> list[list[str]]:
        rows = self.cells.map(escape).to_numpy().tolist()
        for row, column in self.bold:
            rows[row][column] = emphasis.format(rows[row][column])
        return [[escape(name) for name in self.frame.columns], *rows]


def format_value(value: object) -> str:
    """Four significant digits for a number, yes or no for a truth value."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return _GAP
    if isinstance(value, float):
        text = f"{value:.0f}" if 1e4 <= abs(value) < 1e7 else f"{value:.4g}"
        return score_text(value) if text in ("1", "100") else text
    return str(value)
