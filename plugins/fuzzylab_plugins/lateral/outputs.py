"""Compiled: from the votes in a block's lanes to outputs, under each built-in combination."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import UNDERFLOW, blend
from fuzzylab_plugins.lateral.packing import GRAVITY, SUM, WINNER


@kernel(inline="always")
def _mass(level: float, a: float, b: float, c: float, d: float) -> tuple[float, float]:
    """The area of a trapezoid that is cut off at `level`, and its moment about 0."""
    left, right = a + level * (b - a), d - level * (d - c)
    area = level * (d - a + right - left) / 2
    return area, level * (d * d + d * right + right * right - a * a - a * left - left * left) / 6


@kernel(_nrt=False)
def _from_labels(
    rules: Array, output: int, edges: Array, n: int, lanes: Array, work: Array
) -> None:
    """Fill lines 0 and 1 of `work`: the weighted centroids; or else the moment and the area.

    Moments are about the low end, so that a large offset costs no digits.
    """
    first, lane, count = (
        rules.labelled[output, 0],
        rules.labelled[output, 1],
        rules.labelled[output, 2],
    )
    low, span = rules.limits[output, 0], rules.limits[output, 1] - rules.limits[output, 0]
    for i in range(n):
        work[0, i] = work[1, i] = 0.0
    for label in range(count):
        at, k, is_last = first + 2 * label, lane + label, label == count - 1
        a, b = (edges[at - 1] - low, edges[at] - low) if label else (0.0, 0.0)
        c, d = (span, span) if is_last else (edges[at + 1] - low, edges[at + 2] - low)
        if rules.mode != GRAVITY:
            area, moment = _mass(1.0, a, b, c, d)
            number = low + moment / area + rules.offsets[k]
            for i in range(n):
                work[0, i] += lanes[k, i] * number
            continue
        for i in range(n):
            area, moment = _mass(min(lanes[k, i], 1.0), a, b, c, d)
            # What it shares with the next label is counted once.
            shared = 0.0 if is_last else min(lanes[k, i], lanes[k + 1, i], 0.5)
            overlap = shared * (1 - shared) * (d - c)
            work[0, i] += moment - overlap * (c + d) / 2
            work[1, i] += area - overlap


@kernel(_nrt=False)
def fill_outputs(
    rules: Array,
    of_classes: bool,
    edges: Array,
    n: int,
    lanes: Array,
    totals: Array,
    work: Array,
    outputs: Array,
) -> None:
    """`totals` has each row's weighted firing, and `work` is scratch space."""
    mode, else_weight = rules.mode, rules.else_weight
    if mode == WINNER:
        for i in range(n):
            work[0, i] = 0.0
        for k in range(len(lanes)):
            for i in range(n):
                work[0, i] += lanes[k, i]
    for k in range(len(outputs)):
        default = rules.default[k]
        if mode == SUM:
            low, high = (
                (-np.inf, np.inf) if of_classes else (rules.limits[k, 0], rules.limits[k, 1])
            )
            for i in range(n):
                outputs[k, i] = min(max(lanes[k, i] + default, low), high)
        elif mode == WINNER:
            for i in range(n):
                outputs[k, i] = blend(lanes[k, i], work[0, i], default, 0.0)
        elif not len(rules.labelled):
            for i in range(n):
                outputs[k, i] = blend(lanes[k, i], totals[i], default, else_weight)
        else:
            _from_labels(rules, k, edges, n, lanes, work)
            low = rules.limits[k, 0]
            for i in range(n):
                if mode == GRAVITY:
                    is_covered = totals[i] > UNDERFLOW
                    outputs[k, i] = low + work[0, i] / work[1, i] if is_covered else default
                else:
                    outputs[k, i] = blend(work[0, i], totals[i], default, else_weight)
    for i in range(n if mode == SUM and of_classes else 0):
        highest, total = -np.inf, 0.0
        for k in range(len(outputs)):
            highest = max(highest, outputs[k, i])
        for k in range(len(outputs)):
            outputs[k, i] = np.exp(outputs[k, i] - highest)
            total += outputs[k, i]
        for k in range(len(outputs)):
            outputs[k, i] /= total
