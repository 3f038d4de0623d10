"""The consequent of a first-order Takagi-Sugeno rule."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.model.consequent import Consequent, Inputs
from fuzzylab.model.domain import Domain, number
from fuzzylab.model.phrases import pattern, unmasked
from fuzzylab.model.words import number_text, term_text

_NAME = r"([^-+* ][^-+*]*+)"
_TERM = pattern(rf" ?([-+]?) ?(?:NUMBER(?: ?\* ?{_NAME})? ?|{_NAME})(?=[-+]|$)")
_OTHER_SIGNS = re.compile(r"[()/^]")


@dataclass(frozen=True, init=False)
class Linear(Consequent):
    """`Linear(3, {"x": 2, "z": -0.5})` is 3 + 2 * x - 0.5 * z, in the data's units."""

    intercept: float
    coefficients: tuple[tuple[str, float], ...]

    example = "3 + 2 * x - 0.5 * z"

    def __init__(
        self, intercept: float, coefficients: Mapping[str, float] | Iterable[tuple[str, float]]
    ) -> None:
        object.__setattr__(self, "intercept", intercept)
        object.__setattr__(self, "coefficients", tuple(dict(coefficients).items()))

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.coefficients)

    def value(self, inputs: Inputs, domain: Domain) -> Any:
        return sum((slope * inputs[name] for name, slope in self.coefficients), self.intercept)

    def stored(self) -> tuple[tuple[Any, ...], int | None]:
        return (self if self.coefficients else self.intercept,), None

    def text(self, domain: Domain) -> str:
        span = domain.column.span
        words = [number_text(self.intercept, span)]
        for name, slope in self.coefficients:
            column = domain.schema[name]
            size = number_text(abs(slope), span / (max(-column.low, column.high) or 1.0))
            words.append(f"{'-' if slope < 0 else '+'} {size} * {term_text(name)}")
        text = " ".join(words)
        return text if self.intercept else re.sub(r"^0 (\+ |(-) )", r"\2", text)

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        intercept, at = 0.0, 0
        slopes: dict[str, float] = {}
        while at < len(phrase):
            if not (term := _TERM.match(phrase, at)):
                return None
            size, name = float(term[2] or 1) * (-1 if term[1] == "-" else 1), term[3] or term[4]
            if name:
                slopes[unmasked(name)] = slopes.get(unmasked(name), 0.0) + size
            else:
                intercept += size
            at = term.end()
        is_formula = slopes.keys() <= {column.name for column in domain.schema.inputs}
        is_formula |= "*" in phrase and not _OTHER_SIGNS.search(phrase)  # with a misspelt name
        if not slopes or not is_formula or unmasked(phrase) in domain.words:
            return None
        return cls(intercept, slopes)

    def checked(self, domain: Domain) -> Self:
        slopes = {
            name: number(slope, f"The factor of {name!r}") for name, slope in self.coefficients
        }
        for name in slopes:
            if domain.schema[name].categories:
                raise ModelError(f"{name!r} holds categories, so it cannot be multiplied.")
        return type(self)(number(self.intercept, "An intercept"), slopes)

    def record(self) -> dict[str, Any]:
        return {"intercept": self.intercept, "coefficients": dict(self.coefficients)}

    def restored(self, shown: Self, exact: Self) -> Self:
        digits = dict(zip(shown.coefficients, exact.coefficients, strict=True))
        intercept = exact.intercept if self.intercept == shown.intercept else self.intercept
        return type(self)(intercept, [digits.get(term, term) for term in self.coefficients])

    def slopes(self, inputs: Inputs, domain: Domain) -> list[Any]:
        columns = map(domain.schema.__getitem__, self.inputs)
        return [1.0, *((inputs[c.name] - c.fill) / (c.span or 1.0) for c in columns)]

    def moved(self, steps: np.ndarray, domain: Domain) -> Self:
        intercept, slopes = self.intercept + steps.item(0), {}
        for (name, slope), step in zip(self.coefficients, steps[1:].tolist(), strict=True):
            column = domain.schema[name]
            change = step / (column.span or 1.0)
            intercept, slopes[name] = intercept - change * column.fill, slope + change
        return type(self)(intercept, slopes)
