"""One column as it came from the file, able to say which line a cell is on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fuzzylab.common.drawing import draw_rows
from fuzzylab.errors import DataError
from fuzzylab.io.layout import Layout
from fuzzylab.io.parsing import factorized
from fuzzylab.io.spelling import clean, quoted

_SAMPLE_ROWS = 2_000


@dataclass(frozen=True)
class Cells:
    """`values` are numbers if every cell was a plain number or a gap, and otherwise text.

    Text is judged once for each different cell. `rows` are positions among the file's rows.
    """

    layout: Layout
    position: int
    values: np.ndarray
    rows: np.ndarray

    @property
    def name(self) -> str:
        return self.layout.names[self.position]

    @property
    def is_parsed(self) -> bool:
        return self.values.dtype.kind in "if"

    @property
    def codes(self) -> np.ndarray:
        """For each row, the position of its cell in `texts`."""
        return self._factors[0]

    @property
    def texts(self) -> list[str]:
        """The different cells, cleaned. Two may have become equal."""
        return self._factors[1]

    @cached_property
    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for text, count in zip(self.texts, np.bincount(self.codes).tolist(), strict=True):
            counts[text] += count
        return counts

    @cached_property
    def sample(self) -> Counter[str]:
        """Like `counts`, but of a fixed sample of the rows if many cells differ."""
        if len(self.values) > _SAMPLE_ROWS:
            sample = self.where(draw_rows(len(self.values), _SAMPLE_ROWS)).counts
            if len(sample) > _SAMPLE_ROWS / 2:
                return sample
        return self.counts

    @cached_property
    def _factors(self) -> tuple[np.ndarray, list[str]]:
        with self.layout.source.reading():
            codes, texts = factorized(self.values)
        return codes, list(map(clean, texts))

    def where(self, keep: np.ndarray) -> Cells:
        return replace(self, values=self.values[keep], rows=self.rows[keep])

    def error_at(self, row: int, problem: str) -> DataError:
        line = self.layout.line_of(int(self.rows[row]))
        return DataError(f"{self.layout.path}, line {line}, column {quoted(self.name)}: {problem}")

    def error(self, is_at_fault: Callable[[str], bool], problem: str) -> DataError:
        """An error at the first cell at fault. `problem` goes on from that cell's text."""
        code = next(code for code, text in enumerate(self.texts) if is_at_fault(text))
        row = int(np.argmax(self.codes == code))
        return self.error_at(row, f"{quoted(self.texts[code])} {problem}")

    def notice(self, sentence: str) -> None:
        self.layout.notices.append(f"Column {quoted(self.name)} {sentence}")
