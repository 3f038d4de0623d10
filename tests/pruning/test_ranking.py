import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fuzzylab as fl
from fuzzylab.pruning import firing, ranking
from fuzzylab.pruning.effects import with_rules
from tests.pruning.models import KINDS, random_case, shares


@pytest.mark.parametrize("kind", KINDS)
def test_a_measure_gets_normalised_firing_and_a_column_a_class(kind):
    model, X, y = random_case(kind)
    seen = {}

    def spy(P, y, model):
        seen.update(P=P, y=y, model=model)
        return P.sum(axis=0)

    assert_allclose(fl.relevance(model, X, y, spy), shares(model, X).sum(axis=0))
    assert_allclose(seen["P"], shares(model, X))
    assert not seen["P"][~model.covered(X)].any()
    y = y / y.std(ddof=0) if kind == "two outputs" else y
    y = pd.get_dummies(y).astype(float) if model.schema.classes else y
    assert_allclose(seen["y"], y - model.fallback if model.adds_up else y)
    assert seen["model"] is model


@pytest.mark.parametrize("kind", KINDS)
def test_every_measure_takes_every_kind_of_model(kind):
    model, X, y = random_case(kind, n_rules=20, n_rows=12)
    model = model.subset([*range(20), 0])
    for name in fl.registry.names("relevance"):
        values = fl.relevance(model, X, y, name)
        assert values.shape == (21,)
        assert np.isfinite(values).all()
        assert fl.relevance(model.subset([]), X, y, name).shape == (0,)


@pytest.mark.parametrize("name", ["pqr", "ols"])
def test_grouping_the_rows_of_a_tall_table_changes_no_value(name):
    model, X, y = random_case(n_rows=20_000)
    expected = fl.registry.get("relevance", name)(shares(model, X), y)
    assert_allclose(fl.relevance(model, X, y, name), expected, rtol=1e-9)


def test_the_firing_matrix_is_never_whole_in_memory():
    model, X, y = random_case(n_rules=100, n_rows=100_000)
    data = model.encode(X, y)
    tracemalloc.start()
    fl.relevance(model, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 100 * 8 / 3


def test_a_weight_of_two_is_a_repeated_row():
    model, X, y = random_case()
    weights = np.arange(len(y)) % 3
    rows = np.arange(len(y)).repeat(weights)
    expected = fl.relevance(model, X.iloc[rows], y.iloc[rows], "ols")
    assert_allclose(fl.relevance(model, X, y, "ols", sample_weight=weights), expected)


def test_values_follow_their_rules_in_any_order():
    model, X, y = random_case()
    backwards = model.subset(range(13, -1, -1))
    assert_allclose(fl.relevance(backwards, X)[::-1], fl.relevance(model, X, y))


def test_mistakes_are_named():
    model, X, y = random_case()
    for call, cause in [
        (lambda: fl.relevance(model, X, y, "pqz"), "Did you mean 'pqr'"),
        (lambda: fl.relevance(model, X, None, "ols"), "needs the target"),
        (lambda: fl.relevance(model, X, y, "svd_qr", rnak=2), "Did you mean 'rank'"),
        (lambda: fl.relevance(model, X, y, lambda P, y: [1.0]), "each of the 14 rules"),
        (lambda: fl.relevance(model, X, y, lambda P, y: P[0] * np.nan), "finite"),
        (lambda: fl.relevance(fl.FuzzyRegressor(), X, y), "model_"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["ols", "pqr"])
def test_keep_best_keeps_the_top_rules_in_order(kind, name):
    model, X, y = random_case(kind)
    data, measure = model.encode(X, y), fl.registry.get("relevance", name)
    units = data.targets.std(axis=1) if kind == "two outputs" else 1
    values = measure(shares(model, X), (data.targets.T - model.fallback) / units)
    expected = with_rules(model, sorted(values.argsort()[-5:]), data)
    assert ranking.keep_best(model, data, measure, 5) == expected
    assert ranking.keep_best(model, data, measure, 14) is model


def test_keep_best_ignores_the_origin_of_the_target():
    _, X, y = random_case()
    learner = fl.FuzzyRegressor("wang_mendel", max_rules=6)
    plain, shifted = (learner.fit(X, y + shift).predict(X) - shift for shift in (0, 1e6))
    assert_allclose(shifted, plain, atol=1e-6)


def test_sparse_firing_equals_the_dense_one(monkeypatch):
    monkeypatch.setattr(firing, "_CHUNK_CELLS", 1)
    model, X, y = random_case(n_rules=40)
    model = replace(model, rules=[*model.rules, fl.Rule((), 1.0)])
    found = firing.sparse_firing(model.inference, model.encode(X, y))
    assert_array_equal(found.toarray(), model.firing(X))


def test_the_gap_is_the_largest_break():
    values = np.array([0.001, 9, 5, 4, 10])
    assert ranking.count_above_gap(values) == 2
    assert ranking.count_above_gap(values, relative=True) == 4
    assert ranking.count_above_gap(np.array([3.0, 2, 0]), relative=True) == 2
    assert ranking.count_above_gap(np.ones(3)) == 3


def test_quartiles_count_from_the_most_relevant():
    assert ranking.kept_by_quartile(np.arange(8), [7, 6, 0]).tolist() == [2, 0, 0, 1]
