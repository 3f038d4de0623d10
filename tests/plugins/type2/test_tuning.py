from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fuzzylab as fl
from fuzzylab.errors import ModelError, Notice, SettingError
from fuzzylab_plugins.type2 import trials, tuning
from fuzzylab_plugins.type2.sets import IntervalLabels
from tests.handmade import random_model, random_rows, random_targets
from tests.tables import as_task, mixed_table

TWO_LABELS = """
IF x is low{} THEN y is 0
IF x is high{} THEN y is 10
ELSE y is 5
x: low up to 3; high from 7
"""
X_LINE = pd.DataFrame({"x": np.linspace(0, 10, 101)})


def tune(model, X, y, **options):
    return fl.tune(model, X, y, method="type2", random_state=0, **options)


def widened(low, high):
    text = TWO_LABELS.format(f" (give or take {low}%)", f" (give or take {high}%)")
    return replace(fl.parse_model(text), combination="karnik_mendel")


def test_finds_the_widths_that_made_the_targets():
    y = pd.Series(widened(65, 20).predict(X_LINE), name="y")
    tuned = tune(fl.parse_model(TWO_LABELS.format("", ""), X_LINE, y), X_LINE, y, sweeps=20)
    assert [label.width for label in tuned.conditions] == [0.65, 0.2]
    assert tuned.combination == "karnik_mendel"


def test_weights_say_which_rows_to_fit_and_a_second_tuning_goes_on_from_the_first():
    X, y = pd.concat([X_LINE] * 2), np.append(*(widened(w, w).predict(X_LINE) for w in (20, 80)))
    tuned = tune(widened(60, 60), X, y, sample_weight=np.repeat([1, 1e-6], 101), sweeps=20)
    assert [label.width for label in tuned.conditions] == [0.2, 0.2]


def test_a_model_that_cannot_be_bettered_predicts_exactly_as_it_did():
    model = fl.parse_model(TWO_LABELS.format("", ""))
    with pytest.warns(Notice, match="the model is unchanged"):
        tuned = tune(model, X_LINE, model.predict(X_LINE))
    assert np.array_equal(tuned.predict(X_LINE), model.predict(X_LINE))


def test_widths_from_a_sample_are_dropped_if_all_rows_fare_worse(monkeypatch):
    monkeypatch.setattr(tuning, "_MOST_ROWS", 6)
    model = fl.parse_model(TWO_LABELS.format("", ""))
    y = model.predict(X_LINE)
    sampled = fl.kit.draw_rows(101, 6, 0)
    y[sampled] = widened(80, 80).predict(X_LINE)[sampled]
    with pytest.warns(Notice, match="6 random rows of the 101"), pytest.warns(match="unchanged"):
        assert np.array_equal(tune(model, X_LINE, y).predict(X_LINE), model.predict(X_LINE))


@pytest.mark.parametrize(
    ("algorithm", "task", "combination"),
    [
        ("wang_mendel", "regression", "karnik_mendel"),
        ("eglfp", "regression", "karnik_mendel"),
        ("compact", "regression", "sum"),
        ("compact", "classification", "sum"),
        ("ishibuchi", "classification", "winner"),
    ],
)
def test_what_users_have_gets_better_and_stays_a_model(algorithm, task, combination, tmp_path):
    X, y = mixed_table(200)
    y = as_task(y + np.random.default_rng(0).normal(0, 0.3, 200), task)
    model = fl.evolve(fl.build_toolbox(algorithm, X, y), 300).best()
    tuned = tune(model, X, y)
    before, after = model.score(X, y), tuned.score(X, y)
    loss = "RMSE" if task == "regression" else "log loss"
    assert after[loss] < before[loss]
    assert after.get("accuracy", 1) >= before.get("accuracy", 1)
    assert (tuned.combination, tuned.partitions) == (combination, model.partitions)
    assert [rule[1:4] for rule in tuned.rules] == [rule[1:4] for rule in model.rules]
    assert "give or take" in str(tuned)
    assert "take 0%" not in str(tuned)
    tuned.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path / "model.json") == tuned.edit(str(tuned)) == tuned
    assert fl.parse_model(str(tuned), X, y).conditions == tuned.conditions
    assert "give or take" in str(tuned.explain(X[:5]))


@pytest.mark.parametrize("kind", ["mamdani", "runs", "classes", "winner", "sum", "gravity", "gaps"])
@pytest.mark.parametrize("t_norm", ["min", "product"])
def test_a_trial_gives_the_outputs_of_the_changed_model(kind, t_norm, monkeypatch):
    monkeypatch.setattr(trials, "_CELLS_AT_ONCE", 1)
    given = replace(random_model(kind), t_norm=t_norm)
    combination = given.combination.replace("mean", "karnik_mendel")
    start = tuning._with(given, tuning._interval_sets(given), combination)
    X = random_rows(given, 80)
    data = start.encode(X, random_targets(given, X))
    quick, changes = trials.Trials(start, data), {}
    for label in [c for c in start.conditions if type(c) is IntervalLabels][:4]:
        for trial in list(quick.of(label, [replace(label, width=0.7)])):
            quick.adopt(label, trial)
        changes[label] = replace(label, width=0.7)
    expected = tuning._with(start, changes, combination).outputs(data)
    assert_allclose(quick.outputs, expected, atol=1e-9)
    assert not np.allclose(expected, start.outputs(data))


def test_linear_consequents_are_reduced_row_by_row():
    def first_order(model):
        return model.edit(str(model).replace("y is 10", "y is 20 - 3 * x"))

    y = first_order(widened(40, 40)).predict(X_LINE)
    assert [c.width for c in tune(first_order(widened(0, 0)), X_LINE, y).conditions] == [0.4, 0.4]


def test_what_it_cannot_do_is_named(monkeypatch):
    y, model = X_LINE["x"], widened(0, 0)
    with pytest.raises(ModelError, match=r"only conditions such as 'x is near 5 \(sd 2\)'"):
        tune(fl.parse_model("IF x is near 5 (sd 2) THEN y is 1\nELSE y is 0"), X_LINE, y)
    with pytest.raises(ModelError, match="this model has none"):
        tune(model.subset([]), X_LINE, y)
    with pytest.raises(SettingError, match="sweeps"):
        tune(model, X_LINE, y, sweeps=0)
    monkeypatch.setattr(tuning, "_MOST_RULES", 1)
    with pytest.raises(ModelError, match="at most 1 rules, not 2"):
        tune(model, X_LINE, y)
