"""A model as a Sugeno or a Mamdani system, which is what both fuzzylite and MATLAB can run."""

from collections.abc import Collection
from typing import NamedTuple

import fuzzylab as fl
from fuzzylab.kit import UNSEEN, Column, quoted, size_text
from fuzzylab_plugins.export.naming import identifiers
from fuzzylab_plugins.export.terms import (
    EVERYWHERE,
    Term,
    Variable,
    condition_terms,
    outcome_term,
)


class SystemRule(NamedTuple):
    """`conditions` gives, by input, terms of which any may hold; `outcomes` a term an output."""

    conditions: dict[int, list[int]]
    outcomes: list[int]
    weight: float


class System:
    """Every input of the model, in the table's order, and an output for each target or class.

    Neither program has gaps, so each input that a rule asks for one gets a flag, after the others.

    Attributes:
        rules: the last is ELSE, if it has a weight, or the start. Weights are at most 1, except
            in a Mamdani system, where scaling them would change the outputs.
        notes: what a user of the export must know, a sentence a line.
    """

    def __init__(self, model: fl.FuzzyModel, reserved: Collection[str], else_weight: float) -> None:
        self.model, schema = model, model.schema
        self.is_mamdani = model.combination == "centre_of_gravity"
        self._columns = [  # one that no rule reads keeps its place, but tells nothing of its values
            schema[name] if name in model.variables else Column(name, 0.0, 1.0, 0.0)
            for name in schema.names or ["unused"]
        ]
        self._positions = {column.name: n for n, column in enumerate(self._columns)}
        asked = {c.column for c in model.conditions if type(c) is fl.Missing}
        flagged = [name for name in self._positions if name in asked]
        self._flags = {name: n for n, name in enumerate(flagged, len(self._columns))}
        meaning = "score" if model.adds_up else "probability"
        targets = [f"{meaning}_{label}" for label in schema.classes]
        targets = targets or [output.name for output in schema.outputs]
        originals = [*(column.name for column in self._columns), *targets]
        names = identifiers([*originals, *(f"{name}_missing" for name in flagged)], "x", reserved)
        names, flag_names = names[: len(originals)], names[len(originals) :]
        self.inputs = [
            Variable(name, UNSEEN if c.categories else c.low, c.high, not c.open_ended)
            for name, c in zip(names, self._columns, strict=False)
        ]
        ranges = zip(names[len(self.inputs) :], self._ranges(), strict=True)
        self.outputs = [Variable(name, *bounds) for name, bounds in ranges]
        self.inputs += [Variable(name, 0.0, 1.0, True) for name in flag_names]
        if model.combination == "winner":
            self._add_votes()
        self.rules = self._rules(1.0 if model.adds_up else else_weight)
        for variable in self.inputs:
            if not variable.terms:  # neither program takes an input without terms
                variable.term("anything", EVERYWHERE)
        for variable in self.outputs:
            constants = [term.numbers[0] for term in variable.terms if term.shape == "constant"]
            ends = [variable.low, variable.high, *([] if variable.is_clipped else constants)]
            variable.low, variable.high = min(ends), max(ends)
        for variable in self.inputs + self.outputs:
            variable.term_names = identifiers(variable.term_names, "is", reserved)
        pairs = zip(names, originals, strict=True)
        renamed = [f"{new} stands for {quoted(old)}." for new, old in pairs if new != old]
        self.notes = [f"Made by fuzzylab: {size_text(model)}.", *renamed, *self._input_notes()]
        if schema.classes:
            self.notes.append(f"Each output is a class's {meaning}. {decision_text(model)}")
            self.notes += ["The probabilities are the softmax of the scores."] * model.adds_up

    def _ranges(self) -> list[tuple[float, float, bool]]:
        """For each output: its ends, and whether it is clipped to them."""
        model = self.model
        if model.schema.classes:
            return [(0.0, 1.0, False)] * len(model.schema.classes)
        if self.is_mamdani and model.rules:
            return [(*domain.extent, False) for domain in model.domains.outputs]
        return [(o.low, o.high, model.adds_up and not o.open_ended) for o in model.schema.outputs]

    def _add_votes(self) -> None:
        """A term a class on each output: 1 for its own. Their weighted mean is its share."""
        for position, output in enumerate(self.outputs):
            for voter, label in enumerate(self.model.schema.classes):
                output.terms.append(Term("constant", (float(voter == position),)))
                output.term_names.append(f"vote_{label}")

    def _rules(self, else_weight: float) -> list[SystemRule]:
        model = self.model
        heaviest = max([1.0, else_weight, *(rule.weight for rule in model.rules)])
        has_cliffs = not (model.else_weight or model.adds_up)
        terms = {
            c: condition_terms(c, model.domains[c.column], self.inputs[self._input(c)], has_cliffs)
            for c in _in_order(model)
        }
        named = [(f"rule_{number}", rule) for number, rule in enumerate(model.rules, 1)]
        if else_weight or not named:
            always = fl.Rule((), model.default, else_weight if named else 1.0)
            named.append(("start" if model.adds_up else "otherwise", always))
        return [
            SystemRule(
                {self._input(c): terms[c] for c in rule.conditions}
                or {0: [self.inputs[0].term("anything", EVERYWHERE)]},
                self._outcomes(name, rule),
                1.0 if model.adds_up else rule.weight / (1.0 if self.is_mamdani else heaviest),
            )
            for name, rule in named
        ]

    def _input(self, condition: fl.Condition) -> int:
        return (self._flags if type(condition) is fl.Missing else self._positions)[condition.column]

    def _outcomes(self, name: str, rule: fl.Rule) -> list[int]:
        model = self.model
        if model.combination == "winner":
            if model.varying:
                outcome_term(model.varying[0], 1.0, [])  # refuses it by name
            return []
        names = [name] * len(self.outputs)
        if rule.labels is not None:
            pairs = zip(model.domains.outputs, rule.labels, strict=True)
            names = [domain.words[label] for domain, label in pairs]
        if self.is_mamdani and model.rules:
            terms = [self._label_term(rule, output) for output in range(len(self.outputs))]
        else:
            factor = rule.weight if model.adds_up else 1.0
            inputs = [*self._positions, *[None] * len(self._flags)]
            terms = [outcome_term(entry, factor, inputs) for entry in rule.consequent]
        return list(map(Variable.term, self.outputs, names, terms, strict=True))

    def _label_term(self, rule: fl.Rule, output: int) -> Term:
        """The rule's label; for ELSE, the widest box whose centroid is its value."""
        if rule.labels is not None:
            label = rule.labels[output]
            return Term(
                "trapezoid", self.model.domains.outputs[output].labels.corners(label, label)
            )
        variable, value = self.outputs[output], rule.consequent[output]
        reach = max(0.0, min(value - variable.low, variable.high - value))
        return Term("trapezoid", (value - reach, value - reach, value + reach, value + reach))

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
        for name, position in self._flags.items():
            flag, own = self.inputs[position].name, self.inputs[self._positions[name]].name
            notes.append(f"Give {flag} as 1 where {own} had a gap before you filled it, else as 0.")
        return notes

    def _pairs(self) -> list[tuple[Variable, Column]]:
        return list(zip(self.inputs, self._columns, strict=False))


def decision_text(model: fl.FuzzyModel) -> str:
    """How a class follows from the probabilities."""
    if model.threshold is None:
        return "The first largest one wins."
    first, second = (quoted(str(label)) for label in model.schema.classes)
    return f"Predict {second} if its probability is at least {model.threshold!r}, else {first}."


def _in_order(model: fl.FuzzyModel) -> list[fl.Condition]:
    """The distinct conditions, with labels from low to high."""
    return sorted(model.conditions, key=lambda c: (c.first, c.last) if type(c) is fl.Labels else ())
