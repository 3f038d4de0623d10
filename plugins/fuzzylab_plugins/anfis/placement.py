"""The first rules of ANFIS: a full grid, on as many inputs as a small one has room for."""

from itertools import product
from math import log, prod
from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import MAX_RULES, thinned
from fuzzylab_plugins.anfis.bell import GeneralisedBell
from fuzzylab_plugins.anfis.least_squares import Equations, Scaling

_ROWS_TO_CHOOSE_BY = 2000
_MOST_GROUPS = 4  # of the categories of one input
_SHORTLIST = 12  # the inputs that stay on offer after the first choice; also the terms to judge by
_UNKNOWNS_A_RULE = 25  # beyond so many inputs, the room for rules shrinks


class Axis(NamedTuple):
    """An input's conditions, their shares of each row, and the price of having learnt them."""

    variable: int
    conditions: list[fl.Condition]
    shares: np.ndarray
    price: float = 0.0


def small_grid(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    grid_rules: int = 32,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.FuzzyModel:
    """A rule for every cell of a grid of bells, with its rows' mean.

    If that would pass `grid_rules`, the grid takes one input after another, each time the one on
    which linear consequents gain most, while it has room and they gain.
    """
    if data.schema.classes:
        raise SettingError("The rule learner 'small_grid' is for regression, not classification.")
    check_number("grid_rules", grid_rules, 1, MAX_RULES, whole=True)
    sample = thinned(data, _ROWS_TO_CHOOSE_BY, seed)
    scaling = Scaling(sample, grid.used)
    terms, targets = scaling.terms(sample), scaling.targets(sample)
    room = min(grid_rules, grid_rules * _UNKNOWNS_A_RULE // len(terms), max_rules or MAX_RULES)
    axes: list[Axis] = []
    if room > 1:
        line = Equations.of(np.ones((1, sample.n_rows)), terms, targets, sample.weights)
        (factors,), _ = line.solve(line.likeliest_ridge()[0])
        misses = targets - factors @ terms
        axes = [
            _groups(sample, v, misses, room)
            if data.schema.inputs[v].categories
            else _bells(sample, v, grid)
            for v in grid.used.tolist()
        ]
        if _n_cells(axes) > room or any(axis.price for axis in axes):
            strongest = np.argsort(-(factors[:, 1:] ** 2).sum(axis=0), kind="stable")[:_SHORTLIST]
            lines = dict(zip(scaling.inputs.tolist(), terms[1:], strict=True))
            judge = Judge(lines, scaling.inputs[strongest].tolist(), misses, sample.weights)
            axes = _chosen(axes, room, judge)
    pulls = _cell_shares(axes, sample.n_rows) * sample.weights
    totals = pulls.sum(axis=1, keepdims=True)
    shifts = pulls @ (sample.targets.T - data.baseline) / np.where(totals > 0, totals, 1.0)
    cells = product(*(axis.conditions for axis in axes))
    rules = list(map(fl.Rule, cells, (data.baseline + shifts).tolist(), strict=True))
    return fl.FuzzyModel(data.schema, rules, data.baseline.tolist(), t_norm="product")


class Judge(NamedTuple):
    """How badly a grid explains what one linear formula misses: -2 ln of the likelihood."""

    terms: dict[int, np.ndarray]
    strongest: list[int]
    misses: np.ndarray
    weights: np.ndarray

    def __call__(self, axes: list[Axis]) -> float:
        n_rows = len(self.weights)
        read = sorted({*self.strongest, *(axis.variable for axis in axes)} & self.terms.keys())
        terms = np.array([np.ones(n_rows), *(self.terms[v] for v in read)])
        equations = Equations.of(_cell_shares(axes, n_rows), terms, self.misses, self.weights)
        return equations.likeliest_ridge()[1] + sum(axis.price for axis in axes)


def _chosen(offered: list[Axis], room: int, judge: Judge) -> list[Axis]:
    chosen: list[Axis] = []
    to_beat = np.inf
    while offered := [axis for axis in offered if _n_cells([*chosen, axis]) <= room]:
        costs = np.array([judge([*chosen, axis]) for axis in offered])
        if costs.min() >= to_beat:
            break
        best, *offered = (offered[at] for at in costs.argsort(kind="stable")[: _SHORTLIST + 1])
        chosen, to_beat = [*chosen, best], costs.min()
    return sorted(chosen, key=lambda axis: axis.variable)


def _n_cells(axes: list[Axis]) -> int:
    return prod(len(axis.conditions) for axis in axes)


def _cell_shares(axes: list[Axis], n_rows: int) -> np.ndarray:
    shares = np.ones((1, n_rows))
    for axis in axes:
        shares = (shares[:, None] * axis.shares).reshape(-1, n_rows)
    return shares


def _bells(data: fl.Dataset, variable: int, grid: fl.Grid) -> Axis:
    domain = fl.Domain(data.schema.inputs[variable], grid.partition(variable), data.schema)
    labels = (grid.condition(variable, label) for label in range(grid.counts[variable]))
    bells: list[fl.Condition] = [b for c in labels if (b := GeneralisedBell.like(c, domain))]
    degrees = np.array([bell.degree(data.values[variable], domain) for bell in bells])
    return Axis(variable, bells, degrees / degrees.sum(axis=0))


def _runs(means: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """For sorted means, which of so many runs each is in: the most alike neighbours merge first."""
    starts = np.arange(len(means))
    while len(starts) > count:
        weights = np.add.reduceat(sizes, starts)
        gaps = np.diff(np.add.reduceat(sizes * means, starts) / weights)
        starts = np.delete(starts, 1 + (gaps**2 / (1 / weights[1:] + 1 / weights[:-1])).argmin())
    return starts.searchsorted(np.arange(len(means)), "right") - 1


def _groups(data: fl.Dataset, variable: int, misses: np.ndarray, room: int) -> Axis:
    """A label a category; or where they are many, a label for those that the line misses alike."""
    column, codes = data.schema.inputs[variable], data.values[variable].astype(int)
    count, most = len(column.categories), min(_MOST_GROUPS, room)
    group_of, price = np.arange(count), 0.0
    if count > most:
        sizes = np.bincount(codes, data.weights, count)
        means = np.bincount(codes, data.weights * misses[0], count) / (sizes + 1)
        order = means.argsort(kind="stable")
        group_of[order] = _runs(means[order], sizes[order] + 1e-9, most)
        price = 2 * np.count_nonzero(sizes) * log(most)  # of saying which group each is in
    groups, names = np.unique(group_of), np.array(column.categories, object)
    conditions: list[fl.Condition] = [
        fl.OneOf(column.name, tuple(names[group_of == group])) for group in groups
    ]
    return Axis(variable, conditions, (group_of[codes] == groups[:, None]).astype(float), price)
