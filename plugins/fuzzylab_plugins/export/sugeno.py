"""A model as a zero-order Sugeno system, which is what both fuzzylite and MATLAB can run."""

from collections.abc import Collection
from dataclasses import dataclass, field
from math import inf, isfinite, ulp
from typing import NamedTuple

import fuzzylab as fl
from fuzzylab.common.limits import MAX_MAGNITUDE
from fuzzylab.data.matching import UNSEEN
from fuzzylab.data.schema import Column
from fuzzylab.language.text import set_text, size_text
from fuzzylab.model.floors import NOISE
from fuzzylab.model.rules import Condition
from fuzzylab.model.words import quoted
from fuzzylab_plugins.export.naming import identifiers

Corners = tuple[float, float, float, float]
_EVERYWHERE = (-inf, -inf, inf, inf)
_ROUNDING_STEPS = 32  # covers a number that was saved with 15 digits


@dataclass
class Variable:
    """An input, whose terms are trapezoids, or an output, whose terms are constants."""

    name: str
    low: float
    high: float
    terms: list[tuple[float, ...]] = field(default_factory=list)
    term_names: list[str] = field(default_factory=list)
    _positions: dict[tuple[str, tuple[float, ...]], int] = field(default_factory=dict)

    def term(self, name: str, parameters: tuple[float, ...]) -> int:
        """The position of this term, which is added if it is new."""
        if (name, parameters) not in self._positions:
            self._positions[name, parameters] = len(self.terms)
            self.terms.append(parameters)
            self.term_names.append(name)
        return self._positions[name, parameters]


class SugenoRule(NamedTuple):
    """`conditions` gives, by input, terms of which any may hold; `outcomes` a term an output."""

    conditions: dict[int, list[int]]
    outcomes: list[int]
    weight: float


class System:
    """Every input of the model, in the table's order, and an output for each target or class.

    Attributes:
        rules: with weights of at most 1. The last is ELSE, if it has a weight.
        notes: what a user of the export must know, a sentence a line.
    """

    def __init__(self, model: fl.FuzzyModel, reserved: Collection[str], else_weight: float) -> None:
        self.model, schema = model, model.schema
        name = schema.names[0] if schema.names else "unused"
        self._columns = [schema[n] for n in schema.names if n in schema.index] or [
            Column(name, -MAX_MAGNITUDE, MAX_MAGNITUDE, 0.0)
        ]
        self._positions = {column.name: n for n, column in enumerate(self._columns)}
        targets = [f"probability_{label}" for label in schema.classes]
        targets = targets or [output.name for output in schema.outputs]
        originals = [*(column.name for column in self._columns), *targets]
        names = identifiers(originals, "x", reserved)
        self.inputs = [
            Variable(name, UNSEEN if column.categories else column.low, column.high)
            for name, column in zip(names, self._columns, strict=False)
        ]
        ranges = [(0.0, 1.0)] * len(schema.classes) or [(o.low, o.high) for o in schema.outputs]
        self.outputs = [
            Variable(name, *bounds)
            for name, bounds in zip(names[len(self.inputs) :], ranges, strict=True)
        ]
        if model.combination == "winner":
            self._add_votes()
        self.rules = self._rules(else_weight)
        for variable in self.inputs:
            if not variable.terms:  # neither program takes an input without terms
                variable.term("anything", _EVERYWHERE)
            variable.term_names = identifiers(variable.term_names, "is", reserved)
        for variable in self.outputs:
            values = [variable.low, variable.high, *(value for (value,) in variable.terms)]
            variable.low, variable.high = min(values), max(values)
            variable.term_names = identifiers(variable.term_names, "is", reserved)
        pairs = zip(names, originals, strict=True)
        renamed = [f"{new} stands for {quoted(old)}." for new, old in pairs if new != old]
        self.notes = [f"Made by fuzzylab: {size_text(model)}.", *renamed, *self._input_notes()]
        if schema.classes:
            self.notes.append("Each output is a class's probability. The first largest one wins.")

    def _add_votes(self) -> None:
        """A term a class on each output: 1 for its own. Their weighted mean is its share."""
        for position, output in enumerate(self.outputs):
            for voter, label in enumerate(self.model.schema.classes):
                output.terms.append((float(voter == position),))
                output.term_names.append(f"vote_{label}")

    def _rules(self, else_weight: float) -> list[SugenoRule]:
        model = self.model
        heaviest = max([1.0, else_weight, *(rule.weight for rule in model.rules)])
        terms = {condition: self._terms(condition) for condition in _in_order(model)}
        named = [(f"rule_{number}", rule) for number, rule in enumerate(model.rules, 1)]
        if else_weight or not named:
            named.append(("otherwise", fl.Rule((), model.default, else_weight if named else 1.0)))
        return [
            SugenoRule(
                {self._positions[c.column]: terms[c] for c in rule.conditions}
                or {0: [self.inputs[0].term("anything", _EVERYWHERE)]},
                self._outcomes(name, rule),
                rule.weight / heaviest,
            )
            for name, rule in named
        ]

    def _outcomes(self, name: str, rule: fl.Rule) -> list[int]:
        if self.model.combination == "winner":
            return []
        names = [name] * len(self.outputs)
        if rule.labels is not None:
            pairs = zip(self.model.schema.outputs, rule.labels, strict=True)
            names = [self.model.partitions[output.name].names[label] for output, label in pairs]
        triples = zip(self.outputs, names, rule.consequent, strict=True)
        return [output.term(word, (value,)) for output, word, value in triples]

    def _terms(self, condition: Condition) -> list[int]:
        model = self.model
        variable = self.inputs[self._positions[condition.column]]
        if isinstance(condition, fl.OneOf):
            categories = model.schema[condition.column].categories
            return [
                variable.term(categories[code], (code - 0.5, code - 0.25, code + 0.25, code + 0.5))
                for code in sorted(set(map(categories.index, condition.categories)))
            ]
        if isinstance(condition, fl.Labels):
            corners = model.partitions[condition.column].corners(condition.first, condition.last)
            name = set_text(model, condition)
        else:
            corners, name = condition[1:], f"set_{len(variable.terms) + 1}"
        if not model.else_weight:
            corners = _without_noise(variable, corners)
        return [variable.term(name, corners)]

    def _input_notes(self) -> list[str]:
        notes, used = [], set(self.model.variables)
        if unused := [v.name for v, c in self._pairs() if c.name not in used]:
            notes.append(f"No rule reads {', '.join(unused)}.")
        for variable, column in self._pairs():
            if column.categories:
                codes = (f"{code} = {quoted(text)}" for code, text in enumerate(column.categories))
                notes.append(f"Give {variable.name} as a code: {', '.join(codes)}, -1 = any other.")
        if fills := [f"{v.name} = {c.fill!r}" for v, c in self._pairs() if c.name in used]:
            notes.append(f"Gaps are not filled here. The model uses {', '.join(fills)}.")
        return notes

    def _pairs(self) -> list[tuple[Variable, Column]]:
        return list(zip(self.inputs, self._columns, strict=True))


def _in_order(model: fl.FuzzyModel) -> list[Condition]:
    """The distinct conditions, with labels from low to high."""
    return sorted(model.conditions, key=lambda c: c[1:] if isinstance(c, fl.Labels) else ())


def _without_noise(variable: Variable, corners: Corners) -> Corners:
    """Feet drawn in by a rounding error, as the model takes so small a membership for zero.

    Otherwise a value that lies on a foot, but for rounding, would fire a rule in place of ELSE.
    Drawing them in by all of `NOISE` would show in the predictions of a target in the millions.
    """
    a, b, c, d = corners
    rounding = _ROUNDING_STEPS * ulp(max(abs(variable.low), abs(variable.high)))
    left = a + min(rounding, (b - a) * NOISE) if isfinite(a) else a
    right = d - min(rounding, (d - c) * NOISE) if isfinite(d) else d
    return left, b, c, right
