"""What the user can say about a file when the file itself leaves room for doubt."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from fuzzylab.common.reading import is_separator
from fuzzylab.errors import SettingError, check_choice

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " ", "\\t": "\t"}


@dataclass(frozen=True)
class Options:
    """How a file is written. None leaves the matter to the file's content."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    skip_lines: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Options:
        """Options from keywords, refusing unknown names and impossible values."""
        for name in given:
            check_choice("option", name, [option.name for option in fields(cls)])
        values = {name: value for name, value in given.items() if value is not None}
        try:
            "".encode(values.get("encoding", "utf-8"))
        except (LookupError, UnicodeError) as error:
            raise SettingError(f"encoding={given['encoding']!r} is not a text encoding.") from error
        if "decimal" in values:
            check_choice("decimal", values["decimal"], (".", ","))
        if not isinstance(values.get("header", True), bool):  # 0 means the opposite in pandas
            raise SettingError(f"header must be True or False, not {values['header']!r}.")
        if (sign := values.get("separator")) is not None:
            values["separator"] = SEPARATORS.get(str(sign), str(sign))
            if not is_separator(values["separator"]):
                raise SettingError(f"separator must be one sign, 'tab' or 'space', not {sign!r}.")
        values["skip_lines"] = listed(values.get("skip_lines"))
        if not all(isinstance(line, Integral) and line for line in values["skip_lines"]):
            raise SettingError("skip_lines takes line numbers: 1 is the first, -1 the last.")
        values["missing"] = tuple(str(mark).strip() for mark in listed(values.get("missing")))
        values["numeric"] = listed(values.get("numeric"))
        return cls(**values)


def listed(value: Any) -> tuple[Any, ...]:
    """None, one item or several, as a tuple."""
    if value is None:
        return ()
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
