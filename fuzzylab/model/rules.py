"""Conditions and rules, as plain immutable values in the data's units."""

from typing import Any, NamedTuple


class Labels(NamedTuple):
    """The labels `first` to `last`, counted from 0, of the model's partition of a column."""

    column: str
    first: int
    last: int


class Trapezoid(NamedTuple):
    """A rule's own fuzzy set: it rises from a to b, is 1 up to c, and falls to 0 at d."""

    column: str
    a: float
    b: float
    c: float
    d: float


class OneOf(NamedTuple):
    """A set of categories."""

    column: str
    categories: tuple[str, ...]


Condition = Labels | Trapezoid | OneOf


class Rule(NamedTuple):
    """IF every condition holds THEN the consequent.

    Attributes:
        conditions: at most one a column.
        consequent: a tuple with a number an output, or a share a class. A model also accepts
            one number for one output.
        weight: multiplies the rule's firing strength.
        labels: for a Mamdani rule, each output's label, whose centroid is the consequent.
        share: the part of the training rows that the rule covers, where it is known.
    """

    conditions: tuple[Condition, ...]
    consequent: Any
    weight: float = 1.0
    labels: tuple[int, ...] | None = None
    share: float | None = None
