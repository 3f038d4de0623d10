"""One column as it came from a file or a frame, able to say where a cell is."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from fuzzylab.cells.spelling import category_text, clean, quoted
from fuzzylab.common.drawing import draw_rows
from fuzzylab.errors import DataError

_SAMPLE_ROWS = 2_000


@dataclass(kw_only=True)
class Origin:
    """How a table's cells are written, and what to tell of them. A file has a subclass."""

    missing: tuple[str, ...] = ()
    decimal: str | None = None
    is_decimal_given: bool = False
    separator: str = ","
    units: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    has_options: ClassVar[bool] = False  # whether advice to pass one makes sense

    def place(self, name: str, row: int) -> str:
        return f"Column {quoted(name)}, row {row + 1}"


@dataclass(frozen=True)
class Cells:
    """`values` are NumPy's numbers, or any other array, whose cells are then read as text.

    Text is judged once for each different cell. `rows` are positions in the whole table.
    """

    origin: Origin
    name: str
    values: Any
    rows: np.ndarray | None = None

    @property
    def is_parsed(self) -> bool:
        return isinstance(self.values, np.ndarray) and self.values.dtype.kind in "iuf"

    @cached_property
    def factors(self) -> tuple[np.ndarray, list[str | None]]:
        """A code a row, and each code's very spelling. A cell without a value has the last."""
        try:
            codes, found = pd.factorize(self.values)
        except TypeError as error:
            raise DataError(f"Column {self.name!r} must hold numbers or text: {error}.") from error
        return codes, [*map(category_text, np.asarray(found)), None]

    @cached_property
    def texts(self) -> list[str]:
        """Each code's spelling, cleaned. Two may have become equal."""
        return [clean(text or "") for text in self.factors[1]]

    @cached_property
    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        of_codes = np.roll(np.bincount(self.factors[0] + 1, minlength=len(self.texts)), -1)
        for text, count in zip(self.texts, of_codes.tolist(), strict=True):
            counts[text] += count
        return +counts

    @cached_property
    def sample(self) -> Counter[str]:
        """Like `counts`, but of a fixed sample of the rows if nearly all cells differ."""
        if len(self.values) > _SAMPLE_ROWS:
            sample = self.where(draw_rows(len(self.values), _SAMPLE_ROWS)).counts
            if len(sample) > 0.995 * (_SAMPLE_ROWS - sample[""]) > _SAMPLE_ROWS / 2:
                return sample
        return self.counts

    def where(self, rows: np.ndarray) -> Cells:
        kept = rows if self.rows is None else self.rows[rows]
        return replace(self, values=self.values[rows], rows=kept)

    def row(self, position: int) -> int:
        return position if self.rows is None else int(self.rows[position])

    def error_at(self, row: int, problem: str, advice: str = "") -> DataError:
        place = self.origin.place(self.name, self.row(row))
        return DataError(f"{place}: {problem} {advice * self.origin.has_options}".rstrip())

    def error(self, is_wrong: Callable[[str], bool], problem: str, advice: str = "") -> DataError:
        """An error at the first wrong cell. `problem` goes on from that cell's text."""
        code = next(code for code, text in enumerate(self.texts) if is_wrong(text))
        row = int(np.argmax(self.factors[0] == code))
        return self.error_at(row, f"{quoted(self.texts[code])} {problem}", advice)

    def notice(self, fact: str, advice: str = "") -> None:
        sentence = f"Column {quoted(self.name)} {fact} {advice * self.origin.has_options}"
        self.origin.notices.append(sentence.rstrip())
