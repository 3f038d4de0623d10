"""Which inputs, and which borders between their finest labels, tell most about the targets."""

from collections.abc import Iterator

import numpy as np

import fuzzylab as fl

_ROWS = 2_000
_MOST_INPUTS = 48
_MOST_CELLS = 48
_DIGITS = 6  # so that rounding in the data's units cannot decide a tie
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
        self.moments = np.vstack([data.weights, targets * data.weights])
        n_categories = data.schema.bounds[: data.n_inputs, 3]
        self.numeric = n_categories == 0
        self.n_labels = np.where(self.numeric, n_labels, n_categories).astype(int).tolist()
        positions = data.scaled * np.where(self.numeric, n_labels - 1, 1)[:, None]
        self.labels = np.ceil(positions - 0.5).astype(np.int64)
        self.inputs = np.arange(data.n_inputs)
        if data.n_inputs > _MOST_INPUTS:
            whole = np.zeros(data.n_rows, np.int64)
            alone = np.array([self.merits(whole, v).max() for v in self.inputs])
            self.inputs = np.argsort(-alone, kind="stable")[:_MOST_INPUTS]

    def grids(self) -> Iterator[dict[int, list[int]]]:
        """Ever finer grids, as the borders of each used input; and again, without end."""
        while True:
            borders: dict[int, list[int]] = {}
            cells = np.zeros(self.n_rows, np.int64)
            while cells.max() < _MOST_CELLS:
                competing = self.rng.random(len(self.inputs)) < _CHANCE_TO_COMPETE
                competing[self.rng.integers(len(competing))] = True
                inputs = self.inputs[competing]
                merits = [self.merits(cells, v) for v in inputs]
                best = int(np.argmax([merit.max() for merit in merits]))
                if borders and merits[best].max() <= 0:
                    break
                v, border = int(inputs[best]), int(merits[best].argmax())
                borders[v] = sorted([*borders.get(v, ()), border])
                side = self.labels[v] > border if self.numeric[v] else self.labels[v]
                cells = np.unique(cells * self.n_labels[v] + side, return_inverse=True)[1]
                yield dict(borders)

    def merits(self, cells: np.ndarray, v: int) -> np.ndarray:
        """For each border of an input, the squared error that it removes for the cells it adds."""
        n_cells, n_labels = cells.max() + 1, self.n_labels[v]
        places = cells * n_labels + self.labels[v]
        totals = [np.bincount(places, line, n_cells * n_labels) for line in self.moments]
        sums = np.array(totals).reshape(-1, n_cells, n_labels)
        if self.numeric[v]:
            below = sums.cumsum(axis=2)
            parts = np.concatenate([below[..., :-1], below[..., -1:] - below[..., :-1]], axis=1)
        else:
            parts = sums.reshape(len(sums), -1, 1)
        gains = _explained(parts) - _explained(sums.sum(axis=2, keepdims=True))
        added = (parts[0] > 1e-9).sum(axis=0) - n_cells
        return np.where(added > 0, gains / np.sqrt(np.maximum(added, 1)), 0).round(_DIGITS)


def _explained(sums: np.ndarray) -> np.ndarray:
    """The squared error that the cells' means remove, from (weight, *targets) x cells x grids."""
    return (np.square(sums[1:]).sum(axis=0) / np.maximum(sums[0], 1e-9)).sum(axis=0)
