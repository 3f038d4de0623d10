"""Which inputs, and which borders between their finest labels, tell most about the targets."""

from collections.abc import Iterator

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel

_ROWS = 2_000
_MOST_INPUTS = 48
_MOST_CELLS = 48
_EMPTY = 1e-9
_GRAIN = 1e-6  # of a merit, so that rounding in the data's units cannot decide a tie
_CHANCE_TO_COMPETE = 0.7  # of each input, at each step, so that the grids differ


class BorderFinder:
    """Grows crisp grids on a sample of the rows, each time by the border that pays best.

    Border k of a numeric input lies between the labels k and k + 1 of its finest uniform
    partition. A categorical input has the one border 0, which parts all its categories.
    """

    def __init__(self, data: fl.Dataset, n_labels: int, rng: np.random.Generator) -> None:
        if data.n_rows > _ROWS:
            data = data.take(rng.choice(data.n_rows, _ROWS, replace=False))
        self.rng, self.n_rows = rng, data.n_rows
        targets = data.targets - data.baseline[:, None]
        if not data.schema.classes:
            targets /= np.maximum(targets.std(axis=1, keepdims=True), 1e-300)
        self.moments = np.vstack([data.weights, targets * data.weights]).T.copy()
        n_categories = data.schema.bounds[: data.n_inputs, 3]
        self.numeric = n_categories == 0
        self.n_labels = np.where(self.numeric, n_labels, n_categories).astype(int).tolist()
        positions = data.scaled * np.where(self.numeric, n_labels - 1, 1)[:, None]
        self.labels = np.ceil(positions - 0.5).astype(np.int64)
        self.inputs = np.arange(data.n_inputs)
        if data.n_inputs > _MOST_INPUTS:
            whole = np.zeros(data.n_rows, np.int64)
            alone = np.array([self.merits(whole, 1, v).max() for v in self.inputs.tolist()])
            self.inputs = np.argsort(-alone, kind="stable")[:_MOST_INPUTS]

    def grids(self) -> Iterator[dict[int, list[int]]]:
        """Ever finer grids, as the borders of each used input; and again, without end."""
        while True:
            borders: dict[int, list[int]] = {}
            cells = np.zeros(self.n_rows, np.int64)
            while (n_cells := int(cells.max()) + 1) <= _MOST_CELLS:
                competing = self.rng.random(len(self.inputs)) < _CHANCE_TO_COMPETE
                competing[self.rng.integers(len(competing))] = True
                inputs = self.inputs[competing]
                merits = [self.merits(cells, n_cells, v) for v in inputs.tolist()]
                best = int(np.argmax([merit.max() for merit in merits]))
                if borders and merits[best].max() <= 0:
                    break
                v, border = int(inputs[best]), int(merits[best].argmax())
                borders[v] = sorted([*borders.get(v, ()), border])
                side = self.labels[v] > border if self.numeric[v] else self.labels[v]
                cells = np.unique(cells * self.n_labels[v] + side, return_inverse=True)[1]
                yield dict(borders)

    def merits(self, cells: np.ndarray, n_cells: int, v: int) -> np.ndarray:
        """For each border of an input, the squared error that it removes for the cells it adds."""
        merits = np.empty(self.n_labels[v] - 1 if self.numeric[v] else 1)
        sums = np.zeros((n_cells, self.n_labels[v], self.moments.shape[1]))
        _fill_merits(cells, self.labels[v], self.moments, self.numeric[v], sums, merits)
        return merits


@kernel
def _fill_merits(
    cells: Array, labels: Array, moments: Array, numeric: bool, sums: Array, merits: Array
) -> None:
    """`sums`, zero at first, takes the moments of each cell's rows up to each label."""
    n_cells, n_labels, n_moments = sums.shape
    for i in range(len(cells)):
        for k in range(n_moments):
            sums[cells[i], labels[i], k] += moments[i, k]
    for cell in range(n_cells):
        for label in range(1, n_labels):
            for k in range(n_moments):
                sums[cell, label, k] += sums[cell, label - 1, k]
    for border in range(len(merits)):
        gain, added = 0.0, 0
        for cell in range(n_cells):
            before = -1
            for label in range(n_labels):
                if not numeric or label in (border, n_labels - 1):
                    weight, explained = _part(sums, cell, before, label)
                    gain, added, before = gain + explained, added + (weight > _EMPTY), label
            gain, added = gain - _part(sums, cell, -1, n_labels - 1)[1], added - 1
        merits[border] = np.rint(gain / np.sqrt(added) / _GRAIN) * _GRAIN if added > 0 else 0.0


@kernel
def _part(sums: Array, cell: int, before: int, last: int) -> tuple[float, float]:
    """The weight of the labels after `before` up to `last`, and the error their mean removes."""
    weight = squares = 0.0
    for k in range(sums.shape[2]):
        total = sums[cell, last, k] - (sums[cell, before, k] if before >= 0 else 0.0)
        weight, squares = (total, 0.0) if k == 0 else (weight, squares + total * total)
    return weight, squares / max(weight, _EMPTY)
