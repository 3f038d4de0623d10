"""What makes a model well formed. The kernels rely on it, so every model passes through here."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from fuzzylab.common.limits import MAX_RULES
from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError, choices
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.domain import Domain, Domains, number
from fuzzylab.model.observed import Observed
from fuzzylab.model.rules import Rule, outcomes_of, with_outcomes

_COLUMN = attrgetter("column")


def checked_numbers(domains: Domains, given: Any, adds_up: bool) -> tuple[float, ...]:
    """A consequent that is the same on every row."""
    schema = domains.schema
    values = tuple([number(value, "A consequent") for value in _entries(given)])
    if len(values) != schema.n_scores:
        raise ModelError(f"A consequent needs {schema.n_scores} values, not {len(values)}.")
    if schema.classes:
        outcomes_of(Rule((), values), schema, adds_up)[0].check(domains.outputs[0])
    return values


def checked_rules(domains: Domains, rules: Sequence[Rule], adds_up: bool) -> tuple[Rule, ...]:
    """The rules, holding plain Python values alone. Equal conditions become one object."""
    if len(rules) > MAX_RULES:
        raise ModelError(f"The model has {len(rules):,} rules; the limit is {MAX_RULES:,}.")
    by_identity: dict[int, Condition] = {}  # much quicker than by value
    by_value: dict[Condition, Condition] = {}
    alive = []  # or an identity could pass to another object

    def first_seen(given: Condition) -> Condition:
        alive.append(given)
        condition = _condition(domains, given)
        return by_identity.setdefault(id(given), by_value.setdefault(condition, condition))

    checked = []
    for position, rule in enumerate(rules, 1):
        try:
            given = tuple(rule.conditions)
            try:
                conditions = tuple(map(by_identity.__getitem__, map(id, given)))
            except KeyError:
                conditions = tuple([by_identity.get(id(c)) or first_seen(c) for c in given])
            if len(set(map(_COLUMN, conditions))) < len(conditions):
                raise ModelError("Two conditions are on one column.")
            checked.append(_rule(domains, conditions, rule, adds_up))
        except ModelError as error:
            raise ModelError(f"Rule {position}: {error}") from None
    return tuple(checked)


def checked_figures(schema: Schema, given: Any) -> Observed | None:
    if given is not None and not isinstance(given, Observed):
        raise ModelError(f"observed must be an Observed or None, not {given!r:.60}.")
    return given and given.checked(schema)


def check_input(schema: Schema, name: Any) -> None:
    if not isinstance(name, str) or schema.index.get(name, len(schema.inputs)) >= len(
        schema.inputs
    ):
        names = (column.name for column in schema.inputs)
        raise ModelError(f"There is no input {name!r:.80}. {choices(name, names)}")


def check_outcome(outcome: Consequent, domain: Domain, adds_up: bool) -> None:
    """Refuse a kind of consequent that is for other models."""
    kind = f"A consequent of the kind {type(outcome).__name__}"
    if outcome.categorical != bool(domain.column.categories):
        raise ModelError(f"{kind} is for {'classes' if outcome.categorical else 'numbers'}.")
    if outcome.is_effect not in (None, adds_up):
        example = "odds of CLASS x 2" if adds_up else "OUTPUT is CLASS"
        raise ModelError(
            f"{kind} is not for rules that {'add up' if adds_up else 'vote'}. Write: THEN {example}"
        )


def _entries(given: Any) -> Any:
    return given if isinstance(given, (tuple, Iterable)) else (given,)


def _rule(domains: Domains, conditions: tuple[Condition, ...], rule: Rule, adds_up: bool) -> Rule:
    weight = number(rule.weight, "A weight")
    if weight <= 0:
        raise ModelError(f"A weight must be positive, not {weight}.")
    share = None if rule.share is None else number(rule.share, "A share of rows")
    entries = tuple(_entries(rule.consequent))
    labels, observed = rule.labels, checked_figures(domains.schema, rule.observed)
    if {*map(type, entries)} != {float} and any(isinstance(e, Consequent) for e in entries):
        rule = Rule(conditions, entries, weight, labels, share, observed)
        rule = with_outcomes(rule, _outcomes(domains, rule, adds_up))
        if any(isinstance(entry, Consequent) for entry in rule.consequent):
            return rule
        entries, labels = rule.consequent, rule.labels
    if labels is not None:
        if domains.schema.classes or len(labels) != len(domains.outputs):
            raise ModelError("A Mamdani rule needs one label for each numeric output.")
        labels = tuple(map(Domain.label, domains.outputs, labels, strict=True))
    values = checked_numbers(domains, entries, adds_up)
    return Rule(conditions, values, weight, labels, share, observed)


def _outcomes(domains: Domains, rule: Rule, adds_up: bool) -> Iterable[Consequent]:
    if rule.labels is not None or len(rule.consequent) != len(domains.outputs):
        raise ModelError("A rule with a Consequent needs one entry for each output, and no labels.")
    outcomes = outcomes_of(rule, domains.schema, adds_up)
    for outcome, domain in zip(outcomes, domains.outputs, strict=True):
        check_outcome(outcome, domain, adds_up)
        for name in outcome.inputs:
            check_input(domains.schema, name)
        yield outcome.checked(domain)


def _condition(domains: Domains, given: Condition) -> Condition:
    if not isinstance(given, Condition):
        raise ModelError(f"{given!r:.60} is not a Condition, such as Labels, Trapezoid or OneOf.")
    check_input(domains.schema, given.column)
    domain = domains[given.column]
    if given.categorical not in (None, has_categories := bool(domain.column.categories)):
        needs = "a set of categories" if has_categories else "labels or a fuzzy set"
        raise ModelError(f"A condition on {given.column!r} must be {needs}.")
    return given.checked(domain)


def checked_threshold(schema: Schema, threshold: Any) -> float | None:
    if threshold is None:
        return None
    if len(schema.classes) != 2:
        raise ModelError("A threshold is for a model of two classes.")
    if not 0 <= (chance := number(threshold, "A threshold")) <= 1:
        raise ModelError(f"A threshold is a chance from 0 to 1, not {chance:g}.")
    return chance


def checked_signs(schema: Schema, kept: Mapping[Any, Any]) -> dict[Any, tuple[float, ...]]:
    checked = {key: tuple([number(sign, "A sign") for sign in own]) for key, own in kept.items()}
    if any(len(signs) != schema.n_scores for signs in checked.values()):
        raise ModelError("A kept rule needs a sign for each output or class.")
    return checked
