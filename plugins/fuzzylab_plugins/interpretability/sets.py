"""A model's fuzzy sets, variable by variable, and which of them some rules bring along."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl

OPEN = 1e9  # stands for the endless side of an outer label


def scaled_corners(model: fl.FuzzyModel, conditions: Sequence[Any]) -> np.ndarray:
    """(a, b, c, d) a condition, with the training range as [0, 1]; then one for "anything".

    A set of categories has the corners of "anything".
    """
    corners = np.tile([-np.inf, -np.inf, np.inf, np.inf], (len(conditions) + 1, 1))
    ranges = np.tile([0.0, 1.0], (len(corners), 1))
    for slot, condition in enumerate(conditions):
        domain = model.domains[condition.column]
        ranges[slot] = domain.column.low, domain.column.span or 1.0
        corners[slot] = condition.corners(domain)
    return ((corners - ranges[:, :1]) / ranges[:, 1:]).clip(-OPEN, OPEN)


class FuzzySets:
    """The sets that `n_labels` counts. They come in bundles, which are in use as a whole.

    A bundle is a partition, a column's categories, or one set of a rule's own.

    Attributes:
        corners: the numeric sets, by variable and then by centre, scaled to the training range.
        centres: the middle of each one's core; for an outer label, the core's inner end.
        starts: where each variable's sets begin, and the last end.
    """

    def __init__(self, model: fl.FuzzyModel, slots: np.ndarray) -> None:
        schema = model.schema
        categorical = [name for name in model.variables if schema[name].categories]
        own = [c for c in model.conditions if c.is_own_set]
        bundle_of = {key: n for n, key in enumerate([*model.partitions, *categorical, *own])}
        by_slot = [
            -1
            if c.sees_gaps and not (c.is_own_set or c.column in categorical)
            else bundle_of.get(c, bundle_of.get(c.column, -1))
            for c in model.conditions
        ]
        outputs = [bundle_of[o.name] for o in schema.outputs if o.name in model.partitions]
        is_mamdani = np.array([rule.labels is not None for rule in model.rules], bool)
        by_output = np.where(is_mamdani[:, None], np.array(outputs, int), -1)
        self._by_rule = np.hstack([np.array([*by_slot, -1])[slots], by_output])
        self._has_condition = slots >= 0
        self._categorical = slice(len(model.partitions), len(model.partitions) + len(categorical))
        sizes = [*map(len, model.partitions.values())]
        sizes += [len(schema[name].categories) for name in categorical]
        self._sizes = np.array(sizes + [1] * len(own), int)

        labels = [
            fl.Labels(name, label, label)
            for name, partition in model.partitions.items()
            for label in range(len(partition) if schema[name].span else 0)
        ]
        sets: list[Any] = [*labels, *own]
        variables = np.array([schema.index[each.column] for each in sets], int)
        corners = scaled_corners(model, sets)[:-1]
        b, c = corners[:, 1], corners[:, 2]
        centres = np.select([c - b == 2 * OPEN, b == -OPEN, c == OPEN], [0.5, c, b], (b + c) / 2)
        order = np.lexsort([*corners.T[::-1], centres, variables])
        self.corners, self.centres = corners[order], centres[order]
        self.starts = variables[order].searchsorted([*np.unique(variables), len(schema.variables)])
        keys = [label.column for label in labels] + own
        self._by_set = np.array([bundle_of[key] for key in keys], int)[order]

    def in_use(self, kept: np.ndarray) -> tuple[np.ndarray, int]:
        """For the rules at these positions: a flag a numeric set, and the categorical inputs."""
        used = self._bundles(kept)
        return used[self._by_set], int(np.count_nonzero(used[self._categorical]))

    def n_labels(self, kept: np.ndarray) -> int:
        return int(self._sizes @ self._bundles(kept))

    def n_variables(self, kept: np.ndarray) -> int:
        return int(np.count_nonzero(self._has_condition[kept].any(axis=0)))

    def _bundles(self, kept: np.ndarray) -> np.ndarray:
        used = np.zeros(len(self._sizes) + 1, bool)  # the last takes the -1 of "none"
        used[self._by_rule[kept]] = True
        return used[:-1]
