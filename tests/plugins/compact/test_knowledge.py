"""`monotone`, `partitions` and `keep`."""

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError

BMI = fl.Partition([(10, 20), (27, 27.3333), (33.1, 60)], ["slim", "heavy", "obese"])
QUICK = {"growths": 2, "evaluations": 40}


def table(n_rows=600, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": rng.uniform(18, 80, n_rows),
            "bmi": rng.normal(28, 5, n_rows),
            "wave": np.where(rng.random(n_rows) < 0.1, np.nan, rng.random(n_rows)),
            "smoker": rng.choice(["yes", "no"], n_rows),
            "town": rng.choice(list("abcd"), n_rows),
            "member": rng.random(n_rows) < 0.5,
        }
    )
    y = X.age / 10 + 4 * (X.smoker == "yes") * (X.bmi > 30) + 2 * np.sin(8 * X.wave.fillna(0))
    return X, y + X.member * (X.age - 50) / 20 + rng.normal(0, 0.5, n_rows)


X, Y = table()


def fitted(y, max_rules=8, rows=X, **options):
    estimator = fl.FuzzyRegressor if np.asarray(y).dtype.kind == "f" else fl.FuzzyClassifier
    return estimator(max_rules=max_rules, options=QUICK | options).fit(rows, y)


TARGETS = {
    "number": Y,
    "two outputs": pd.DataFrame({"a": Y, "b": X.bmi - Y}),
    "rare second class": Y.quantile(0.7) < Y,
    "rare first class": Y.quantile(0.3) < Y,
}


@pytest.mark.parametrize("search_rows", [200, 3000])
@pytest.mark.parametrize("target", TARGETS)
def test_no_model_of_the_front_steps_against_a_direction(target, search_rows):
    directions = {"age": 1, "wave": -1, "member": 1}  # the last two are not true
    front = fitted(TARGETS[target], monotone=directions, search_rows=search_rows).front_
    rows = table(40, seed=1)[0]
    sweeps = {
        "age": np.linspace(10, 90, 50),
        "wave": np.linspace(0, 1, 50),
        "member": [False, True],
    }
    for name, values in sweeps.items():
        grid = pd.concat([rows.assign(**{name: value}) for value in values])
        for model in front:
            outputs = model.outputs(grid)[bool(model.schema.classes) :]
            steps = np.diff(outputs.reshape(len(outputs), len(values), -1), axis=1)
            assert (steps * directions[name] >= -1e-12).all()
    assert "age" in front.best().variables


@pytest.mark.parametrize("search_rows", [200, 3000])
def test_labels_and_kept_rules_stay_on_the_whole_front(search_rows):
    keep = "IF bmi is obese AND smoker is yes\nIF town is one of {a, b, c} AND wave is missing"
    front = fitted(Y, partitions={"bmi": BMI}, keep=keep, search_rows=search_rows).front_
    asked = (
        (fl.Labels("bmi", 2, 2), fl.OneOf("smoker", ("yes",))),
        (fl.OneOf("town", ("a", "b", "c")), fl.Missing("wave")),
    )
    assert min(model.n_rules for model in front) == 2
    for model in front:
        assert model.partitions["bmi"] == BMI
        assert set(asked) <= {rule.conditions for rule in model.rules}
    effects = {rule.conditions: rule.consequent[0] for rule in front.best().rules}
    assert 3 < effects[asked[0]] < 6
    assert front.best().score(*table(seed=1))["R²"] > 0.8


def test_labels_are_used_without_being_kept():
    model = fitted(5.0 * (X.bmi > 30), partitions={"bmi": BMI}).model_
    assert model.partitions["bmi"] == BMI
    assert fl.parse_model(str(model)).predict(X) == pytest.approx(model.predict(X), abs=0.1)


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"keep": "IF age is high THEN add 1"}, "kept as asked."),
        ({"keep": "IF age is high THEN subtract 1"}, "contradict it: its rows point the other way"),
        ({"keep": "IF age is high", "monotone": {"age": -1}}, "it has no effect"),
        ({"keep": 'IF "age" is high # then some'}, "kept as asked."),
        ({"keep": "IF age is huge\nage: small up to 90; huge from 99"}, "no row meets it"),
    ],
)
def test_what_the_data_say_of_a_kept_rule_is_shown_and_saved(options, verdict, tmp_path):
    model = fitted(Y, **options).model_
    assert verdict in str(model)
    model.save(tmp_path / "m.json")
    assert str(fl.load_model(tmp_path / "m.json")) == str(model)
    assert model.edit(str(model)) is model


def test_a_kept_rule_stays_on_noise_and_among_many_classes():
    noise = np.random.default_rng(0).normal(size=len(X))
    classes = pd.qcut(Y, 4, labels=list("pqrs"))
    for y in (noise, classes):
        model = fitted(y, keep="IF smoker is yes").model_
        assert (fl.OneOf("smoker", ("yes",)),) in [rule.conditions for rule in model.rules]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"monotone": {"agee": 1}}, "Did you mean 'age'"),
        ({"monotone": {"age": "up"}}, "direction of 'age'"),
        ({"monotone": {"town": 1}}, "no order"),
        ({"monotone": ["age"]}, "must be a dict"),
        ({"partitions": {"town": BMI}}, "holds categories"),
        ({"partitions": {"bmi": 1}}, "two labels"),
        ({"keep": "IF bmi is obese"}, "keep: Line 1"),
        ({"keep": "IF age is low\nIF age is low THEN add 1"}, "same conditions"),
        (
            {"keep": "IF bmi is a\nbmi: a up to 1; b from 40", "partitions": {"bmi": BMI}},
            "other lab",
        ),
        ({"keep": "IF age is missing"}, "has none"),
        ({"keep": "IF age is near 5 (sd 2)"}, "needs labels"),
        ({"keep": "IF age is medium", "monotone": {"age": 1}}, "cannot be monotone"),
        ({"keep": ["IF age is low", "IF age is high"], "max_rules": 1}, "max_rules is lower"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(SettingError, match=message):
        fitted(Y, **options)


def test_a_forced_sign_against_the_rows_is_shown_and_survives_pruning():
    rows = pd.DataFrame({"a": X.age, "b": X.age + 3 * X.bmi})
    y = 3 * rows.b - rows.a
    model = fitted(y, rows=rows, monotone={"a": -1}, keep="IF a is high").model_
    assert "its rows point the other way" in str(model)
    sweep = pd.DataFrame({"a": np.linspace(18, 80, 30), "b": 130.0})
    for pruned in fl.select_rules(model, rows, y + 9 * rows.a, "forward"):
        assert (np.diff(pruned.predict(sweep)) <= 1e-9).all()
    assert fl.tune(model, rows, y, evaluations=100).n_rules == model.n_rules
