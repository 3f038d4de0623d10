"""A file's content as UTF-8 with plain line ends, whatever it was saved as."""

import codecs
import csv
import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from fuzzylab.data.reading.options import Options
from fuzzylab.errors import DataError, SettingError, choices

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_ENCODING_ADVICE = "Save it as UTF-8 text, or name its --encoding, such as cp1252 or utf-16."


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in _WORKBOOKS


def read_content(path: Path, options: Options) -> bytes:
    """The text of a file, or a sheet as CSV. Skipped lines are emptied, so numbering holds."""
    try:
        content = _sheet(path, options.sheet) if is_workbook(path) else _text(path, options)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror or error}.") from error
    if (position := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, position) + 1
        raise DataError(f"{path}, line {line}: a NUL character is not text. {_ENCODING_ADVICE}")
    if not options.skip_lines:
        return content
    lines = content.rstrip().split(b"\n")
    for line in options.skip_lines:
        if abs(line) > len(lines):
            raise DataError(f"{path} has {len(lines)} lines, so line {line} cannot be skipped.")
        lines[line - 1 if line > 0 else line] = b""
    return b"\n".join(lines)


def as_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _text(path: Path, options: Options) -> bytes:
    try:
        return path.read_text(options.encoding).encode().removeprefix(codecs.BOM_UTF8)
    except UnicodeError as error:
        raise DataError(f"{path} is not {options.encoding} text. {_ENCODING_ADVICE}") from error
    except LookupError as error:
        raise SettingError(f"encoding={options.encoding!r} is not a text encoding.") from error


def _sheet(path: Path, sheet: str | None) -> bytes:
    workbook = io.BytesIO(path.read_bytes())
    try:
        # The warnings are about styles and other things that hold no data.
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(workbook) as book:
            names = book.sheet_names
            if sheet is not None and sheet not in names:
                raise DataError(f"{path} has no sheet {sheet!r}. {choices(sheet, names)}")
            cells = book.parse(sheet or 0, header=None, dtype=object, na_filter=False)
    except DataError:
        raise
    except ImportError as error:
        needs = "fuzzylab-gfs[excel]" if path.suffix.lower() in _WORKBOOKS[:2] else "xlrd or odfpy"
        raise DataError(f"{path}: install {needs} to read it, or save it as CSV.") from error
    except Exception as error:  # a damaged workbook fails in the zip, XML or cell layer
        raise DataError(f"{path} is damaged, or is not a workbook.") from error
    return as_csv(map(_cell_text, row) for row in cells.to_numpy())


def _cell_text(value: object) -> str:
    return " ".join(str(value).splitlines())  # a line of text is then a row of the sheet
