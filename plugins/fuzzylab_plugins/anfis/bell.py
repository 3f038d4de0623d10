"""Jang's fuzzy set."""

from dataclasses import dataclass
from math import isinf
from typing import Self

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.kit import number_text

_FIRST_STEEPNESS = 2.0
_NARROWEST = 1e-3  # of the column's range


@dataclass(frozen=True)
class GeneralisedBell(fl.Condition):
    """1 / (1 + |(x - centre) / reach| ^ (2 * steepness)): half true at `reach` from its centre."""

    centre: float
    reach: float
    steepness: float

    form = "near {centre} (reach {reach}, steepness {steepness})"

    def degree(self, x: np.ndarray, domain: fl.Domain) -> np.ndarray:
        return bell((x - self.centre) / self.reach, self.steepness)

    def corners(self, domain: fl.Domain) -> tuple[float, float, float, float]:
        """The trapezoid that touches it where it is half true; for a gentle one, the triangle."""
        half_slope = self.reach / max(self.steepness, 1.0)
        core, foot = self.reach - half_slope, self.reach + half_slope
        return self.centre - foot, self.centre - core, self.centre + core, self.centre + foot

    def text(self, domain: fl.Domain) -> str:
        centre, reach = (number_text(value, self.reach) for value in (self.centre, self.reach))
        return self.form.format(centre=centre, reach=reach, steepness=number_text(self.steepness))

    def brief(self, domain: fl.Domain) -> str:
        return f"{number_text(self.centre, self.reach)} ± {self.reach:.2g}"

    def check(self, domain: fl.Domain) -> None:
        if self.reach <= 0 or self.steepness <= 0:
            raise ModelError(f"The reach and the steepness on {self.column!r} must be positive.")

    def standard_shape(self, domain: fl.Domain) -> tuple[str, tuple[float, ...]]:
        return "bell", (self.centre, self.reach, self.steepness)

    @classmethod
    def like(cls, condition: fl.Condition, domain: fl.Domain) -> Self | None:
        """The bell that is half true where this set is; None if that is true everywhere."""
        if isinstance(condition, cls):
            return condition
        column, (a, b, c, d) = domain.column, condition.corners(domain)
        if isinf(b) and isinf(c):
            return None
        if isinf(b):  # an open end mirrors the other slope, at the end of the range
            b = min(c, column.low)
            a = b - (d - c)
        if isinf(c):
            c = max(b, column.high)
            d = c + (b - a)
        reach = max((c - b + d - a) / 4, _NARROWEST * column.span)
        return cls(column.name, (a + b) / 2 + reach, reach, _FIRST_STEEPNESS)


def bell(distances: np.ndarray, steepness: float | np.ndarray) -> np.ndarray:
    """The degrees at these distances from the centre, counted in reaches."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.abs(distances) ** (2 * steepness))
