"""Tables as they come."""

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab_plugins.compact.sampling import sample
from tests.tables import as_task, numeric_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")

X, y = numeric_table(300)
X_TEST, Y_TEST = numeric_table(1000, seed=1)
NOISE = 0.1**2
ESTIMATORS = {"regression": fl.FuzzyRegressor, "classification": fl.FuzzyClassifier}


def regressor(X, y, sample_weight=None, **options):
    return fl.FuzzyRegressor(evaluations=150, options=options).fit(X, y, sample_weight)


def classifier(X, y, **parameters):
    return fl.FuzzyClassifier(evaluations=150, **parameters).fit(X, y)


def unseen_error(estimator, table=X_TEST):
    return np.mean((estimator.predict(table) - Y_TEST) ** 2)


def test_a_smooth_function_is_learnt_to_near_its_noise():
    estimator = regressor(X, y)
    assert unseen_error(estimator) < 1.5 * NOISE
    assert estimator.model_.variables == ("in0", "in1")
    assert 0.7 < estimator.model_.scores["estimated_error"] / unseen_error(estimator) < 2


@pytest.mark.parametrize("n_towns", [6, 90])
def test_categories_form_sets(n_towns):
    rng = np.random.default_rng(0)
    codes = rng.geometric(3 / n_towns, 2000) % n_towns
    table = pd.DataFrame({"town": [f"t{code}" for code in codes], "size": rng.random(2000)})
    estimator = regressor(table, 5.0 * (codes % 2) + rng.normal(0, 0.1, 2000))
    assert estimator.score(table, 5.0 * (codes % 2)) > 0.8
    if n_towns == 6:
        sets = {condition.categories for condition in estimator.model_.conditions}
        assert sets == {("t0", "t2", "t4"), ("t1", "t3", "t5")}


def test_gaps_cost_little_more_than_what_they_hide():
    rng, missing = np.random.default_rng(7), [0, 0.1, 0.5]
    holed, holed_test = (table.mask(rng.random(table.shape) < missing) for table in (X, X_TEST))
    hidden = missing[1] * np.sin(3 * X["in1"]).var()
    assert unseen_error(regressor(holed, y), holed_test) < 2 * (NOISE + hidden)


def test_a_stray_input_or_target_does_little_harm():
    assert unseen_error(regressor(X.mask(X.iloc[7, 0] == X, 1e6), y)) < 4 * NOISE
    estimator = regressor(X, y.mask(y == y.max(), 1e6))
    assert unseen_error(estimator) < 1.5 * NOISE
    assert estimator.model_.default[0] == pytest.approx(y.mean(), abs=0.01)


def test_heavy_tails():
    assert unseen_error(regressor(np.exp(4 * X), y), np.exp(4 * X_TEST)) < 3 * NOISE


def test_hundreds_of_irrelevant_columns_stay_out():
    wide = X.join(pd.DataFrame(np.random.default_rng(5).random((300, 300))).add_prefix("noise"))
    model = regressor(wide, y).model_
    assert model.variables == ("in0", "in1")
    assert unseen_error(model) < 2 * NOISE


def test_inputs_that_matter_only_together_are_found():
    table = np.random.default_rng(0).random((1500, 30))
    labels = (table[:, 4] > 0.5) ^ (table[:, 17] > 0.5)
    assert classifier(table[:500], labels[:500]).score(table[500:], labels[500:]) > 0.95


def test_heavy_rows_decide():
    light = np.arange(len(y)) % 2 == 1
    assert unseen_error(regressor(X, y + 3 * light, np.where(light, 0.001, 1))) < 2 * NOISE


def test_a_rare_class_is_found_in_a_table_that_is_searched_on_a_sample():
    table = np.random.default_rng(0).random((20_000, 3))
    rare = (table[:, 0] > 0.9) & (table[:, 1] < 0.1)
    estimator = classifier(table, rare, options={"search_rows": 800, "final_rows": 4000})
    predicted = estimator.predict(table)
    assert (predicted & rare).sum() / (predicted | rare).sum() > 0.85


def test_samples_favour_rare_classes_but_keep_their_shares():
    rng = np.random.default_rng(0)
    data = encode(rng.random((20_000, 1)), rng.random(20_000) < 0.01, "classification")
    drawn = sample(data, 2000, rng)
    assert drawn.y.mean() > 0.05
    assert np.average(drawn.y, weights=drawn.weights) == pytest.approx(data.y.mean(), rel=0.25)


def test_many_classes_get_more_than_twenty_rules():
    table = np.random.default_rng(0).random((1100, 3))
    labels = (3 * table).astype(int) @ [9, 3, 1]
    estimator = classifier(table, labels)
    assert 20 < estimator.model_.n_rules <= 40
    assert estimator.score(table, labels) > 0.8


@pytest.mark.parametrize("n_outputs", [2, 6])
def test_several_outputs_in_unlike_units_share_the_rules(n_outputs):
    def outputs(table):
        return pd.DataFrame(
            {
                f"out{k}": 100.0**k * (table["in0"] * (k - 2) + table["in1"])
                for k in range(n_outputs)
            }
        )

    errors = regressor(X, outputs(X)).predict(X_TEST) - outputs(X_TEST)
    assert (errors.std() < 0.15 * outputs(X_TEST).std()).all()


@pytest.mark.parametrize("task", ESTIMATORS)
@pytest.mark.parametrize("shape", [(40, 4), (400, 6), (100, 150)])
def test_pure_noise_gives_a_constant_or_nearly(task, shape):
    rng = np.random.default_rng(0)
    target = as_task(pd.Series(rng.normal(size=shape[0])), task)
    assert ESTIMATORS[task](evaluations=150).fit(rng.random(shape), target).model_.n_rules <= 2


@pytest.mark.parametrize("task", ESTIMATORS)
def test_six_rows_with_a_plain_pattern_are_learnt(task):
    table, target = np.arange(6.0)[:, None], as_task(pd.Series(2 * np.arange(6.0)), task)
    assert ESTIMATORS[task](evaluations=60).fit(table, target).score(table, target) > 0.95


def test_made_up_rows_help_where_many_inputs_each_tell_a_little():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=3000)
    table = rng.normal(size=(3000, 16)) + labels[:, None]
    without, helped = (
        classifier(table[:150], labels[:150], options={"made_up_rows": used}).score(table, labels)
        for used in (False, True)
    )
    assert helped > without + 0.02


def test_made_up_rows_do_not_blur_a_crisp_pattern():
    inside = (X["in0"] > 0.3) & (X["in1"] < 0.7)
    fitting = fl.build_toolbox("compact", X, inside).run.part("encoding").search.fitting
    assert fitting.n_rows == len(X)


def test_heavy_tailed_noise_raises_the_charges():
    rng = np.random.default_rng(3)
    light, heavy = (
        fl.build_toolbox("compact", X, y + noise).run.part("encoding").search.charges.scale
        for noise in (rng.normal(size=len(y)), rng.standard_t(2, len(y)))
    )
    assert light < 1.1
    assert heavy > 1.5
