"""Slow, obvious versions of the kernels. They share no code with what they judge."""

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


def membership(model, condition, value):
    column = model.schema[condition.column]
    missing = value is None or value != value
    if isinstance(condition, fl.OneOf):
        category = column.categories[int(column.fill)] if missing else value
        return float(category in condition.categories)
    x = min(max(column.fill if missing else value, column.low), column.high)
    if isinstance(condition, fl.Labels):
        cores = model.partitions[condition.column].cores
        run = range(condition.first, condition.last + 1)
        return sum(label_membership(cores, label, x) for label in run)
    _, a, b, c, d = condition
    if b <= x <= c:
        return 1.0
    if a < x < d:
        return (x - a) / (b - a) if x < b else (d - x) / (d - c)
    return 0.0


def firing(model, frame):
    join = np.prod if model.t_norm == "product" else min
    strengths = [
        [
            join([1.0, *(membership(model, c, row[c.column]) for c in rule.conditions)])
            for rule in model.rules
        ]
        for row in frame.to_dict("records")
    ]
    return np.reshape(strengths, (len(frame), model.n_rules))


def outputs(model, frame):
    """Rows x scores."""
    results = []
    consequents = np.array([rule.consequent for rule in model.rules])
    for strengths in firing(model, frame) * [rule.weight for rule in model.rules]:
        if not strengths.any():
            results.append(model.default)
        elif model.combination == "winner":
            scores = (strengths[:, None] * consequents).max(axis=0)
            results.append(scores / scores.sum())
        else:
            total = strengths @ consequents + model.else_weight * np.array(model.default)
            results.append(total / (strengths.sum() + model.else_weight))
    return np.array(results)
