"""What makes a model well formed. The kernels rely on it, so every model passes through here."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import isclose
from numbers import Integral, Real
from typing import Any

from fuzzylab.common.limits import MAX_MAGNITUDE, MAX_RULES
from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError, choices
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule, Trapezoid

_LARGEST = MAX_MAGNITUDE * 1e3  # a fuzzy set may reach past the data


def number(value: Any, what: str) -> float:
    is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not (is_number and abs(value) <= _LARGEST):
        raise ModelError(f"{what} must be a finite number, not {value!r:.40}.")
    return float(value)


def checked_consequent(schema: Schema, consequent: Any) -> tuple[float, ...]:
    given = consequent if isinstance(consequent, tuple | Iterable) else (consequent,)
    values = tuple([number(value, "A consequent") for value in given])
    if len(values) != schema.n_scores:
        raise ModelError(f"A consequent needs {schema.n_scores} values, not {len(values)}.")
    if schema.classes and (min(values) < 0 or not isclose(sum(values), 1, abs_tol=1e-6)):
        raise ModelError(f"A consequent's class shares must add up to 1, not be {values}.")
    return values


def checked_rules(
    schema: Schema, rules: Sequence[Rule], partitions: Mapping[str, Partition]
) -> tuple[Rule, ...]:
    """The rules, holding plain Python values alone."""
    if len(rules) > MAX_RULES:
        raise ModelError(f"The model has {len(rules):,} rules; the limit is {MAX_RULES:,}.")
    known: dict[Condition, Condition] = {}
    checked = []
    for position, rule in enumerate(rules, 1):
        try:
            conditions = [
                known.get(given) or known.setdefault(given, _condition(schema, partitions, given))
                for given in rule.conditions
            ]
            if len({condition[0] for condition in conditions}) < len(conditions):
                raise ModelError("Two conditions are on one column.")
            checked.append(_rule(schema, partitions, tuple(conditions), rule))
        except ModelError as error:
            raise ModelError(f"Rule {position}: {error}") from None
    return tuple(checked)


def _rule(
    schema: Schema,
    partitions: Mapping[str, Partition],
    conditions: tuple[Condition, ...],
    rule: Rule,
) -> Rule:
    weight = number(rule.weight, "A weight")
    if weight <= 0:
        raise ModelError(f"A weight must be positive, not {weight}.")
    labels = rule.labels
    if labels is not None:
        if schema.classes or len(labels) != len(schema.outputs):
            raise ModelError("A Mamdani rule needs one label for each numeric output.")
        pairs = zip(schema.outputs, labels, strict=True)
        labels = tuple([_label(partitions, output.name, label) for output, label in pairs])
    share = None if rule.share is None else number(rule.share, "A share of rows")
    return Rule(conditions, checked_consequent(schema, rule.consequent), weight, labels, share)


def _condition(schema: Schema, partitions: Mapping[str, Partition], given: Condition) -> Condition:
    if not isinstance(given, Labels | Trapezoid | OneOf):
        raise ModelError(f"{given!r:.60} is not a Labels, Trapezoid or OneOf condition.")
    name = given.column
    if schema.index.get(name, len(schema.inputs)) >= len(schema.inputs):
        names = (column.name for column in schema.inputs)
        raise ModelError(f"There is no input {name!r}. {choices(name, names)}")
    categories = schema[name].categories
    if isinstance(given, OneOf) != bool(categories):
        needs = "a set of categories" if categories else "labels or a trapezoid"
        raise ModelError(f"A condition on {name!r} must be {needs}.")
    if isinstance(given, OneOf):
        for category in given.categories or ("",):
            if category not in categories:
                hint = choices(category, categories)
                raise ModelError(f"{name!r} has no category {category!r}. {hint}")
        return OneOf(name, tuple(given.categories))
    if isinstance(given, Labels):
        first, last = _label(partitions, name, given.first), _label(partitions, name, given.last)
        if first > last:
            raise ModelError(f"The labels of {name!r} run backwards.")
        return Labels(name, first, last)
    corners = [number(corner, f"A corner on {name!r}") for corner in given[1:]]
    if any(earlier > later for earlier, later in pairwise(corners)):
        raise ModelError(f"The corners on {name!r} must rise, not be {corners}.")
    return Trapezoid(name, *corners)


def _label(partitions: Mapping[str, Partition], name: str, label: Any) -> int:
    if name not in partitions:
        raise ModelError(f"{name!r} has no partition.")
    is_whole = type(label) is int or isinstance(label, Integral)
    if not (is_whole and 0 <= label < len(partitions[name])):
        raise ModelError(f"{name!r} has labels 0 to {len(partitions[name]) - 1}, not {label!r}.")
    return int(label)
