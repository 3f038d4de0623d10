"""The text of a file, whatever it was saved as."""

import codecs
import csv
import io
import mmap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from pathlib import Path

import pandas as pd

from fuzzylab.errors import DataError, choices
from fuzzylab.io.options import Options

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_HEAD_LINES, _HEAD_BYTES, _FEWEST_HEAD_LINES = 80, 20_000, 12
_ADVICE = "Save it as UTF-8 text, or name its --encoding, such as cp1252 or utf-16."


class Source:
    """A file as UTF-8 text, or a sheet as CSV. Skipped lines are emptied, so numbering holds.

    `content` is None if the file needs no conversion: pandas reads it much faster from disk.
    """

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.encoding, self.notices = path, options.encoding, list[str]()
        self.is_workbook, self.skipped = path.suffix.lower() in _WORKBOOKS, set[int]()
        self.content: bytes | None = None
        with self.reading():
            is_utf8 = codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")
            if self.is_workbook:
                self.content = _sheet(path, options.sheet, options.decimal or ".", self.notices)
            elif options.skip_lines or not (is_utf8 and path.is_file() and path.stat().st_size):
                self.content = path.read_text(self.encoding).encode()
        if self.content and options.skip_lines:
            lines = self.content.rstrip(b"\n").split(b"\n")
            for line in options.skip_lines:
                if abs(line) > len(lines):
                    raise DataError(f"{path} has no line {line} to skip.")
                lines[position := line - 1 if line > 0 else len(lines) + line] = b""
                self.skipped.add(position + 1)
            self.content = b"\n".join(lines)

    def mapped(self) -> bytes | mmap.mmap:
        """Drop the bytes before pandas parses them, or both take memory at once."""
        if self.content is not None:
            return self.content
        with self.reading(), self.path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def may_hold(self, signs: str, first_line: int) -> bool:
        """False only if none of these ASCII signs occurs from that line on."""
        start, content = sum(map(len, islice(self.lines(), first_line - 1))), self.mapped()
        return any(content.find(sign.encode(), start) >= 0 for sign in signs)

    def lines(self, first: int = 1) -> Iterator[str]:
        """The lines from number `first` on."""
        stream = None if self.content is None else io.BytesIO(self.content)
        with self.reading(), io.TextIOWrapper(stream or self.path.open("rb"), "utf-8-sig") as text:
            for number, line in enumerate(islice(text, first - 1, None), first):
                if "\0" in line:
                    raise DataError(f"{self.path}, line {number}: a NUL is not text. {_ADVICE}")
                yield line

    def head(self) -> list[str]:
        lines, filled, size = [], 0, 0
        for line in self.lines():
            lines.append(line)
            filled, size = filled + bool(line.strip(" \t\n,;|")), size + len(line)
            if filled >= (_HEAD_LINES if size < _HEAD_BYTES else _FEWEST_HEAD_LINES):
                break
        return lines

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns a failure to read or decode the file into a message."""
        try:
            yield
        except OSError as error:
            raise DataError(f"{self.path}: {error.strerror or error}.") from error
        except UnicodeError as error:
            raise DataError(f"{self.path} is not {self.encoding} text. {_ADVICE}") from error


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _sheet(path: Path, sheet: str | None, mark: str, notices: list[str]) -> bytes:
    """The named sheet, or else the first that holds more than a line or a column of notes."""
    workbook = io.BytesIO(path.read_bytes())
    try:  # the warnings are about styles and other things that hold no data
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(workbook) as book:
            names = book.sheet_names
            read = cache(partial(book.parse, header=None, dtype=object, na_filter=False))
            sheets = getattr(book.book, "worksheets", ())
            hidden = {own.title for own in sheets if own.sheet_state != "visible"}
            tables = (n for n in names if n not in hidden and min(read(n).shape) > 1)
            name = sheet or next(tables, names[0])
            rows = read(name).to_numpy() if name in names else None
    except ImportError as error:
        needs = "fuzzylab-gfs[excel]" if path.suffix.lower() in _WORKBOOKS[:2] else "xlrd or odfpy"
        raise DataError(f"{path}: install {needs} to read it, or save it as CSV.") from error
    except Exception as error:  # a damaged workbook fails in the zip, XML or cell layer
        raise DataError(f"{path} is damaged, or is not a workbook.") from error
    if rows is None:
        raise DataError(f"{path} has no sheet {sheet!r}. {choices(sheet, names)}")
    if sheet is None and len(names) > 1:
        notices.append(f"Of {len(names)} sheets, {name!r} was read. --sheet names another.")

    def text(cell: object) -> str:
        """Without line breaks, so that a line of the text is a row of the sheet."""
        return " ".join(str(cell).replace(".", mark, isinstance(cell, float)).splitlines())

    return as_csv(map(text, row) for row in rows)
