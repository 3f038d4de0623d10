"""An encoding, and a mutation for it."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number


class QuantilePartitions:
    """A number of labels for each variable; their peaks stand at evenly spaced quantiles."""

    def __init__(self, data: fl.Dataset, rng: np.random.Generator, *, max_labels: int = 7) -> None:
        check_number("max_labels", max_labels, 2, 30, whole=True)
        self.schema, self.rng, self.max_labels = data.schema, rng, max_labels
        variables = data.schema.variables
        # One label leaves an input unused. An output needs two.
        self.fewest = np.where(np.arange(len(variables)) < data.n_inputs, 1, 2)
        self.cores = np.full((len(variables), max_labels + 1, max_labels, 2), np.nan)
        for v, column in enumerate(variables):
            scaled = (data.table[v] - column.low) / (column.span or 1)
            for count in range(1, max_labels + 1):
                even = np.linspace(0, 1, count)
                # A little of the even spacing keeps the peaks apart where values are tied.
                peaks = 0.9 * np.quantile(scaled, even) + 0.1 * even
                self.cores[v, count, :count] = peaks[:, None]

    def population(self, n: int) -> list[np.ndarray]:
        shape = (n, len(self.fewest))
        used = self.rng.random(shape) < 3 / len(self.fewest)
        return list(np.where(used, self.rng.integers(2, self.max_labels + 1, shape), self.fewest))

    def decode(self, genome: np.ndarray) -> fl.Grid:
        return fl.Grid(self.schema, self.cores[np.arange(len(genome)), genome])

    def is_valid(self, genome: np.ndarray) -> bool:
        return bool(((self.fewest <= genome) & (genome <= self.max_labels)).all())


def recount(
    individual: fl.Individual, *, encoding: QuantilePartitions, rng: np.random.Generator
) -> tuple[fl.Individual]:
    """Mutation of label counts: one variable gets a new count."""
    if not isinstance(encoding, QuantilePartitions):
        raise SettingError("The operator 'recount' needs the encoding 'quantile_partitions'.")
    genome = individual.genome.copy()
    v = rng.integers(len(genome))
    genome[v] = rng.integers(encoding.fewest[v], encoding.max_labels + 1)
    return (individual.with_genome(genome),)
