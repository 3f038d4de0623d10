"""Faults that users meet in similar tools, ruled out for each registered algorithm and task."""

import pickle
import random
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.search.plan import tasks_of
from tests.tables import as_task, mixed_table, numeric_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")

CASES = [
    (name, task)
    for name in fl.registry.names("algorithm")
    for task in tasks_of(name)
    if name not in ("rule_subset", "lateral_tuning")  # they need a model
]
every_case = pytest.mark.parametrize(("algorithm", "task"), CASES)


def fitted(algorithm, task, X, y, **parameters):
    estimator = fl.FuzzyRegressor if task == "regression" else fl.FuzzyClassifier
    return estimator(algorithm, **{"evaluations": 150} | parameters).fit(X, y)


@every_case
def test_one_seed_gives_one_front_and_leaves_global_generators_alone(algorithm, task):
    X, y = numeric_table()
    X, y = X.round(1), as_task(y.round(), task)
    first = fitted(algorithm, task, X, y)
    random.seed(1)
    np.random.seed(1)  # noqa: NPY002
    second = fitted(algorithm, task, X, y, n_jobs=2)
    assert list(first.front_) == list(second.front_)
    assert random.random() == random.Random(1).random()
    assert np.random.random() == np.random.RandomState(1).random()  # noqa: NPY002


@every_case
def test_categories_and_gaps_survive_a_file(algorithm, task, tmp_path):
    X, y = mixed_table()
    model = fitted(algorithm, task, X, as_task(y, task), evaluations=600).model_
    model.save(tmp_path / "m.json")
    loaded = fl.load_model(tmp_path / "m.json")
    np.testing.assert_array_equal(loaded.outputs(X), model.outputs(X))
    assert "colour" in loaded.variables
    usual = X.assign(colour=X["colour"].mode()[0], in1=X["in1"].median())
    gaps = X.assign(colour=None, in1=np.nan)
    fills = [not any(c.sees_gaps for c in rule.conditions) for rule in loaded.rules]
    np.testing.assert_array_equal(loaded.firing(gaps)[:, fills], loaded.firing(usual)[:, fills])
    on_colour = [any(isinstance(c, fl.OneOf) for c in rule.conditions) for rule in loaded.rules]
    assert any(on_colour)
    assert not loaded.firing(X.assign(colour="green"))[:, on_colour].any()


@every_case
def test_rows_alone_and_past_the_range(algorithm, task):
    X, y = numeric_table(n_inputs=2)
    model = fitted(algorithm, task, X, as_task(y, task)).model_
    alone = np.hstack([model.outputs(X[row : row + 1]) for row in range(4)])
    np.testing.assert_array_equal(alone, model.outputs(X)[:, :4])
    for far, end in ((1e9, X.max()), (-0.001, X.min())):
        np.testing.assert_array_equal(model.outputs([[far, far]]), model.outputs([end.tolist()]))


@every_case
def test_units_change_nothing(algorithm, task):
    X, y = numeric_table()
    X, y = (X * 64).round(), as_task(y, task)
    expected = fitted(algorithm, task, X, y).model_.outputs(X)
    for moved in (X * 2.0**-30, X + 2.0**30):
        found = fitted(algorithm, task, moved, y).model_.outputs(moved)
        rounds = algorithm in ("compact", "tsk")  # to short decimals, which the units do change
        np.testing.assert_allclose(found, expected, atol=0.05 if rounds else 1e-4)


@every_case
def test_nothing_to_learn_gives_the_else_model(algorithm, task, tmp_path):
    X, y = numeric_table(12)
    value = 0.1 if task == "regression" else "only"
    assert fitted(algorithm, task, X, [value] * 12).predict(X).tolist() == [value] * 12
    model = fitted(algorithm, task, X * 0 + 5, as_task(y, task)).model_
    model.save(tmp_path / "m.json")
    assert model.n_rules == 0
    assert str(fl.load_model(tmp_path / "m.json")).startswith("ELSE out is")
    assert len(set(model.predict(X))) == 1


@every_case
@pytest.mark.parametrize(("n_rows", "n_inputs"), [(2, 1), (5, 2), (20, 30)])
def test_tiny_and_wide_tables_fit_within_the_limit(algorithm, task, n_rows, n_inputs):
    X, y = numeric_table(n_rows, n_inputs)
    X = X.assign(twin=X["in0"], flat=5.0)
    for limit in (1, 3, 500):
        estimator = fitted(algorithm, task, X, as_task(y, task), max_rules=limit)
        assert estimator.get_params()["max_rules"] == limit
        assert all(m.n_rules <= limit and "flat" not in m.variables for m in estimator.front_)
        assert np.isfinite(estimator.model_.outputs(X)).all()


@pytest.mark.parametrize("algorithm", [name for name, task in CASES if task == "classification"])
@pytest.mark.parametrize("labels", [("no", "yes", "odd"), (3, 7, 9), (False, True, True)])
def test_labels_come_back_as_given(algorithm, labels, tmp_path):
    X, y = numeric_table()
    y = pd.Series([labels[2], *(labels[int(high)] for high in y[1:] > y.median())])
    estimator = fitted(algorithm, "classification", X, y)
    estimator.model_.save(tmp_path / "m.json")
    predicted = fl.load_model(tmp_path / "m.json").predict(X).tolist()
    assert estimator.classes_.tolist() == sorted(set(labels))
    assert {type(label) for label in predicted} == {type(labels[0])}
    assert np.mean(np.array(predicted) == y) > 0.75
    assert str(labels[1]) in str(estimator.model_)
    np.testing.assert_allclose(estimator.predict_proba(X).sum(axis=1), 1)


def test_a_new_process_finds_the_same_fronts(tmp_path):
    X, y = numeric_table()
    estimators = [fitted(algorithm, task, X, as_task(y, task)) for algorithm, task in CASES]
    targets = [as_task(y, task) for _, task in CASES]
    (tmp_path / "work").write_bytes(pickle.dumps((estimators, X, targets)))
    code = (
        "import pickle, sys; estimators, X, targets = pickle.load(open(sys.argv[1], 'rb'))\n"
        "print([list(e.front_) == list(e.fit(X, y).front_) for e, y in zip(estimators, targets)])"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "work"], text=True)
    assert output.strip() == str([True] * len(CASES))


ROLES = ("encoding", "rule_learner", "sampler", "loop")
SWAPS = [
    *((role, name) for role in ROLES for name in fl.registry.names(role)),
    *(("objectives", name) for name in fl.registry.names("objective")),
]


# The parts that eglfp cannot take, with the reason that each must give.
REFUSALS = {
    "placed_partitions": "works on the encoding 'strong_partitions' alone",
    "uniform_partitions": "works on the encoding 'strong_partitions' alone",
    "rule_subset": "needs rules: give model=",
    "shifted_labels": "needs rules: give model=",
    "integer_partitions": "works on the encoding 'strong_partitions' alone",
    "tuning_error": "works with the encoding 'shifted_labels' alone",
    "farc_fitness": "works with the encoding 'shifted_labels' alone",
    "short_rule_base": "holds the rules itself",
    "short_linear_rules": "holds the rules itself",
    "charged_error": "works with the encoding 'short_rule_base' alone",
    "final_charged_error": "works with the encoding 'short_rule_base' alone",
    "rel_ra": "need the encoding 'rule_subset'",
    "rel_rb": "need the encoding 'rule_subset'",
    "triangle_rule_sets": "holds the rules itself",
    "pittsburgh": "works on the encoding 'triangle_rule_sets' alone",
    "furia": "makes its own sets",
    "unordered_ripper": "makes its own sets",
    "relearnt_error": "serves as the estimate",
}
REFUSALS_BY_TASK = {
    "regression": dict.fromkeys(
        [
            "association_rules",
            "prescreened",
            "ishibuchi",
            "chi",
            "percent_won",
            "f_score",
            "percent_correct",
            "percent_wrong",
            "log_loss",
            "penalised_log_loss",
        ],
        "is for classification",
    ),
    # `hedged` and `winning_examples` wrap a learner, by default one for regression.
    "classification": dict.fromkeys(
        ["fasart", "l_irl", "nefprox", "s_irl", "wang_mendel", "hedged", "winning_examples"],
        "is for regression",
    )
    | {"short_linear_rules": "predicts numbers"}
    | dict.fromkeys(["anfis", "small_grid"], "is for regression"),
}


@pytest.mark.parametrize(("role", "name"), SWAPS)
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_every_part_works_in_eglfp_or_says_why_not(role, name, task):
    X, y = numeric_table(12)
    X = X.assign(twin=X["in0"])
    fit = partial(fitted, "eglfp", task, X, as_task(y, task), evaluations=70, options={role: name})
    if reason := (REFUSALS | REFUSALS_BY_TASK[task]).get(name):
        with pytest.raises(fl.errors.SettingError, match=reason) as raised:
            fit()
        assert "\n" not in str(raised.value)
    else:
        model = fit().model_
        assert name in model.provenance["parts"][role]
        assert np.isfinite(model.outputs(X)).all()
