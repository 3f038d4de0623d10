"""RIPPER's description length, in bits, of the rules for one class and of their errors."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

_LEAST_CHANCE = 1e-12


class Tally(NamedTuple):
    """A rule's number of tests, and the weight of the rows that no earlier rule took from it."""

    size: int
    right: float
    wrong: float

    @property
    def is_poor(self) -> bool:
        """Whether it errs on half of its rows or more. So does one that has none."""
        return self.wrong >= self.right


class Lengths(NamedTuple):
    """For a class whose rows weigh `positives` of `total`, with `n_tests` to choose from."""

    n_tests: int
    positives: float
    total: float

    def of_rule(self, size: int) -> float:
        if not size:
            return 0.0
        bits = log2(size) + (2 * log2(log2(size)) if size > 1 else 0)
        return (bits + _subset(self.n_tests, size, size / self.n_tests)) / 2

    def of_errors(self, right: float, wrong: float) -> float:
        """When the rules cover so many positives and so many negatives."""
        covered, missed = right + wrong, self.positives - right
        left, prior = self.total - covered, self.positives / self.total
        if covered > left:
            expected = prior * (wrong + missed), missed
        else:
            expected = wrong, (1 - prior) * (wrong + missed)
        groups = zip((covered, left), (wrong, missed), expected, strict=True)
        return log2(self.total + 1) + sum(_subset(n, k, e / n) for n, k, e in groups if n > 0)

    def of_all(self, tallies: Sequence[Tally]) -> float:
        errors = self.of_errors(sum(t.right for t in tallies), sum(t.wrong for t in tallies))
        return errors + sum(self.of_rule(tally.size) for tally in tallies)

    def worth_keeping(self, tallies: Sequence[Tally], first: int = 0) -> list[int]:
        """The positions that are left when, from the last to `first`, the useless rules go."""
        right, wrong = sum(t.right for t in tallies), sum(t.wrong for t in tallies)
        kept, errors = list(range(len(tallies))), self.of_errors(right, wrong)
        for position in reversed(kept[first:]):
            tally = tallies[position]
            without = self.of_errors(right - tally.right, wrong - tally.wrong)
            if tally.is_poor or without <= errors + self.of_rule(tally.size):
                right, wrong, errors = right - tally.right, wrong - tally.wrong, without
                del kept[position]
        return kept


def _subset(n: float, k: float, chance: float) -> float:
    """To name k of n things, each of which has this chance."""
    chance = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return -k * log2(chance) - (n - k) * log2(1 - chance)
