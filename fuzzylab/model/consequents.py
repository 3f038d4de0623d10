"""The consequents that are the same on every row. A rule holds them as plain numbers."""

from dataclasses import dataclass
from itertools import pairwise
from math import exp, isclose, log
from typing import Any, Self

import numpy as np

from fuzzylab.cells.spelling import category_text
from fuzzylab.errors import ModelError, choices
from fuzzylab.model.consequent import Consequent, Inputs
from fuzzylab.model.domain import Domain
from fuzzylab.model.phrases import VALUE, listed, pattern, unmasked
from fuzzylab.model.words import SMALLEST_SHARE, number_text, score_text, word_text

CLASS_SHARE = pattern(r"(.+?) ?\(NUMBER ?%\)")
ODDS = pattern(r"odds of (.+) [x×*] ?NUMBER")
_LABELLED_VALUE = pattern(r"(.+?) ?\(NUMBER\)")
_PERCENT_SLACK = 2.0
_TIE = 1e-12  # of two classes with one percentage, the first is the likelier by this much
_LARGEST_EFFECT = 700.0  # its exponential is still a number


@dataclass(frozen=True)
class Constant(Consequent):
    """A number."""

    number: float

    form = "{number}"

    def value(self, inputs: Inputs, domain: Domain) -> float:
        return self.number

    def text(self, domain: Domain) -> str:
        return number_text(self.number, domain.column.span)

    def stored(self) -> tuple[tuple[Any, ...], int | None]:
        return (self.number,), None

    def slopes(self, inputs: Inputs, domain: Domain) -> list[Any]:
        return [1.0]

    def moved(self, steps: np.ndarray, domain: Domain) -> Consequent:
        return Constant(self.number + steps.item())


@dataclass(frozen=True)
class OutputLabel(Constant):
    """A label of the output's partition. Its number is the label's centroid."""

    label: int

    example = "high"

    def text(self, domain: Domain) -> str:
        return f"{word_text(domain.words[self.label])} ({super().text(domain)})"

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        if (found := _LABELLED_VALUE.fullmatch(phrase)) and unmasked(found[1]) in domain.words:
            return cls(float(found[2]), domain.words.index(unmasked(found[1])))
        if unmasked(phrase) in domain.words and not VALUE.fullmatch(phrase):
            label = domain.words.index(unmasked(phrase))
            return cls(domain.centroid(label), label)
        return None

    def stored(self) -> tuple[tuple[Any, ...], int | None]:
        return (self.number,), self.label


@dataclass(frozen=True)
class _ByClass(Consequent):
    numbers: tuple[float, ...]

    categorical = True

    def value(self, inputs: Inputs, domain: Domain) -> np.ndarray:
        return np.array(self.numbers)[:, None]

    def stored(self) -> tuple[tuple[Any, ...], int | None]:
        return self.numbers, None

    def _by_size(self) -> list[int]:
        return sorted(range(len(self.numbers)), key=lambda code: -self.numbers[code])


@dataclass(frozen=True)
class ClassShares(_ByClass):
    """A share for each class. They add up to 1."""

    example = "yes (80%), no (20%)"
    is_effect = False

    def text(self, domain: Domain) -> str:
        ranked = self._ranked(domain)
        if ranked[0][1] >= 1 - SMALLEST_SHARE:
            return word_text(ranked[0][0])
        shown = [pair for pair in ranked if pair[1] > SMALLEST_SHARE]
        total = sum(share for _, share in shown)
        # Whole percentages are read back as they stand only if rounding explains what they lack.
        for whole in (1.0, total) if total >= 1 - SMALLEST_SHARE else (1.0,):
            percents = {c: round(100 * share / whole) for c, share in shown}
            if total >= 0.98 and abs(sum(percents.values()) - 100) < len(shown) / 2:
                return ", ".join(f"{word_text(c)} ({percent}%)" for c, percent in percents.items())
        return ", ".join(f"{word_text(c)} ({100 * p:.2g}%)" for c, p in ranked if p >= 1e-5)

    def in_full(self, domain: Domain) -> str:
        """With every class: as a start, even the least share may be multiplied up."""
        shares = ((word_text(c), score_text(100 * p)) for c, p in self._ranked(domain))
        return ", ".join(f"{word} ({percent}%)" for word, percent in shares)

    def brief(self, domain: Domain) -> str:
        best, share = self._ranked(domain)[0]
        return f"{best}" + f" {share:.0%}" * (share < 1 - SMALLEST_SHARE)

    def _ranked(self, domain: Domain) -> list[tuple[Any, float]]:
        return [(domain.words[code], self.numbers[code]) for code in self._by_size()]

    def named(self) -> list[int]:
        """The positions of the classes that have a share worth printing, the largest first."""
        first, *others = self._by_size()
        return [first, *(code for code in others if self.numbers[code] > SMALLEST_SHARE)]

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        named, codes = class_percentages(phrase), _class_codes(domain)
        if not CLASS_SHARE.fullmatch(phrase) and named[0][0] not in codes:
            return None
        shares = np.zeros(len(domain.words))
        for word, percent in named:
            shares[_class_code(word, codes, domain)] += percent
        if not (shares.any() and abs(shares.sum() - 100) <= _PERCENT_SLACK + len(named) / 2):
            raise ModelError(f"The classes' shares add up to {shares.sum():g}%, not 100%.")
        order = [_class_code(word, codes, domain) for word, _ in named]
        return cls(tuple(_unrounded(shares, order).tolist()))

    def check(self, domain: Domain) -> None:
        if min(self.numbers) < 0 or not isclose(sum(self.numbers), 1, abs_tol=1e-6):
            raise ModelError(
                f"A consequent's class shares must add up to 1, not be {self.numbers}."
            )


@dataclass(frozen=True)
class Odds(_ByClass):
    """What a rule adds to each class's score. It prints as the factor on that class's odds."""

    example = "odds of yes x 3.1"
    is_effect = True

    def text(self, domain: Domain) -> str:
        return ", ".join(f"odds of {word_text(c)} x {factor}" for c, factor in self._moved(domain))

    def brief(self, domain: Domain) -> str:
        return ", ".join(f"{label} x {factor}" for label, factor in self._moved(domain))

    def _moved(self, domain: Domain) -> list[tuple[Any, str]]:
        return [(domain.words[code], number_text(exp(self.numbers[code]))) for code in self.named()]

    def named(self) -> list[int]:
        """The positions of the classes that it moves, the most lifted first."""
        return [code for code in self._by_size() if self.numbers[code]] or [0]

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        factors, codes = odds_factors(phrase), _class_codes(domain)
        if not factors or unmasked(phrase) in codes:
            return None
        effects = [0.0] * len(domain.words)
        for word, factor in factors:
            if factor <= 0:
                raise ModelError(f"The factor on the odds of {word!r} must be above 0.")
            effects[_class_code(word, codes, domain)] += log(factor)
        return cls(tuple(effects))

    def check(self, domain: Domain) -> None:
        if max(map(abs, self.numbers)) > _LARGEST_EFFECT:
            raise ModelError(f"A class's score must lie within ±{_LARGEST_EFFECT:g}.")


def _unrounded(percentages: np.ndarray, order: list[int]) -> np.ndarray:
    """Shares that add up to 1, and that print as these percentages did, in this order."""
    shares, named = percentages.copy(), percentages[order]
    if named.min() > 0 and len(set(order)) == len(order):
        # Each takes a part of the rounding error in step with the worth of its last digit.
        digits = 2 if all(float(f"{percent:.2g}") == percent for percent in named) else 4
        units = 10 ** (np.floor(np.log10(named)) + 1 - digits)
        units = np.ones(len(named)) if (named % 1 == 0).all() else units
        if abs(excess := named.sum() - 100) <= units.sum() / 2:
            shares[order] -= excess * units / units.sum()
        for first, second in reversed(list(pairwise(order))):
            if percentages[first] == percentages[second]:
                shares[first] = shares[second] * (1 + _TIE * (first > second))
    return shares / shares.sum()


def class_percentages(phrase: str) -> list[tuple[str, float]]:
    """The classes that a consequent names, each with its percentage."""
    items = [CLASS_SHARE.fullmatch(item) for item in listed(phrase)]
    shares = [(unmasked(found[1]), float(found[2])) for found in items if found]
    return shares if len(shares) == len(items) else [(unmasked(phrase), 100.0)]


def odds_factors(phrase: str) -> list[tuple[str, float]]:
    """The classes whose odds a consequent moves, each with its factor; none for other words."""
    items = [ODDS.fullmatch(item) for item in listed(phrase)]
    factors = [(unmasked(found[1]), float(found[2])) for found in items if found]
    return factors if len(factors) == len(items) else []


def _class_codes(domain: Domain) -> dict[str, int]:
    return {spell(c): code for spell in (category_text, str) for code, c in enumerate(domain.words)}


def _class_code(word: str, codes: dict[str, int], domain: Domain) -> int:
    if word not in codes:
        raise ModelError(f"There is no class {word!r}. {choices(word, domain.words)}")
    return codes[word]
