"""A genome's scores and the losses, written the obvious way."""

import numpy as np


def degree(cut, ends, x):
    """Of the cut's rising side."""
    if cut.members:
        return np.array([float(cut.members[int(code)]) for code in x[cut.line]])
    return np.interp(x[cut.line], ends, [0, 1])


def firing(genome, rule, x):
    degrees = [degree(genome.cuts[c // 2], genome.ends[c // 2], x) for c in rule]
    sides = [1 - up if c % 2 else up for c, up in zip(rule, degrees, strict=True)]
    return np.prod([np.ones(x.shape[1]), *sides], axis=0)


def scores(genome, x):
    """Lanes x rows."""
    total = np.outer(genome.start, np.ones(x.shape[1]))
    for rule, effects in zip(genome.rules, genome.effects, strict=True):
        total += np.outer(effects, firing(genome, rule, x))
    return total


def deviance(lanes, y, weights, of_classes):
    """`y` has a line a lane."""
    if not of_classes:
        errors = lanes.clip(y.min(), y.max()) - y
        return weights.sum() * np.log(np.average(errors[0] ** 2, weights=weights))
    if len(lanes) == 1:
        lanes, y = np.vstack([lanes, 0 * lanes]), np.vstack([y, 1 - y])
    chances = np.exp(lanes) / np.exp(lanes).sum(axis=0)
    return -2 * weights @ np.log((chances * y).sum(axis=0))
