"""The error to expect on unseen rows, from the training rows alone."""

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab_plugins.accuracy.classes import percent_wrong
from fuzzylab_plugins.accuracy.errors import mse, rse


def penalised_error(candidate: fl.Candidate, *, size_penalty: float = 2.0) -> float:
    """Training error, raised by the model's size over the number of rows.

    The error is `mse`, `rse` for several outputs, and the share of wrong rows for classes.
    """
    check_number("size_penalty", size_penalty, 0)
    data = candidate.data
    load = size_penalty * (1 + candidate.n_rules + candidate.n_labels) / data.n_rows
    if data.schema.classes:
        return percent_wrong(candidate) / 100 + load / 8
    error = mse(candidate) if len(data.schema.outputs) == 1 else rse(candidate)
    return error * (1 + load)
