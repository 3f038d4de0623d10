"""The base of every way to combine rules."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.model.fired import ELSE, Fired, Votes
from fuzzylab.model.floors import NOISE, UNDERFLOW


class Combination:
    """From fired rules to outputs. A kind defines `shares`, or else `outputs` and `votes`.

    Attributes:
        words: it prints as "and rules by WORDS"; by default, by its registered name.
        account: how it decides, in a sentence for the report.
        outvoted: what an explanation calls the rules that fire and have no share.
        stand_in: what an explanation says happens where no rule fires, and yet one has a share.
        adds_up: whether consequents are effects, added to `default` as a start.
        closes_labels: whether it matters, and so is printed, where an output's outer labels end.
    """

    words: ClassVar[str] = ""
    account: ClassVar[str] = ""
    outvoted: ClassVar[str] = "Fired without a share"
    stand_in: ClassVar[str] = ""
    adds_up: ClassVar[bool] = False
    closes_labels: ClassVar[bool] = False

    def check(self, model: Any) -> None:
        """Raise a `ModelError` for a `FuzzyModel` that it cannot combine."""

    def shares(self, fired: Fired) -> np.ndarray:
        """What multiplies each consequent: rules x rows, or rules x scores x rows.

        ELSE takes what a row's shares lack of 1.
        """
        raise ModelError(f"{type(self).__name__} does not mix consequents in shares.")

    def outputs(self, fired: Fired) -> np.ndarray:
        """Scores x rows: numbers in the data's units, or class probabilities."""
        shares = self.shares_by_score(fired)
        return (shares * fired.values).sum(axis=0) + _rest(shares) * fired.default[:, None]

    def votes(self, fired: Fired) -> Votes:
        """Each rule's contribution. A row's contributions add up to its outputs."""
        shares = self.shares_by_score(fired)
        rules, rows = fired.lines()
        own, rest = shares[rules, :, rows], _rest(shares).T
        votes = Votes.of_rules(fired, rules, rows, own.mean(1), own * fired.values_at(rules, rows))
        left = np.flatnonzero(rest.any(axis=1))
        return votes.beside(ELSE, left, rest[left].mean(axis=1), rest[left] * fired.default)

    def design(self, firing: Any, roots: np.ndarray) -> Any:
        """The matrix that relevance reads, with each row multiplied by its `roots`.

        `firing` is rows x rules, dense or sparse by columns, and may be overwritten.
        """
        totals = firing.sum(axis=1)
        scales = np.divide(roots, totals, out=np.zeros(len(totals)), where=totals > UNDERFLOW)
        return scaled_rows(firing, scales)

    def default_for(self, outputs: Sequence[float], for_classes: bool) -> Sequence[float]:
        """The `default` with which a model without rules gives these outputs."""
        return outputs

    def shares_by_score(self, fired: Fired) -> np.ndarray:
        """`shares` with an axis for the scores, of length 1 if they are all alike."""
        shares = np.asarray(self.shares(fired) if len(fired.weights) else fired.pulls, dtype=float)
        return shares[:, None] if shares.ndim == 2 else shares


def scaled_rows(matrix: Any, scales: np.ndarray) -> Any:
    if isinstance(matrix, np.ndarray):
        matrix *= scales[:, None]
    else:
        matrix.data *= scales[matrix.indices]
    return matrix


def _rest(shares: np.ndarray) -> np.ndarray:
    rest = 1 - shares.sum(axis=0)
    return np.where(abs(rest) > NOISE, rest, 0.0)
