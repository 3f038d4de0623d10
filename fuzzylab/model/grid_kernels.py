"""Compiled steps from partitions on [0, 1] to the arrays that inference takes."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.model.kernels import SHAPE_FIELDS

# These take a microsecond: handing the GIL over, or a new array back, would take longer.
_brief = kernel(nogil=False)


@_brief
def count_labels(
    cores: Array, bounds: Array, n_inputs: int, counts: Array, used: Array
) -> tuple[int, int]:
    """Fill `counts` and the start of `used`. Returns how many inputs are used, and their labels."""
    n_used = n_slots = 0
    for v in range(len(cores)):
        count = 1
        while count < cores.shape[1] and not np.isnan(cores[v, count, 0]):
            count += 1
        counts[v] = int(bounds[v, 3]) if count > 1 and bounds[v, 3] > 0 else count
        if v < n_inputs and count > 1:
            used[n_used] = v
            n_used, n_slots = n_used + 1, n_slots + counts[v]
    return n_used, n_slots


@_brief
def in_units(core: float, low: float, high: float) -> float:
    return high if core == 1.0 else low + core * (high - low)


@_brief
def pack_grid(
    cores: Array,
    counts: Array,
    used: Array,
    bounds: Array,
    labels: Array,
    shapes: Array,
    antecedents: Array,
) -> int:
    """Fill `shapes`, with a slot for every label, and the zeroed `antecedents` of `PackedRules`.

    Returns the length of the longest rule.
    """
    lengths = np.empty(len(labels), np.int64)
    for r in range(len(labels)):
        lengths[r] = 0
    slot = longest = 0
    for j in range(len(used)):
        v = used[j]
        low, high, categorical = bounds[v, 0], bounds[v, 1], bounds[v, 3] > 0
        for r in range(len(labels)):
            if labels[r, j] >= counts[v]:
                raise ValueError("A rule names a label that its partition does not have.")
            if labels[r, j] >= 0:
                antecedents[r, lengths[r]] = slot + labels[r, j] + 1
                lengths[r] += 1
                longest = max(longest, lengths[r])
        for k in range(counts[v]):
            left, rise, right, fall = float(k), 1.0, float(k), 1.0
            if not categorical:
                left = in_units(cores[v, k, 0], low, high)
                right = in_units(cores[v, k, 1], low, high)
                rise = 1.0 / (left - in_units(cores[v, k - 1, 1], low, high)) if k > 0 else 0.0
                last = k == counts[v] - 1
                fall = 0.0 if last else 1.0 / (in_units(cores[v, k + 1, 0], low, high) - right)
            shape = (slot + 1.0, float(v), -1.0 if categorical else low, high, bounds[v, 2],
                     left, rise, right, fall)  # fmt: skip
            for field in range(SHAPE_FIELDS):
                shapes[slot, field] = shape[field]
            slot += 1
    return longest


@_brief
def label_centroids(
    cores: Array, counts: Array, bounds: Array, labels: Array, centroids: Array
) -> None:
    """Fill rules x outputs with each label's centroid over the range, shoulders included."""
    by_label = np.empty(cores.shape[1])
    for output in range(labels.shape[1]):
        v = len(cores) - labels.shape[1] + output
        for k in range(counts[v]):
            a, b = (cores[v, k - 1, 1], cores[v, k, 0]) if k > 0 else (0.0, 0.0)
            c, d = (cores[v, k, 1], cores[v, k + 1, 0]) if k < counts[v] - 1 else (1.0, 1.0)
            centroid = (d * d + d * c + c * c - b * b - b * a - a * a) / (3 * (d + c - b - a))
            by_label[k] = in_units(centroid, bounds[v, 0], bounds[v, 1])
        for r in range(len(labels)):
            if not 0 <= labels[r, output] < counts[v]:
                raise ValueError("A rule names an output label that its partition does not have.")
            centroids[r, output] = by_label[labels[r, output]]
