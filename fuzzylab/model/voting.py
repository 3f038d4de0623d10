"""The combinations in which rules vote, and ELSE decides where none fires."""

from typing import Any

import numpy as np
lazy import pandas as pd

from fuzzylab.errors import ModelError
from fuzzylab.model.combination import Combination
from fuzzylab.model.fired import ELSE, Fired, Votes, in_order
from fuzzylab.model.floors import UNDERFLOW


class Mean(Combination):
    """The mean of the consequents, weighted by each rule's strength and weight."""

    words = "weighted mean"
    account = "The prediction is the mean of what the rules say, weighted by how well each matches."

    def shares(self, fired: Fired) -> np.ndarray:
        return fired.pulls / np.where(fired.covered, fired.totals + fired.else_weight, np.inf)

    def outputs(self, fired: Fired) -> np.ndarray:
        return _divided(in_order(weighted_values(fired)), fired.totals, fired)


class Winner(Combination):
    """Each class scores as its strongest rule."""

    words = "single winner"
    account = (
        "Each class scores as the strongest rule that votes for it, and the highest score wins."
    )
    outvoted = "Outvoted by a stronger rule for the same class"

    def check(self, model: Any) -> None:
        if model.else_weight or not model.schema.classes:
            raise ModelError("The winner combination is for classes, with an else_weight of 0.")

    def outputs(self, fired: Fired) -> np.ndarray:
        scores = weighted_values(fired).max(axis=0, initial=0.0)
        return _divided(scores, in_order(scores), fired)

    def votes(self, fired: Fired) -> Votes:
        rules, rows = fired.lines()
        scores = strongest_only(rows, fired.pulls[rules, rows, None] * fired.values_at(rules, rows))
        adds = scores / np.bincount(rows, scores.sum(axis=1), fired.n_rows)[rows, None]
        return with_else(fired, Votes.of_rules(fired, rules, rows, adds.sum(axis=1), adds))


def weighted_values(fired: Fired) -> np.ndarray:
    """Rules x scores x rows: strength times weight times consequent."""
    return fired.strengths[:, None] * (fired.weights[:, None, None] * fired.values)


def strongest_only(groups: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Lines x scores, with each group's largest vote for a score kept, and the others zero."""
    kept = np.zeros_like(votes)
    strongest = pd.DataFrame(votes).groupby(groups).idxmax().to_numpy(dtype=np.int64)
    scores = np.arange(votes.shape[1])
    kept[strongest, scores] = votes[strongest, scores]
    return kept


def with_else(fired: Fired, votes: Votes) -> Votes:
    """With ELSE's line on each row where no rule fires."""
    rows = np.flatnonzero(~fired.covered)
    return votes.beside(ELSE, rows, np.ones(len(rows)), np.tile(fired.default, (len(rows), 1)))


def _divided(sums: np.ndarray, totals: np.ndarray, fired: Fired) -> np.ndarray:
    default = fired.default[:, None]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        blend = (sums + fired.else_weight * default) / (totals + fired.else_weight)
    return np.where(totals > UNDERFLOW, blend, default)
