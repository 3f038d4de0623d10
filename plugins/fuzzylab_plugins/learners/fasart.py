"""FasArt: fuzzy ARTMAP, with each input unit read as a rule."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.scatter import scatter_model

_CHOICE = 1e-3  # of two boxes that hold a row, this makes the smaller win
_TINY = 1e-11
_LEAST_REACH, _MARGIN, _PROBES = 0.1, 1.5, 200


class Units(NamedTuple):
    """Boxes and centres, each variables x units, and the unit that each row joined."""

    low: np.ndarray
    centres: np.ndarray
    high: np.ndarray
    unit_of: np.ndarray


def fasart(
    data: fl.Dataset,
    grid: fl.Grid | None = None,
    *,
    input_vigilance: float = 0.8,
    output_vigilance: float = 0.9,
    gamma: float | None = None,
    max_rows: int | None = training.MAX_ROWS // 2,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.FuzzyModel:
    """One pass over the shuffled rows. Of a grid, it takes only which inputs are used.

    A box's mean side is at most 1 - vigilance, and a rule reaches 1 / `gamma` past its box.
    By default `gamma` is 10, or less where the rows lie too far apart for that to cover new ones.
    """
    check_number("input_vigilance", input_vigilance, 0, 1)
    check_number("output_vigilance", output_vigilance, 0, 1)
    if gamma is not None:
        check_number("gamma", gamma, 0.01, 1e6)
    data = training.training_rows("fasart", data, max_rows, seed)
    data = data.take(np.random.default_rng(seed).permutation(data.n_rows))
    inputs = np.arange(data.n_inputs) if grid is None else grid.used
    numeric = data.schema.bounds[inputs, 3] == 0
    targets = training.scaled(data, training.output_variables(data))
    points, alike = training.scaled(data, inputs), np.zeros(data.n_rows, np.int64)
    outputs = resonate(targets, data.weights, alike, alike, output_vigilance, data.n_rows)
    groups = np.unique(points[~numeric], axis=1, return_inverse=True)[1].ravel()
    limit = training.rule_limit(max_rules, len(inputs), training.MOST_OWN_CONDITIONS)
    units = resonate(points[numeric], data.weights, groups, outputs.unit_of, input_vigilance, limit)

    founders = np.unique(units.unit_of, return_index=True)[1]
    triangles = points.T[founders, :, None].repeat(3, axis=2)
    reach = 1 / gamma if gamma else _reach(points[numeric].T)
    triangles[:, numeric] = np.transpose([units.low - reach, units.centres, units.high + reach])
    consequents = outputs.centres.T[outputs.unit_of[founders]]
    return scatter_model(data, inputs, triangles, consequents, "product")


def _reach(rows: np.ndarray) -> float:
    """Well past the distance within which nearly every row has another, on all inputs at once."""
    if len(rows) < 2 or not rows.size:
        return _LEAST_REACH
    nearest = np.partition(cdist(rows[:_PROBES], rows, "chebyshev"), 1, axis=1)[:, 1]
    return max(_LEAST_REACH, _MARGIN * np.quantile(nearest, 0.9))


def resonate(
    points: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    links: np.ndarray,
    vigilance: float,
    limit: int,
) -> Units:
    """Fuzzy ART with fast learning on variables x rows.

    A row sees only the units of its group. A unit with another link starts match tracking.
    """
    boxes = np.zeros((3, len(points), min(limit, len(weights))))
    unit_of = np.empty(len(weights), np.int64)
    n_units = _resonate(points.T.copy(), weights, groups, links, float(vigilance), boxes, unit_of)
    if n_units > limit:
        raise TooManyRules(n_units)
    low, centres, high = boxes[:, :, :n_units]
    return Units(low, centres, high, unit_of)


@kernel
def _resonate(
    rows: Array, weights: Array, groups: Array, links: Array, vigilance: float, boxes: Array,
    unit_of: Array,
) -> int:  # fmt: skip
    """The number of units, or one more than `boxes` holds if they do not fit."""
    low, centres, high = boxes[0], boxes[1], boxes[2]
    n_variables, capacity = low.shape
    # A box's size is the sum of its sides; `grown` is that with the row taken in.
    sizes, grown, masses = np.zeros(capacity), np.zeros(capacity), np.zeros(capacity)
    founders, n_units = np.empty(capacity, np.int64), 0
    for i in range(len(rows)):
        for u in range(n_units):
            grown[u] = 0.0 if groups[founders[u]] == groups[i] else np.inf
        for v in range(n_variables):
            x = rows[i, v]
            for u in range(n_units):
                grown[u] += (x if x > high[v, u] else high[v, u]) - (
                    x if x < low[v, u] else low[v, u]
                )
        largest = (1 - vigilance) * n_variables + _TINY
        while True:
            winner, to_beat = -1, -1.0
            for u in range(n_units):
                if grown[u] <= largest:
                    choice = (n_variables - grown[u]) / (_CHOICE + n_variables - sizes[u])
                    if choice > to_beat:
                        winner, to_beat = u, choice + _TINY
            if winner < 0 or links[founders[winner]] == links[i]:
                break
            # A unit that fits equally well stays in, or repeated rows would each found one.
            largest, grown[winner] = grown[winner] + _TINY, np.inf
        if winner < 0:
            if n_units == capacity:
                return n_units + 1
            winner, founders[n_units], grown[n_units] = n_units, i, 0.0
            n_units += 1
            for v in range(n_variables):
                low[v, winner] = high[v, winner] = rows[i, v]
        unit_of[i], sizes[winner] = winner, grown[winner]
        masses[winner] += weights[i]
        for v in range(n_variables):
            x = rows[i, v]
            low[v, winner], high[v, winner] = min(low[v, winner], x), max(high[v, winner], x)
            centres[v, winner] += (x - centres[v, winner]) * weights[i] / masses[winner]
    return n_units
