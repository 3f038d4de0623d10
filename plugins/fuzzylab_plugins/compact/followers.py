"""Effects on the outputs that the search did not look at, where there are many."""

from dataclasses import replace

import numpy as np
from scipy import linalg, optimize

import fuzzylab as fl
from fuzzylab_plugins.compact.targets import Targets

_DIGITS = 3


def with_all_outputs(model: fl.FuzzyModel, data: fl.Dataset, targets: Targets) -> fl.FuzzyModel:
    """By ridge regression on all rows, in which each effect has the sign of its lift."""
    others = np.setdiff1d(range(len(model.default)), targets.scores)
    if targets.classes or not (len(others) and model.n_rules):
        return model
    firing = model.firing(data).T
    means = firing @ data.weights / data.n_rows
    weighted = (firing - means[:, None]) * data.weights
    root = linalg.cholesky(weighted @ firing.T + np.eye(model.n_rules))
    lifts = weighted @ targets.standard(data.targets).T
    effects, start = np.array([rule.consequent for rule in model.rules]), np.array(model.default)
    for output in others:
        signs, goal = (
            np.sign(lifts[:, output]),
            linalg.solve_triangular(root, lifts[:, output], "T"),
        )
        found = signs * optimize.nnls(root * signs, goal)[0] * targets.spreads[output]
        effects[:, output] = [float(f"{effect:.{_DIGITS}g}") for effect in found]
        start[output] -= means @ effects[:, output]
    pairs = zip(model.rules, effects.tolist(), strict=True)
    rules = [rule._replace(consequent=tuple(own)) for rule, own in pairs]
    return replace(model, rules=rules, default=start)
