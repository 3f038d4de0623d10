"""Names that other programs can read: ASCII letters, digits and underscores."""

import re
import unicodedata
from collections.abc import Collection, Sequence

_LONGEST = 56  # MATLAB allows 63, and a clash adds a number


def identifiers(names: Sequence[str], stand_in: str, reserved: Collection[str] = ()) -> list[str]:
    """A distinct identifier for each name. A name that is already one keeps itself."""
    wanted = [_identifier(name, stand_in, reserved) for name in names]
    chosen, taken = list(wanted), set()
    for position in sorted(range(len(names)), key=lambda at: wanted[at] != names[at]):
        count = position
        while chosen[position] in taken:
            count += 1
            chosen[position] = f"{wanted[position]}_{count}"
        taken.add(chosen[position])
    return chosen


def _identifier(name: str, stand_in: str, reserved: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"^-(?=\d)", "minus ", name))
    plain = "".join(sign for sign in letters if not unicodedata.combining(sign))
    word = re.sub(r"[^A-Za-z0-9_]+", "_", plain).strip("_")
    if not word[:1].isalpha():
        word = f"{stand_in}_{word}".rstrip("_")
    return word[:_LONGEST] + "_" * (word in reserved)
