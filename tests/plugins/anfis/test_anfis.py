from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_friedman1
from sklearn.linear_model import LinearRegression

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError
from fuzzylab_plugins.anfis import least_squares
from fuzzylab_plugins.anfis.bell import GeneralisedBell
from fuzzylab_plugins.anfis.learner import blame, step_change
from fuzzylab_plugins.anfis.premises import Premises
from tests.tables import mixed_table, numeric_table

ONE_BELL = "IF x is near 5 (reach 2, steepness 1.5) THEN y is 3 + 2 * x\nELSE y is 0"


def fit(X, y, sample_weight=None, **options):
    return fl.FuzzyRegressor("anfis", options=options).fit(X, y, sample_weight).model_


def error(model, X, y):
    return np.mean((model.predict(X) - np.asarray(y)) ** 2, axis=0)


def test_a_bell_is_half_true_at_its_reach():
    firing = fl.parse_model(ONE_BELL).firing([[5], [3], [7], [9]])
    assert_allclose(firing[:, 0], [1, 0.5, 0.5, 1 / 9])
    with pytest.raises(ModelError, match="must be positive"):
        fl.parse_model(ONE_BELL.replace("reach 2", "reach 0"))


def test_the_first_bells_are_evenly_spaced_and_cross_at_a_half():
    x = np.linspace(10, 50, 30)[:, None]
    bells = fit(x, np.sin(x[:, 0]), labels=3, epochs=0).conditions
    assert bells == tuple(GeneralisedBell("x0", centre, 10, 2) for centre in (10, 30, 50))


def test_without_a_ridge_the_consequents_are_those_of_weighted_least_squares(monkeypatch):
    monkeypatch.setattr(least_squares, "_CELLS_AT_ONCE", 500)  # several stretches of rows
    X, y = numeric_table(200, 2)
    weights = np.random.default_rng(0).uniform(0.2, 3, 200)
    model = fit(X, y, weights, ridge=0)
    firing, terms = model.firing(X), np.column_stack([np.ones(200), X])
    shares = firing / firing.sum(axis=1, keepdims=True)
    design = np.column_stack([share * term for share in shares.T for term in terms.T])
    plain = LinearRegression(fit_intercept=False).fit(design, y, weights)
    assert_allclose(model.predict(X), plain.predict(design), atol=1e-6)


def test_the_likeliest_ridge_agrees_with_the_gaussian_density():
    rng = np.random.default_rng(0)
    terms = np.vstack([np.ones(30), rng.normal(size=(4, 30))])
    y = terms[1] + rng.normal(size=30)

    def cost(ridge):
        covariance = np.eye(30) + 16 * terms.T @ terms / ridge  # one rule's own and shared parts
        return 30 * np.log(y @ np.linalg.solve(covariance, y)) + np.linalg.slogdet(covariance)[1]

    equations = least_squares.Equations.of(np.ones((1, 30)), terms, y[None], np.ones(30))
    ridge, found = equations.likeliest_ridge()
    assert found == pytest.approx(cost(ridge))
    assert found < min(cost(ridge / 3), cost(ridge * 3))


def test_the_gradient_is_the_slope_of_the_models_own_error():
    X, y = mixed_table()
    model, rng = fit(X, y, epochs=0), np.random.default_rng(0)
    data, premises = model.encode(X, y, rng.uniform(0.5, 2, len(y))), Premises(model)
    scaling = least_squares.Scaling(data, np.arange(3))
    factors, bells = rng.normal(size=(model.n_rules, 1, 3)), premises.first

    def squares(moved):
        rules = map(
            fl.Rule, premises.conditions(moved), map(scaling.formulas, factors), strict=True
        )
        misses = replace(model, rules=list(rules)).predict(data) - data.y
        return misses**2 @ data.weights / np.cov(data.y, aweights=data.weights, ddof=0)

    firing = premises.fire(bells, *premises.inputs(data))
    blamed = blame(firing, factors, scaling.terms(data), scaling.targets(data), data.weights)
    nudges = 1e-6 * np.eye(bells.size).reshape(-1, *bells.shape)
    slopes = [(squares(bells + nudge) - squares(bells - nudge)) / 2e-6 for nudge in nudges]
    assert_allclose(premises.gradient(bells, firing, blamed).ravel(), slopes, atol=1e-5)


@pytest.mark.parametrize(
    ("errors", "factor"),
    [([5, 4, 3, 2, 1], 1.1), ([4, 3, 2, 1], 1), ([1, 2, 1, 2, 1], 0.9), ([5, 4, 3, 4, 1], 1)],
)
def test_the_step_follows_jangs_two_rules(errors, factor):
    assert step_change(errors) == factor


def test_descent_moves_the_bells_to_a_jump():
    x = np.linspace(0, 1, 200)[:, None]
    y = (x[:, 0] > 0.7) * 1.0
    first, moved = fit(x, y, epochs=0), fit(x, y, epochs=150)
    assert error(moved, x, y) < error(first, x, y) / 3
    assert x[np.abs(np.diff(moved.firing(x))).argmin(), 0] == pytest.approx(0.7, abs=0.03)


@pytest.mark.parametrize(("n_inputs", "n_rules"), [(5, 32), (40, 8)])
def test_beats_a_line_with_a_grid_on_the_inputs_that_bend(n_inputs, n_rules):
    X, y = make_friedman1(1500, n_features=n_inputs, noise=1, random_state=0)
    model, line = fit(X[:1000], y[:1000]), LinearRegression().fit(X[:1000], y[:1000])
    assert error(model, X[1000:], y[1000:]) < 0.4 * error(line, X[1000:], y[1000:])
    assert model.n_rules == n_rules
    assert {"x0", "x1", "x2"} <= {bell.column for bell in model.conditions}


def test_more_unknowns_than_rows_do_not_blow_up():
    X, y = make_friedman1(680, n_features=5, noise=2, random_state=0)
    held, plain = fit(X[:180], y[:180]), fit(X[:180], y[:180], ridge=0)
    assert error(held, X[180:], y[180:]) < 0.3 * y.var()
    assert error(plain, X[180:], y[180:]) > 3 * y.var()


def test_many_categories_are_grouped_if_they_matter_and_else_left_out():
    (X, y), rng = numeric_table(1500, 2), np.random.default_rng(1)
    codes = rng.integers(200, size=1500)
    X["shop"] = [f"shop {code}" for code in codes]
    assert "shop" not in fit(X, y).variables
    y += 5 * (codes % 2)
    model = fit(X[:1200], y[:1200])
    assert model.n_rules <= 16
    assert error(model, X[1200:], y[1200:]) < 0.15 * y.var()


def test_several_outputs_of_any_scale_and_a_constant_one():
    X, y = numeric_table()
    Y = pd.DataFrame({"y": y, "z": 1e6 * X["in0"] ** 2, "same": 0.1})
    model = fit(X, Y)
    assert (error(model, X, Y)[:2] < 0.01 * Y.var()[:2]).all()
    assert_allclose(model.predict(X)[:, 2], 0.1)


@pytest.mark.parametrize(("placement", "options"), [("wang_mendel", {"labels": 3}), ("fasart", {})])
def test_any_rule_learner_places_the_first_rules(placement, options):
    X, y = mixed_table()
    model = fit(X, y, placement=placement, **options)
    assert {type(c) for c in model.conditions} == {GeneralisedBell, fl.OneOf}
    assert model.n_rules == fl.FuzzyRegressor(placement, options=options).fit(X, y).model_.n_rules
    assert error(model, X, y) < 0.15 * y.var()


def test_its_text_reads_back():
    X, y = mixed_table()
    model = fit(X, y)
    assert model.edit(str(model)) == model
    assert_allclose(fl.parse_model(str(model), X, y).predict(X), model.predict(X), atol=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": -1}, "epochs"),
        ({"step_size": "big"}, "step_size"),
        ({"ridge": -1}, "ridge"),
        ({"grid_rules": 0}, "grid_rules"),
        ({"placement": None}, "needs a placement"),
        ({"placement": "wang_mendel"}, "at most 3,000 unknowns"),
    ],
)
def test_what_it_cannot_do_is_named(options, message):
    with pytest.raises(SettingError, match=message):
        fit(*numeric_table(120, 30), **options)


def test_exports_take_a_declared_shape_but_not_an_inherited_one():
    @dataclass(frozen=True)
    class Skewed(GeneralisedBell):
        form = "skewed {centre} {reach} {steepness}"

    model = fl.parse_model(ONE_BELL)
    assert "Bell 5.0 2.0 1.5" in fl.export(model, "fll")
    assert "'gbellmf',[2.0 1.5 5.0]" in fl.export(model, "fis")
    with fl.registry.temporary():
        fl.registry.register("condition", "skewed", Skewed)
        with pytest.raises(ModelError, match="cannot express the condition 'skewed'"):
            fl.export(replace(model, rules=[fl.Rule([Skewed("x", 5, 2, 1)], 1)]), "fll")


def test_one_category_of_many_keeps_its_effect():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.random(900), "c": rng.choice([f"c{n}" for n in range(30)], 900)})
    y = X.x + 10 * (X.c == "c0") + rng.normal(0, 0.1, 900)
    assert fl.FuzzyRegressor("anfis").fit(X, y).score(X, y) > 0.95
