"""A local plugin: one new objective, for own_objective.toml."""

import numpy as np

import fuzzylab as fl


def max_error(candidate):
    """The absolute error on the worst row."""
    return float(np.abs(candidate.y - candidate.predictions).max())


@fl.hookimpl
def fuzzylab_objectives():
    return {"max_error": max_error}
