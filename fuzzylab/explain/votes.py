"""Each rule's part in each prediction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from fuzzylab.data.dataset import Rows
from fuzzylab.model.fuzzy_model import FuzzyModel

ELSE = 0  # in place of a rule's number
_CELLS_AT_ONCE = 2_000_000


class Votes(NamedTuple):
    """A line for each rule that fired on each row: by row, then largest share first."""

    rows: np.ndarray
    numbers: np.ndarray
    strengths: np.ndarray
    shares: np.ndarray
    contributions: np.ndarray


def votes_in_blocks(model: FuzzyModel, rows: Rows) -> Iterator[Votes]:
    """The votes of a few rows at a time, so that no firing matrix grows large."""
    size = max(1, _CELLS_AT_ONCE // max(1, model.n_rules))
    for start in range(0, max(1, rows.n_rows), size):
        offsets, n_rows = rows.offsets + start * rows.step, min(size, rows.n_rows - start)
        block = Rows(rows.flat, offsets, rows.step, n_rows)
        votes = _votes(model, model.packed.firing(block), model.packed.infer(block)[1])
        yield votes._replace(rows=votes.rows + start)


def reach_and_say(model: FuzzyModel, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """For ELSE and then each rule: the share of rows where it votes, and its mean share."""
    reach, say = np.zeros((2, model.n_rules + 1))
    for votes in votes_in_blocks(model, rows):
        reach += np.bincount(votes.numbers, minlength=len(reach))
        say += np.bincount(votes.numbers, votes.shares, len(say))
    return reach / rows.n_rows, say / rows.n_rows


def _votes(model: FuzzyModel, firing: np.ndarray, covered: np.ndarray) -> Votes:
    packed = model.packed
    rules, rows = np.nonzero((firing.T > 0) & covered)
    with_else = np.flatnonzero(~covered | (model.else_weight > 0))
    strengths = np.concatenate([firing[rows, rules], np.ones(len(with_else))])
    numbers = np.concatenate([rules + 1, np.full(len(with_else), ELSE)])
    rows = np.concatenate([rows, with_else])
    consequents = np.vstack([packed.default, packed.consequents])[numbers]
    pulls = strengths * np.append(model.else_weight or 1.0, packed.weights)[numbers]
    if packed.winner:
        votes = _strongest_only(rows, pulls[:, None] * consequents)
        pulls = votes.sum(axis=1)
        consequents = votes / np.where(pulls > 0, pulls, 1.0)[:, None]
    shares = pulls / np.bincount(rows, pulls, len(firing))[rows]
    order = np.lexsort((-strengths, -shares, rows))
    parts = rows, numbers, strengths, shares, shares[:, None] * consequents
    return Votes(*(part[order] for part in parts))


def _strongest_only(rows: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Lines x classes, with each row's largest vote for a class kept, and the others zero."""
    kept = np.zeros_like(votes)
    strongest = pd.DataFrame(votes).groupby(rows).idxmax().to_numpy(dtype=np.int64)
    classes = np.arange(votes.shape[1])
    kept[strongest, classes] = votes[strongest, classes]
    return kept
