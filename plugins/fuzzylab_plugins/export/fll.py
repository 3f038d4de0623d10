"""The FuzzyLite Language."""

from collections.abc import Iterator
from math import isinf

import fuzzylab as fl
from fuzzylab_plugins.export.narrow import formula, is_narrow
from fuzzylab_plugins.export.system import System, SystemRule
from fuzzylab_plugins.export.terms import Term, Variable, word_for

# A rule's parser takes these for keywords, hedges or functions wherever they stand.
_RESERVED = frozenset(
    """if is then and or with any extremely not seldom somewhat very
    abs acos acosh asin asinh atan atan2 atanh ceil cos cosh eq exp fabs floor fmod ge gt le log
    log10 log1p lt max min neq pi pow round sin sinh sqrt tan tanh""".split()  # noqa: SIM905
)
_T_NORMS = {"min": "Minimum", "product": "AlgebraicProduct", "lukasiewicz": "BoundedDifference"}
_DEFUZZIFIERS = {
    "mean": "WeightedAverage TakagiSugeno",
    "winner": "WeightedAverage TakagiSugeno",
    "sum": "WeightedSum TakagiSugeno",
    "centre_of_gravity": "Centroid 10000",
}


def fll(model: fl.FuzzyModel) -> str:
    """An engine for fuzzylite that predicts as the model does once gaps are filled and flagged."""
    t_norm = word_for("t_norm", model.t_norm, _T_NORMS)
    defuzzifier = word_for("combination", model.combination, _DEFUZZIFIERS)
    system = System(model, _RESERVED, model.else_weight)
    if small := _in_small_units(system):  # a formula calls its own argument x
        system = System(model, _RESERVED | {"x"}, model.else_weight)
    winner, clips = model.combination == "winner", system.is_mamdani and model.rules
    if system.is_mamdani and not model.rules:
        defuzzifier = _DEFUZZIFIERS["mean"]
    lines = [f"# {note}" for note in system.notes]
    if winner:
        lines.append("# The single winner needs a fuzzylite that aggregates by term, as 8.0 does.")
    if clips:
        lines.append("# The centroid is taken at 10,000 points here, and exactly in the model.")
    if small:
        lines.append("# Narrow sets are formulas: fuzzylite takes numbers within 1e-6 for equal.")
    lines.append("Engine: fuzzylab")
    for variable in system.inputs:
        lines += [*_variable("InputVariable", variable), *_terms(variable)]
    for variable, default in zip(system.outputs, model.default, strict=True):
        lines += [
            *_variable("OutputVariable", variable),
            f"  aggregation: {'Maximum' if winner or clips else 'none'}",
            f"  defuzzifier: {defuzzifier}",
            f"  default: {default!r}",
            "  lock-previous: false",
            *_terms(variable),
        ]
    lines += [
        "RuleBlock: rules",
        "  enabled: true",
        f"  conjunction: {t_norm}",
        "  disjunction: Maximum",
        f"  implication: {'Minimum' if clips else 'none'}",
        "  activation: General",
        *(
            f"  rule: {_rule(system, rule)}"
            for rule in (_votes(system) if winner else system.rules)
        ),
    ]
    return "\n".join(lines) + "\n"


def _in_small_units(system: System) -> bool:
    return any(is_narrow(term, v) for v in system.inputs + system.outputs for term in v.terms)


def _variable(kind: str, variable: Variable) -> list[str]:
    return [
        f"{kind}: {variable.name}",
        "  enabled: true",
        f"  range: {variable.low!r} {variable.high!r}",
        f"  lock-range: {str(variable.is_clipped).lower()}",
    ]


def _terms(variable: Variable) -> Iterator[str]:
    for name, term in zip(variable.term_names, variable.terms, strict=True):
        if is_narrow(term, variable):
            yield f"  term: {name} Function {formula(term, variable)}"
            continue
        shape, numbers = _as_ramp(term)
        yield f"  term: {name} {shape.capitalize()} {' '.join(map(repr, numbers))}"


def _as_ramp(term: Term) -> Term:
    if term.shape != "trapezoid":
        return term
    a, b, c, d = term.numbers
    return term if isinf(a) == isinf(d) else Term("ramp", (d, c) if isinf(a) else (a, b))


def _votes(system: System) -> Iterator[SystemRule]:
    """A rule for each class that a rule votes for. Aggregation keeps each class's strongest."""
    model = system.model
    consequents = [rule.consequent for rule in model.rules] or [model.default]
    for rule, shares in zip(system.rules, consequents, strict=True):
        for voter, share in enumerate(shares):
            if share:
                yield SystemRule(rule.conditions, [voter] * len(shares), rule.weight * share)


def _rule(system: System, rule: SystemRule) -> str:
    def says(variable: Variable, term: int) -> str:
        return f"{variable.name} is {variable.term_names[term]}"

    conditions = []
    for position, terms in rule.conditions.items():
        either = " or ".join(says(system.inputs[position], term) for term in terms)
        conditions.append(either if len(terms) == 1 else f"( {either} )")
    outcomes = " and ".join(map(says, system.outputs, rule.outcomes, strict=True))
    weight = "" if rule.weight == 1 else f" with {rule.weight!r}"
    return f"if {' and '.join(conditions)} then {outcomes}{weight}"
