import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import fuzzylab as fl
from fuzzylab.errors import DataError, SettingError
from tests.tables import numeric_table

X, y = numeric_table()
REORDERED = "A seeded search takes another path when rows are repeated or shuffled."


@parametrize_with_checks(
    [
        fl.FuzzyRegressor("eglfp", evaluations=300),
        fl.FuzzyRegressor(evaluations=100),
        fl.FuzzyClassifier(evaluations=100),
    ],
    expected_failed_checks=lambda _: {"check_sample_weight_equivalence_on_dense_data": REORDERED},
)
@pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_options_in_a_pipeline_on_workers():
    with fl.registry.temporary():
        fl.registry.register("objective", "worst", lambda c: np.abs(c.y - c.predictions).max())
        estimator = fl.FuzzyRegressor("eglfp", 9, 200, {"objectives": ("worst", "rules")})
        grid = {"fuzzyregressor__options__max_labels": [2, 3]}
        pipeline = make_pipeline(StandardScaler(), estimator)
        search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(X, y)
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert search.best_score_ > 0.5
    assert max(map(len, best[-1].model_.partitions.values())) <= best[-1].options["max_labels"]
    np.testing.assert_array_equal(best.predict(X), search.predict(X))
    assert "max_labels" not in estimator.options


def test_the_estimator_refuses_reordered_columns_and_the_model_matches_them():
    estimator = fl.FuzzyRegressor("eglfp", evaluations=100).fit(X, y)
    with pytest.raises(ValueError, match="same order"):
        estimator.predict(X.iloc[:, ::-1])
    np.testing.assert_array_equal(estimator.model_.predict(X.iloc[:, ::-1]), estimator.predict(X))
    assert any(model is estimator.model_ for model in estimator.front_)


def test_arrays_get_default_names():
    text = str(fl.FuzzyRegressor("wang_mendel").fit(X.to_numpy(), y.to_numpy()).model_)
    assert "x0 is" in text
    assert "THEN y is" in text


@pytest.mark.parametrize(
    ("inputs", "target", "message"),
    [
        (X[:1], y[:1], "Too few rows"),
        (X, y[:9], "120 rows, but y has 9"),
        (X.assign(in1=np.inf, text="a"), y, "'in1', row 1: the value is infinite"),
        (X, y.astype(object).where(y.index != 4, "n/a?"), "row 5: 'n/a\\?' is not a number"),
        (X, y.where(y.index != 2), "missing .* in row 3"),
        (X.set_axis(["a", "a", "b"], axis=1), y, "Two columns are named 'a'"),
        (X * 1e200, y, "the limit is"),
    ],
    ids=range(7),
)
def test_bad_data_gives_one_clear_line(inputs, target, message):
    with pytest.raises(DataError, match=message):
        fl.FuzzyRegressor("wang_mendel").fit(inputs, target)


def test_a_setting_given_twice_or_misplaced_is_an_error():
    with pytest.raises(SettingError, match="max_rules is given twice"):
        fl.FuzzyRegressor(max_rules=3, options={"max_rules": 4}).fit(X, y)
    with pytest.raises(SettingError, match="no setting 'random_state'"):
        fl.FuzzyRegressor(options={"random_state": 4}).fit(X, y)


def test_rows_of_weight_zero_are_as_if_absent():
    weights = (np.arange(len(y)) % 3 > 0).astype(float)
    estimator = fl.FuzzyRegressor("eglfp", evaluations=200)
    weighted = estimator.fit(X, y.where(weights > 0, 1e6), weights).model_
    assert weighted == estimator.fit(X[weights > 0], y[weights > 0]).model_


def test_columns_that_cannot_help_are_left_out_with_a_notice():
    table = X.assign(
        flat=5,
        name=[f"row {i}" for i in range(len(X))],
        day=pd.date_range("2020-01-01", periods=len(X)),
    )
    with pytest.warns(fl.errors.Notice, match="'flat'.*'name'.*'day'"):
        estimator = fl.FuzzyRegressor("wang_mendel").fit(table, y)
    assert estimator.model_.variables == tuple(X.columns)
    assert estimator.score(table, y) > 0.8


def test_class_weights_move_the_boundary():
    labels = np.where(numeric_table(noise=1)[1] > 4, "rare", "common")
    counts = [
        (
            fl.FuzzyClassifier(evaluations=200, class_weight=w).fit(X, labels).predict(X) == "rare"
        ).sum()
        for w in (None, {"rare": 30})
    ]
    assert counts[0] < counts[1]
    with pytest.raises(SettingError, match="unknown class 'rear'"):
        fl.FuzzyClassifier(class_weight={"rear": 2}).fit(X, labels)


def test_a_one_shot_learners_front_gives_the_same_pick_under_another_limit():
    X = np.random.default_rng(0).random((300, 3))
    y = 4 * X[:, 0] + X[:, 1]
    whole = fl.FuzzyRegressor("wang_mendel").fit(X, y)
    limited = fl.FuzzyRegressor("wang_mendel", max_rules=8).fit(X, y).model_
    assert limited.n_rules == 8
    assert pickle.loads(pickle.dumps(whole)).front_.best(8) == whole.front_.best(8) == limited
    assert X[:, 0].tobytes() not in pickle.dumps(whole)


def test_numbered_columns_in_another_order_are_refused():
    X = pd.DataFrame(np.random.default_rng(0).random((50, 3)))
    estimator = fl.FuzzyRegressor("wang_mendel").fit(X, X[0])
    with pytest.raises(DataError, match="order"):
        estimator.predict(X[[2, 1, 0]])
