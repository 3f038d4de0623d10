"""Written rules and labels, given their meaning by a model's columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError, choices
from fuzzylab.language.syntax import SOLE_OUTPUT, Clause, WrittenRule, on_line
from fuzzylab.model import checks, lookup
from fuzzylab.model.combination import Combination
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.consequents import Constant
from fuzzylab.model.domain import Domain, Domains, number
from fuzzylab.model.partition import Partition
from fuzzylab.model.phrases import NEGATION, VALUE, unmasked
from fuzzylab.model.rules import Rule, with_outcomes
from fuzzylab.model.words import fill_text


def numeric_column(schema: Schema, name: str) -> Column:
    """The column that is to have a partition."""
    numeric = [column.name for column in schema.variables if not column.categories]
    if name not in numeric:
        raise ModelError(f"There is no numeric column {name!r}. {choices(name, numeric)}")
    return schema[name]


def check_categorical(schema: Schema, lines: Mapping[str, int]) -> None:
    """Refuse a line that says of a numeric column that it holds categories or classes."""
    for column in schema.variables:
        if column.name in lines and not column.categories:
            with on_line(lines[column.name]):
                raise ModelError(f"{column.name!r} holds numbers.")


def closed_partition(cores: Any, names: Sequence[str], low: float, high: float) -> Partition:
    """A partition whose unwritten outer edges are `low` and `high`, as far as its cores allow."""
    edges = np.array(cores, dtype=float).ravel()
    if np.isnan(edges[0]):
        edges[0] = np.fmin(low, edges[1])
    if np.isnan(edges[-1]):
        edges[-1] = max(high, edges[-2])
    return Partition(edges.reshape(-1, 2), names)


def widened(
    schema: Schema, partitions: Mapping[str, Partition], conditions: Iterable[Condition]
) -> Schema:
    """The schema with ranges that reach these fuzzy sets, which could otherwise never be true."""
    reached: dict[str, list[float]] = {
        name: partition.cores.ravel().tolist() for name, partition in partitions.items()
    }
    for condition in conditions:
        if condition.is_own_set:
            column = schema[condition.column]
            _, b, c, _ = condition.corners(Domain(column, partitions.get(column.name), schema))
            nearest = np.clip([column.low, column.high], b, c)
            reached.setdefault(column.name, []).extend(nearest.tolist())
    inputs = []
    for column in schema.inputs:
        values = [column.low, column.high, *reached.get(column.name, ())]
        inputs.append(replace(column, low=min(values), high=max(values)))
    return schema if tuple(inputs) == schema.inputs else replace(schema, inputs=tuple(inputs))


def with_ranges(schema: Schema, ranges: Mapping[str, tuple[float, float]]) -> Schema:
    """The schema in which these outputs stay between the given ends."""
    outputs = {output.name: output for output in schema.outputs if not output.categories}
    for name, ends in ranges.items():
        if name not in outputs:
            raise ModelError(f"There is no numeric output {name!r}. {choices(name, outputs)}")
        low, high = (number(end, f"An end of the range of {name!r}") for end in ends)
        outputs[name] = Column(name, low, high, min(max(outputs[name].fill, low), high))
    return replace(schema, outputs=tuple(outputs.values())) if ranges else schema


def with_fills(schema: Schema, fills: Mapping[str, str], drafted: bool = False) -> Schema:
    """The schema in which gaps count as these values. One that prints alike keeps its digits."""
    inputs = {column.name: column for column in schema.inputs}
    for name, value in fills.items():
        if name not in inputs:
            raise ModelError(f"There is no input {name!r}. {choices(name, inputs)}")
        column = inputs[name]
        if column.categories:
            known = tuple(sorted({*column.categories, value})) if drafted else column.categories
            if value not in known:
                raise ModelError(f"{name!r} has no category {value!r}. {choices(value, known)}")
            column = Column.of_categories(name, known, known.index(value))
        elif not VALUE.fullmatch(value):
            raise ModelError(f"A gap in {name!r} must count as a number, not as {value!r:.40}.")
        elif value != fill_text(column):
            fill = number(float(value), f"What a gap in {name!r} counts as")
            low, high = min(column.low, fill), max(column.high, fill)
            column = replace(column, low=low, high=high, fill=fill)
        inputs[name] = replace(column, had_gaps=True)
    return replace(schema, inputs=tuple(inputs.values())) if fills else schema


def threshold_of(schema: Schema, written: tuple[str, str] | None) -> float | None:
    if written is None:
        return None
    word, percent = written
    if len(schema.classes) == 2 and word != (second := str(schema.classes[1])):
        raise ModelError(f"A threshold is on the chance of the second class, {second!r}.")
    return float(f"{float(percent) / 100:.15g}")


class Reader:
    """Asks each registered kind of condition, or of consequent, whether a phrase is its own."""

    def __init__(self, kind: str) -> None:
        self.kind, self.classes = kind, lookup.parts(kind)

    def find(self, phrase: str, domain: Domain) -> Any:
        """The part that has these words, or None."""
        categorical = bool(domain.column.categories)
        found = {
            name: part
            for name, cls in self.classes.items()
            if cls.categorical in (None, categorical) and (part := cls.parse(phrase, domain))
        }
        if len(found) > 1:
            kinds = " and ".join(map(repr, found))
            raise ModelError(f"The {self.kind}s {kinds} both read {unmasked(phrase)!r:.60}.")
        return next(iter(found.values()), None)


class Resolver:
    """Turns written rules into `Rule`s for one schema, its partitions and a combination."""

    def __init__(
        self, schema: Schema, partitions: Mapping[str, Partition], combination: str
    ) -> None:
        self.schema, self.partitions = schema, partitions
        self.domains = Domains(schema, partitions)
        self.combination: Combination = lookup.part("combination", combination)()
        self._asked, self._said = Reader("condition"), Reader("consequent")
        self._conditions: dict[Clause, Condition] = {}

    def rule(self, written: WrittenRule) -> Rule:
        """The rule as it stands in the text; `check` it before use."""
        with on_line(written.line):
            for clause in written.conditions:
                if clause not in self._conditions:
                    self._conditions[clause] = self._condition(clause)
            conditions = tuple(self._conditions[clause] for clause in written.conditions)
            outcomes = self._outcomes(written.outcomes, self.combination.adds_up)
        weight = 1.0 if written.weight is None else written.weight
        return with_outcomes(Rule(conditions, (), weight), outcomes)

    def otherwise(self, written: WrittenRule) -> Rule:
        """ELSE or the start, as a rule with the model's `default` and `else_weight`."""
        with on_line(written.line):
            rule = with_outcomes(Rule((), ()), self._outcomes(written.outcomes, False))
            if any(isinstance(entry, Consequent) for entry in rule.consequent):
                raise ModelError("ELSE, and the start, must be the same for every row.")
            if self.combination.adds_up and self.schema.classes and min(rule.consequent) <= 0:
                raise ModelError("The start must give each class a chance above 0%.")
        return rule._replace(
            consequent=self.default_for(rule.consequent), weight=written.weight or 0
        )

    def default_for(self, outputs: Sequence[float]) -> tuple[float, ...]:
        return tuple(self.combination.default_for(outputs, bool(self.schema.classes)))

    def check(self, rule: Rule, line: int) -> None:
        """Refuse a rule that is malformed, or whose output label contradicts its number."""
        with on_line(line):
            try:
                checks.checked_rules(self.domains, [rule], self.combination.adds_up)
            except ModelError as error:
                raise ModelError(str(error).removeprefix("Rule 1: ")) from None
            outcomes = zip(self.schema.outputs, rule.labels or (), rule.consequent, strict=False)
            for output, label, value in outcomes:
                partition = self.partitions[output.name]
                if partition.memberships(value)[label] < 0.5:  # a centroid has at least 2/3
                    raise ModelError(
                        f"{value:g} is not {partition.names[label]!r} for {output.name!r}. "
                        "Write the label or the number alone."
                    )

    def _condition(self, clause: Clause) -> Condition:
        name, phrase = clause
        checks.check_input(self.schema, name)
        domain = self.domains[name]
        if condition := self._asked.find(phrase, domain):
            return condition
        if not domain.words:
            raise ModelError(
                f"{name!r} has no labels. Add a line such as '{name}: low up to 1; high from 5'."
            )
        word = unmasked(found[1] if (found := NEGATION.fullmatch(phrase)) else phrase)
        noun = "category" if domain.column.categories else "label"
        raise ModelError(f"{name!r} has no {noun} {word!r:.80}. {choices(word, domain.words)}")

    def _outcomes(self, clauses: Sequence[Clause], are_effects: bool) -> list[Consequent]:
        phrases, names = dict(clauses), [output.name for output in self.schema.outputs]
        if SOLE_OUTPUT in phrases and SOLE_OUTPUT not in names:
            if len(names) > 1 or len(phrases) > 1:
                raise ModelError(f"Name the output, as in 'add 3 to {names[0]}'.")
            phrases = {names[0]: phrases[SOLE_OUTPUT]}
        for name in phrases:
            if name not in names:
                raise ModelError(f"There is no output {name!r}. {choices(name, names)}")
        for name in names:
            if name not in phrases and not are_effects:
                raise ModelError(f"The rule says nothing of the output {name!r}.")
        return [
            self._outcome(phrases[name], domain, are_effects) if name in phrases else Constant(0.0)
            for name, domain in zip(names, self.domains.outputs, strict=True)
        ]

    def _outcome(self, phrase: str, domain: Domain, is_effect: bool) -> Consequent:
        if outcome := self._said.find(phrase, domain):
            checks.check_outcome(outcome, domain, is_effect)
            return outcome
        name, word = domain.column.name, unmasked(phrase)
        if domain.column.categories:
            raise ModelError(f"There is no class {word!r:.80}. {choices(word, domain.words)}")
        if not domain.words:
            raise ModelError(f"{name!r} has no labels, and {word!r:.40} is no number or formula.")
        word = word.partition(" (")[0]
        raise ModelError(f"{name!r} has no label {word!r:.80}. {choices(word, domain.words)}")
