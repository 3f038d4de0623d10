"""Grading the rules of many sets, and letting those of each set compete for the rows."""

from typing import NamedTuple

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import NOISE, UNDERFLOW, label_membership

DONT_CARE = 0
_TIE = 1e-9  # a weight this small is the rounding of a zero


class Triangles(NamedTuple):
    """What genes mean. On a categorical input, gene g is the category g - 1.

    Attributes:
        steps: for each gene, the number of steps between the peaks of its partition.
        labels: for each gene, its label in that partition.
    """

    is_categorical: np.ndarray
    steps: np.ndarray
    labels: np.ndarray


class Rows(NamedTuple):
    """Scaled inputs x rows and weights, in order of class; class k starts at `starts[k]`."""

    scaled: np.ndarray
    weights: np.ndarray
    starts: np.ndarray


class Outcome(NamedTuple):
    """Arrays of sets x rules, but for the last.

    Attributes:
        certainties: each rule's weight; 0 where that would not be positive.
        wins: the weight of the rows that a rule decides, and rightly.
        missed: sets x draws: rows that the set gets wrong, or -1 if it has none.
    """

    classes: np.ndarray
    certainties: np.ndarray
    wins: np.ndarray
    missed: np.ndarray


@kernel(inline="always")
def _fire(
    rule: Array, scaled: Array, is_categorical: Array, steps: Array, labels: Array, out: Array
) -> None:
    for i in range(len(out)):
        out[i] = 1.0
    for v in range(len(rule)):
        gene, values = rule[v], scaled[v]
        if gene != DONT_CARE:
            step, label = (1.0, gene - 1.0) if is_categorical[v] else (steps[gene], labels[gene])
            for i in range(len(out)):
                degree = label_membership(values[i] * step, label)
                out[i] *= degree if degree > NOISE else 0.0


@kernel
def firing_of(
    rules: Array, scaled: Array, is_categorical: Array, steps: Array, labels: Array
) -> Array:
    """Rules x rows."""
    firing = np.empty((len(rules), scaled.shape[1]))
    for r in range(len(rules)):
        _fire(rules[r], scaled, is_categorical, steps, labels, firing[r])
    return firing


@kernel(inline="always")
def _graded(firing: Array, weights: Array, starts: Array) -> tuple[int, float]:
    """The class with the largest sum of firing, and its lead over all others, as a share."""
    best, largest, total = 0, 0.0, 0.0
    for k in range(len(starts) - 1):
        own = 0.0
        for i in range(starts[k], starts[k + 1]):
            own += firing[i] * weights[i]
        total += own
        if own > largest:
            best, largest = k, own
    lead = 2 * largest - total
    return best, lead / total if lead > _TIE * total else 0.0


@kernel(fastmath={"reassoc"})
def contest(
    genomes: Array, draws: Array, scaled: Array, weights: Array, starts: Array,
    is_categorical: Array, steps: Array, labels: Array,
) -> tuple[Array, Array, Array, Array]:  # fmt: skip
    """The fields of an `Outcome`. Each of a set's `draws`, from 0 to 1, picks a row by weight."""
    n_sets, n_rules, n_rows = len(genomes), genomes.shape[1], len(weights)
    classes, certainties = np.empty((n_sets, n_rules), np.int64), np.empty((n_sets, n_rules))
    wins, missed = np.zeros((n_sets, n_rules)), np.full(draws.shape, -1)
    firing, strongest = np.empty((n_rules, n_rows)), np.empty(n_rows)
    winners, lost = np.empty(n_rows, np.int64), np.empty(n_rows)
    for s in range(n_sets):
        for r in range(n_rules):
            _fire(genomes[s, r], scaled, is_categorical, steps, labels, firing[r])
            classes[s, r], certainties[s, r] = _graded(firing[r], weights, starts)
        for i in range(n_rows):
            strongest[i], winners[i], lost[i] = UNDERFLOW, -1, weights[i]
        for k in range(len(starts) - 1):  # by class, since the model gives a tie to the first
            for r in range(n_rules):
                certainty = certainties[s, r]
                if classes[s, r] == k and certainty > 0:
                    for i in range(n_rows):
                        pull = firing[r, i] * certainty
                        winners[i] = r if pull > strongest[i] else winners[i]
                        strongest[i] = pull if pull > strongest[i] else strongest[i]
        for r in range(n_rules):
            won = 0.0
            for i in range(starts[classes[s, r]], starts[classes[s, r] + 1]):
                own = weights[i] * (winners[i] == r)
                won, lost[i] = won + own, lost[i] - own
            wins[s, r] = won
        for d in range(draws.shape[1]):
            left = draws[s, d] * lost.sum()
            for i in range(n_rows):
                if lost[i] > 0:
                    missed[s, d], left = i, left - lost[i]
                    if left < 0:
                        break
    return classes, certainties, wins, missed
