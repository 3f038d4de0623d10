"""Which inputs are linked with the target, by quick measures that guide the first guesses."""

from math import log

import numpy as np

from fuzzylab_plugins.compact.fitting import Fitting

_MOST_PAIRED_INPUTS = 400
_MOST_PAIRED_TARGETS = 4


def favoured_inputs(fitting: Fitting) -> np.ndarray:
    """Inputs to draw from: each once, and as many places again by their link with the target."""
    x, targets = _centred(fitting)
    link = np.zeros(len(x))
    for shape in (x, np.abs(x) - np.abs(x).mean(axis=1, keepdims=True)):
        link += np.square(shape @ targets.T).sum(axis=1) / (np.square(shape).sum(axis=1) + 1e-9)
    places = 1 + np.round(len(x) * link / (link.sum() + 1e-300)).astype(int)
    return np.arange(len(x)).repeat(places)


def strongest_pair(fitting: Fitting) -> tuple[int, int] | None:
    """The two inputs whose product tells most of the target, if that is more than chance.

    Such inputs may tell nothing one at a time, and then no single literal leads to them.
    """
    x, targets = _centred(fitting)
    x = x[:_MOST_PAIRED_INPUTS]
    link = np.zeros((len(x), len(x)))
    for target in targets[:_MOST_PAIRED_TARGETS]:
        weighted = x * target
        by_chance = np.square(weighted) @ np.square(x).T + 1e-9
        link = np.maximum(link, np.square(weighted @ x.T) / by_chance)
    first, second = np.unravel_index(np.triu(link, 1).argmax(), link.shape)
    if first == second or link[first, second] < 4 * log(len(x)):
        return None
    return int(first), int(second)


def _centred(fitting: Fitting) -> tuple[np.ndarray, np.ndarray]:
    """The real rows' inputs, and their targets in standard deviations, times their weights."""
    data = fitting.data
    x = fitting.x[:, : data.n_rows]
    targets = data.targets if fitting.is_classes else fitting.poles.to_search(data.targets)
    targets = targets - (targets @ data.weights)[:, None] / data.n_rows
    targets *= data.weights / (targets.std(axis=1, keepdims=True) + 1e-300)
    return x - x.mean(axis=1, keepdims=True), targets.astype(np.float32)
