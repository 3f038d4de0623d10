"""The FuzzyLite Language."""

from collections.abc import Iterator
from math import isinf

import fuzzylab as fl
from fuzzylab_plugins.export.sugeno import SugenoRule, System, Variable

# A rule's parser takes these for keywords, hedges or functions wherever they stand.
_RESERVED = frozenset(
    """if is then and or with any extremely not seldom somewhat very
    abs acos acosh asin asinh atan atan2 atanh ceil cos cosh eq exp fabs floor fmod ge gt le log
    log10 log1p lt max min neq pi pow round sin sinh sqrt tan tanh""".split()  # noqa: SIM905
)
_T_NORMS = {"min": "Minimum", "product": "AlgebraicProduct"}


def fll(model: fl.FuzzyModel) -> str:
    """An engine for fuzzylite that predicts as the model does on every row without gaps."""
    system = System(model, _RESERVED, model.else_weight)
    winner = model.combination == "winner"
    lines = [f"# {note}" for note in system.notes]
    if winner:
        lines.append("# The single winner needs a fuzzylite that aggregates by term, as 8.0 does.")
    lines.append("Engine: fuzzylab")
    for variable in system.inputs:
        lines += _variable("InputVariable", variable, "true")
        for name, corners in zip(variable.term_names, variable.terms, strict=True):
            lines.append(f"  term: {name} {_shape(*corners)}")
    for variable, default in zip(system.outputs, model.default, strict=True):
        lines += [
            *_variable("OutputVariable", variable, "false"),
            f"  aggregation: {'Maximum' if winner else 'none'}",
            "  defuzzifier: WeightedAverage TakagiSugeno",
            f"  default: {default!r}",
            "  lock-previous: false",
        ]
        for name, (value,) in zip(variable.term_names, variable.terms, strict=True):
            lines.append(f"  term: {name} Constant {value!r}")
    lines += [
        "RuleBlock: rules",
        "  enabled: true",
        f"  conjunction: {_T_NORMS[model.t_norm]}",
        "  disjunction: Maximum",
        "  implication: none",
        "  activation: General",
        *(
            f"  rule: {_rule(system, rule)}"
            for rule in (_votes(system) if winner else system.rules)
        ),
    ]
    return "\n".join(lines) + "\n"


def _variable(kind: str, variable: Variable, clipped: str) -> list[str]:
    return [
        f"{kind}: {variable.name}",
        "  enabled: true",
        f"  range: {variable.low!r} {variable.high!r}",
        f"  lock-range: {clipped}",
    ]


def _shape(a: float, b: float, c: float, d: float) -> str:
    if isinf(a) != isinf(d):
        return f"Ramp {d!r} {c!r}" if isinf(a) else f"Ramp {a!r} {b!r}"
    return f"Trapezoid {a!r} {b!r} {c!r} {d!r}"


def _votes(system: System) -> Iterator[SugenoRule]:
    """A rule for each class that a rule votes for. Aggregation keeps each class's strongest."""
    model = system.model
    consequents = [rule.consequent for rule in model.rules] or [model.default]
    for rule, shares in zip(system.rules, consequents, strict=True):
        for voter, share in enumerate(shares):
            if share:
                yield SugenoRule(rule.conditions, [voter] * len(shares), rule.weight * share)


def _rule(system: System, rule: SugenoRule) -> str:
    def says(variable: Variable, term: int) -> str:
        return f"{variable.name} is {variable.term_names[term]}"

    conditions = []
    for position, terms in rule.conditions.items():
        either = " or ".join(says(system.inputs[position], term) for term in terms)
        conditions.append(either if len(terms) == 1 else f"( {either} )")
    outcomes = " and ".join(map(says, system.outputs, rule.outcomes, strict=True))
    weight = "" if rule.weight == 1 else f" with {rule.weight!r}"
    return f"if {' and '.join(conditions)} then {outcomes}{weight}"
