"""How much each input moves a model's predictions."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.dataset import Rows
from fuzzylab.errors import DataError
from fuzzylab.model.fuzzy_model import FuzzyModel

_FEWEST_DRAWS, _MOST_DRAWS = 100, 10_000
_CONDITIONS_EVALUATED = 200_000_000  # keeps a huge model to a fraction of a second


def importance(model: FuzzyModel, X: Any) -> pd.Series:
    """Each used input's share of the change in predictions when one input at a time is shuffled.

    The shares add up to 1, largest first, or are all 0 if no shuffle changes anything.
    """
    rows = model.rows(X)
    if not rows.n_rows:
        raise DataError("The table has no rows.")
    work = max(1, model.n_conditions * model.n_variables)
    n_draws = int(np.clip(_CONDITIONS_EVALUATED // work, _FEWEST_DRAWS, _MOST_DRAWS))
    drawn, donors = np.random.default_rng(0).integers(rows.n_rows, size=(2, n_draws))
    positions = [model.schema.index[name] for name in model.variables]
    values = rows.flat[rows.offsets[positions, None] + drawn * rows.step]
    sample = Rows.of_lines(values, positions, len(rows.offsets))

    inference = model.inference_for(n_draws * (len(positions) + 1))
    before = inference.infer(sample)[0]
    scale = np.array([output.span or 1.0 for output in model.schema.outputs])[:, None]
    changes = np.zeros(len(positions))
    for line, position in enumerate(positions):
        original = values[line].copy()
        values[line] = rows.flat[rows.offsets[position] + donors * rows.step]
        changes[line] = (np.abs(inference.infer(sample)[0] - before) / scale).mean()
        values[line] = original
    shares = pd.Series(changes / (changes.sum() or 1), list(model.variables), name="importance")
    return shares.sort_values(ascending=False, kind="stable")
