"""FURIA's reasoning: a weighted vote, and where no rule fires, the best rule that is cut short."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import ModelError, choices
from fuzzylab.kit import number, number_text, pattern, unmasked, word_text

_STRETCHED = pattern(r"(.+?) ?\( ?stretched ([-+.\de, ]+)\)")
_NUMBER = pattern(" *NUMBER *")


@dataclass(frozen=True)
class StretchableClass(fl.Consequent):
    """A class, with the weights that its rule has when cut to 1, 2, ... conditions."""

    code: int
    weights: tuple[float, ...]

    categorical = True
    is_effect = False
    example = "yes (stretched 0.4, 0.7)"

    def value(self, inputs: Any, domain: fl.Domain) -> np.ndarray:
        return (np.arange(len(domain.words)) == self.code).astype(float)[:, None]

    def named(self) -> list[int]:
        return [self.code]

    def text(self, domain: fl.Domain) -> str:
        weights = ", ".join(map(number_text, self.weights))
        return f"{word_text(domain.words[self.code])} (stretched {weights})"

    def brief(self, domain: fl.Domain) -> str:
        return str(domain.words[self.code])

    @classmethod
    def classes_in(cls, phrase: str) -> list[str]:
        found = _STRETCHED.fullmatch(phrase)
        return [unmasked(found[1])] if found else []

    @classmethod
    def parse(cls, phrase: str, domain: fl.Domain) -> Self | None:
        if not (found := _STRETCHED.fullmatch(phrase)):
            return None
        word, classes, weights = unmasked(found[1]), [*map(str, domain.words)], found[2].split(",")
        if word not in classes:
            raise ModelError(f"There is no class {word!r}. {choices(word, classes)}")
        if not all(map(_NUMBER.fullmatch, weights)):
            raise ModelError(f"'stretched' needs numbers between commas, not {found[2]!r:.40}.")
        return cls(classes.index(word), tuple(map(float, weights)))

    def checked(self, domain: fl.Domain) -> Self:
        if not (isinstance(self.code, Integral) and 0 <= self.code < len(domain.words)):
            raise ModelError(f"There is no class at the position {self.code!r:.40}.")
        if not (isinstance(self.weights, tuple | list) and self.weights):
            raise ModelError(
                f"A stretched rule needs a tuple of weights, not {self.weights!r:.40}."
            )
        weights = tuple([number(weight, "A stretched rule's weight") for weight in self.weights])
        if min(weights) < 0:
            raise ModelError(f"A stretched rule's weight cannot be negative, as {min(weights)} is.")
        return type(self)(int(self.code), weights)


class StretchedVote(fl.Combination):
    """The weighted mean; where no rule fires, the best rule cut at its first false condition.

    With k of its m conditions left, a rule scores their firing times its weight for that length,
    times (k + 1) / (m + 2). A rule that has no such weight uses its own.
    """

    words = "weighted vote with stretching"
    account = (
        "Rules vote by their weight and by how well they match. Where none matches, each is cut "
        "at its first false condition, and the best of those decides."
    )
    stand_in = "the best rule that is cut at its first false condition decides"

    def __init__(self) -> None:
        self.mean = fl.registry.get("combination", "mean")()

    def shares(self, fired: fl.Fired) -> np.ndarray:
        shares = self.mean.shares(fired)
        shares[stretched(fired)] = 1.0
        return shares

    def outputs(self, fired: fl.Fired) -> np.ndarray:
        outputs, (rules, rows) = self.mean.outputs(fired), stretched(fired)
        outputs[:, rows] = fired.values_at(rules, rows).T
        return outputs

    def votes(self, fired: fl.Fired) -> fl.Votes:
        votes, (rules, rows) = self.mean.votes(fired), stretched(fired)
        others = ~np.isin(votes.rows, rows)
        own = fl.Votes.of_rules(
            fired, rules, rows, np.ones(len(rows)), fired.values_at(rules, rows)
        )
        return fl.Votes(*(np.concatenate([a[others], b]) for a, b in zip(votes, own, strict=True)))


def stretched(fired: fl.Fired) -> tuple[np.ndarray, np.ndarray]:
    """The rules and the rows that stretching brings together. Of equal rules, the first wins."""
    rows = np.flatnonzero(~fired.covered)
    best, winners = np.zeros(len(rows)), np.zeros(len(rows), np.int64)
    for position, rule in enumerate(fired.rules if len(rows) else ()):
        said = rule.consequent[0]
        weights = said.weights if isinstance(said, StretchableClass) else ()
        firing, scores = np.ones(len(rows)), np.zeros(len(rows))
        for kept, condition in enumerate(rule.conditions[:-1], 1):
            firing = fired.join(firing, fired.degree(condition)[rows])
            if not firing.any():
                break
            weight = weights[kept - 1] if kept <= len(weights) else rule.weight
            worth = weight * (kept + 1) / (len(rule.conditions) + 2)
            scores = np.where(firing > 0, worth * firing, scores)
        winners[scores > best] = position
        best = np.maximum(best, scores)
    return winners[best > 0], rows[best > 0]
