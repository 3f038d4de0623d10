from dataclasses import replace
from itertools import product
from math import exp

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.reporting import model_report
from fuzzylab_plugins.type2.sets import IntervalLabels
from tests import plain
from tests.handmade import random_model, random_rows, random_targets

CLOSING = "\nConditions join by product, and rules by Karnik-Mendel reduction."


def blurred(model, width):
    def condition(c):
        return IntervalLabels(c.column, c.first, c.last, width) if type(c) is fl.Labels else c

    rules = [r._replace(conditions=tuple(map(condition, r.conditions))) for r in model.rules]
    return replace(model, rules=rules, combination="karnik_mendel")


def plain_bound(model, change):
    """The type-1 model whose slopes are all longer by the share `change`."""

    def condition(c):
        if type(c) is not fl.Labels:
            return c
        a, b, c_, d = np.clip(model.partitions[c.column].corners(c.first, c.last), -99, 99)
        return fl.Trapezoid(
            c.column, b - (1 + change) * (b - a), b, c_, c_ + (1 + change) * (d - c_)
        )

    rules = [r._replace(conditions=tuple(map(condition, r.conditions))) for r in model.rules]
    return replace(model, rules=rules)


def iterated_left_end(y, lower, upper):
    """Karnik and Mendel's iteration."""
    mean = y @ (lower + upper) / (lower + upper).sum()
    for _ in y:
        weights = np.where(y <= mean + 1e-12, upper, lower)
        mean = y @ weights / weights.sum()
    return mean


@pytest.mark.parametrize("kind", ["mamdani", "runs", "several", "classes"])
@pytest.mark.parametrize("seed", range(3))
def test_the_reduction_equals_the_iteration_and_the_extremes(kind, seed):
    model = random_model(kind, seed, n_rules=6)
    X, weights = random_rows(model, 40, seed), [rule.weight for rule in model.rules]
    lower, upper = (plain.firing(plain_bound(model, c), X) * weights for c in (-0.4, 0.4))
    consequents = np.array([*(rule.consequent for rule in model.rules), model.default])
    expected = np.tile(model.default, (len(X), 1))
    for row in np.flatnonzero(upper.max(axis=1) > 1e-9):
        low, high = (np.append(bound[row], model.else_weight) for bound in (lower, upper))
        corners = np.array([w for w in product(*zip(low, high, strict=True)) if sum(w) > 0])
        for score, y in enumerate(consequents.T):
            ends = iterated_left_end(y, low, high), -iterated_left_end(-y, low, high)
            means = corners @ y / corners.sum(axis=1)
            assert_allclose(ends, [means.min(), means.max()], atol=1e-9)
            expected[row, score] = np.mean(ends)
    if model.schema.classes:
        expected /= expected.sum(axis=1, keepdims=True)
    assert_allclose(blurred(model, 0.4).outputs(X).T, expected, atol=1e-9)
    assert not np.allclose(model.outputs(X).T, expected)


@pytest.mark.parametrize("kind", ["runs", "classes", "first order", "empty"])
def test_without_uncertainty_it_is_the_weighted_mean(kind):
    model = random_model(kind)
    X = random_rows(model)
    assert_allclose(blurred(model, 0.0).outputs(X), model.outputs(X), atol=1e-9)


def test_interval_gaussians_and_linear_consequents_by_hand():
    model = fl.parse_model(
        "IF x is near 0 (sd 1 to 2) THEN y is 2 * x\n"
        "IF x is near 1 to 4 (sd 1) THEN y is 3\nELSE y is 0" + CLOSING
    )
    for x, second in ((1.25, (exp(-(2.75**2) / 2), 1)), (5, (exp(-8), exp(-1 / 2)))):
        first = exp(-(x**2) / 2), exp(-(x**2) / 8)
        means = [(2 * x * a + 3 * b) / (a + b) for a, b in product(first, second)]
        assert model.predict([[x]]) == pytest.approx((min(means) + max(means)) / 2)


@pytest.mark.parametrize("kind", ["runs", "classes"])
def test_it_is_a_model_like_any_other(kind, tmp_path):
    model = blurred(random_model(kind), 0.25)
    X = random_rows(model)
    y = random_targets(model, X)
    assert "(give or take 25%)" in model_report(model, (X, y))
    assert model.edit(str(model)) is model
    assert fl.parse_model(str(model)).conditions == model.conditions
    wider = model.edit(str(model).replace("take 25%", "take 50%"))
    assert wider.outputs(X).tobytes() == blurred(random_model(kind), 0.5).outputs(X).tobytes()
    model.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path).outputs(X).tobytes() == model.outputs(X).tobytes()
    totals = model.explain(X).to_frame().groupby("row").sum(numeric_only=True)
    assert_allclose(totals.filter(regex="^contribution").T, model.outputs(X), atol=1e-11)
    name = next(iter(model.partitions))
    outlines = fl.plots.plot_partition(model, name, ax=Figure().add_subplot()).collections[0]
    assert len(outlines.get_paths()) == 2 * sum(c.column == name for c in model.conditions)
    assert fl.relevance(model, X, y).max() > 0
    assert fl.select_rules(model, X, y, evaluations=100, max_rules=3).best().n_rules <= 3
    assert np.isfinite(pd.Series(fl.interpretability(model, X))).all()
    with pytest.raises(ModelError, match="cannot express the combination 'karnik_mendel'"):
        fl.export(model, "fll")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("low (give or take 120%)", "must be 0 to 100%"),
        ("near 1 (sd 2 to 1)", "positive, and rise"),
        ("near 2 to 1 (sd 1)", "must rise"),
    ],
)
def test_a_malformed_interval_is_refused(words, message):
    with pytest.raises(ModelError, match=f"Line 1: .*{message}"):
        fl.parse_model(f"IF x is {words} THEN y is 1\nELSE y is 0\nx: low up to 0; high from 1")


def test_without_a_table_the_longer_slopes_reach_past_the_outer_cores():
    model = fl.parse_model(
        "IF x is high (give or take 50%) THEN y is 1\nELSE y is 0\nx: low up to 0; high from 10"
    )
    assert_allclose(model.firing([[-6], [-2], [0]])[:, 0], [0, 3 / 15 / 2, 5 / 15 / 2])
