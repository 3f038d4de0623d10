import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from tests import plain
from tests.benchmarks import plain_eglfp
from tests.tables import mixed_table, numeric_table


@pytest.mark.parametrize(
    ("n_rows", "n_inputs", "decimals"), [(700, 4, 9), (700, 3, 1), (300, 40, 9), (5, 2, 9)]
)
def test_objectives_equal_plain_loops(n_rows, n_inputs, decimals):
    X, y = numeric_table(n_rows, n_inputs)
    X, y = (X * 12).round(decimals - 1), y.round(decimals)
    toolbox, generations = fl.build_toolbox("eglfp", X, y), []
    fl.evolve(toolbox, 300, population_size=20, callback=generations.append)
    judge = plain_eglfp.evaluator(X, y)
    for individual in toolbox.population(20) + generations[-1].population:
        np.testing.assert_allclose(toolbox.evaluate(individual), judge(individual.genome), 1e-9)


def test_objectives_are_those_of_the_decoded_model():
    X, y = mixed_table()
    weights = np.linspace(0.5, 3, len(y))
    names = ("mse", "rules", "labels", "conditions", "variables")
    toolbox = fl.build_toolbox("eglfp", X, y, sample_weight=weights, objectives=names)
    for individual in toolbox.population(8):
        model = toolbox.decode(individual)
        error = np.average((plain.outputs(model, X)[:, 0] - y) ** 2, weights=weights)
        sizes = model.n_rules, model.n_labels, model.n_conditions, model.n_variables
        np.testing.assert_allclose(toolbox.evaluate(individual), (error, *sizes), 1e-9)


def test_wang_mendel_breaks_ties_by_the_lower_label_and_the_earlier_row():
    X, y = pd.DataFrame({"x": [0, 0, 0.5, 1]}), [0, 12, 6, 12]
    model = fl.FuzzyRegressor("wang_mendel", options={"labels": 2}).fit(X, y).model_
    assert [(rule.conditions[0].first, rule.labels) for rule in model.rules] == [
        (0, (0,)),
        (1, (1,)),
    ]
    assert [rule.consequent[0] for rule in model.rules] == pytest.approx([4, 8])


def test_wang_mendel_has_five_labels_and_takes_given_partitions():
    X, y = numeric_table()
    own = fl.Partition([0.1, 0.45, 0.7], ["few", "some", "many"])
    model = fl.FuzzyRegressor("wang_mendel", options={"partitions": {"in0": own}}).fit(X, y).model_
    assert model.partitions["in0"] == own
    assert [len(model.partitions[name]) for name in ("in1", "in2", "out")] == [5, 5, 5]
    with pytest.raises(fl.errors.SettingError, match="map column names"):
        fl.FuzzyRegressor("wang_mendel", options={"partitions": [1, 2]}).fit(X, y)


def test_several_outputs_count_alike_in_any_units():
    X, _ = numeric_table(200)
    Y = pd.DataFrame({"big": 1e6 * X["in0"], "small": 1e-3 * X["in1"], "flat": 2.0})
    estimator = fl.FuzzyRegressor("eglfp", evaluations=2000).fit(X, Y)
    predicted = estimator.predict(X)
    assert (((predicted - Y) ** 2).mean() < 0.15 * Y.var())[["big", "small"]].all()
    np.testing.assert_allclose(predicted[:, 2], 2)


def test_the_pick_does_not_overfit():
    rng = np.random.default_rng(0)
    noise = fl.FuzzyRegressor("eglfp", evaluations=1500).fit(rng.random((300, 6)), rng.random(300))
    assert noise.model_.n_rules <= 4 < 30 < noise.front_[-1].n_rules
    X, y = numeric_table(400, 6, noise=0.4)
    estimator = fl.FuzzyRegressor("eglfp", evaluations=2000).fit(X[:150], y[:150])
    errors = [
        np.mean((m.predict(X[150:]) - y[150:]) ** 2)
        for m in (estimator.model_, estimator.front_[-1])
    ]
    assert errors[0] < min(errors[1], 0.3)
