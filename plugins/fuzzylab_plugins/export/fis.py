"""The .fis files of MATLAB's Fuzzy Logic Toolbox and Octave's fuzzy-logic-toolkit."""

from collections.abc import Iterator
from itertools import product
from math import isinf, prod, ulp

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab_plugins.export.sugeno import System, Variable

_T_NORMS = {"min": "min", "product": "prod"}
_FAINT = 1e-200  # a weight that counts only where nothing else fires
_MOST_RULES = 200_000


def fis(model: fl.FuzzyModel) -> str:
    """A Sugeno system that predicts as the model does on rows within the inputs' ranges."""
    if model.combination == "winner":
        raise ModelError(
            "A .fis file adds up its rules' votes, and cannot let a single winner decide as this "
            "model does. Export it as fll."
        )
    system = System(model, (), model.else_weight or _FAINT)
    n_rules = sum(prod(map(len, rule.conditions.values())) for rule in system.rules)
    if n_rules > _MOST_RULES:
        raise ModelError(
            f"A .fis file needs a rule for each choice from a rule's category sets: {n_rules:,} "
            f"for this model, where the limit is {_MOST_RULES:,}. Export it as fll."
        )
    notes = [
        *system.notes,
        "Inputs are not clipped here. Clip each to its Range, as the model does.",
    ]
    if n_rules > len(system.rules):
        notes.append("A rule with a set of categories is repeated for each of them.")
    lines = [
        *(f"% {note}" for note in [*notes, "The last rule is ELSE."]),
        "[System]",
        "Name='fuzzylab'",
        "Type='sugeno'",
        "Version=2.0",
        f"NumInputs={len(system.inputs)}",
        f"NumOutputs={len(system.outputs)}",
        f"NumRules={n_rules}",
        f"AndMethod='{_T_NORMS[model.t_norm]}'",
        "OrMethod='max'",
        "ImpMethod='prod'",
        "AggMethod='sum'",
        "DefuzzMethod='wtaver'",
    ]
    for number, variable in enumerate(system.inputs, 1):
        shapes = [_sloped(variable, *corners) for corners in variable.terms]
        lines += _variable(f"Input{number}", variable, "trapmf", shapes)
    for number, variable in enumerate(system.outputs, 1):
        lines += _variable(f"Output{number}", variable, "constant", variable.terms)
    return "\n".join([*lines, "", "[Rules]", *_rules(system)]) + "\n"


def _variable(
    heading: str, variable: Variable, kind: str, terms: list[tuple[float, ...]]
) -> Iterator[str]:
    margin = 0.0 if variable.low < variable.high else abs(variable.low) or 1.0
    yield f"\n[{heading}]"
    yield f"Name='{variable.name}'"
    yield f"Range=[{variable.low - margin!r} {variable.high + margin!r}]"
    yield f"NumMFs={len(terms)}"
    for number, (name, parameters) in enumerate(zip(variable.term_names, terms, strict=True), 1):
        yield f"MF{number}='{name}':'{kind}',[{' '.join(map(repr, parameters))}]"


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
