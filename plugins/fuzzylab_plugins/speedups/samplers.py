"""Samplers: the rows that candidates are scored on until the next refresh."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.interfaces import TooManyRules
from fuzzylab_plugins.speedups.rows import REFRESH_ROWS, RandomRows, row_count

Sample = tuple[np.ndarray, np.ndarray] | None


def all_rows(population: Sequence[fl.Individual], evaluator: Any) -> Sample:
    """Every row: no sampling."""
    return None


class Random:
    """A uniform sample, stratified for classes.

    Args:
        sample_size: a count or a share of the rows; by default a twentieth, from 300 to 4,000.
    """

    def __init__(
        self, data: fl.Dataset, rng: np.random.Generator, *, sample_size: float | None = None
    ) -> None:
        self.size = row_count("sample_size", sample_size, data.n_rows)
        self.rows = RandomRows(data, rng)

    def __call__(self, population: Sequence[fl.Individual], evaluator: Any) -> Sample:
        return self.rows.draw(self.size) if self.size < self.rows.n_rows else None


class ByError:
    """A sample that favours the rows that the population gets wrong, weighted to stay unbiased.

    Args:
        sample_size: the number of draws, or their share of the rows; by default as in `random`.
        refresh_rows: the most rows whose error a refresh measures.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        *,
        sample_size: float | None = None,
        refresh_rows: float = REFRESH_ROWS,
    ) -> None:
        self.data, self.rng, self.rows = data, rng, RandomRows(data, rng)
        self.size = row_count("sample_size", sample_size, data.n_rows)
        self.n_read = max(row_count("refresh_rows", refresh_rows, data.n_rows), self.size)

    def __call__(self, population: Sequence[fl.Individual], evaluator: Any) -> Sample:
        if self.size == self.data.n_rows:
            return None
        rows, stands_for = self.rows.draw(self.n_read)
        errors = _squared_errors(population, evaluator, self.data.take(rows, stands_for))
        chances = np.full(len(rows), 1 / len(rows))
        if errors.any():
            chances = (chances + errors / errors.sum()) / 2
        times = _systematic_draws(chances, self.size, self.rng)
        drawn = times.nonzero()
        return rows[drawn], (stands_for * times / chances)[drawn]


def _squared_errors(
    population: Sequence[fl.Individual], evaluator: Any, data: fl.Dataset
) -> np.ndarray:
    """Each row's weighted squared error, summed over the outputs and the distinct individuals."""
    errors = np.zeros(data.targets.shape)
    for individual in {individual.key(): individual for individual in population}.values():
        with suppress(TooManyRules):
            errors += np.square(evaluator.rules(individual).outputs(data) - data.targets)
    if not data.schema.classes:  # so that outputs count alike in any units
        errors /= [[output.span**2 or 1.0] for output in data.schema.outputs]
    return errors.sum(axis=0) * data.weights


def _systematic_draws(chances: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """How often each row is drawn: `n * chance` on average, and never a whole draw away from it.

    Independent draws would spend part of the sample on repeats.
    """
    order = rng.permutation(len(chances))  # or a periodic table could fall in step with the draws
    times = np.empty(len(chances))
    times[order] = np.diff(np.floor(chances[order].cumsum() * n + rng.random()), prepend=0)
    return times
