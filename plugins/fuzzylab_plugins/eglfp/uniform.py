"""Fixed partitions, for learners that run once."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import fuzzylab as fl


class UniformPartitions:
    """Evenly spaced triangles on every column, unless the user gives its partition."""

    def __init__(
        self,
        data: fl.Dataset,
        *,
        labels: int | Mapping[str, int] = 5,
        partitions: Mapping[str, Any] | None = None,
    ) -> None:
        self.grid = fl.Grid.uniform(data.schema, labels, partitions)

    def population(self, n: int) -> list[np.ndarray]:
        return [self.grid.cores.copy() for _ in range(n)]

    def decode(self, genome: np.ndarray) -> fl.Grid:
        return self.grid if self.is_valid(genome) else fl.Grid(self.grid.schema, genome)

    def is_valid(self, genome: np.ndarray) -> bool:
        return np.array_equal(genome, self.grid.cores, equal_nan=True)
