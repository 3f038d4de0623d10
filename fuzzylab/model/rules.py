"""Rules, as plain immutable values in the data's units."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fuzzylab.data.schema import Schema
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.consequents import ClassShares, Constant, Odds, OutputLabel
from fuzzylab.model.observed import Observed


class Rule(NamedTuple):
    """IF every condition holds THEN the consequent.

    Two rules that say the same are equal, whatever was observed of them.

    Attributes:
        conditions: at most one a column.
        consequent: a tuple with a number an output or a class, or with a `Consequent` in place of
            an output's numbers. A model also accepts the one entry for one output.
        weight: multiplies the rule's firing strength.
        labels: for a Mamdani rule, each output's label, whose centroid is the consequent.
        share: the part of the training rows that the rule covers, where it is known.
        observed: those rows and their outcome, where they are known.
    """

    conditions: tuple[Condition, ...]
    consequent: Any
    weight: float = 1.0
    labels: tuple[int, ...] | None = None
    share: float | None = None
    observed: Observed | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self[:4] == other[:4]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:4])


def outcomes_of(rule: Rule, schema: Schema, adds_up: bool) -> tuple[Consequent, ...]:
    """What a checked rule says of each output, as parts."""
    values = rule.consequent
    if schema.classes and not isinstance(values[0], Consequent):
        return (Odds(values) if adds_up else ClassShares(values),)
    if rule.labels is not None:
        return tuple(map(OutputLabel, values, rule.labels, strict=True))
    return tuple(value if isinstance(value, Consequent) else Constant(value) for value in values)


def with_outcomes(rule: Rule, outcomes: Iterable[Consequent]) -> Rule:
    """The inverse of `outcomes_of`."""
    entries, labels = zip(*(outcome.stored() for outcome in outcomes), strict=True)
    return rule._replace(consequent=sum(entries, ()), labels=None if None in labels else labels)
