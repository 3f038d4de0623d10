"""The scores that go with a result are those of that very model."""

import numpy as np

from fuzzylab.data.rows import draw_rows
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.observed import is_laid_out_alike
from fuzzylab.search.candidate import Candidate

_ROWS_COMPARED = 200
_ROUNDING = 1e-6  # of an output's range, or of a chance


def as_returned(candidate: Candidate, model: FuzzyModel) -> Candidate:
    """The candidate, if `model` is what it scored; otherwise one of the model itself.

    An outside rule base may predict otherwise than its `to_model`, and a registered `decode` may
    return anything.
    """
    model.check_plain("returned by a search")
    data = candidate.data
    if candidate.rules is model or not is_laid_out_alike(model.schema, data.schema):
        return candidate
    rows = draw_rows(data.n_rows, _ROWS_COMPARED)
    outputs = model.inference.infer(data.take(rows).as_rows)[0]
    spans = [1.0] if data.schema.classes else [output.span for output in data.schema.outputs]
    slack = _ROUNDING * np.array(spans)[:, None]
    agrees = np.isclose(outputs, candidate.outputs[:, rows], rtol=1e-12, atol=slack).all()
    if agrees and model.n_rules == candidate.n_rules:
        return candidate
    return Candidate(model, data, candidate.genome)
