"""What a model remembers of its training file, so that later tables need no options."""

import json
from typing import Any, NamedTuple, Self

_KEY = "fuzzylab"  # in a frame's `attrs`; as JSON, which pandas can copy and save


class Reading(NamedTuple):
    """`missing` has further marks for a gap, and `units` the unit that a column's numbers had."""

    missing: tuple[str, ...] = ()
    decimal: str | None = None
    separator: str = ","
    units: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, missing: Any, decimal: str | None, separator: str, units: Any) -> Self:
        return cls(tuple(missing), decimal, separator, tuple(dict(units).items()))

    def mark(self, frame: Any) -> None:
        frame.attrs[_KEY] = json.dumps([self, list(frame.columns)])

    @classmethod
    def marked_on(cls, frame: Any) -> tuple[Self, set[str]]:
        """And the columns that were read: a frame keeps its mark when others are added."""
        reading, names = json.loads(frame.attrs.get(_KEY) or json.dumps([cls(), []]))
        return cls.of(*reading), set(names)


def is_separator(sign: str) -> bool:
    return len(sign) == 1 and sign.isascii() and not sign.isalnum() and sign not in "\"'\r\n\0"
