import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import ModelError, Notice, SettingError
from fuzzylab.model.packed import PackedRules
from fuzzylab_plugins.lateral import tuner
from tests.plugins.lateral.models import CASES, CLASSES, NUMBERS, X, written
from tests.tables import numeric_table


def error(model, X, y):
    if not model.schema.classes:
        return np.mean((model.predict(X) - y) ** 2)
    if model.adds_up:
        return fl.kit.log_loss(model.outputs(X), model.encode(X, y).y)
    return np.mean(model.predict(X) != y)


@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_a_tuned_model_fits_better_and_reads_as_before(case, tmp_path):
    model, y = written(*case)
    tuned = fl.tune(model, X, y, evaluations=120, population_size=10)
    assert error(tuned, X, y) < error(model, X, y)
    assert {rule.conditions for rule in tuned.rules} <= {rule.conditions for rule in model.rules}
    assert all(p.names == model.partitions[name].names for name, p in tuned.partitions.items())
    np.testing.assert_allclose(fl.parse_model(str(tuned)).outputs(X), tuned.outputs(X), atol=5e-3)
    tuned.save(tmp_path / "tuned.json")
    loaded = fl.load_model(tmp_path / "tuned.json")
    assert loaded == tuned
    assert "Engine" in fl.export(tuned, "fll")
    again = fl.tune(loaded, X, y, random_state=1, evaluations=20, population_size=10)
    assert error(again, X, y) <= error(tuned, X, y) + 1e-12
    assert [record["seed"] for record in again.provenance["tuned"]] == [0, 1]


def test_wang_mendel_gains_on_unseen_rows():
    (X, y), unseen = numeric_table(200, 2), numeric_table(200, 2, seed=1)
    model = fl.FuzzyRegressor("wang_mendel", options={"labels": 3}).fit(X, y).model_
    tuned = fl.tune(model, X, y, evaluations=2_000)
    assert error(tuned, *unseen) < 0.75 * error(model, *unseen)
    assert isinstance(tuned.inference, PackedRules)
    (output,) = tuned.domains.outputs
    for rule in tuned.rules:
        assert rule.consequent == pytest.approx((output.centroid(rule.labels[0]),))
    assert fl.plots.plot_partition(tuned, "in0", X).lines
    assert fl.tune(model, X, y, keep_rules=True, evaluations=200).n_rules == model.n_rules
    assert fl.tune(model, X, y, max_rules=3, evaluations=200).n_rules <= 3


@pytest.mark.parametrize(
    ("estimator", "y"), [(fl.FuzzyRegressor, NUMBERS), (fl.FuzzyClassifier, CLASSES)]
)
def test_the_rules_of_compact_stay_true(estimator, y):
    model = estimator(max_rules=5).fit(X[:60], y[:60]).model_
    tuned = fl.tune(model, X, y, evaluations=1_000)
    assert error(tuned, X, y) < error(model, X, y)
    given = {rule.conditions: rule for rule in model.observed_on(X, y).rules}

    def is_true(rule):
        lifts = np.subtract(rule.observed.means, tuned.observed.means)
        return (lifts * rule.consequent >= 0).all()

    assert all(is_true(rule) for rule in tuned.rules if is_true(given[rule.conditions]))
    assert tuned.firing(X).max(axis=0).min() >= 0.5
    if tuned.schema.classes:
        np.testing.assert_allclose(tuned.outputs(X).mean(axis=1), tuned.observed.means, atol=1e-6)


def test_a_search_on_misleading_rows_gives_the_model_back():
    model, y = written(*CASES[2])
    model = fl.tune(model, X, y, evaluations=2_000)
    assert fl.tune(model, X, y, search_rows=3, evaluations=500) == model


def test_a_large_job_is_cut_with_a_notice(monkeypatch):
    monkeypatch.setattr(tuner, "_MOST_WORK", 1)
    model, _ = written(*CASES[0])
    rows = np.arange(5_001) % len(X)
    with pytest.warns(Notice) as notices:
        fl.tune(model, X.iloc[rows], NUMBERS.iloc[rows])
    assert "5,000 random rows" in str(notices[0].message)
    assert "after 200 evaluations" in str(notices[1].message)


def test_what_cannot_be_tuned_is_refused():
    without = fl.parse_model("IF in0 is near 1 (sd 2) THEN out is 3", X, NUMBERS)
    with pytest.raises(ModelError, match="this model has none"):
        fl.tune(without, X, NUMBERS)
    model, y = written(*CASES[0])
    with pytest.raises(SettingError, match="keep_rules keeps 6 rules"):
        fl.tune(model, X, y, keep_rules=True, max_rules=2)
    with pytest.raises(SettingError, match="Did you mean 'keep_rules'"):
        fl.tune(model, X, y, keep_rule=True)
