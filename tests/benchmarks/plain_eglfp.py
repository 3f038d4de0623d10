"""EGLFP's evaluation in plain compiled loops: the tests' judge and the benchmark's yardstick.

It works per row and rule, computes each membership on demand, and finds a cell by linear search.
"""

import numpy as np
from numba import njit

TIE = 1e-12


@njit(cache=True)
def membership(cores, count, label, x):
    left, right = cores[label, 0], cores[label, 1]
    if x < left and label > 0:
        return max(0.0, (x - cores[label - 1, 1]) / (left - cores[label - 1, 1]))
    if x > right and label < count - 1:
        return max(0.0, (cores[label + 1, 0] - x) / (cores[label + 1, 0] - right))
    return 1.0


@njit(cache=True)
def centroid(cores, count, label):
    a, b = (cores[label - 1, 1], cores[label, 0]) if label > 0 else (0.0, 0.0)
    c, d = (cores[label, 1], cores[label + 1, 0]) if label < count - 1 else (1.0, 1.0)
    rise, top, fall = (b - a) / 2, c - b, (d - c) / 2
    moment = rise * (a + 2 * b) / 3 + top * (b + c) / 2 + fall * (2 * c + d) / 3
    return moment / (rise + top + fall)


@njit(cache=True)
def scaled_error(rows, genome, counts, used):
    """Mean squared error and number of rules; `rows` are on [0, 1], with the target last."""
    target, n_used = rows.shape[1] - 1, len(used)
    rules, degrees = np.empty((len(rows), n_used + 1), np.int64), np.empty(len(rows))
    proposal, n_rules = np.empty(n_used + 1, np.int64), 0
    for i in range(len(rows)):
        degree = 1.0
        for j in range(n_used + 1):
            v, highest = used[j] if j < n_used else target, -1.0
            for label in range(counts[v]):
                mu = membership(genome[v], counts[v], label, rows[i, v])
                if mu > highest + TIE:
                    highest, proposal[j] = mu, label
            degree *= highest
        place = n_rules
        for r in range(n_rules):
            j = 0
            while j < n_used and rules[r, j] == proposal[j]:
                j += 1
            if j == n_used:
                place = r
                break
        if place == n_rules or degree > degrees[place] * (1 + TIE):
            for j in range(n_used + 1):
                rules[place, j] = proposal[j]
            degrees[place], n_rules = degree, max(n_rules, place + 1)
    centres = [centroid(genome[target], counts[target], rules[r, n_used]) for r in range(n_rules)]
    total = 0.0
    for i in range(len(rows)):
        weighted = strength = 0.0
        for r in range(n_rules):
            h = 1.0
            for j in range(n_used):
                v = used[j]
                h = min(h, membership(genome[v], counts[v], rules[r, j], rows[i, v]))
            weighted += h * centres[r]
            strength += h
        total += (weighted / strength - rows[i, target]) ** 2
    return total / len(rows), n_rules


def evaluator(X, y):
    """A function from a genome to (mse in the data's units, rules)."""
    table = np.column_stack([X, y]).astype(float)
    spans = np.ptp(table, axis=0)
    rows = np.ascontiguousarray((table - table.min(axis=0)) / spans)

    def evaluate(genome):
        counts = (~np.isnan(genome[:, :, 0])).sum(axis=1)
        error, n_rules = scaled_error(rows, genome, counts, np.flatnonzero(counts[:-1] > 1))
        return error * spans[-1] ** 2, n_rules

    return evaluate
