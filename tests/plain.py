"""Slow, obvious versions of the kernels. They share no code with what they judge."""

import math

import numpy as np

import fuzzylab as fl


def label_membership(cores, label, x):
    left, right = cores[label]
    if x < left and label > 0:
        foot = cores[label - 1][1]
        return max(0.0, (x - foot) / (left - foot))
    if x > right and label < len(cores) - 1:
        foot = cores[label + 1][0]
        return max(0.0, (foot - x) / (foot - right))
    return 1.0


def is_gap(value):
    return value is None or value != value


def as_read(column, value):
    if is_gap(value):
        return column.fill
    return value if column.open_ended else min(max(value, column.low), column.high)


def membership(model, condition, value):
    column = model.schema[condition.column]
    if isinstance(condition, fl.Missing):
        return float(is_gap(value) != condition.negated)
    if isinstance(condition, fl.OneOf | fl.NoneOf):
        category = column.categories[int(column.fill)] if is_gap(value) else value
        return float((category in condition.categories) == isinstance(condition, fl.OneOf))
    x = as_read(column, value)
    if isinstance(condition, fl.Labels):
        cores = model.partitions[condition.column].cores
        run = range(condition.first, condition.last + 1)
        return sum(label_membership(cores, label, x) for label in run)
    if isinstance(condition, fl.Gaussian):
        return math.exp(-((x - condition.centre) ** 2) / (2 * condition.sd**2))
    a, b, c, d = condition.a, condition.b, condition.c, condition.d
    if b <= x <= c:
        return 1.0
    if a < x < d:
        return (x - a) / (b - a) if x < b else (d - x) / (d - c)
    return 0.0


T_NORMS = {
    "min": min,
    "product": math.prod,
    "lukasiewicz": lambda degrees: max(0.0, math.fsum(degrees) - (len(degrees) - 1)),
}


def firing(model, frame):
    join = T_NORMS[model.t_norm]
    strengths = [
        [
            join([1.0, *(membership(model, c, row[c.column]) for c in rule.conditions)])
            for rule in model.rules
        ]
        for row in frame.to_dict("records")
    ]
    return np.reshape(strengths, (len(frame), model.n_rules))


def consequent(model, entry, row):
    if not isinstance(entry, fl.Linear):
        return entry
    terms = (slope * as_read(model.schema[name], row[name]) for name, slope in entry.coefficients)
    return entry.intercept + sum(terms)


def summed(model, scores):
    if model.schema.classes:
        return np.exp(scores) / np.exp(scores).sum()
    return list(map(as_read, model.schema.outputs, scores, strict=True))


def centre_of_gravity(model, strengths, output):
    """Σ y μ(y) / Σ μ(y), on a fine grid."""
    column = model.schema.outputs[output]
    cores = model.partitions[column.name].cores
    edges = np.linspace(min(column.low, cores.min()), max(column.high, cores.max()), 20_001)
    y = (edges[1:] + edges[:-1]) / 2
    united = np.zeros(len(y))
    for rule, strength in zip(model.rules, strengths, strict=True):
        heights = [label_membership(cores, rule.labels[output], edge) for edge in cores.ravel()]
        united = np.maximum(united, np.minimum(strength, np.interp(y, cores.ravel(), heights)))
    return (y * united).sum() / united.sum()


def outputs(model, frame):
    """Rows x scores."""
    results, default = [], np.array(model.default)
    pulls = firing(model, frame) * [rule.weight for rule in model.rules]
    for strengths, row in zip(pulls, frame.to_dict("records"), strict=True):
        values = [[consequent(model, entry, row) for entry in r.consequent] for r in model.rules]
        consequents = np.reshape(values, (-1, len(default)))
        if model.combination == "sum":
            results.append(summed(model, default + strengths @ consequents))
        elif not strengths.any():
            results.append(default)
        elif model.combination == "winner":
            scores = (strengths[:, None] * consequents).max(axis=0)
            results.append(scores / scores.sum())
        elif model.combination == "centre_of_gravity":
            results.append([centre_of_gravity(model, strengths, k) for k in range(len(default))])
        else:
            total = strengths @ consequents + model.else_weight * default
            results.append(total / (strengths.sum() + model.else_weight))
    return np.array(results)
