"""The degree of a condition, as an expression.

PostgreSQL makes an error of overflow and underflow, so no expression may come near either.
"""

from math import exp, isinf, sqrt
from typing import NamedTuple

import fuzzylab as fl
from fuzzylab.kit import NOISE
from fuzzylab_plugins.export.standalone.dialect import Dialect
from fuzzylab_plugins.export.standalone.inputs import Inputs
from fuzzylab_plugins.export.terms import cannot_hold_condition, declared_term

# Degrees below exp(-FADING) are zero. That is 1e-25 of the least firing that counts in a model.
FADING = 634.0
FAINTEST = exp(-FADING)
_STEEPEST = 1e300


class Degree(NamedTuple):
    """An expression that is 0, or else at least `least`."""

    expression: str
    least: float


def degree(dialect: Dialect, inputs: Inputs, condition: fl.Condition) -> Degree:
    domain = dialect.model.domains[condition.column]
    if type(condition) is fl.Missing:
        return _crisp(dialect, inputs.gaps[condition.column], not condition.negated)
    x = inputs.values.get(condition.column, "")
    if type(condition) is fl.OneOf or type(condition) is fl.NoneOf:
        named = sorted({*map(domain.words.index, condition.categories)})
        return _crisp(dialect, [dialect.among(x, named)], type(condition) is fl.OneOf)
    if type(condition) in (fl.Labels, fl.Trapezoid):
        return _trapezoid(dialect, x, *condition.corners(domain))
    if type(condition) is fl.Gaussian:
        return _gaussian(dialect, x, condition.centre, condition.sd)
    if x and (term := declared_term(condition, domain)):
        shapes = {"trapezoid": _trapezoid, "gaussian": _gaussian, "bell": _bell}
        return shapes[term.shape](dialect, x, *term.numbers)  # type: ignore[operator]
    raise cannot_hold_condition(condition, domain)


def _crisp(dialect: Dialect, tests: list[str], holds: bool) -> Degree:
    cases = [(test, dialect.number(holds)) for test in tests]
    return Degree(dialect.as_float(dialect.cases(cases, dialect.number(not holds))), 1.0)


def _trapezoid(dialect: Dialect, x: str, a: float, b: float, c: float, d: float) -> Degree:
    """The model's own arithmetic, so that both agree on where a rule stops firing."""
    zero, one, floor, left, right = map(dialect.number, (0, 1, NOISE, b, c))
    cases = []
    for edge, width, outside, distance in (
        (b, b - a, f"{x} < {left}", f"({left} - {x})"),
        (c, d - c, f"{x} > {right}", f"({x} - {right})"),
    ):
        if isinf(edge):
            continue
        if width * _STEEPEST <= 1:
            cases.append((outside, zero))
            continue
        ramp = f"{one} - {distance} * {dialect.number(1 / width)}"
        cases += [(f"{ramp} <= {floor}", zero), (outside, ramp)]
    return Degree(dialect.as_float(dialect.cases(cases, one) if cases else one), NOISE)


def _gaussian(dialect: Dialect, x: str, centre: float, sd: float) -> Degree:
    number = dialect.number
    distance = dialect.call("abs", f"{x} - {number(centre)}")
    z = f"({distance} / {number(sd)})"
    cases = [
        (f"{distance} > {number(sqrt(2 * FADING) * sd)}", number(0)),
        (f"{distance} < {number(1e-9 * sd)}", number(1)),
    ]
    bell = dialect.call("exp", f"{number(-0.5)} * ({z} * {z})")
    return Degree(dialect.cases(cases, bell), FAINTEST)


def _bell(dialect: Dialect, x: str, centre: float, reach: float, steepness: float) -> Degree:
    number = dialect.number
    distance = dialect.call("abs", f"{x} - {number(centre)}")
    power = f"{number(2 * steepness)} * {dialect.call('log', f'{distance} / {number(reach)}')}"
    cases = [
        (f"{distance} <= {number(0)}", number(1)),
        (f"{power} < {number(-FADING)}", number(1)),
        (f"{power} > {number(FADING)}", number(0)),
    ]
    bell = f"{number(1)} / ({number(1)} + {dialect.call('exp', power)})"
    return Degree(dialect.cases(cases, bell), FAINTEST)
