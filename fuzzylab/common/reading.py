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
        frame.attrs[_KEY] = json.dumps(self)

    @classmethod
    def marked_on(cls, frame: Any) -> Self | None:
        return cls.of(*json.loads(frame.attrs[_KEY])) if _KEY in frame.attrs else None


def is_separator(sign: str) -> bool:
    return len(sign) == 1 and sign.isascii() and not sign.isalnum() and sign not in "\"'\r\n\0"
