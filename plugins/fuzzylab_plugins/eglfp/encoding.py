"""EGLFP's genome and its first population."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab.limits import MAX_LABELS
from fuzzylab_plugins.eglfp import genes

UNUSED = ((0.0, 1.0),)
USED_CATEGORIES = ((0.0, 0.0), (1.0, 1.0))
_USE_NO_MORE = 0.45  # the chance that a first individual takes no further input


class StrongPartitions:
    """A strong partition for each input and output, as its labels' cores.

    A genome is `Grid.cores`: variables x max_labels x (left, right) on [0, 1], NaN-padded.
    """

    def __init__(self, data: fl.Dataset, rng: np.random.Generator, *, max_labels: int = 7) -> None:
        check_number("max_labels", max_labels, 2, MAX_LABELS, whole=True)
        self.schema, self.rng, self.n_inputs = data.schema, rng, data.n_inputs
        self.numeric = np.array([not variable.categories for variable in data.schema.variables])
        self.shape = (len(self.numeric), int(max_labels), 2)

    def population(self, n: int) -> list[np.ndarray]:
        """The finest uniform partitions; then in turn fusions of them, and random ones."""
        finest = self._finest()
        makers = (self._random, lambda: self._fused(finest))
        return [makers[position % 2]() if position else finest for position in range(n)]

    def decode(self, genome: np.ndarray) -> fl.Grid:
        return fl.Grid(self.schema, genome)

    def is_valid(self, genome: np.ndarray) -> bool:
        if getattr(genome, "shape", None) != self.shape:
            return False
        counts = (~np.isnan(genome[:, :, 0])).sum(axis=1)
        for v, (line, count) in enumerate(zip(genome, counts, strict=True)):
            edges = line[:count].ravel()
            steps = np.diff(edges)
            if not (
                np.isnan(line[count:]).all()
                and ((edges >= 0) & (edges <= 1)).all()
                and (steps[::2] >= 0).all()
                and (steps[1::2] > 0).all()
                and (count > 1 or (v < self.n_inputs and edges.tolist() == [0, 1]))
            ):
                return False
        return bool((counts[: self.n_inputs] > 1).any())

    def _finest(self) -> np.ndarray:
        genome = np.empty(self.shape)
        genome[:] = np.linspace(0, 1, self.shape[1])[:, None]
        genome[~self.numeric] = self._padded(USED_CATEGORIES)
        return genome

    def _fused(self, finest: np.ndarray) -> np.ndarray:
        genome, chosen = self._with_few_inputs()
        for v in chosen:
            genome[v] = finest[v]
            for count in range(self.shape[1], self._label_count(), -1):
                genes.fuse(genome, v, int(self.rng.integers(count)), v < self.n_inputs)
        return genome

    def _random(self) -> np.ndarray:
        genome, chosen = self._with_few_inputs()
        for v in chosen:
            count = self._label_count()
            gap = 1 / (2 * count)
            # Lengths of the margin, a core, a slope, ..., a core and the other margin.
            lengths = self.rng.exponential(size=2 * count + 1)
            lengths[1::2] *= self.rng.random(count) < 0.5  # half the labels are triangles
            lengths *= (1 - gap * (count - 1)) / lengths.sum()
            lengths[2:-1:2] += gap
            genome[v] = self._padded(np.minimum(lengths.cumsum()[:-1], 1).reshape(count, 2))
        return genome

    def _with_few_inputs(self) -> tuple[np.ndarray, list[int]]:
        """A genome with its categorical inputs set, and the numeric variables still to fill."""
        genome = np.tile(self._padded(UNUSED), (self.shape[0], 1, 1))
        n_used = min(self.rng.geometric(_USE_NO_MORE), self.n_inputs)
        inputs = self.rng.choice(self.n_inputs, n_used, replace=False)
        genome[inputs[~self.numeric[inputs]]] = self._padded(USED_CATEGORIES)
        numeric_inputs = inputs[self.numeric[inputs]].tolist()
        return genome, [*numeric_inputs, *range(self.n_inputs, self.shape[0])]

    def _label_count(self) -> int:
        return int(self.rng.integers(2, self.shape[1] + 1))

    def _padded(self, cores: np.ndarray | tuple[tuple[float, float], ...]) -> np.ndarray:
        line = np.full(self.shape[1:], np.nan)
        line[: len(cores)] = cores
        return line
