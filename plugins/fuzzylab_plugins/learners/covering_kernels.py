"""Compiled steps of iterative rule learning.

A rule's tally has the weighted sums that its score needs. c is its compatibility with a row.
"""

from math import e

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import conjoin

# Over uncovered rows: all c, the positives' c and their count. Over all rows: the negatives.
TOTAL, POSITIVE_TOTAL, POSITIVES, NEGATIVES = range(4)
POSITIVE_FROM = 0.05
_NEGATIVES_ALLOWED = 0.1
_TINY = 1e-9  # what is left of a sum after its terms are taken out again
_FIRST_SIGMA, _NARROWEST = 0.25, 0.05  # in label steps
_ON_SUCCESS, _ON_FAILURE = 1.3, 1.3**-0.25  # steady when one trial in five succeeds


@kernel
def _score(total: float, positive_total: float, positives: float, negatives: float) -> float:
    """Not divided by the count of uncovered rows, which is the same for all rivals."""
    if positives < _TINY:
        return 0.0
    excess = negatives - _NEGATIVES_ALLOWED * positives
    return total * positive_total / positives / (1.0 if excess < _TINY else excess + e)


@kernel
def count_rows(
    rows: Array, sign: float, weights: Array, starts: Array, rules: Array, degrees: Array,
    tallies: Array, scores: Array,
) -> None:  # fmt: skip
    """Add these rows to the tallies of the rules that they match, or take them out."""
    for i in rows:
        weight = sign * weights[i]
        for p in range(starts[i], starts[i + 1]):
            r, c = rules[p], degrees[p]
            tallies[r, TOTAL] += weight * c
            if c >= POSITIVE_FROM:
                tallies[r, POSITIVE_TOTAL] += weight * c
                tallies[r, POSITIVES] += weight
            scores[r] = _score(tallies[r, 0], tallies[r, 1], tallies[r, 2], tallies[r, 3])


@kernel
def best_candidate(scores: Array, discounts: Array, proposers: Array) -> int:
    """Of the rules that a row proposes, the best; of equals, the first. -1 if there is none."""
    best, to_beat = -1, -1.0
    for r in range(len(scores)):
        if scores[r] * discounts[r] > to_beat and proposers[r] > 0:
            best, to_beat = r, scores[r] * discounts[r] * (1 + _TINY)
    return best


@kernel
def discount_near(centre: Array, labels: Array, discounts: Array) -> None:
    """Lower each discount to 1 - the rule's compatibility with a point, counted in labels."""
    for r in range(len(labels)):
        distance = 0.0
        for v in range(len(centre)):
            distance = max(distance, abs(centre[v] - labels[r, v]))
            if distance >= discounts[r]:
                break
        discounts[r] = min(discounts[r], distance)


@kernel
def points_within(points: Array, n: int, bounds: Array) -> Array:
    """Which of the first n of variables x points lie strictly inside variables x (low, high)."""
    inside = np.ones(n, np.bool_)
    for v in range(len(points)):
        low, high = bounds[v, 0], bounds[v, 1]
        for i in range(n):
            inside[i] &= (points[v, i] > low) & (points[v, i] < high)
    return inside


@kernel
def _meet(points: Array, triangles: Array, first: int, last: int, degrees: Array) -> None:
    """Unlike `kit.membership`, it measures from the feet and leaves the clipping to the caller."""
    for v in range(first, last):
        a, c = triangles[v, 0], triangles[v, 2]
        rise, fall = 1 / (triangles[v, 1] - a), 1 / (c - triangles[v, 1])
        for i in range(len(degrees)):
            up, down = (points[v, i] - a) * rise, (c - points[v, i]) * fall
            degrees[i] = conjoin(conjoin(up, down, False), degrees[i], False)


@kernel(fastmath={"reassoc"}, inline="always")
def score_triangles(
    triangles: Array, n_inputs: int, points: Array, weights: Array, uncovered: Array,
    firing: Array, degrees: Array,
) -> float:  # fmt: skip
    """A scatter rule's score. Fills `firing` and `degrees` (c), with zero or less for none.

    `points` are the rows, then the centres of accepted rules. `uncovered` has the rows' weights,
    or 0 for a covered row.
    """
    for i in range(len(firing)):
        firing[i] = 1.0
    _meet(points, triangles, 0, n_inputs, firing)
    for i in range(len(firing)):
        degrees[i] = firing[i]
    _meet(points, triangles, n_inputs, len(triangles), degrees)
    total = positive_total = positives = negatives = overlap = 0.0
    for i in range(len(weights)):
        c = degrees[i] if degrees[i] > 0.0 else 0.0
        positive = uncovered[i] * (c >= POSITIVE_FROM)
        total += uncovered[i] * c
        positive_total += positive * c
        positives += positive
        negatives += weights[i] * ((firing[i] > 0.0) & (c == 0.0))
    for i in range(len(weights), len(degrees)):
        overlap = max(overlap, degrees[i])
    return _score(total, positive_total, positives, negatives) * (1 - overlap)


@kernel(fastmath={"reassoc"})
def tune_triangles(
    triangles: Array, bounds: Array, label_steps: Array, noise: Array, n_inputs: int,
    points: Array, weights: Array, uncovered: Array, firing: Array, degrees: Array,
) -> None:  # fmt: skip
    """A (1+1) evolution strategy on variables x (a, b, c), in place; a trial a line of `noise`."""
    trial = np.empty(triangles.shape)
    best = score_triangles(triangles, n_inputs, points, weights, uncovered, firing, degrees)
    sigma = _FIRST_SIGMA
    for step in range(len(noise)):
        for v in range(len(triangles)):
            reach, margin = sigma * label_steps[v], _NARROWEST * label_steps[v]
            a = triangles[v, 0] + reach * noise[step, v, 0]
            b = triangles[v, 1] + reach * noise[step, v, 1]
            c = triangles[v, 2] + reach * noise[step, v, 2]
            trial[v, 1] = b = min(max(b, bounds[v, 0] + margin), bounds[v, 1] - margin)
            trial[v, 0] = min(max(a, bounds[v, 0]), b - margin)
            trial[v, 2] = max(min(c, bounds[v, 1]), b + margin)
        score = score_triangles(trial, n_inputs, points, weights, uncovered, firing, degrees)
        if score > best * (1 + _TINY):
            best, sigma = score, min(sigma * _ON_SUCCESS, 1.0)
            for v in range(len(triangles)):
                for corner in range(3):
                    triangles[v, corner] = trial[v, corner]
        else:
            sigma *= _ON_FAILURE
    score_triangles(triangles, n_inputs, points, weights, uncovered, firing, degrees)
