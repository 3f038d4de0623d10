"""Made-up rows that steady the search on a small table of classes.

A few hundred rows leave the boundary between classes loose, and the search would draw it with
whichever few inputs happen to suffice. So it also fits rows scattered around the real ones. Each
has its source's class, and is kept if a kernel smoother, which weighs all inputs, agrees.
"""

from math import log
from typing import NamedTuple

import numpy as np

import fuzzylab as fl

_MOST_REAL_ROWS = 1000
_N_NEIGHBOURS = 800
_WORTH = 500.0  # in real rows, all together
_SCATTER = 0.8  # of the deviations within a class
_DECAY, _RIDGE = 0.7, 0.15
_LEAST_SKILL, _FULL_SKILL = 0.05, 0.5  # the share of the classes' variance that it explains
_MOST_RESTORED = 2.0


class Neighbours(NamedTuple):
    """Inputs x rows, classes and weights; and the real rows that the smoother misses unseen."""

    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    misses: float


def neighbours_of(
    data: fl.Dataset, x: np.ndarray, is_categorical: np.ndarray, rng: np.random.Generator
) -> Neighbours | None:
    """`x` is the real rows in the search's units. None where made-up rows would not help."""
    if data.n_rows > _MOST_REAL_ROWS or is_categorical.all():
        return None
    x, sources = x.astype(float), np.resize(rng.permutation(data.n_rows), _N_NEIGHBOURS)
    made = x[:, sources]
    made[~is_categorical] = _scattered(x[~is_categorical], data, sources, rng)
    points = _embedded(np.hstack([x, made]), is_categorical, data)
    real = points[:, : data.n_rows]
    lengths = np.square(points).sum(axis=0)
    squares = lengths[:, None] + lengths[: data.n_rows] - 2 * points.T @ real
    likeness = np.exp(-_DECAY * np.sqrt(squares.clip(0)))
    inverse = np.linalg.inv(likeness[: data.n_rows] + np.diag(_RIDGE / data.weights))
    centred = data.targets.T - data.baseline
    amounts = inverse @ centred
    left_out = amounts / inverse.diagonal()[:, None]  # each row's residual, were it unseen
    skill = 1 - (data.weights @ left_out**2).sum() / (data.weights @ centred**2).sum()
    trust = min((skill - _LEAST_SKILL) / (_FULL_SKILL - _LEAST_SKILL), 1.0)
    if not trust > 0:
        return None
    y = data.y[sources]
    kept = (likeness[data.n_rows :] @ amounts + data.baseline).argmax(axis=1) == y
    y, weights = y[kept], data.weights[sources[kept]] / _N_NEIGHBOURS
    # A class that the smoother often misses must not lose its share.
    lost = data.baseline[y] / np.bincount(y, weights)[y]
    weights *= trust * _WORTH * np.minimum(lost, _MOST_RESTORED)
    misses = data.weights @ ((data.targets.T - left_out).argmax(axis=1) != data.y)
    return Neighbours(made[:, kept].astype(np.float32), y, weights, float(misses))


def _scattered(
    x: np.ndarray, data: fl.Dataset, sources: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Each value moves by a classmate's deviation from their mean, within the range."""
    means = x @ data.targets.T / np.maximum(data.targets.sum(axis=1), 1)
    shape = len(x), len(sources)
    counts, classes = np.bincount(data.y), data.y[sources]
    places = (counts.cumsum() - counts)[classes] + (rng.random(shape) * counts[classes]).astype(int)
    donors = np.argsort(data.y, kind="stable")[places]
    deviations = np.take_along_axis(x - means[:, data.y], donors, 1)
    moved = x[:, sources] + rng.choice([-_SCATTER, _SCATTER], shape) * deviations
    return moved.clip(x.min(axis=1, keepdims=True), x.max(axis=1, keepdims=True))


def _embedded(x: np.ndarray, is_categorical: np.ndarray, data: fl.Dataset) -> np.ndarray:
    """Coordinates in which an input counts by how much more it tells of the class than noise."""
    flags = [codes == code for codes in x[is_categorical] for code in np.unique(codes)]
    points, n = np.vstack([x[~is_categorical], *flags]), data.n_rows
    points -= points[:, :n].mean(axis=1, keepdims=True)
    points = (points / (points[:, :n].std(axis=1, keepdims=True) + 1e-9)).clip(-3, 3)
    link = np.zeros(len(points))  # on noise, a chi-square with two degrees for each further class
    for shape in (points[:, :n], np.abs(points[:, :n])):
        shape = shape - shape.mean(axis=1, keepdims=True)
        between = np.square(shape @ data.targets.T) / np.maximum(data.targets.sum(axis=1), 1)
        link += between.sum(axis=1) / (shape.var(axis=1) + 1e-9)
    by_chance = 2 * (len(data.targets) - 1 + log(len(points)))
    relevance = 60 / len(points) + (link - by_chance).clip(0)
    return points * np.sqrt(relevance / relevance.sum())[:, None]
