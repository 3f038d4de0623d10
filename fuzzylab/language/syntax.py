"""Rule text, cut into its parts. Nothing here knows which columns or labels exist."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import nan
from typing import NamedTuple

from fuzzylab.errors import ModelError, choices
from fuzzylab.model import lookup
from fuzzylab.model.phrases import VALUE, listed, masked, pattern, unmasked

SOLE_OUTPUT = ""  # in place of the name that "add 3" leaves out
NUMBER_CLASSES, FLAG_CLASSES = "classes that are numbers", "classes that are true or false"

_COMMENT = re.compile(r"(^| )#.*")
_RULE = pattern(r"(?:(\d{1,9})[.)] ?)?if (.*)")
_ELSE = pattern(r"else (.*)")
_START = pattern(r"start (?:with (.+ at .+?)|(at .+?))\.?")
_RANGE = pattern(r"(.+) stays between NUMBER and NUMBER\.?")
_HOLDS = pattern(
    r"(.+) holds (?:categories(?:, among them \{([^{}]*)\})?"
    r"|(classes(?: that are (?:numbers|true or false))?))\.?"
)
_SPAN = pattern(r"(.+) was seen from NUMBER to NUMBER\.?")
_THRESHOLD = pattern(r"predict (.+) from a chance of NUMBER ?% up\.?")
_FILL = pattern(r"a gap in (.+) counts as (.+?)\.?")
_HEADING = pattern(
    r"labels\b[^:]*:|rule \d+ was kept as asked\b.*|measured on [\d,]+ rows: .*"
)  # lines that are not read
_MANNER = pattern(r"conditions join by ([^,]+?),? and rules by (.+?)\.?")
_FIGURES = pattern(
    r" \[(?:overall: )?(?:no|[<>]?\d[\d,.e+-]*(?:% of)?) rows?(?:]$|, (?:whose mean|[<>]?[\d.]+% ))"
)
_WEIGHT = pattern(r" with (?:weight )?NUMBER$")
_CORE = pattern(r" (?:up to NUMBER|from NUMBER|at NUMBER|(?:from )?NUMBER to NUMBER|everywhere)$")
_TWO_VALUES = pattern(r"NUMBER or NUMBER")
_EFFECT = pattern(r"(add|subtract) .")
_TARGET = pattern(r" (?:to|from) (?![-+.\d])(.+)")
_THEN, _AND, _IS = (pattern(f" {keyword} ") for keyword in ("then", "and", "is"))
_AT = pattern(r"(?:^| )at ")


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
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    spans: dict[str, list[float]] = field(default_factory=dict)  # of inputs
    threshold: tuple[str, str] | None = None  # a class and its percentage
    fills: dict[str, str] = field(default_factory=dict)
    manner: dict[str, str] = field(default_factory=dict)
    categorical: dict[str, int] = field(default_factory=dict)  # each with its line
    among: dict[str, list[str]] = field(default_factory=dict)  # categories that those lines name
    classes: str = ""  # what the output is said to hold
    adds_up: bool = False
    effect_lines: set[int] = field(default_factory=set)

    @property
    def lines(self) -> list[WrittenRule]:
        return [*self.rules, *filter(None, [self.otherwise])]

    def combination(self, usual: str) -> str:
        """The one that the text names, else `usual` unless the text has effects and it has none."""
        name = self.manner.get("combination", usual)
        if not self.adds_up or lookup.part("combination", name).adds_up:
            return name
        if "combination" in self.manner:
            raise ModelError(
                "A start, a range, 'add' and 'odds of' are for rules that add up. End the text "
                "with '... and rules by their sum.'"
            )
        return "sum"


def read_text(text: str) -> WrittenModel:
    if not isinstance(text, str):
        raise ModelError(f"Rules must be given as text, a rule a line, not {type(text).__name__}.")
    written = WrittenModel()
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        with on_line(number):
            _read_line(written, number, _COMMENT.sub("", masked(line)))
    if not (written.rules or written.otherwise):
        raise ModelError("The text has no rule. Write one as: IF x is low THEN y is 3")
    plain = [rule.line for rule in written.rules if rule.line not in written.effect_lines]
    if plain and written.effect_lines:
        raise ModelError(
            f"Line {plain[0]}: This rule says what the output is, but line "
            f"{min(written.effect_lines)} adds to it. Write all rules in one of the two ways."
        )
    return written


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Name the line in any error."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"Line {number}: {error}") from None


def _read_line(written: WrittenModel, line: int, words: str) -> None:
    if not words or _HEADING.fullmatch(words):
        return
    if found := _RULE.fullmatch(words):
        sides = _THEN.split(found[2])
        if len(sides) != 2:
            raise ModelError("A rule has one THEN, and stands on one line.")
        conditions = () if sides[0].lower() == "anything" else _clauses(sides[0])
        number = int(found[1]) if found[1] else None
        outcomes = _outcomes(written, line, _bare(sides[1]))
        written.rules.append(WrittenRule(line, number, conditions, *outcomes))
    elif found := _ELSE.fullmatch(words):
        outcomes = _outcomes(written, line, _bare(found[1]))
        _set_otherwise(written, WrittenRule(line, None, (), *outcomes))
    elif found := _MANNER.fullmatch(words):
        kinds = zip(("t_norm", "combination"), found.groups(), strict=True)
        written.manner = {kind: _named(kind, unmasked(name)) for kind, name in kinds}
    elif ": " not in _bare(words) and (found := _START.fullmatch(_bare(words))):
        _set_otherwise(written, WrittenRule(line, None, (), _starts(found[1] or found[2]), None))
        written.adds_up = True
    elif ": " not in words and (found := _FILL.fullmatch(words)):
        written.fills[unmasked(found[1])] = unmasked(found[2])
    elif found := _THRESHOLD.fullmatch(words):
        written.threshold = unmasked(found[1]), found[2]
    elif found := _SPAN.fullmatch(words):
        written.spans[unmasked(found[1])] = [float(found[2]), float(found[3])]
    elif found := _RANGE.fullmatch(words):
        low, high = written.ranges[unmasked(found[1])] = float(found[2]), float(found[3])
        if low > high:
            raise ModelError(f"A range runs from low to high, not from {low:g} to {high:g}.")
        written.adds_up = True
    elif found := _HOLDS.fullmatch(words):
        written.categorical[unmasked(found[1])] = line
        written.among[unmasked(found[1])] = (
            list(map(unmasked, listed(found[2]))) if found[2] else []
        )
        written.classes = (found[3] or written.classes).lower()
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


def _bare(words: str) -> str:
    """Without the figures in brackets, which are only ever counted, and never read."""
    found = words.endswith("]") and _FIGURES.search(words)
    return words[: found.start()] if found else words


def _set_otherwise(written: WrittenModel, rule: WrittenRule) -> None:
    if written.otherwise:
        raise ModelError(f"Line {written.otherwise.line} already has the ELSE rule or the start.")
    written.otherwise = rule


def _named(kind: str, given: str) -> str:
    """The registered name of the part that has this name or these words."""
    words = {name: getattr(part, "words", "") or name for name, part in lookup.parts(kind).items()}
    if given in words:
        return given
    for name, word in words.items():
        if given.lower() in (name.lower(), word.lower()):
            return name
    raise ModelError(f"No {kind} is called {given!r:.40}. {choices(given, words.values())}")


def _starts(words: str) -> tuple[Clause, ...]:
    parts = [_AT.split(part, 1) for part in _AND.split(words)]
    if any(len(sides) != 2 for sides in parts):
        raise ModelError("Write the start as: Start with y at 35.8 and z at 2.")
    return _distinct([Clause(unmasked(name), phrase) for name, phrase in parts])


def _outcomes(
    written: WrittenModel, line: int, words: str
) -> tuple[tuple[Clause, ...], float | None]:
    found = _WEIGHT.search(words)
    words, weight = _WEIGHT.sub("", words), float(found[1]) if found else None
    parts = _AND.split(words)
    if _IS.search(words) or not all(_EFFECT.match(p) or _is_odds(p) for p in parts):
        return _clauses(words), weight
    written.adds_up = True
    written.effect_lines.add(line)
    if all(map(_is_odds, parts)):
        return (Clause(SOLE_OUTPUT, ", ".join(parts)),), weight
    return _distinct(list(map(_effect, parts))), weight


def _is_odds(words: str) -> bool:
    return words.lower().startswith("odds of ")


def _effect(words: str) -> Clause:
    verb, phrase = words.split(" ", 1)
    name = SOLE_OUTPUT
    if target := _TARGET.search(phrase, max(phrase.rfind("("), phrase.rfind(")"), 0)):
        phrase, name = phrase[: target.start()], unmasked(target[1])
    if verb.lower() == "add":
        return Clause(name, phrase)
    if verb.lower() != "subtract" or not VALUE.fullmatch(phrase):
        raise ModelError(f"Expected 'add ...' or 'subtract NUMBER', not {unmasked(words)!r:.60}.")
    return Clause(name, repr(-float(phrase)))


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
    return _distinct(clauses)


def _distinct(clauses: list[Clause]) -> tuple[Clause, ...]:
    if len({clause.column for clause in clauses}) < len(clauses):
        raise ModelError("A column stands twice on one side of the rule.")
    return tuple(clauses)


def _partition(line: int, words: str) -> WrittenPartition:
    if values := _TWO_VALUES.fullmatch(words):
        return WrittenPartition(
            line, values.groups(), tuple((float(v),) * 2 for v in values.groups())
        )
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
