"""Fuzzy sets whose degree is an interval: a lower and an upper membership."""

from dataclasses import dataclass
from math import isfinite
from typing import Self

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.kit import number, number_text, pattern

_BLURRED = pattern(r"(.+) \(give or take NUMBER ?%\)")


@dataclass(frozen=True)
class IntervalLabels(fl.Labels):
    """Labels whose slopes may each be shorter or longer by the share `width`. The cores stay."""

    width: float

    example = "medium (give or take 20%)"
    clips = False  # the longer slopes reach past the outer cores

    def degree(self, x: np.ndarray, domain: fl.Domain) -> np.ndarray:
        a, b, c, d = self.corners(domain)
        bounds = []
        for change in (-self.width, self.width):
            left = a - change * (b - a) if isfinite(a) else a
            right = d + change * (d - c) if isfinite(d) else d
            bounds.append(fl.Trapezoid(self.column, left, b, c, right).degree(x, domain))
        return np.array(bounds)

    def text(self, domain: fl.Domain) -> str:
        return f"{super().text(domain)} (give or take {number_text(100 * self.width)}%)"

    def brief(self, domain: fl.Domain) -> str:
        labels = fl.Labels(self.column, self.first, self.last).brief(domain)
        return f"{labels} ±{number_text(100 * self.width)}%"

    @classmethod
    def parse(cls, phrase: str, domain: fl.Domain) -> Self | None:
        if (found := _BLURRED.fullmatch(phrase)) and (labels := fl.Labels.parse(found[1], domain)):
            return cls(labels.column, labels.first, labels.last, float(found[2]) / 100)
        return None

    def checked(self, domain: fl.Domain) -> Self:
        labels, width = super().checked(domain), number(self.width, "A width")
        if not 0 <= width <= 1:
            raise ModelError(f"The width on {self.column!r} must be 0 to 100%, not {width:.2%}.")
        return type(self)(self.column, labels.first, labels.last, width)


@dataclass(frozen=True)
class UncertainSd(fl.Condition):
    """Every Gaussian about `centre` whose sd lies from `least` to `most`."""

    centre: float
    least: float
    most: float

    form = "near {centre} (sd {least} to {most})"

    def degree(self, x: np.ndarray, domain: fl.Domain) -> np.ndarray:
        bells = (fl.Gaussian(self.column, self.centre, sd) for sd in (self.least, self.most))
        return np.array([bell.degree(x, domain) for bell in bells])

    def detail(self, domain: fl.Domain) -> float:
        return self.least

    def check(self, domain: fl.Domain) -> None:
        if not 0 < self.least <= self.most:
            raise ModelError(f"The sds on {self.column!r} must be positive, and rise.")


@dataclass(frozen=True)
class UncertainCentre(fl.Condition):
    """Every Gaussian of this `sd` whose centre lies from `left` to `right`."""

    left: float
    right: float
    sd: float

    form = "near {left} to {right} (sd {sd})"

    def degree(self, x: np.ndarray, domain: fl.Domain) -> np.ndarray:
        farthest = np.maximum(x - self.left, self.right - x)
        nearest = x - x.clip(self.left, self.right)
        return fl.Gaussian(self.column, 0.0, self.sd).degree(np.array([farthest, nearest]), domain)

    def detail(self, domain: fl.Domain) -> float:
        return self.sd

    def check(self, domain: fl.Domain) -> None:
        if self.left > self.right or self.sd <= 0:
            raise ModelError(f"The centres on {self.column!r} must rise, and the sd be positive.")
