"""The best antecedents of a few conditions, found by a beam search over matrix products."""

from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import ANY, draw_rows

_MOST_ROWS = 6000
_FEWEST_ROWS_A_CLASS = 20
_MOST_CONDITIONS = 300
_BEAM = 400
_FIRING_CELLS = 1 << 20
_DIGITS = 10  # of a quality that count, so that rounding cannot decide a tie
_TINY = 1e-300


def short_antecedents(
    data: fl.Dataset,
    grid: fl.Grid,
    weights: np.ndarray,
    max_conditions: int,
    per_class: int,
    above_chance: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Labels (antecedents x used inputs) and β (antecedents x classes), shortest first."""
    search = _Search(data, grid, weights, above_chance)
    labels = search.run(min(max_conditions, len(grid.used)), per_class)
    beta = np.zeros((len(labels), len(data.baseline)))
    rules = fl.GridRules(grid, data, labels, consequents=beta.copy(), t_norm="product")
    step = max(256, _FIRING_CELLS // max(beta.shape))
    for start in range(0, data.n_rows, step):
        rows = np.arange(start, min(start + step, data.n_rows))
        part = data.take(rows)
        beta += ((part.targets * weights[rows]) @ rules.firing(part)).T
    return labels, beta


class _Found(NamedTuple):
    """Antecedents, each with the class of its largest β.

    Attributes:
        conditions: antecedents x length: positions among the search's conditions, rising.
        support: that β.
        confidence: its share of the sum of all β, less the search's `chance` of that class.
    """

    conditions: np.ndarray
    classes: np.ndarray
    support: np.ndarray
    confidence: np.ndarray

    def take(self, positions: np.ndarray) -> _Found:
        return _Found(*(field[positions] for field in self))

    def best(self, per_class: int) -> _Found:
        """Each class's best by support x confidence, in their present order."""
        quality = self.support * self.confidence
        quality = (quality / self.support.max(initial=_TINY)).round(_DIGITS)
        order = np.lexsort((-quality, self.classes))
        classes = self.classes[order]
        places = np.arange(len(order)) - classes.searchsorted(classes)
        return self.take(np.sort(order[places < per_class]))


class _Search:
    """Works on a sample of the rows in the order of their classes, so that β is one product."""

    def __init__(
        self, data: fl.Dataset, grid: fl.Grid, weights: np.ndarray, above_chance: bool
    ) -> None:
        rows, self.weights, self.spans = _sample_by_class(data, weights)
        totals = np.array([self.weights[span].sum() for span in self.spans])
        self.chance = totals / totals.sum() * above_chance
        self.sample, self.grid = data.take(rows), grid
        self.inputs = np.arange(len(grid.used)).repeat(grid.counts[grid.used])
        self.labels = np.arange(len(self.inputs)) - self.inputs.searchsorted(self.inputs)
        if len(self.inputs) > _MOST_CONDITIONS:
            self._keep_best_conditions()
        self.memberships = self._matching(np.arange(len(self.inputs)))

    def run(self, max_conditions: int, per_class: int) -> np.ndarray:
        width = max(1, _BEAM // len(self.spans))
        # Every single condition is extended: two that say nothing apart may say much together.
        beam = self._graded(np.arange(len(self.inputs)), self.memberships)
        levels = [beam]
        for _ in range(max_conditions - 1):
            levels.append(self._extensions(beam, max(width, per_class)))
            beam = levels[-1].best(width)
        labelled = [level._replace(conditions=self._as_labels(level)) for level in levels]
        return _Found(*map(np.concatenate, zip(*labelled, strict=True))).best(per_class).conditions

    def _extensions(self, beam: _Found, per_class: int) -> _Found:
        """The best antecedents with one more condition that makes them more confident."""
        shape = len(beam.classes), len(self.inputs)
        classes, support, total = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape)
        for k, span in enumerate(self.spans):
            memberships = self.memberships[:, span]
            firing = memberships[beam.conditions[:, 0]] * self.weights[span]
            for column in beam.conditions.T[1:]:
                firing *= memberships[column]
            beta = firing @ memberships.T
            classes[beta > support] = k
            np.maximum(support, beta, out=support)
            total += beta
        confidence = support / np.maximum(total, _TINY) - self.chance[classes]
        to_beat = (classes == beam.classes[:, None]) * beam.confidence[:, None]
        useful = (confidence > to_beat + 10.0**-_DIGITS) & (support > 0)
        for column in beam.conditions.T:
            useful &= self.inputs[column][:, None] != self.inputs
        parents, added = useful.nonzero()
        conditions = np.column_stack([beam.conditions[parents], added])
        found = _Found(conditions, classes[useful], support[useful], confidence[useful])
        found = found.best(per_class * conditions.shape[1])  # each parent may have proposed it
        found.conditions.sort(axis=1)
        return found.take(np.unique(found.conditions, axis=0, return_index=True)[1]).best(per_class)

    def _graded(self, conditions: np.ndarray, memberships: np.ndarray) -> _Found:
        """Single conditions as antecedents."""
        beta = np.array([memberships[:, span] @ self.weights[span] for span in self.spans])
        support, classes = beta.max(axis=0), beta.argmax(axis=0)
        confidence = support / np.maximum(beta.sum(axis=0), _TINY) - self.chance[classes]
        return _Found(conditions[:, None], classes, support, confidence)

    def _keep_best_conditions(self) -> None:
        every = np.arange(len(self.inputs))
        parts = np.array_split(every, 1 + len(every) // _MOST_CONDITIONS)
        graded = [self._graded(part, self._matching(part)) for part in parts]
        singles = _Found(*map(np.concatenate, zip(*graded, strict=True)))
        kept = singles.best(max(1, _MOST_CONDITIONS // len(self.spans))).conditions[:, 0]
        self.inputs, self.labels = self.inputs[kept], self.labels[kept]

    def _matching(self, conditions: np.ndarray) -> np.ndarray:
        """Conditions x rows."""
        inputs, line_of = np.unique(self.inputs[conditions], return_inverse=True)
        positions = np.array([self.grid.positions(self.sample, v) for v in self.grid.used[inputs]])
        degrees = 1 - np.abs(positions[line_of] - self.labels[conditions, None])
        return np.where(degrees > 10.0**-_DIGITS, degrees, 0.0)

    def _as_labels(self, found: _Found) -> np.ndarray:
        labels = np.full((len(found.classes), len(self.grid.used)), ANY)
        np.put_along_axis(labels, self.inputs[found.conditions], self.labels[found.conditions], 1)
        return labels


def _sample_by_class(
    data: fl.Dataset, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[slice]]:
    """Rows in the order of their classes, weights that keep each class's total, and its span."""
    n_classes = len(data.baseline)
    most = max(_FEWEST_ROWS_A_CLASS, _MOST_ROWS // n_classes)
    rng = np.random.default_rng(0)  # a learner is pure, so the sample is the same each time
    rows, scaled, spans, start = [], [], [], 0
    for k in range(n_classes):
        own = np.flatnonzero((data.y == k) & (weights > 0))
        own_weights = weights[own]
        if data.n_rows > _MOST_ROWS and len(own) > most:
            own = draw_rows(own, most, rng)
            own_weights = weights[own] * (own_weights.sum() / weights[own].sum())
        rows.append(own)
        scaled.append(own_weights)
        spans.append(slice(start, start + len(own)))
        start += len(own)
    return np.concatenate(rows), np.concatenate(scaled), spans
