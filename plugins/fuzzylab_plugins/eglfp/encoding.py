"""EGLFP's genome and its first population."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab.kit import MAX_LABELS
from fuzzylab_plugins.eglfp import genes
from fuzzylab_plugins.eglfp.borders import BorderFinder

UNUSED = ((0.0, 1.0),)
USED_CATEGORIES = ((0.0, 0.0), (1.0, 1.0))
_USE_NO_MORE = 0.45  # the chance that a random individual takes no further input


class StrongPartitions:
    """A strong partition for each input and output, as its labels' cores.

    A genome is `Grid.cores`: variables x max_labels x (left, right) on [0, 1], NaN-padded.
    """

    def __init__(self, data: fl.Dataset, rng: np.random.Generator, *, max_labels: int = 7) -> None:
        check_number("max_labels", max_labels, 2, MAX_LABELS, whole=True)
        self.data, self.schema, self.rng, self.n_inputs = data, data.schema, rng, data.n_inputs
        self.numeric = np.array([not variable.categories for variable in data.schema.variables])
        self.shape = (len(self.numeric), int(max_labels), 2)

    def population(self, n: int) -> list[np.ndarray]:
        """The finest uniform grid; then in turn fusions that suit the data, and random grids."""
        grids = BorderFinder(self.data, self.shape[1], self.rng).grids()
        makers = (self._random, lambda: self._fused(next(grids)))
        return [makers[position % 2]() if position else self._finest() for position in range(n)]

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

    def _fused(self, borders: dict[int, list[int]]) -> np.ndarray:
        """The finest labels, with all those between two borders fused; outputs fuse at random."""
        genome, n_labels = self._finest(), self.shape[1]
        peaks = np.linspace(0, 1, n_labels)
        genome[: self.n_inputs] = self._padded(UNUSED)
        for v, lasts in borders.items():
            cores = np.column_stack([peaks[[0, *np.add(lasts, 1)]], peaks[[*lasts, -1]]])
            genome[v] = self._padded(cores if self.numeric[v] else USED_CATEGORIES)
        for v in range(self.n_inputs, len(genome)):
            for count in range(n_labels, max(self._label_count(), self._label_count()), -1):
                genes.fuse(genome, v, int(self.rng.integers(count)), False)
        return genome

    def _random(self) -> np.ndarray:
        genome = np.tile(self._padded(UNUSED), (self.shape[0], 1, 1))
        n_used = min(self.rng.geometric(_USE_NO_MORE), self.n_inputs)
        inputs = self.rng.choice(self.n_inputs, n_used, replace=False)
        for v in (*inputs, *range(self.n_inputs, len(genome))):
            genome[v] = self._padded(self._random_cores() if self.numeric[v] else USED_CATEGORIES)
        return genome

    def _random_cores(self) -> np.ndarray:
        count = self._label_count()
        gap = 1 / (2 * count)
        # Lengths of the margin, a core, a slope, ..., a core and the other margin.
        lengths = self.rng.exponential(size=2 * count + 1)
        lengths[1::2] *= self.rng.random(count) < 0.5  # half the labels are triangles
        lengths *= (1 - gap * (count - 1)) / lengths.sum()
        lengths[2:-1:2] += gap
        return np.minimum(lengths.cumsum()[:-1], 1).reshape(count, 2)

    def _label_count(self) -> int:
        return int(self.rng.integers(2, self.shape[1] + 1))

    def _padded(self, cores: np.ndarray | tuple[tuple[float, float], ...]) -> np.ndarray:
        line = np.full(self.shape[1:], np.nan)
        line[: len(cores)] = cores
        return line
