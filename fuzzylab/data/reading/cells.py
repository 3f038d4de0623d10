"""One column as it came from the file, able to say which line a cell is on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fuzzylab.data.reading.layout import Layout
from fuzzylab.data.reading.spelling import clean, quoted
from fuzzylab.errors import DataError

_SAMPLE_ROWS = 5_000


@dataclass(frozen=True)
class Cells:
    """`values` are floats if every cell was a plain number or a gap, and otherwise text.

    Text is judged once for each different cell. `rows` are positions among the file's rows.
    """

    layout: Layout
    position: int
    values: np.ndarray | pd.Categorical
    rows: np.ndarray

    @property
    def name(self) -> str:
        return self.layout.names[self.position]

    @property
    def is_parsed(self) -> bool:
        return self.values.dtype.kind == "f"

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
        return _counted(self.codes, self.texts)

    @cached_property
    def sample(self) -> Counter[str]:
        """Like `counts`, but of a fixed sample of the rows if there are very many different cells."""
        if len(self.values) <= _SAMPLE_ROWS or isinstance(self.values, pd.Categorical):
            return self.counts
        chosen = np.random.default_rng(0).choice(len(self.values), _SAMPLE_ROWS, replace=False)
        return Counter(map(clean, self.values[np.sort(chosen)].tolist()))

    @cached_property
    def _factors(self) -> tuple[np.ndarray, list[str]]:
        codes, texts = pd.factorize(self.values)
        return codes, [clean(text) for text in texts.tolist()]

    def where(self, keep: np.ndarray) -> "Cells":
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


def _counted(codes: np.ndarray, texts: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
        counts[text] += count
    return counts
