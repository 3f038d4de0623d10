"""Trapezoids that are too narrow for fuzzylite in C++, which takes numbers within 1e-6 for equal.

As a formula, a set first scales its argument to each slope, where that tolerance does no harm.
"""

from math import isfinite

import numpy as np

from fuzzylab_plugins.export.terms import Term, Variable

_NARROW = 0.01  # of a wider slope, the tolerance blurs less than a ten-thousandth
_CLIFF = 1e-9  # of the range: the unit in which a value is compared with a vertical side


def is_narrow(term: Term, variable: Variable) -> bool:
    if term.shape != "trapezoid":
        return False
    a, b, c, d = term.numbers
    widths = [b - a] * isfinite(a) + [d - c] * isfinite(d)
    return any((width or variable.high - variable.low) < _NARROW for width in widths)


def formula(term: Term, variable: Variable) -> str:
    """Without min and max, which pyfuzzylite cannot apply to many rows at once."""
    a, b, c, d = term.numbers
    unit = (variable.high - variable.low or 1.0) * _CLIFF
    slopes, core = [], []
    for foot, shoulder, distance in ((a, b, "x - {}"), (d, c, "{} - x")):
        if not isfinite(foot):
            continue
        height = f"({distance.format(_number(foot))}) / {_number(abs(shoulder - foot) or unit)}"
        core.append(f"ge({height}, {int(shoulder != foot)})")
        if shoulder != foot:
            slopes.append(f"gt({height}, 0) * lt({height}, 1) * {height}")
    return " + ".join([" * ".join(["1", *core]), *slopes])


def _number(value: float) -> str:
    """The parsers split a formula at every minus, that of an exponent too."""
    digits = np.format_float_positional(abs(value), trim="-")
    return f"(0 - {digits})" if value < 0 else digits
