"""Each rule's part in each prediction."""

from collections.abc import Iterator

import numpy as np

from fuzzylab.data.dataset import Rows
from fuzzylab.model.fired import ELSE, LIMIT, Votes
from fuzzylab.model.fuzzy_model import FuzzyModel

_CELLS_AT_ONCE = 2_000_000


def votes_in_blocks(model: FuzzyModel, rows: Rows) -> Iterator[Votes]:
    """The votes of a few rows at a time, so that no firing matrix grows large.

    They come by row, then largest share first; a start comes before them, and a limit after.
    """
    definition, inference = model.definition, model.inference_for(rows.n_rows)
    n_scores = 1 if definition.is_plain_vote else model.schema.n_scores
    for place, block in rows.blocks(
        max(1, _CELLS_AT_ONCE // ((model.n_rules + n_scores) * n_scores))
    ):
        strengths = None if inference is definition else inference.firing(block).T
        votes = model.combiner.votes(definition.fired(block, strengths))
        keys = [-votes.strengths, -votes.shares]
        if model.adds_up:
            keys.append((votes.numbers == LIMIT) * 2 + (votes.numbers != ELSE))
        order = np.lexsort([*keys, votes.rows])
        votes = Votes(*(part[order] for part in votes))
        yield votes._replace(rows=votes.rows + place.start)


def mean_shares(model: FuzzyModel, rows: Rows) -> np.ndarray:
    """For ELSE and then each rule: its say in the predictions for these rows."""
    say = np.zeros(model.n_rules + 1)
    for votes in votes_in_blocks(model, rows):
        counts = votes.numbers != LIMIT
        say += np.bincount(votes.numbers[counts], votes.shares[counts], len(say))
    return say / rows.n_rows
