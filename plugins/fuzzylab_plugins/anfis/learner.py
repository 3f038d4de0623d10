"""Hybrid learning: least squares for the consequents, and gradient descent for the bells."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import thinned
from fuzzylab_plugins.anfis.least_squares import Equations, Scaling, stretches
from fuzzylab_plugins.anfis.premises import Firing, Premises

_PLACEMENT = fl.Part("rule_learner", "small_grid")
_MOST_UNKNOWNS = 3000
_SETTLED = 1e-9  # a gradient this small, for each row, is rounding


def anfis(
    data: fl.Dataset,
    grid: fl.Grid | None,
    *,
    placement: Any = _PLACEMENT,
    epochs: int = 10,
    step_size: float = 0.01,
    ridge: float | None = None,
    descent_rows: int = 5000,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.FuzzyModel:
    """The rules of `placement`, with bells for their sets and a linear consequent each.

    By default `ridge` is the one under which the targets are likeliest; 0 is plain least squares.
    """
    if data.schema.classes:
        raise SettingError("The rule learner 'anfis' is for regression, not classification.")
    check_number("epochs", epochs, 0, whole=True)
    check_number("step_size", step_size, 0, 1)
    check_number("descent_rows", descent_rows, 2, whole=True)
    if ridge is not None:
        check_number("ridge", ridge, 0, 1e12)
    if placement is None:
        raise SettingError("'anfis' needs a placement: a rule learner, such as 'small_grid'.")
    grid = grid or fl.Grid.uniform(data.schema, 2)
    premises = Premises(fl.Candidate(placement(data, grid), data).model)
    scaling, n_rules = Scaling(data, grid.used), len(premises.antecedents)
    if max_rules and n_rules > max_rules:
        raise TooManyRules(n_rules)
    if (size := n_rules * (len(scaling.inputs) + 1)) > _MOST_UNKNOWNS:
        raise SettingError(
            f"'anfis' solves for at most {_MOST_UNKNOWNS:,} unknowns, and these rules have "
            f"{size:,}. Use fewer inputs or labels, or a placement that makes fewer rules."
        )
    bells = premises.first
    if epochs and bells.size:
        sample = thinned(data, descent_rows, seed)
        bells = _descended(premises, scaling, sample, epochs, step_size, ridge)
    blocks = (np.arange(data.n_rows)[rows] for rows in stretches(data.n_rows, size))
    parts = (_equations(premises, bells, scaling, data, rows) for rows in blocks)
    equations = reduce(Equations.plus, parts)
    factors, _ = equations.solve(equations.likeliest_ridge()[0] if ridge is None else ridge)
    rules = map(fl.Rule, premises.conditions(bells), map(scaling.formulas, factors), strict=True)
    return fl.FuzzyModel(data.schema, list(rules), data.baseline.tolist(), t_norm="product")


def _equations(
    premises: Premises, bells: np.ndarray, scaling: Scaling, data: fl.Dataset, rows: np.ndarray
) -> Equations:
    block = data.take(rows) if len(rows) < data.n_rows else data
    shares = premises.fire(bells, *premises.inputs(block)).shares
    return Equations.of(shares, scaling.terms(block), scaling.targets(block), data.weights[rows])


def _descended(
    premises: Premises,
    scaling: Scaling,
    data: fl.Dataset,
    epochs: int,
    step: float,
    ridge: float | None,
) -> np.ndarray:
    """The bells of the epoch with the least error."""
    inputs, table = (
        premises.inputs(data),
        (scaling.terms(data), scaling.targets(data), data.weights),
    )
    bells = best = premises.first
    least, errors = np.inf, []
    for _ in range(epochs + 1):
        firing = premises.fire(bells, *inputs)
        equations = Equations.of(firing.shares, *table)
        if ridge is None:
            ridge = equations.likeliest_ridge()[0]
        factors, error = equations.solve(ridge)
        if error < least:
            best, least = bells, error
        errors.append(error)
        if (change := step_change(errors)) != 1:
            step, errors = step * change, [error]
        gradient = premises.gradient(bells, firing, blame(firing, factors, *table))
        if (length := np.linalg.norm(gradient)) <= _SETTLED * data.n_rows:
            break
        bells = premises.moved(bells, -step / length * gradient)
    return best


def blame(
    firing: Firing, factors: np.ndarray, terms: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Rules x rows: the squared error's slope in the log of each rule's strength."""
    values = factors @ terms
    outputs = np.einsum("rn,ron->on", firing.shares, values)
    misses = 2 * weights * (outputs - targets)
    return firing.shares * np.einsum("ron,on->rn", values - outputs, misses)


def step_change(errors: Sequence[float]) -> float:
    """Jang's factor on the step: up after four falls in a row, down after two rises and falls."""
    turns = np.sign(np.diff(errors[-5:])).tolist()
    return 1.1 if turns == [-1, -1, -1, -1] else 0.9 if turns == [1, -1, 1, -1] else 1.0
