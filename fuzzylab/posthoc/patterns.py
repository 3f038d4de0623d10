"""What a rule says, whatever its cut-offs, its labels' words and the size of its effect."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fuzzylab.model.condition import Condition
from fuzzylab.model.domain import Domain
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import name_text, word_text

type Side = str | frozenset[str]  # where on a numeric input, or which categories

_BY_ENDS = {
    (True, False): "low",
    (False, True): "high",
    (False, False): "in the middle",
    (True, True): "at either end",
}
_OPPOSITES = {"low": "high", "high": "low", "missing": "not missing", "not missing": "missing"}
_VERBS = {1: "raises", 0: "leaves", -1: "lowers"}


class Pattern(NamedTuple):
    """The side of each input, and the sign of the effect on each output or on a class."""

    inputs: tuple[str, ...]
    sides: tuple[Side, ...]
    effects: tuple[tuple[str, int], ...]

    def __str__(self) -> str:
        pairs = zip(self.inputs, self.sides, strict=True)
        asked = " AND ".join(f"{name_text(name)} is {_side_text(side)}" for name, side in pairs)
        said = ", ".join(f"{_VERBS[sign]} {subject}" for subject, sign in self.effects)
        return f"{asked or 'anything'}: {said}"

    @property
    def outline(self) -> Pattern:
        """Without its categories."""
        return self._replace(sides=tuple(s if isinstance(s, str) else "" for s in self.sides))

    @property
    def has_sets(self) -> bool:
        return any(not isinstance(side, str) and len(side) > 1 for side in self.sides)

    def overlaps(self, other: Pattern) -> bool:
        """Of two with one outline: whether they share half of the categories that they name."""
        pairs = zip(self.sides, other.sides, strict=True)
        return all(
            isinstance(a, str) or isinstance(b, str) or 2 * len(a & b) >= len(a | b)
            for a, b in pairs
        )


class Patterns:
    """Those of one model. `pattern in patterns` tells whether a rule says much the same."""

    def __init__(self, model: FuzzyModel) -> None:
        sides = {id(c): _side(c, model.domains[c.column]) for c in model.conditions}
        self.of_rules: list[Pattern] = []
        for rule, values in zip(model.rules, model.definition.consequents, strict=True):
            asked = sorted(rule.conditions, key=lambda condition: condition.column)
            inputs, own = tuple(c.column for c in asked), tuple(sides[id(c)] for c in asked)
            self.of_rules.append(Pattern(inputs, own, _effects(model, values)))
        self._mirrors = {p: mirror for p in self.of_rules if (mirror := _mirror(model, p))}
        self._all = {*self.of_rules, *self._mirrors.values()}
        self._alike: dict[tuple[Pattern, bool], list[Pattern]] = defaultdict(list)
        for pattern in self._all:
            self._alike[pattern.outline, pattern.has_sets].append(pattern)

    def __contains__(self, pattern: Pattern) -> bool:
        # Single categories overlap only if they are equal, which spares a grid's many rules a scan.
        kinds = (True, False) if pattern.has_sets else (True,)
        near = (p for kind in kinds for p in self._alike.get((pattern.outline, kind), ()))
        return pattern in self._all or any(map(pattern.overlaps, near))

    def wordings(self, pattern: Pattern) -> set[Pattern]:
        """The pattern of one of its rules, and the same said from the other side."""
        return {pattern, self._mirrors.get(pattern, pattern)}


def _side(condition: Condition, domain: Domain) -> Side:
    column = domain.column

    def degrees(values: np.ndarray) -> np.ndarray:
        return np.atleast_2d(condition.degree(values, domain)).mean(axis=0)

    if condition.sees_gaps:
        on_gap, on_value = degrees(np.array([np.nan, column.fill]))
        if on_gap > on_value or condition.categorical is None:
            return "missing" if on_gap > on_value else "not missing"
    if column.categories:
        is_true = degrees(np.arange(len(column.categories), dtype=float)) >= 0.5
        return frozenset(column.categories[code] for code in np.flatnonzero(is_true))
    found = degrees(np.array([column.low, column.high, condition.core(domain)]))
    at_low, at_high, _ = (found > found.max() / 2).tolist()
    return _BY_ENDS[at_low, at_high]


def _effects(model: FuzzyModel, values: np.ndarray) -> tuple[tuple[str, int], ...]:
    """Where rules vote, an effect is the difference from ELSE."""
    changes, classes = values if model.adds_up else values - model.default, model.schema.classes
    if not classes:
        pairs = zip(model.schema.outputs, changes, strict=True)
        return tuple((name_text(output.name), int(np.sign(change))) for output, change in pairs)
    if len(classes) == 2:
        code, change = 1, changes[1] - changes[0]
    else:
        code = int((abs(changes) if model.adds_up else changes).argmax())
        change = changes[code]
    return ((f"the chance of {word_text(classes[code])}", int(np.sign(change))),)


def _mirror(model: FuzzyModel, pattern: Pattern) -> Pattern | None:
    """In a sum, "low lowers" and "high raises" differ only by the start."""
    if not model.adds_up or len(pattern.sides) != 1:
        return None
    (side,), categories = pattern.sides, frozenset(model.schema[pattern.inputs[0]].categories)
    other = _OPPOSITES.get(side) if isinstance(side, str) else categories - side
    effects = tuple((subject, -sign) for subject, sign in pattern.effects)
    return Pattern(pattern.inputs, (other,), effects) if other else None


def _side_text(side: Side) -> str:
    if isinstance(side, str):
        return side
    words = ", ".join(map(word_text, sorted(side)))
    return words if len(side) == 1 else f"one of {{{words}}}"
