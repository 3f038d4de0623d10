"""What a combination works on, and what it reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from fuzzylab.model.condition import Condition
from fuzzylab.model.domain import Domain
from fuzzylab.model.floors import UNDERFLOW
from fuzzylab.model.rules import Rule

ELSE, LIMIT = 0, -1  # in place of a rule's number; for rules that add up, ELSE is the start


@dataclass(frozen=True)
class Fired:
    """A model's rules on some rows. A score is an output, or a class.

    Attributes:
        strengths: rules x rows, without the weights; for interval sets, the interval's middle.
        lower, upper: the ends of that interval. For ordinary sets both are `strengths`.
        values: the consequents, rules x scores x rows; x 1 where no rule reads the rows.
        weights: one a rule.
        labels: rules x outputs: the label of each Mamdani rule, and -1 for other rules.
        default: ELSE or the start, a number a score.
        outputs: the domain of each output.
        rules: the rules themselves.
        degree: gives the degree on each row of one of their conditions; for an interval set,
            the middle.
        join: the model's t-norm.
    """

    strengths: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    labels: np.ndarray
    default: np.ndarray
    else_weight: float
    outputs: list[Domain]
    rules: Sequence[Rule]
    degree: Callable[[Condition], np.ndarray]
    join: Callable[[np.ndarray, np.ndarray], np.ndarray]

    @property
    def n_rows(self) -> int:
        return self.strengths.shape[1]

    @cached_property
    def pulls(self) -> np.ndarray:
        """Rules x rows: strength times weight."""
        return self.strengths * self.weights[:, None]

    @cached_property
    def totals(self) -> np.ndarray:
        """The pulls of each row, added up."""
        return in_order(self.pulls)

    @property
    def covered(self) -> np.ndarray:
        """For each row, whether a rule fires."""
        return self.totals > UNDERFLOW

    def only(self, rules: np.ndarray) -> Self:
        """The rules at these positions."""
        taken = {name: getattr(self, name)[rules] for name in ("values", "weights", "labels")}
        taken["rules"] = [self.rules[position] for position in rules]
        strengths = lower = upper = self.strengths[rules]
        if self.lower is not self.upper:
            lower, upper = self.lower[rules], self.upper[rules]
        return replace(self, strengths=strengths, lower=lower, upper=upper, **taken)

    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        """The rule and the row of each firing."""
        rules, rows = np.nonzero((self.strengths > 0) & self.covered)
        return rules, rows

    def values_at(self, rules: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Lines x scores."""
        return self.values[rules, :, rows if self.values.shape[2] != 1 else 0]


class Votes(NamedTuple):
    """A line for each rule that fired on each row, and for ELSE and the limit where they count."""

    rows: np.ndarray
    numbers: np.ndarray
    strengths: np.ndarray
    shares: np.ndarray
    contributions: np.ndarray

    @classmethod
    def of_rules(
        cls, fired: Fired, rules: np.ndarray, rows: np.ndarray, shares: np.ndarray, adds: np.ndarray
    ) -> Self:
        return cls(rows, rules + 1, fired.strengths[rules, rows], shares, adds)

    def beside(self, number: int, rows: np.ndarray, shares: np.ndarray, adds: np.ndarray) -> Self:
        """With a line of ELSE or of the limit for each of these rows."""
        more = rows, np.full(len(rows), number), np.ones(len(rows)), shares, adds
        return type(self)(*map(np.concatenate, zip(self, more, strict=True)))


def in_order(terms: np.ndarray) -> np.ndarray:
    """The sum over the first axis, one term after the other, as the kernel adds them."""
    if terms[:1].size > 1 and terms.flags.c_contiguous:
        return terms.sum(axis=0)  # NumPy adds in pairs only along the axis that varies fastest
    return terms.cumsum(axis=0)[-1] if len(terms) else np.zeros(terms.shape[1:])
