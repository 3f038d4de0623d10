"""The search tree of one class's itemsets."""

from typing import NamedTuple

import numpy as np

from fuzzylab import kit

DIGITS = 12  # a threshold or a tie must not turn on the order in which a machine adds


class Limits(NamedTuple):
    length: int
    min_support: float
    min_confidence: float
    max_confidence: float
    items: int
    rules: int


class Itemsets(NamedTuple):
    """`items` has a line an itemset, padded with -1."""

    items: np.ndarray
    supports: np.ndarray
    confidences: np.ndarray


class Items:
    """An item is a label of an input. They are numbered by input, and then by label."""

    def __init__(self, positions: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> None:
        self.positions, self.inputs = positions, np.arange(len(counts)).repeat(counts)
        firsts = counts.cumsum() - counts
        self.labels = np.arange(len(self.inputs)) - firsts[self.inputs]
        self._lower, self._rest = positions.astype(np.int64) + firsts[:, None], positions % 1
        self.totals = self.sums(weights)

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """Each item's weighted degrees, added up without a line for each category."""
        rows, size = np.flatnonzero(weights), len(self.inputs) + 1
        lower, upper = self._lower[:, rows].ravel(), self._rest[:, rows] * weights[rows]
        sums = np.bincount(lower, (weights[rows] - upper).ravel(), size)
        return (sums + np.bincount(lower + 1, upper.ravel(), size))[:-1]

    def degrees(self, items: np.ndarray) -> np.ndarray:
        degrees = 1 - abs(self.positions[self.inputs[items]] - self.labels[items, None])
        return degrees * (degrees > kit.NOISE)

    def as_labels(self, itemsets: np.ndarray) -> np.ndarray:
        labels = np.full((len(itemsets), len(self.positions)), kit.ANY)
        rules, items = np.nonzero(itemsets >= 0)[0], itemsets[itemsets >= 0]
        labels[rules, self.inputs[items]] = self.labels[items]
        return labels


class Tree:
    """Past the limits, the items and rules that stay are those of most relative accuracy.

    Attributes:
        is_cut: whether a limit was met.
    """

    def __init__(
        self, items: Items, weights: np.ndarray, in_class: np.ndarray, limits: Limits
    ) -> None:
        self.items, self.weights, self.in_class, self.limits = items, weights, in_class, limits
        self.total = weights.sum()
        self.prior, self.is_cut = weights @ in_class / self.total, False
        self._found: list[Itemsets] = []
        self._count = 0

    def mine(self) -> Itemsets:
        every = np.arange(len(self.items.inputs))
        own, totals = self.items.sums(self.weights * self.in_class), self.items.totals
        left = every[self._judge((), every[:, None], own, totals)]
        if self.limits.length > 1:
            left = left[self._best((own - self.prior * totals)[left], self.limits.items)]
            rows = np.argsort(~self.in_class, kind="stable")  # the class comes first
            degrees = self.items.degrees(left)[:, rows]
            self._extend((), left, degrees, self.weights[rows], int(self.in_class.sum()))
        return self._gathered()

    def _extend(
        self,
        prefix: tuple[int, ...],
        siblings: np.ndarray,
        degrees: np.ndarray,
        masses: np.ndarray,
        n_own: int,
    ) -> None:
        """Judge the prefix with any two of its remaining children, and go on from those.

        `masses` is the prefix's firing times the weight, on rows of which `n_own` are the class's.
        """
        weighted, inputs = degrees * masses, self.items.inputs[siblings]
        own = weighted[:, :n_own] @ degrees[:, :n_own].T
        totals = own + weighted[:, n_own:] @ degrees[:, n_own:].T
        remain = inputs[:, None] < inputs
        pairs = siblings[np.argwhere(remain)]
        remain[remain.copy()] = self._judge(prefix, pairs, own[remain], totals[remain])
        if len(prefix) + 2 < self.limits.length:
            for at in np.flatnonzero(remain.sum(axis=1) > 1).tolist():
                fires, later = weighted[at] > 0, remain[at]
                self._extend(
                    (*prefix, siblings[at]),
                    siblings[later],
                    degrees[later].compress(fires, axis=1),
                    weighted[at, fires],
                    int(np.count_nonzero(fires[:n_own])),
                )

    def _judge(
        self, prefix: tuple[int, ...], ends: np.ndarray, own: np.ndarray, totals: np.ndarray
    ) -> np.ndarray:
        """Keep the itemsets that are rules, and flag those that remain in the tree."""
        limits, supports = self.limits, own.round(DIGITS) / self.total
        confidences = (own / np.maximum(totals, kit.UNDERFLOW)).round(DIGITS)
        are_frequent = (supports >= limits.min_support * self.prior) & (supports > 0)
        are_rules = are_frequent & (confidences > limits.min_confidence)
        items = np.full((np.count_nonzero(are_rules), limits.length), -1)
        items[:, : len(prefix)] = prefix
        items[:, len(prefix) :][:, : ends.shape[1]] = ends[are_rules]
        self._found.append(Itemsets(items, supports[are_rules], confidences[are_rules]))
        self._count += len(items)
        if self._count > 4 * limits.rules:
            self._found, self._count = [self._gathered()], limits.rules
        return are_frequent & ~(are_rules & (confidences > limits.max_confidence))

    def _gathered(self) -> Itemsets:
        found = Itemsets(*map(np.concatenate, zip(*self._found, strict=True)))
        kept = self._best(found.supports * (found.confidences - self.prior), self.limits.rules)
        return Itemsets(*(part[kept] for part in found))

    def _best(self, merits: np.ndarray, count: int) -> np.ndarray:
        """The positions of the `count` best, in rising order."""
        if len(merits) <= count:
            return np.arange(len(merits))
        self.is_cut = True
        return np.sort(np.argsort(-merits, kind="stable")[:count])
