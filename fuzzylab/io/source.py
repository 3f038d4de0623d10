"""The text of a file, whatever it was saved as."""

import codecs
import csv
import io
import mmap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path

import pandas as pd

from fuzzylab.errors import DataError, choices
from fuzzylab.io.options import Options

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_LARGE_BYTES = 2_000_000
_ADVICE = "Save it as UTF-8 text, or name its --encoding, such as cp1252 or utf-16."


class Source:
    """A file as UTF-8 text, or a sheet as CSV. Skipped lines are emptied, so numbering holds.

    A large file that needs no conversion stays on disk, where pandas reads it much faster.
    """

    def __init__(self, path: Path, options: Options) -> None:
        self.path = path
        self.notices: list[str] = []
        self._options = options
        self.is_workbook = path.suffix.lower() in _WORKBOOKS
        with self.reading():
            is_utf8 = codecs.lookup(options.encoding).name in ("utf-8", "utf-8-sig")
            is_large = path.is_file() and path.stat().st_size >= _LARGE_BYTES
        self.is_on_disk = is_large and is_utf8 and not (self.is_workbook or options.skip_lines)

    @cached_property
    def content(self) -> bytes:
        """All of the text, with plain line ends."""
        with self.reading():
            if self.is_workbook:
                content = _sheet(self.path, self._options.sheet, self.notices)
            else:
                content = self.path.read_text(self._options.encoding).encode()
        content = content.removeprefix(codecs.BOM_UTF8)
        return self._skipping(content) if self._options.skip_lines else content

    @property
    def for_pandas(self) -> Path | bytes:
        return self.path if self.is_on_disk else self.content

    def mapped(self) -> bytes | mmap.mmap:
        """The bytes that pandas gets. Drop them before it parses, or both take memory at once."""
        if not self.is_on_disk:
            return self.content
        with self.reading(), self.path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def holds(self, signs: str, first_line: int) -> bool:
        """Whether any of these ASCII signs occurs from that line on."""
        above, content = "".join(islice(self.lines(), first_line - 1)), self.mapped()
        for sign in signs:
            found = -1
            for _ in range(above.count(sign) + 1):
                found = content.find(sign.encode(), found + 1)
            if found >= 0:
                return True
        return False

    def lines(self, first: int = 1) -> Iterator[str]:
        """The lines from number `first` on."""
        stream = None if self.is_on_disk else io.BytesIO(self.content)
        with self.reading(), io.TextIOWrapper(stream or self.path.open("rb"), "utf-8-sig") as text:
            for number, line in enumerate(islice(text, first - 1, None), first):
                if "\0" in line:
                    raise DataError(f"{self.path}, line {number}: a NUL is not text. {_ADVICE}")
                yield line

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns a failure to read or decode the file into a message."""
        encoding = self._options.encoding
        try:
            yield
        except OSError as error:
            raise DataError(f"{self.path}: {error.strerror or error}.") from error
        except UnicodeError as error:
            raise DataError(f"{self.path} is not {encoding} text. {_ADVICE}") from error

    def _skipping(self, content: bytes) -> bytes:
        lines = content.rstrip(b"\n").split(b"\n")
        for line in self._options.skip_lines:
            if abs(line) > len(lines):
                raise DataError(f"{self.path} has no line {line} to skip.")
            lines[line - 1 if line > 0 else line] = b""
        return b"\n".join(lines)


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _sheet(path: Path, sheet: str | None, notices: list[str]) -> bytes:
    """The named sheet, or else the first that holds more than a line or a column of notes."""
    workbook = io.BytesIO(path.read_bytes())
    try:
        # The warnings are about styles and other things that hold no data.
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(workbook) as book:
            names = book.sheet_names
            if sheet is not None and sheet not in names:
                raise DataError(f"{path} has no sheet {sheet!r}. {choices(sheet, names)}")
            read = cache(partial(book.parse, header=None, dtype=object, na_filter=False))
            name = sheet or next((n for n in names if min(read(n).shape) > 1), names[0])
            cells = read(name)
    except DataError:
        raise
    except ImportError as error:
        needs = "fuzzylab-gfs[excel]" if path.suffix.lower() in _WORKBOOKS[:2] else "xlrd or odfpy"
        raise DataError(f"{path}: install {needs} to read it, or save it as CSV.") from error
    except Exception as error:  # a damaged workbook fails in the zip, XML or cell layer
        raise DataError(f"{path} is damaged, or is not a workbook.") from error
    if sheet is None and len(names) > 1:
        notices.append(f"Of {len(names)} sheets, {name!r} was read. --sheet names another.")
    return as_csv(map(_cell_text, row) for row in cells.to_numpy())


def _cell_text(value: object) -> str:
    return " ".join(str(value).splitlines())  # a line of text is then a row of the sheet
