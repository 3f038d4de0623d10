"""Ishibuchi's rules by their definition: every antecedent is listed, and every row is visited."""

from itertools import product

import numpy as np


def membership(value, peaks, label):
    """`peaks` is None for a category's code; `label` is None where the rule ignores the input."""
    if label is None:
        return 1.0
    if peaks is None:
        return float(value == label)
    return float(np.interp(value, peaks, np.arange(len(peaks)) == label))


def beta(X, y, weights, peaks, antecedent):
    sums = np.zeros(y.max() + 1)
    for row, own, weight in zip(X, y, weights, strict=True):
        degrees = map(membership, row, peaks, antecedent, strict=True)
        sums[own] += weight * np.prod(list(degrees)) / weights[y == own].sum()
    return sums


def rules(X, y, weights, peaks, antecedents, penalised=False):
    """{antecedent: (class, weight, β)}."""
    found = {}
    for antecedent in antecedents:
        sums = beta(X, y, weights, peaks, antecedent)
        *others, largest = np.sort(sums)
        margin = largest - (np.sum(others) if penalised else np.mean(others))
        if min(largest - others[-1], margin) > 1e-9 * largest:
            found[antecedent] = sums.argmax(), margin / sums.sum(), sums
    return found


def cells(counts):
    return product(*map(range, counts))


def short(counts, most):
    every = product(*([None, *range(count)] for count in counts))
    return [a for a in every if 0 < sum(label is not None for label in a) <= most]
