"""Antecedents of a few conditions, found by a beam search over matrix products."""

from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.model.grid import ANY

_MOST_ROWS = 6000
_FEWEST_ROWS_A_CLASS = 20
_MOST_CONDITIONS = 300
_FIRING_CELLS = 1 << 20
_DIGITS = 10  # of a quality that count, so that rounding cannot decide a tie


class Found(NamedTuple):
    """Antecedents, each with the class of its largest β.

    Attributes:
        conditions: antecedents x length: positions among a `Miner`'s conditions, rising. Shorter
            antecedents are padded with 0, the condition that always holds.
        support, confidence: that β, and its share of the sum of all β.
    """

    conditions: np.ndarray
    classes: np.ndarray
    support: np.ndarray
    confidence: np.ndarray

    def take(self, positions: np.ndarray) -> "Found":
        return Found(*(field[positions] for field in self))


class Miner:
    """Searches a sample of the rows, ranking antecedents by support x confidence ** `power`.

    Attributes:
        spans: where each class's rows stand in the sample.
        weights: of the sample's rows; each class keeps its total.
    """

    def __init__(self, data: fl.Dataset, grid: fl.Grid, weights: np.ndarray, power: float) -> None:
        self.power, self.n_used = power, len(grid.used)
        rows, self.weights, self.spans = _sample_by_class(data, weights)
        sample = data.take(rows)
        inputs = np.arange(self.n_used).repeat(grid.counts[grid.used])
        labels = np.arange(len(inputs)) - inputs.searchsorted(inputs)
        positions = np.array([grid.positions(sample, v) for v in grid.used])
        if len(inputs) > _MOST_CONDITIONS:
            kept = self._best_conditions(positions, inputs, labels)
            inputs, labels = inputs[kept], labels[kept]
        self._inputs, self._labels = np.append(-1, inputs), np.append(ANY, labels)
        self._memberships = np.vstack([np.ones(len(rows)), _matching(positions, inputs, labels)])

    def search(self, max_conditions: int, width: int) -> Found:
        """The `width` best antecedents of each class and length, shortest first.

        An antecedent is kept only if it is more confident than the one that it extends.
        """
        length = min(max_conditions, self.n_used)
        beam = Found(np.zeros((1, length), np.int64), np.full(1, -1), np.zeros(1), np.zeros(1))
        levels = []
        for level in range(length):
            extended = self._extensions(beam)
            repeats = level + 1  # each of its parents may have proposed an antecedent
            best = extended.take(self.best(extended, width * repeats))
            best.conditions.sort(axis=1)
            best = best.take(np.unique(best.conditions, axis=0, return_index=True)[1])
            levels.append(best.take(self.best(best, width)))
            beam = levels[-1] if level else self._singles(length)
        return Found(*map(np.concatenate, zip(*levels, strict=True)))

    def best(self, found: Found, per_class: int) -> np.ndarray:
        """Positions of each class's best antecedents, by class; of equals, the earlier."""
        quality = found.support * found.confidence**self.power
        quality = (quality / quality.max(initial=1e-300)).round(_DIGITS)
        order = np.lexsort((-quality, found.classes))
        classes = found.classes[order]
        return order[np.arange(len(order)) - classes.searchsorted(classes) < per_class]

    def firing(self, conditions: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """Antecedents x rows of the sample."""
        firing = self._memberships[conditions[:, -1], rows]
        for column in conditions.T[:-1]:
            if column.any():
                firing *= self._memberships[column, rows]
        return firing

    def labels(self, conditions: np.ndarray) -> np.ndarray:
        """Antecedents x used inputs, as `GridRules` takes them."""
        labels = np.full((len(conditions), self.n_used + 1), ANY)  # the spare column takes padding
        np.put_along_axis(labels, self._inputs[conditions], self._labels[conditions], axis=1)
        return labels[:, :-1].copy()

    def _singles(self, length: int) -> Found:
        """Every condition alone: two that say nothing apart may say much together."""
        conditions = np.zeros((len(self._inputs) - 1, length), np.int64)
        conditions[:, -1] = np.arange(1, len(self._inputs))
        return Found(conditions, *self._winners(self._memberships[1:]))

    def _extensions(self, beam: Found) -> Found:
        """Each antecedent of the beam with one more condition, in place of its first padding."""
        shape = len(beam.classes), len(self._inputs)
        classes, support, total = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
        for k, span in enumerate(self.spans):
            weighted = self._memberships[:, span] * self.weights[span]
            beta = self.firing(beam.conditions, span) @ weighted.T
            classes[beta > support] = k
            np.maximum(support, beta, out=support)
            total += beta
        confidence = support / np.maximum(total, 1e-300)
        same_class = classes == beam.classes[:, None]
        useful = confidence > same_class * beam.confidence[:, None] + 10.0**-_DIGITS
        for column in beam.conditions.T:  # the padding also rules out condition 0
            useful &= self._inputs[column][:, None] != self._inputs
        parents, added = useful.nonzero()
        conditions = beam.conditions[parents]
        conditions[:, 0] = added
        return Found(conditions, classes[useful], support[useful], confidence[useful])

    def _winners(self, firing: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        beta = np.array([firing[:, span] @ self.weights[span] for span in self.spans])
        support = beta.max(axis=0)
        return beta.argmax(axis=0), support, support / np.maximum(beta.sum(axis=0), 1e-300)

    def _best_conditions(
        self, positions: np.ndarray, inputs: np.ndarray, labels: np.ndarray
    ) -> np.ndarray:
        parts = np.array_split(np.arange(len(inputs)), 1 + len(inputs) // _MOST_CONDITIONS)
        winners = [self._winners(_matching(positions, inputs[p], labels[p])) for p in parts]
        singles = Found(inputs, *map(np.concatenate, zip(*winners, strict=True)))
        return np.sort(self.best(singles, max(1, _MOST_CONDITIONS // len(self.spans))))


def beta_of(data: fl.Dataset, grid: fl.Grid, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Antecedents x classes, over all rows."""
    beta = np.zeros((len(labels), len(data.baseline)))
    rules = fl.GridRules(grid, data, labels, consequents=beta, t_norm="product")
    step = max(256, _FIRING_CELLS // max(beta.shape))
    for start in range(0, data.n_rows, step):
        rows = np.arange(start, min(start + step, data.n_rows))
        part = data.take(rows)
        beta += ((part.targets * weights[rows]) @ rules.firing(part)).T
    return beta


def _matching(positions: np.ndarray, inputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Conditions x rows."""
    degrees = 1 - np.abs(positions[inputs] - labels[:, None])
    return np.where(degrees > 1e-12, degrees, 0.0)


def _sample_by_class(
    data: fl.Dataset, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[slice]]:
    """Rows in the order of their classes, their weights, and each class's span."""
    n_classes = len(data.baseline)
    most = max(_FEWEST_ROWS_A_CLASS, _MOST_ROWS // n_classes)
    rng = np.random.default_rng(0)  # a learner is pure, so the sample is the same each time
    rows, scaled, spans, start = [], [], [], 0
    for k in range(n_classes):
        own = np.flatnonzero(data.y == k)
        own_weights = weights[own]
        if data.n_rows > _MOST_ROWS and len(own) > most:
            total = own_weights.sum()
            own = np.sort(rng.choice(own, most, replace=False))
            own_weights = weights[own] * (total / weights[own].sum())
        rows.append(own)
        scaled.append(own_weights)
        spans.append(slice(start, start := start + len(own)))
    return np.concatenate(rows), np.concatenate(scaled), spans
