"""Which rows of a large table to fit."""

import numpy as np

import fuzzylab as fl


def sample(data: fl.Dataset, most: int, rng: np.random.Generator) -> fl.Dataset:
    """At most `most` rows that favour heavy rows and rare classes, reweighted to stay unbiased.

    This is priority sampling: the rows with the largest appeal over a uniform draw.
    """
    if data.n_rows <= most:
        return data
    appeal = data.weights
    if data.schema.classes:
        appeal = appeal / np.sqrt(data.baseline[data.y])
    priorities = appeal / (1 - rng.random(data.n_rows))
    runner_up, rows = np.split(np.argpartition(priorities, -most - 1)[-most - 1 :], [1])
    rows.sort()
    return data.take(rows, np.maximum(1, priorities[runner_up] / appeal[rows]))
