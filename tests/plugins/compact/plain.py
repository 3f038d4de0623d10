"""A genome's predictions and deviance, by the definitions, a row at a time."""

import numpy as np

ELSE_WEIGHT = 0.01


def degree(value, categories, start, stop):
    if categories:
        return float(int(value) in [bit for bit in range(63) if categories & 2**bit])
    return np.interp(value, (start, stop), (0, 1))


def firing(genome, x):
    """Rules x rows."""
    out = np.ones((genome.n_rules, x.shape[1]))
    for r, rule in enumerate(genome.rules):
        for literal in rule[rule >= 0]:
            cut, falling = divmod(literal, 2)
            column, categories = genome.cuts[cut].tolist()
            rising = np.array([degree(v, categories, *genome.ends[cut]) for v in x[column]])
            out[r] *= 1 - rising if falling else rising
    return out


def outputs(genome, x, points, default):
    """Rows x outputs: the weighted mean of the rules' consequents and of ELSE."""
    weights = genome.masses.sum(axis=1)
    consequents = genome.masses @ points / weights[:, None]
    strengths = firing(genome, x).T * weights
    total = strengths.sum(axis=1, keepdims=True) + ELSE_WEIGHT
    return (strengths @ consequents + ELSE_WEIGHT * default) / total


def deviance(genome, fitting):
    data, poles = fitting.data, fitting.poles
    predicted = outputs(genome, fitting.x[:, : data.n_rows], poles.points, data.baseline)
    weights = data.weights * data.weights.sum() / (data.weights**2).sum()
    if data.schema.classes:
        sharpened = (predicted + 1) ** 8
        chances = sharpened[np.arange(data.n_rows), data.y] / sharpened.sum(axis=1)
        return -2 * weights @ np.log(chances)
    squares = ((predicted - data.targets.T) / poles.spreads) ** 2
    return weights.sum() * squares.shape[1] * np.log(np.average(squares.mean(axis=1), 0, weights))


def prior_residuals(genome, points, strengths):
    """The priors' charge is the sum of their squares."""
    weights = genome.masses.sum(axis=1)
    widths = np.diff(genome.ends[genome.cuts[:, 1] == 0]).ravel()
    parts = np.log(weights), np.log(widths.clip(max=1)), genome.masses @ points / weights[:, None]
    return np.concatenate([s**0.5 * part.ravel() for s, part in zip(strengths, parts, strict=True)])
