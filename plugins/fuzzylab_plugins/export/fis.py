"""The .fis files of MATLAB's Fuzzy Logic Toolbox and Octave's fuzzy-logic-toolkit."""

from collections.abc import Iterator
from itertools import product
from math import isinf, prod, ulp

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab_plugins.export.system import System
from fuzzylab_plugins.export.terms import Term, Variable, word_for

_T_NORMS = {"min": "min", "product": "prod"}
_DEFUZZIFIERS = {"mean": "wtaver", "sum": "wtsum", "centre_of_gravity": "centroid"}
_FAINT = 1e-200  # a weight that counts only where nothing else fires
_MOST_RULES = 200_000
_OCTAVES_BELL = (
    "Octave's gbellmf takes only whole exponents. There, save as gbellmf.m in your folder: "
    "function y = gbellmf(x, p) y = 1 ./ (1 + abs((x - p(3)) / p(1)) .^ (2 * p(2))); end"
)


def fis(model: fl.FuzzyModel) -> str:
    """A system that predicts as the model does on rows within the inputs' ranges."""
    if model.combination == "winner":
        raise ModelError(
            "A .fis file adds up its rules' votes, and cannot let a single winner decide as this "
            "model does. Export it as fll."
        )
    t_norm = word_for("t_norm", model.t_norm, _T_NORMS)
    defuzzifier = word_for("combination", model.combination, _DEFUZZIFIERS)
    system = System(model, (), model.else_weight or _FAINT)
    clips = system.is_mamdani and model.rules
    if system.is_mamdani and not model.rules:
        defuzzifier = _DEFUZZIFIERS["mean"]
    if any(rule.weight > 1 for rule in system.rules):
        raise ModelError("A Mamdani .fis file takes no weight above 1. Export the model as fll.")
    n_rules = sum(prod(map(len, rule.conditions.values())) for rule in system.rules)
    if n_rules > _MOST_RULES:
        raise ModelError(
            f"A .fis file needs a rule for each choice from a rule's category sets: {n_rules:,} "
            f"for this model, where the limit is {_MOST_RULES:,}. Export it as fll."
        )
    notes = [*system.notes, *_range_notes(system)]
    if clips:
        notes.append(
            "The model's centroid is exact: ask evalfis for many more than its 101 points."
        )
    if any(t.shape == "bell" and t.numbers[2] % 1 for v in system.inputs for t in v.terms):
        notes.append(_OCTAVES_BELL)
    if n_rules > len(system.rules):
        notes.append("A rule with a set of categories is repeated for each of them.")
    last = "the start" if model.adds_up else "ELSE"
    lines = [
        *(f"% {note}" for note in [*notes, f"The last rule is {last}."]),
        "[System]",
        "Name='fuzzylab'",
        f"Type='{'mamdani' if clips else 'sugeno'}'",
        "Version=2.0",
        f"NumInputs={len(system.inputs)}",
        f"NumOutputs={len(system.outputs)}",
        f"NumRules={n_rules}",
        f"AndMethod='{t_norm}'",
        "OrMethod='max'",
        f"ImpMethod='{'min' if clips else 'prod'}'",
        f"AggMethod='{'max' if clips else 'sum'}'",
        f"DefuzzMethod='{defuzzifier}'",
    ]
    for number, variable in enumerate(system.inputs, 1):
        lines += _variable(f"Input{number}", variable)
    for number, variable in enumerate(system.outputs, 1):
        lines += _variable(f"Output{number}", variable)
    return "\n".join([*lines, "", "[Rules]", *_rules(system)]) + "\n"


def _range_notes(system: System) -> Iterator[str]:
    yield "Inputs are not clipped here. Clip each to its Range, as the model does."
    if free := [variable.name for variable in system.inputs if not variable.is_clipped]:
        yield f"But the model does not clip {', '.join(free)}: widen the Range as your rows need."
    if any(variable.is_clipped for variable in system.outputs):
        yield "Outputs are not clipped here either. Clip each to its Range, as the model does."


def _variable(heading: str, variable: Variable) -> Iterator[str]:
    terms = [_function(variable, term) for term in variable.terms]
    margin = 0.0 if variable.low < variable.high else abs(variable.low) or 1.0
    yield f"\n[{heading}]"
    yield f"Name='{variable.name}'"
    yield f"Range=[{variable.low - margin!r} {variable.high + margin!r}]"
    yield f"NumMFs={len(terms)}"
    for number, (name, (kind, numbers)) in enumerate(
        zip(variable.term_names, terms, strict=True), 1
    ):
        yield f"MF{number}='{name}':'{kind}',[{' '.join(map(repr, numbers))}]"


def _function(variable: Variable, term: Term) -> Term:
    if term.shape == "gaussian":
        return Term("gaussmf", term.numbers[::-1])
    if term.shape == "bell":
        return Term("gbellmf", (*term.numbers[1:], term.numbers[0]))
    return Term("trapmf", _sloped(variable, *term.numbers)) if term.shape == "trapezoid" else term


def _sloped(variable: Variable, a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    """Corners as Octave needs them: finite, and with no vertical edge."""
    span = variable.high - variable.low or abs(variable.low) or 1.0
    if isinf(b):
        b = min(variable.low, c) - span
        a = b - span
    if isinf(c):
        c = max(variable.high, b) + span
        d = c + span
    return min(a, b - max(ulp(b), _FAINT)), b, c, max(d, c + max(ulp(c), _FAINT))


def _rules(system: System) -> Iterator[str]:
    """Categories exclude each other, so at most one copy of a rule fires."""
    for rule in system.rules:
        outcomes = " ".join(str(term + 1) for term in rule.outcomes)
        options = [rule.conditions.get(position, [-1]) for position in range(len(system.inputs))]
        for terms in product(*options):
            yield f"{' '.join(str(term + 1) for term in terms)}, {outcomes} ({rule.weight!r}) : 1"
