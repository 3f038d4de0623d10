"""Where a file's rows are and what its columns are called, whichever format it has."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from fuzzylab.common.limits import MAX_COLUMNS
from fuzzylab.errors import DataError, choices
from fuzzylab.io.source import Source
from fuzzylab.io.spelling import clean, folded_name, quoted

Record = tuple[int, list[str]]  # the number of its first line, and its fields
Splitter = Callable[[Iterable[str], int], Iterator[Record]]

NUMBERS, TEXT, DATES = "numbers", "text", "dates"


@dataclass
class Layout:
    """A file whose header has been read. Its rows start at `first_line`, counted from 1.

    `split` turns lines into records. It is slow, so the rows go straight to pandas if `is_csv`.
    `declared` has a kind or the categories for each column whose type the header states.
    """

    source: Source
    first_line: int
    names: list[str]
    separator: str
    split: Splitter
    is_csv: bool = True
    has_header: bool = True
    decimal: str | None = None
    unnamed: set[int] = field(default_factory=set)
    declared: dict[int, str | tuple[str, ...]] = field(default_factory=dict)
    targets: list[int] = field(default_factory=list)
    unused: set[int] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.source.path

    def records(self) -> Iterator[Record]:
        """The rows that are not empty."""
        return self.split(self.source.lines(self.first_line), self.first_line)

    def line_of(self, row: int) -> int:
        return next(islice(self.records(), row, None), (self.first_line + row,))[0]

    def position(self, name: object) -> int:
        """The column that the user means by a name."""
        found = self.matching(str(name))
        if len(found) > 1:
            raise DataError(f"{self.path} has {len(found)} columns called {quoted(str(name))}.")
        if not found:
            advice = choices(name, (" ".join(known.split()) for known in self.names))
            raise DataError(f"{self.path} has no column {quoted(str(name))}. {advice}")
        return found[0]

    def matching(self, name: str) -> list[int]:
        """Where a name is: as it is written, or else in another case or spacing."""
        exact, alike = self._positions
        return exact.get(name) or alike.get(folded_name(name), [])

    @cached_property
    def _positions(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        exact, alike = defaultdict(list), defaultdict(list)
        for position, name in enumerate(self.names):
            exact[name].append(position)
            alike[folded_name(name)].append(position)
        return exact, alike


def check_width(path: Path, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(f"{path} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def csv_splitter(path: Path, separator: str) -> Splitter:
    """Splits lines as pandas does, and keeps their numbers."""

    def split(lines: Iterable[str], first_line: int) -> Iterator[Record]:
        if separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        line = first_line
        try:
            for fields in reader:
                if clean("".join(fields)):
                    yield line, fields
                line = first_line + reader.line_num
        except csv.Error as error:
            raise DataError(
                f"{path}, line {line}: a field is too long. Is a quotation mark left open?"
            ) from error

    return split
