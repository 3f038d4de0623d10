"""What both iterative learners keep track of: the rows still to cover and the rules on offer."""

from collections.abc import Iterator

import numpy as np

import fuzzylab as fl
from fuzzylab.interfaces import TooManyRules
from fuzzylab_plugins.learners import covering_kernels as kernels
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.cells import matches, occupied_cells

_COVERED_AT = 1.5 - 1e-9


class Covering:
    """The best-label rules of the rows, with scores that follow the rows left uncovered.

    Attributes:
        labels: candidates x (used inputs, then outputs).
        compatibilities: of the candidates with the rows, on inputs and outputs alike.
        uncovered: each row's weight, or 0 once it is covered.
        discounts: a factor on each candidate's score, which the learner may lower.
    """

    def __init__(self, data: fl.Dataset, grid: fl.Grid) -> None:
        n_inputs, self._weights = len(grid.used), data.weights
        self.variables = np.concatenate([grid.used, training.output_variables(data)])
        positions = training.positions(data, grid, self.variables)
        self.labels, self._proposal = occupied_cells(positions)
        self.compatibilities = matches(positions, self.labels)
        self.uncovered, self._cover = data.weights.copy(), np.zeros(data.n_rows)
        self.discounts, self._scores = np.ones(len(self.labels)), np.zeros(len(self.labels))
        self._proposers = np.bincount(self._proposal)

        antecedents, antecedent_of = occupied_cells(self.labels[:, :n_inputs])
        fired = matches(positions[:, :n_inputs], antecedents)
        n_fired, n_compatible = (
            np.bincount(found.rules, data.weights[found.rows])
            for found in (fired, self.compatibilities)
        )
        self._tallies = np.zeros((len(self.labels), 4))
        self._tallies[:, kernels.NEGATIVES] = n_fired[antecedent_of] - n_compatible
        self._count(np.arange(data.n_rows), 1.0)

    def picks(self, limit: int) -> Iterator[int]:
        """The best candidate at each moment, each at most once, until none is proposed."""
        n_picked = 0
        while (best := kernels.best_candidate(self._scores, self.discounts, self._proposers)) >= 0:
            n_picked += 1
            if n_picked > limit:
                raise TooManyRules(n_picked)
            self._proposers[best] = 0
            yield best

    def cover(self, rows: np.ndarray, degrees: np.ndarray) -> None:
        """Add an accepted rule's compatibilities, and retire the rows that have enough."""
        self._cover[rows] += degrees
        retired = rows[(self._cover[rows] >= _COVERED_AT) & (self.uncovered[rows] > 0)]
        self.uncovered[retired] = 0
        np.subtract.at(self._proposers, self._proposal[retired], 1)
        self._count(retired.astype(np.int64), -1.0)

    def _count(self, rows: np.ndarray, sign: float) -> None:
        kernels.count_rows(
            rows, sign, self._weights, *self.compatibilities, self._tallies, self._scores
        )
