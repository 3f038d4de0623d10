"""Where a file's rows are and what its columns are called, whichever format it has."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from fuzzylab.cells.column import Origin
from fuzzylab.cells.judging import Kind
from fuzzylab.cells.spelling import Names, clean, quoted
from fuzzylab.common.limits import MAX_COLUMNS
from fuzzylab.errors import DataError, choices
from fuzzylab.io.source import Source

type Record = tuple[int, list[str]]  # the number of its first line, and its fields
type Splitter = Callable[[Iterable[str], int], Iterator[Record]]


@dataclass
class Layout(Origin):
    """A file whose header has been read. Its rows start at `first_line`, counted from 1.

    `split` turns lines into records. It is slow, so the rows go straight to pandas if `is_csv`.
    `declared` has a kind or the categories for each column whose type the header states.
    """

    source: Source
    first_line: int
    names: list[str]
    split: Splitter
    is_csv: bool = True
    has_header: bool = True
    quote: str = '"'
    unnamed: set[int] = field(default_factory=set)
    declared: dict[int, Kind | tuple[str, ...]] = field(default_factory=dict)
    targets: list[int] = field(default_factory=list)
    unused: set[int] = field(default_factory=set)
    has_options = True

    @property
    def path(self) -> Path:
        return self.source.path

    def rows(self) -> Iterator[Record]:
        """Each with a field a column. A blank line is a row only amid those of a single column."""
        width, blanks = len(self.names), list[Record]()
        for line, fields in self.split(self.source.lines(self.first_line), self.first_line):
            if clean("".join(fields)):
                yield from blanks
                yield line, self._checked(line, fields)
                blanks = []
            elif len(fields) >= min(width, 2):
                yield line, [""] * width
            elif width == 1 and line not in self.source.skipped:
                blanks.append((line, [""]))

    def _checked(self, line: int, fields: list[str]) -> list[str]:
        width, where = len(self.names), f"{self.path}, line {line}"
        broken = (field for field in fields if "\n" in field and self.is_csv)
        if any(field.count(self.separator) >= max(1, width - 1) for field in broken):
            raise DataError(f"{where}: a quotation mark is left open.")
        if len(fields) > width or not self.unnamed.issuperset(range(len(fields), width)):
            raise DataError(
                f"{where}: expected {width} fields separated by {self.separator!r}, found "
                f"{len(fields)}. Mend it, or pass --skip-lines {line}."
            )
        return fields + [""] * (width - len(fields))

    def line_of(self, row: int) -> int:
        return next(islice(self.rows(), row, None), (self.first_line + row,))[0]

    def place(self, name: str, row: int) -> str:
        return f"{self.path}, line {self.line_of(row)}, column {quoted(name)}"

    @cached_property
    def matching(self) -> Names:
        return Names(self.names)

    def position(self, name: object) -> int:
        """The column that the user means by a name."""
        found = self.matching(name := str(name))
        if len(found) > 1:
            line = f", line {self.first_line - 1}" * (not self.declared)
            advice = "Rename them, or pass --no-header if the file has no column names."
            raise DataError(
                f"{self.path}{line}: {len(found)} columns called {quoted(name)}. {advice}"
            )
        if not found:
            advice = choices(name, (" ".join(known.split()) for known in self.names))
            if self.has_header and re.fullmatch(r"x\d+", name):
                advice += " If the file has no names, pass --no-header."
            raise DataError(f"{self.path} has no column {quoted(name)}. {advice}")
        return found[0]


def check_width(path: Path, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(f"{path} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def csv_records(
    path: Path, separator: str, quote: str, lines: Iterable[str], first_line: int = 1
) -> Iterator[Record]:
    """Splits lines as pandas does, and keeps their numbers."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    line = first_line
    try:
        for fields in reader:
            yield line, fields
            line = first_line + reader.line_num
    except csv.Error as error:
        problem = "a field is too long. Is a quotation mark left open?"
        raise DataError(f"{path}, line {line}: {problem}") from error
