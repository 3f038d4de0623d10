"""Rule text, cut into its parts. Nothing here knows which columns or labels exist.

A quoted string is masked as hexadecimal digits between two NULs, so that no pattern can match
inside it. `unmasked` gives its text back.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import nan
from typing import NamedTuple

from fuzzylab.errors import ModelError
from fuzzylab.language.text import COMBINATION_WORDS, T_NORM_WORDS

_NUMBER = r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)"


def pattern(expression: str) -> re.Pattern[str]:
    """A regular expression that ignores letter case, in which NUMBER captures a number."""
    return re.compile(expression.replace("NUMBER", _NUMBER), re.IGNORECASE)


_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
_MASKED = re.compile("\0([0-9a-f]*)\0")
_COMMENT = re.compile(r"(^| )#.*")
_RULE = pattern(r"(?:(\d{1,9})[.)] ?)?if (.*)")
_ELSE = pattern(r"else (.*)")
_HEADING = pattern(r"labels\b[^:]*:")
_MANNER = pattern(r"conditions join by (\w+),? and rules by ([\w ]+)\.?")
_SHARE = pattern(r" \[<?\d+% of rows]$")
_WEIGHT = pattern(r" with (?:weight )?NUMBER$")
_CORE = pattern(r" (?:up to NUMBER|from NUMBER|at NUMBER|(?:from )?NUMBER to NUMBER|everywhere)$")
_THEN, _AND, _IS = (pattern(f" {keyword} ") for keyword in ("then", "and", "is"))

TRAPEZOID = pattern(r"about NUMBER(?: to NUMBER)? ?\( ?from NUMBER to NUMBER ?\)")
ONE_OF = pattern(r"one of ?\{(.*)}")
NEGATION = pattern(r"not (.+)")
CLASS_SHARE = pattern(r"(.+?) ?\(NUMBER ?%\)")
LABELLED_VALUE = pattern(r"(.+?) ?\(NUMBER\)")
VALUE = pattern("NUMBER")


class Clause(NamedTuple):
    """`column is phrase`. The phrase is still masked."""

    column: str
    phrase: str


class WrittenRule(NamedTuple):
    line: int
    number: int | None
    conditions: tuple[Clause, ...]
    outcomes: tuple[Clause, ...]
    weight: float | None


class WrittenPartition(NamedTuple):
    """`cores` holds NaN for the outer edge of an outer label, unless it was written."""

    line: int
    names: tuple[str, ...]
    cores: tuple[tuple[float, float], ...]


@dataclass
class WrittenModel:
    rules: list[WrittenRule] = field(default_factory=list)
    otherwise: WrittenRule | None = None
    partitions: dict[str, WrittenPartition] = field(default_factory=dict)
    manner: dict[str, str] = field(default_factory=dict)


def read_text(text: str) -> WrittenModel:
    if not isinstance(text, str):
        raise ModelError(f"Rules must be given as text, a rule a line, not {type(text).__name__}.")
    written = WrittenModel()
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        words = " ".join(_QUOTED.sub(_mask, line.replace("\0", " ")).split())
        with on_line(number):
            _read_line(written, number, _COMMENT.sub("", words))
    if not (written.rules or written.otherwise):
        raise ModelError("The text has no rule. Write one as: IF x is low THEN y is 3")
    return written


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Name the line in any error."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"Line {number}: {error}") from None


def unmasked(phrase: str) -> str:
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


def _read_line(written: WrittenModel, line: int, words: str) -> None:
    if not words or _HEADING.fullmatch(words):
        return
    if found := _RULE.fullmatch(words):
        sides = _THEN.split(_SHARE.sub("", found[2]))
        if len(sides) != 2:
            raise ModelError("A rule has one THEN, and stands on one line.")
        conditions = () if sides[0].lower() == "anything" else _clauses(sides[0])
        number = int(found[1]) if found[1] else None
        written.rules.append(WrittenRule(line, number, conditions, *_outcomes(sides[1])))
    elif found := _ELSE.fullmatch(words):
        if written.otherwise:
            raise ModelError(f"Line {written.otherwise.line} already has the ELSE rule.")
        written.otherwise = WrittenRule(line, None, (), *_outcomes(found[1]))
    elif found := _MANNER.fullmatch(words):
        written.manner = {
            "t_norm": _named(found[1], T_NORM_WORDS),
            "combination": _named(found[2], COMBINATION_WORDS),
        }
    elif ": " in words:
        column, labels = words.split(": ", 1)
        if unmasked(column) in written.partitions:
            raise ModelError(f"The labels of {unmasked(column)!r} are given twice.")
        written.partitions[unmasked(column)] = _partition(line, labels)
    else:
        raise ModelError(
            "Expected 'IF ... THEN ...', 'ELSE ...' or a column's labels as in "
            f"'x: low up to 1; high from 5', not {unmasked(words)!r:.60}."
        )


def _named(given: str, words: dict[str, str]) -> str:
    for name, word in words.items():
        if given.lower() in (name, word):
            return name
    raise ModelError(f"Expected {' or '.join(map(repr, words.values()))}, not {given!r:.40}.")


def _outcomes(words: str) -> tuple[tuple[Clause, ...], float | None]:
    weight = _WEIGHT.search(words)
    return _clauses(_WEIGHT.sub("", words)), float(weight[1]) if weight else None


def _clauses(words: str) -> tuple[Clause, ...]:
    clauses = []
    for part in _AND.split(words):
        sides = _IS.split(part)
        if len(sides) != 2:
            hint = 'Put a name that holds "is" or "and" in double quotes'
            if " or " in part.lower():
                hint = "For OR, write two rules"
            raise ModelError(f"Expected 'COLUMN is VALUE', not {unmasked(part)!r:.80}. {hint}.")
        clauses.append(Clause(unmasked(sides[0]), sides[1]))
    if len({clause.column for clause in clauses}) < len(clauses):
        raise ModelError("A column stands twice on one side of the rule.")
    return tuple(clauses)


def _partition(line: int, words: str) -> WrittenPartition:
    parts = [part.strip() for part in words.rstrip(";").split(";")]
    names, cores = [], []
    for position, part in enumerate(parts):
        found = _CORE.search(part)
        if not found or "," in part:
            raise ModelError(
                f"Expected a label and 'up to 1', 'at 2', '3 to 4' or 'from 5', not "
                f"{unmasked(part)!r:.60}. Semicolons stand between labels."
            )
        up_to, start, peak, left, right = found.groups()
        left, right = start or peak or left, up_to or peak or right
        if (left is None and position > 0) or (right is None and position < len(parts) - 1):
            raise ModelError("Only the first label is 'up to' a value, and only the last 'from'.")
        names.append(unmasked(part[: found.start()]))
        cores.append((float(left or nan), float(right or nan)))
    return WrittenPartition(line, tuple(names), tuple(cores))
