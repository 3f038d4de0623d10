"""Individuals and their fitness. They are ordinary classes, so they pickle and copy quickly."""

from collections.abc import Iterator
from copy import copy, deepcopy
from typing import Any

import numpy as np
from deap import base

_NESTED = list | dict  # built once: a union costs as much as the copy of a genome


class Fitness(base.Fitness):
    """A DEAP fitness that carries its own weights: -1 to minimise, 1 to maximise."""

    def __init__(self, weights: tuple[float, ...], wvalues: tuple[float, ...] = ()) -> None:
        self.weights, self.wvalues = weights, wvalues

    def __deepcopy__(self, memo: Any) -> Fitness:
        return Fitness(self.weights, self.wvalues)


class Individual:
    """A genome and its fitness. Indexing reaches the genome, as DEAP's own operators expect."""

    def __init__(self, genome: Any, fitness: Fitness) -> None:
        self.genome, self.fitness = genome, fitness

    def with_genome(self, genome: Any) -> Individual:
        """A child with this genome and no fitness yet: what an operator returns."""
        return self._heir(genome, Fitness(self.fitness.weights))

    def clone(self) -> Individual:
        genome = self.genome
        is_flat = hasattr(genome, "copy") and not isinstance(genome, _NESTED)
        copied = genome.copy() if is_flat else deepcopy(genome)
        return self._heir(copied, Fitness(self.fitness.weights, self.fitness.wvalues))

    def _heir(self, genome: Any, fitness: Fitness) -> Individual:
        """Attributes that others have set go along, as in DEAP: its `History` relies on that."""
        heir = Individual(genome, fitness)
        if len(self.__dict__) > 2:
            added = self.__dict__.keys() - heir.__dict__.keys()
            heir.__dict__.update({name: deepcopy(self.__dict__[name]) for name in added})
        return heir

    def __deepcopy__(self, memo: Any) -> Individual:
        return self.clone()

    def __len__(self) -> int:
        return len(self.genome)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.genome)

    def __getitem__(self, index: Any) -> Any:
        # DEAP's crossovers swap slices, which goes wrong with views.
        return copy(self.genome[index]) if isinstance(index, slice) else self.genome[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        is_view = isinstance(value, np.ndarray) and value.base is not None
        if is_view and isinstance(self.genome, np.ndarray):
            self.genome = self.genome.copy()  # in a swap, the other view still needs the old gene
        self.genome[index] = value

    def __eq__(self, other: object) -> bool:
        """Equal genomes, which is how DEAP's hall of fame tells twins."""
        return isinstance(other, Individual) and self.key() == other.key()

    def key(self) -> Any:
        """Equal for equal array genomes. Any other genome is told by its identity."""
        return self.genome.tobytes() if hasattr(self.genome, "tobytes") else id(self.genome)

    def __repr__(self) -> str:
        return f"<Individual with fitness {self.fitness.values}>"
