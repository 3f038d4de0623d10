"""The terms that both fuzzylite and MATLAB have, and the parts of a model that they can hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite, ulp
from typing import NamedTuple

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.kit import NOISE, registered_name

_ROUNDING_STEPS = 32  # covers a number that was saved with 15 digits
_SIZES = {"trapezoid": 4, "gaussian": 2, "bell": 3}


class Term(NamedTuple):
    """A "trapezoid" (a, b, c, d), "gaussian" (centre, sd), "bell", "constant", or "linear".

    A bell has (centre, reach, steepness). The last has a factor an input, and then the intercept.
    """

    shape: str
    numbers: tuple[float, ...]


EVERYWHERE = Term("trapezoid", (-inf, -inf, inf, inf))


@dataclass
class Variable:
    """An input or an output, with its terms."""

    name: str
    low: float
    high: float
    is_clipped: bool
    terms: list[Term] = field(default_factory=list)
    term_names: list[str] = field(default_factory=list)
    _positions: dict[tuple[str, Term], int] = field(default_factory=dict)

    def term(self, name: str, term: Term) -> int:
        """The position of this term, which is added if it is new."""
        if (name, term) not in self._positions:
            self._positions[name, term] = len(self.terms)
            self.terms.append(term)
            self.term_names.append(name)
        return self._positions[name, term]


def word_for(kind: str, name: str, words: Mapping[str, str]) -> str:
    """A format's word for a t-norm or a combination."""
    if name not in words:
        raise cannot_hold(kind, name)
    return words[name]


def cannot_hold(kind: str, name: str, example: str = "") -> ModelError:
    where = f", as in {example!r}" if example else ""
    return ModelError(f"This format cannot express the {kind} {name!r}{where}.")


def cannot_hold_condition(condition: fl.Condition, domain: fl.Domain) -> ModelError:
    example = f"{condition.column} is {condition.text(domain)}"
    return cannot_hold("condition", registered_name("condition", condition), example)


def condition_terms(
    condition: fl.Condition, domain: fl.Domain, variable: Variable, has_cliffs: bool
) -> list[int]:
    """The terms of which any may hold. `has_cliffs`: a faint rule can take over from ELSE."""
    own_name = f"set_{len(variable.terms) + 1}"
    if type(condition) is fl.OneOf:
        return [_codes_term(variable, domain, k, k) for k in condition.codes(domain)]
    if type(condition) is fl.NoneOf:
        return [_codes_term(variable, domain, *run) for run in condition.runs(domain)]
    if type(condition) is fl.Missing:  # `variable` is then the input that flags the gap
        name, flag = ("no", 0) if condition.negated else ("yes", 1)
        return [variable.term(name, _around(flag, flag))]
    if type(condition) is fl.Gaussian:
        return [variable.term(own_name, Term("gaussian", (condition.centre, condition.sd)))]
    if term := declared_term(condition, domain):
        return [variable.term(own_name, term)]
    if type(condition) not in (fl.Labels, fl.Trapezoid):
        raise cannot_hold_condition(condition, domain)
    corners = condition.corners(domain)
    name = own_name if condition.is_own_set else condition.text(domain)
    shape = _without_noise(variable, *corners) if has_cliffs else corners
    return [variable.term(name, Term("trapezoid", shape))]


def declared_term(condition: fl.Condition, domain: fl.Domain) -> Term | None:
    """What a plugin's set says that it is. A subclass may be another shape, so must say it anew."""
    declare = vars(type(condition)).get("standard_shape")
    shape, numbers = (declare and declare(condition, domain)) or ("", ())
    return Term(shape, tuple(map(float, numbers))) if _SIZES.get(shape) == len(numbers) else None


def _codes_term(variable: Variable, domain: fl.Domain, first: int, last: int) -> int:
    ends = dict.fromkeys(domain.words[code] if code >= 0 else "new" for code in (first, last))
    return variable.term(" to ".join(ends), _around(first, last))


def _around(first: int, last: int) -> Term:
    return Term("trapezoid", (first - 0.5, first - 0.25, last + 0.25, last + 0.5))


def outcome_term(entry: float | fl.Consequent, factor: float, inputs: Sequence[str | None]) -> Term:
    """An entry of a rule's consequent, times `factor`."""
    if isinstance(entry, float):
        return Term("constant", (entry * factor,))
    if type(entry) is not fl.Linear:
        raise cannot_hold("consequent", registered_name("consequent", entry))
    slopes: dict[str | None, float] = dict(entry.coefficients)
    numbers = *(slopes.get(name, 0.0) for name in inputs), entry.intercept
    return Term("linear", tuple(number * factor for number in numbers))


def _without_noise(variable: Variable, a: float, b: float, c: float, d: float) -> tuple[float, ...]:
    """Feet drawn in by a rounding error, as the model takes so small a membership for zero.

    Otherwise a value that lies on a foot, but for rounding, would fire a rule in place of ELSE.
    Drawing them in by all of `NOISE` would show in the predictions of a target in the millions.
    """
    rounding = _ROUNDING_STEPS * ulp(max(abs(variable.low), abs(variable.high)))
    left = a + min(rounding, (b - a) * NOISE) if isfinite(a) else a
    right = d - min(rounding, (d - c) * NOISE) if isfinite(d) else d
    return left, b, c, right
