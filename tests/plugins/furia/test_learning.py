from itertools import product
from math import log2

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.furia import growing
from fuzzylab_plugins.furia.lengths import Lengths, Tally
from fuzzylab_plugins.furia.softening import purest_foot
from tests.tables import as_task, mixed_table, numeric_table


def fit(X, y, sample_weight=None, **options):
    return fl.FuzzyClassifier("furia", options=options).fit(X, y, sample_weight).model_


def plainly_grown(data, rows, is_positive):
    tests = []
    while True:
        P, T, gains = data.weights[rows & is_positive].sum(), data.weights[rows].sum(), []
        for v, values in enumerate(data.values):
            relations = [2] if data.schema.inputs[v].categories else [0, 1]
            for value, relation in product(np.unique(values[rows]), relations):
                passes = rows & [values <= value, values >= value, values == value][relation]
                p, t = data.weights[passes & is_positive].sum(), data.weights[passes].sum()
                gain = p * log2((p + 1) / (t + 1) / ((P + 1) / (T + 1)))
                gains.append((round(gain, 9), p, (v, relation, value), passes))
        gain, p, test, rows = max(gains, key=lambda entry: entry[0])
        if gain <= 0 or p < 2:
            return tuple(tests)
        tests.append(test)


@pytest.mark.parametrize("seed", range(4))
def test_growing_takes_the_test_that_gains_most(seed):
    rng, (X, y) = np.random.default_rng(seed), mixed_table(seed=seed)
    y = as_task(y + rng.normal(0, 3, len(y)), "classification")
    data = fl.build_toolbox("furia", X.round(1), y, sample_weight=0.5 + rng.random(len(y))).run.data
    rows, is_positive = rng.random(len(y)) < 0.8, data.y == seed % 2
    tests = growing.Grower(data, 2).grown((), rows, is_positive)
    assert tests
    assert tests == plainly_grown(data, rows, is_positive)


def test_pruning_keeps_the_shortest_of_the_most_accurate_prefixes():
    data = fl.build_toolbox("furia", np.arange(8)[:, None], list("aaabbbba")).run.data
    tests = tuple(growing.Test(0, growing.AT_LEAST, value) for value in (1, 3, 3, 5))
    assert growing.Grower(data, 2).pruned(tests, np.ones(8, bool), data.y == 1) == tests[:2]


def test_description_lengths_by_hand():
    lengths = Lengths(n_tests=8, positives=4, total=15)
    assert lengths.of_rule(4) == (2 + 2 + 8) / 2
    assert lengths.of_errors(4, 0) == pytest.approx(4)
    few = 4 + 4 - 2 * log2(0.8 / 3) - 9 * log2(2.2 / 3)  # 4 errors, 11/15 of them among 11 rows
    assert lengths.of_errors(2, 2) == pytest.approx(few)
    assert lengths.of_errors(4, 11) == pytest.approx(4 - 11 * log2(44 / 225) - 4 * log2(181 / 225))
    tallies = [Tally(1, 40, 0), Tally(1, 5, 5), Tally(9, 1, 0)]
    assert Lengths(200, 50, 100).worth_keeping(tallies) == [0]
    assert Lengths(200, 50, 100).worth_keeping(tallies, first=2) == [0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_the_purest_foot_is_that_of_trying_each(seed):
    rng = np.random.default_rng(seed)
    distances, weights = rng.integers(-5, 12, 40).astype(float), rng.random(40)
    is_positive = rng.random(40) < np.where(distances < 5, 0.8, 0.2)
    purity, foot = max(
        (np.average(is_positive, weights=weights * (1 - distances / foot).clip(0, 1)), foot)
        for foot in distances[distances > 0]
    )
    found, row = purest_foot(distances, weights, is_positive)
    assert (found, distances[row]) == pytest.approx((purity, foot))


def test_edges_fade_to_the_other_class_and_weights_start_from_the_prior():
    X, y = pd.DataFrame({"x": [0, 1, 2, 3, 4, 5, 9, 10, 11, 12]}), list("aaaaaabbbb")
    first, second = fit(X, y).rules
    assert first.conditions == (fl.Trapezoid("x", 0, 0, 5, 9),)
    assert second.conditions == (fl.Trapezoid("x", 5, 9, 12, 12),)
    assert [first.weight, second.weight] == pytest.approx([(1.2 + 6) / 8, (0.8 + 4) / 6])
    assert fit(X, y, fuzzify=False).rules[0].conditions == (fl.Trapezoid("x", 0, 0, 5, 5),)


def test_another_learners_rules_are_softened_and_their_prefixes_weighed():
    X = pd.DataFrame({"x": [0, 1, 2, 3, 4, 5, 6, 9], "z": [0, 1, 9, 0, 1, 0, 1, 0]})

    def one_rule(data, grid):
        conditions = fl.Trapezoid("x", 0, 0, 3, 3), fl.Trapezoid("z", 0, 0, 1, 1)
        return fl.FuzzyModel(data.schema, [fl.Rule(conditions, (1, 0))], (0.5, 0.5))

    (rule,) = fit(X, list("aabaabbb"), crisp_learner=one_rule).rules
    assert rule.conditions == (fl.Trapezoid("x", 0, 0, 3, 5), fl.Trapezoid("z", 0, 0, 1, 9))
    assert rule.weight == pytest.approx((1 + 3.5) / (2 + 3.5))
    assert rule.consequent[0].weights == pytest.approx([(1 + 3.5) / (2 + 4.5)])


def test_optimising_sheds_the_rules_that_fit_noise():
    X, _ = numeric_table(400)
    truth = X["in0"] > 0.5
    y = truth ^ (np.random.default_rng(1).random(400) < 0.1)
    model = fit(X, y)
    assert model.n_rules <= 4 < fit(X, y, optimisations=0).n_rules
    assert (model.predict(X) == truth).mean() > 0.97


def test_weights_move_the_boundary():
    X, y = numeric_table(200, noise=1)
    y = as_task(y, "classification")
    counts = [(fit(X, y, np.where(y == "yes", w, 1)).predict(X) == "yes").sum() for w in (0.1, 10)]
    assert counts[0] < 95 < 105 < counts[1]


@pytest.mark.parametrize(
    "option",
    [{"optimisations": -1}, {"pruning_folds": 1}, {"min_rows": "2"}, {"stretching": "yes"},
     {"fuzzify": 3}, {"t_norm": "most"}, {"crisp_learner": None}],
    ids=str,
)  # fmt: skip
def test_bad_settings_are_named(option):
    with pytest.raises(SettingError, match=next(iter(option))):
        fit([[0], [1]], ["a", "b"], **option)


def test_a_large_table_is_sampled_without_losing_a_rare_class():
    X = np.random.default_rng(0).random((3000, 2))
    y = X[:, 0] > 0.96
    with pytest.warns(fl.errors.Notice, match="200 random rows of the 3,000"):
        estimator = fl.FuzzyClassifier("furia", options={"max_rows": 200}).fit(X, y)
    assert estimator.predict(X[y]).mean() > 0.9
    assert estimator.predict(X[~y]).mean() < 0.02


def test_a_crisp_model_is_read_back_and_takes_no_rows_too():
    X = np.arange(40.0)[:, None]
    model = fl.FuzzyClassifier("furia", 1, options={"fuzzify": False}).fit(X, X[:, 0] > 24).model_
    assert (fl.parse_model(str(model)).predict(X) == model.predict(X)).all()
    assert len(model.predict(X[:0])) == len(model.explain(X[:0])) == 0
