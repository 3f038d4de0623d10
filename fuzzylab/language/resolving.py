"""Written rules and labels, given their meaning by a model's columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError, choices
from fuzzylab.io.spelling import category_text
from fuzzylab.language import syntax
from fuzzylab.language.syntax import Clause, WrittenRule, unmasked
from fuzzylab.model import checks
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule, Trapezoid

_OPEN_RUN = syntax.pattern(r"at (least|most) (.+)")
_TO = syntax.pattern(" to ")
_PERCENT_SLACK = 2.0


def numeric_column(schema: Schema, name: str) -> Column:
    """The column that is to have a partition."""
    numeric = [column.name for column in schema.variables if not column.categories]
    if name not in numeric:
        raise ModelError(f"There is no numeric column {name!r}. {choices(name, numeric)}")
    return schema[name]


def closed_partition(cores: Any, names: Sequence[str], low: float, high: float) -> Partition:
    """A partition whose unwritten outer edges are `low` and `high`, as far as its cores allow."""
    edges = np.array(cores, dtype=float).ravel()
    if np.isnan(edges[0]):
        edges[0] = np.fmin(low, edges[1])
    if np.isnan(edges[-1]):
        edges[-1] = max(high, edges[-2])
    return Partition(edges.reshape(-1, 2), names)


def centroid(partition: Partition, label: int, column: Column) -> float:
    """A label's centre of gravity, over the column's range."""
    low, high = min(column.low, partition.cores[0, 0]), max(column.high, partition.cores[-1, 1])
    a, b, c, d = np.clip(partition.corners(label, label), low, high).tolist()
    areas = (b - a) / 2, c - b, (d - c) / 2
    centres = b - (b - a) / 3, (b + c) / 2, c + (d - c) / 3
    return float(np.average(centres, weights=areas)) if d > a else a


def widened(
    schema: Schema, partitions: Mapping[str, Partition], conditions: Iterable[Condition]
) -> Schema:
    """The schema with ranges that reach these fuzzy sets, which could otherwise never be true."""
    reached: dict[str, list[float]] = {
        name: partition.cores.ravel().tolist() for name, partition in partitions.items()
    }
    for condition in conditions:
        if isinstance(condition, Trapezoid):
            column = schema[condition.column]
            nearest = np.clip([column.low, column.high], condition.b, condition.c)
            reached.setdefault(column.name, []).extend(nearest.tolist())
    inputs = []
    for column in schema.inputs:
        values = [column.low, column.high, *reached.get(column.name, ())]
        inputs.append(replace(column, low=min(values), high=max(values)))
    return schema if tuple(inputs) == schema.inputs else replace(schema, inputs=tuple(inputs))


class Resolver:
    """Turns written rules into `Rule`s for one schema and its partitions."""

    def __init__(self, schema: Schema, partitions: Mapping[str, Partition]) -> None:
        self.schema, self.partitions = schema, partitions
        self._inputs = {column.name: column for column in schema.inputs}
        self._classes = {
            spell(label): code
            for spell in (category_text, str)
            for code, label in enumerate(schema.classes)
        }
        self._conditions: dict[Clause, Condition] = {}

    def rule(self, written: WrittenRule, usual_weight: float = 1.0) -> Rule:
        """The rule as it stands in the text; `check` it before use."""
        with syntax.on_line(written.line):
            for clause in written.conditions:
                if clause not in self._conditions:
                    self._conditions[clause] = self._condition(clause)
            conditions = tuple(self._conditions[clause] for clause in written.conditions)
            consequent, labels = self._consequent(written.outcomes)
        weight = usual_weight if written.weight is None else written.weight
        return Rule(conditions, consequent, weight, labels)

    def check(self, rule: Rule, line: int) -> None:
        """Refuse a rule that is malformed, or whose output label contradicts its number."""
        with syntax.on_line(line):
            try:
                checks.checked_rules(self.schema, [rule], self.partitions)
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
        if name not in self._inputs:
            raise ModelError(f"There is no input {name!r}. {choices(name, self._inputs)}")
        if self._inputs[name].categories:
            return OneOf(name, self._categories(self._inputs[name], phrase))
        if found := syntax.TRAPEZOID.fullmatch(phrase):
            b, c, a, d = found.groups()
            return Trapezoid(name, float(a), float(b), float(c or b), float(d))
        return Labels(name, *self._run(name, phrase))

    def _categories(self, column: Column, phrase: str) -> tuple[str, ...]:
        if found := syntax.ONE_OF.fullmatch(phrase):
            named = tuple(dict.fromkeys(map(unmasked, syntax.listed(found[1]))))
        else:
            named = (unmasked(phrase),)
        if named[0] not in column.categories and (found := syntax.NEGATION.fullmatch(phrase)):
            excluded = self._categories(column, found[1])
            return tuple(category for category in column.categories if category not in excluded)
        for category in named:
            if category not in column.categories:
                hint = choices(category, column.categories)
                raise ModelError(f"{column.name!r} has no category {category!r}. {hint}")
        return named

    def _run(self, name: str, phrase: str) -> tuple[int, int]:
        words = self._partition(name).names
        last = len(words) - 1
        if (found := _OPEN_RUN.fullmatch(phrase)) and unmasked(found[2]) in words:
            label = words.index(unmasked(found[2]))
            return (label, last) if found[1].lower() == "least" else (0, label)
        ends = [unmasked(end) for end in _TO.split(phrase)]
        if len(ends) == 2 and set(ends) <= set(words):
            return words.index(ends[0]), words.index(ends[1])
        if unmasked(phrase) not in words and (found := syntax.NEGATION.fullmatch(phrase)):
            first, end = self._run(name, found[1])
            if (first == 0) == (end == last):
                raise ModelError(f"'not' needs an outer label of {name!r}; write two rules.")
            return (end + 1, last) if first == 0 else (0, first - 1)
        return (self._label(name, phrase),) * 2

    def _partition(self, name: str) -> Partition:
        if name not in self.partitions:
            raise ModelError(
                f"{name!r} has no labels. Add a line such as '{name}: low up to 1; high from 5'."
            )
        return self.partitions[name]

    def _label(self, name: str, phrase: str) -> int:
        words, word = self._partition(name).names, unmasked(phrase)
        if word not in words:
            raise ModelError(f"{name!r} has no label {word!r}. {choices(word, words)}")
        return words.index(word)

    def _consequent(
        self, outcomes: Sequence[Clause]
    ) -> tuple[tuple[float, ...], tuple[int, ...] | None]:
        phrases, names = dict(outcomes), [output.name for output in self.schema.outputs]
        for name in phrases:
            if name not in names:
                raise ModelError(f"There is no output {name!r}. {choices(name, names)}")
        for name in names:
            if name not in phrases:
                raise ModelError(f"The rule says nothing of the output {name!r}.")
        if self.schema.classes:
            return self._class_shares(phrases[names[0]]), None
        values, labels = zip(*(self._value(name, phrases[name]) for name in names), strict=True)
        return values, None if None in labels else labels

    def _value(self, name: str, phrase: str) -> tuple[float, int | None]:
        if syntax.VALUE.fullmatch(phrase):
            return float(phrase), None
        if found := syntax.LABELLED_VALUE.fullmatch(phrase):
            return float(found[2]), self._label(name, found[1])
        if name not in self.partitions:
            raise ModelError(f"{name!r} has no labels, and {unmasked(phrase)!r:.40} is no number.")
        label = self._label(name, phrase)
        return centroid(self.partitions[name], label, self.schema[name]), label

    def _class_shares(self, phrase: str) -> tuple[float, ...]:
        shares = np.zeros(len(self.schema.classes))
        named = class_percentages(phrase)
        for word, percent in named:
            if word not in self._classes:
                raise ModelError(
                    f"There is no class {word!r}. {choices(word, self.schema.classes)}"
                )
            shares[self._classes[word]] += percent
        if not (shares.any() and abs(shares.sum() - 100) <= _PERCENT_SLACK + len(named) / 2):
            raise ModelError(f"The classes' shares add up to {shares.sum():g}%, not 100%.")
        return tuple((shares / shares.sum()).tolist())


def class_percentages(phrase: str) -> list[tuple[str, float]]:
    """The classes that a consequent names, each with its percentage."""
    items = [syntax.CLASS_SHARE.fullmatch(item) for item in syntax.listed(phrase)]
    shares = [(unmasked(found[1]), float(found[2])) for found in items if found]
    return shares if len(shares) == len(items) else [(unmasked(phrase), 100.0)]
