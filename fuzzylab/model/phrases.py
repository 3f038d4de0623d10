"""Reading the words after "is".

A quoted string is masked as hexadecimal digits between two NULs, so that no pattern can match
inside it. `unmasked` gives its text back.
"""

import json
import re

_NUMBER = r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)"
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"?')  # an unclosed one too, or each escape starts a search
_MASKED = re.compile("\0([0-9a-f]*)\0")


def pattern(expression: str) -> re.Pattern[str]:
    """A regular expression that ignores letter case, in which NUMBER captures a number."""
    return re.compile(expression.replace("NUMBER", _NUMBER), re.IGNORECASE)


VALUE = pattern("NUMBER")
NEGATION = pattern(r"not (.+)")


def masked(line: str) -> str:
    """The line with its quoted strings masked, and single spaces between its words."""
    return " ".join(_QUOTED.sub(_mask, line.replace("\0", " ")).split())


def unmasked(phrase: str) -> str:
    """The text of a phrase, or of a part of one, without its quotes."""
    return _MASKED.sub(
        lambda found: bytes.fromhex(found[1]).decode(errors="surrogatepass"), phrase.strip()
    )


def listed(phrase: str) -> list[str]:
    """The masked items between commas."""
    return [item.strip() for item in phrase.split(",")]


def _mask(found: re.Match[str]) -> str:
    try:
        return f"\0{json.loads(found[0]).encode(errors='surrogatepass').hex()}\0"
    except ValueError:
        return found[0]
