"""The four learners as users meet them."""

import pickle
import random
import warnings

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import Notice, SettingError
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.hedging import borne_out
from tests.plugins.learners.tables import LEARNERS, fit, relative_error, wave

each_learner = pytest.mark.parametrize("name", LEARNERS)


@each_learner
def test_learns_numbers_and_categories_and_survives_a_file(name, tmp_path):
    model, (X, y) = fit(name, *wave(400, colours=True)), wave(200, 1, colours=True)
    assert relative_error(model, X, y) < 0.15
    assert model.covered(X).mean() > 0.95
    assert bool(model.partitions) == (name in ("nefprox", "l_irl"))
    model.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path / "model.json") == model
    unseen = X.head(2).assign(colour="violet")
    with warnings.catch_warnings(action="ignore", category=Notice):
        assert model.predict(unseen).tolist() == [model.default[0]] * 2


@each_learner
def test_covers_new_rows_of_fifteen_related_inputs(name):
    rng = np.random.default_rng(0)
    causes = rng.random((700, 3))
    X, y = causes @ rng.normal(size=(3, 15)) + rng.normal(0, 0.02, (700, 15)), causes.sum(axis=1)
    model = fit(name, X[:500], y[:500])
    assert model.covered(X[500:]).mean() > 0.95
    assert relative_error(model, X[500:], y[500:]) < 0.2


@each_learner
def test_several_outputs_of_any_scale_and_a_constant_one(name):
    X, y = wave(300)
    Y = pd.DataFrame({"y": y, "z": 1e6 * X["a"], "same": 7.0})
    predictions = fit(name, X, Y).predict(X)
    assert (((predictions - Y) ** 2).mean()[:2] < 0.2 * Y.var()[:2]).all()
    assert predictions[:, 2] == pytest.approx(7)


@each_learner
def test_categories_alone(name):
    X, y = wave(colours=True)
    model = fit(name, X[["colour"]], y)
    red, blue = model.predict(pd.DataFrame({"colour": ["red", "blue"]}))
    assert red > blue + 1


@each_learner
def test_rows_without_weight_teach_nothing(name):
    X, y = wave(300)
    noisy = pd.concat([y, -y.clip(-1, 1)])
    model = fit(name, pd.concat([X, X]), noisy, np.repeat([1, 0], 300))
    assert model.predict(X) == pytest.approx(fit(name, X, y).predict(X))


@each_learner
def test_units_change_nothing(name):
    X, y = wave()
    X = X.round(1)  # many ties
    expected = fit(name, X, y).predict(X)
    assert fit(name, X * 1e-9, y * 1e6).predict(X * 1e-9) / 1e6 == pytest.approx(expected, abs=1e-5)


@each_learner
def test_past_the_range_is_as_at_its_end(name):
    X, y = wave()
    model = fit(name, X, y)
    assert np.array_equal(model.predict(X.assign(a=1e9)), model.predict(X.assign(a=X["a"].max())))


@each_learner
def test_the_seed_alone_decides(name):
    X, y = wave()
    first = fit(name, X, y, max_rows=100)
    np.random.seed(1)  # noqa: NPY002
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    assert fit(name, X, y, max_rows=100) == first
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002
    assert fit(name, X, y, random_state=1, max_rows=100) != first


@each_learner
@pytest.mark.parametrize("shape", [(2, 1), (12, 2), (20, 30)])
def test_tiny_tables_with_a_repeated_column(name, shape):
    X = np.random.default_rng(0).random(shape)
    X = np.column_stack([X, X[:, 0]])
    assert relative_error(fit(name, X, X[:, 0]), X, X[:, 0]) < 0.3


@each_learner
def test_repeated_rows_do_not_repeat_rules(name):
    X, y = np.tile([[0.0], [0.0], [1.0]], (50, 1)), np.tile([0.0, 1.0, 5.0], 50)
    assert fit(name, X, y).n_rules <= 3


@each_learner
def test_max_rules_keeps_the_best(name):
    X, y = wave(300)
    model = fl.FuzzyRegressor(name, max_rules=8).fit(X, y).model_
    assert model.n_rules == 8
    assert relative_error(model, X, y) < 0.8


@each_learner
def test_serves_as_the_rule_learner_of_a_search(name):
    X, y = wave(100, colours=True)
    toolbox = fl.build_toolbox("eglfp", X, y, rule_learner=name, max_rules=40, population_size=20)
    front = fl.evolve(pickle.loads(pickle.dumps(toolbox)), evaluations=40)
    assert max(model.n_rules for model in front) <= 40
    assert relative_error(front.best(), X, y) < 0.5


@each_learner
def test_learns_from_fewer_rows_where_all_would_need_too_many_conditions(name, monkeypatch):
    for limit in ("MOST_SHARED_CONDITIONS", "MOST_OWN_CONDITIONS"):
        monkeypatch.setattr(training, limit, 6000)
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 2, (400, 20)).astype(float))
    with pytest.warns(Notice, match="200 random rows of the 400"):
        model = fit(name, X, rng.random(400))
    assert 0 < model.n_conditions <= 6000


@each_learner
def test_refuses_classes(name):
    X, y = wave()
    with pytest.raises(SettingError, match="regression"):
        fl.FuzzyClassifier(name).fit(X, y > 0)
    with pytest.raises(SettingError, match="regression"):
        fl.FuzzyClassifier("eglfp", evaluations=5, options={"rule_learner": name}).fit(X, y > 0)


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("nefprox", "epochs", -1),
        ("nefprox", "learning_rate", "fast"),
        ("l_irl", "max_rows", 0),
        ("s_irl", "tuning_steps", 1.5),
        ("fasart", "gamma", 0),
        ("fasart", "input_vigilance", 2),
        ("fasart", "output_vigilance", -1),
    ],
)
def test_a_bad_setting_is_named(name, setting, value):
    with pytest.raises(SettingError, match=setting):
        fit(name, *wave(), **{setting: value})


def test_nefprox_moves_a_users_partition_and_keeps_it_strong_with_its_words():
    X, y = wave()
    given = fl.Partition([(-1, 1), (4, 5), (8, 8)], ["cold", "mild", "hot"])
    moved = fit("nefprox", X, y, partitions={"a": given}, learning_rate=1).partitions["a"]
    assert moved.names == given.names
    assert moved != given
    assert np.diff(moved.cores) == pytest.approx(np.diff(given.cores))
    assert moved.memberships(X["a"]).sum(axis=1) == pytest.approx(1)


def test_s_irl_covers_the_range_from_a_users_partition():
    X, y = wave()
    assert fit("s_irl", X, y, partitions={"a": [4, 5, 6]}).covered(X).mean() > 0.95


@each_learner
def test_hedging_leaves_useful_rules_alone(name):
    bare, hedged = fit(name, *wave()), fit(name, *wave(), rule_learner="hedged")
    assert bare == hedged
    assert "hedged" not in str(bare.provenance)
    assert hedged.provenance["settings"]["learner"] == name


@pytest.mark.parametrize("name", ["l_irl", "fasart"])
def test_hedging_is_asked_for_and_keeps_noise_from_doing_harm(name):
    rng = np.random.default_rng(0)
    X, y = rng.random((2000, 3)), rng.exponential(size=2000)
    bare, hedged = fit(name, X[:500], y[:500]), fit(name, X[:500], y[:500], rule_learner="hedged")
    assert ({rule.weight for rule in bare.rules}, bare.else_weight) == ({1}, 0)
    assert [rule[:2] for rule in hedged.rules] == [rule[:2] for rule in bare.rules]
    assert relative_error(bare, X[500:], y[500:]) > 1.15
    assert relative_error(hedged, X[500:], y[500:]) < 1.02


def test_a_rule_is_weighted_by_the_share_of_its_claim_that_its_rows_show():
    X, y = pd.DataFrame({"x": [0.0, 1.0]}), [-1.0, 1.0]
    data, high = fl.build_toolbox("l_irl", X, y).run.data, (fl.Trapezoid("x", 0, 1, 1, 2),)
    model = fl.FuzzyModel(data.schema, [fl.Rule(high, claim) for claim in (4, 0.5, -1, 0)], 0)
    assert borne_out(model.inference, data) == pytest.approx([0.25, 1, 0.01, 0.01])
