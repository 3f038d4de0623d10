"""Thresholds and intervals."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.errors import DataError, ModelError, SettingError
from fuzzylab.posthoc.thresholds import cheapest_threshold

LABELS = "\nx: low up to 0; high from 10"
CLASSES = fl.parse_model(
    "IF x is high THEN y is yes\nIF x is low THEN y is no\nELSE y is no" + LABELS
)
NUMBERS = fl.parse_model("Start with y at 0.\nIF x is high THEN add 10" + LABELS)
X = pd.DataFrame({"x": np.arange(11.0)})


def test_a_threshold_decides_everywhere_and_is_kept(tmp_path):
    model = CLASSES.with_threshold(0.15)
    assert model.decide(np.array([[0.85], [0.15]])).tolist() == [1]
    expected = ["no"] * 2 + ["yes"] * 9
    model.save(tmp_path / "m.json")
    same = fl.load_model(tmp_path / "m.json"), fl.parse_model(str(model)), model.subset([1, 0])
    for one in (model, *same):
        assert one.predict(X).tolist() == expected
    assert model.score(X, expected)["accuracy"] == 1
    assert "y is yes, with probability 30% (yes needs 15%)" in str(model.explain(X[3:4]))
    assert model.edit(str(model).replace("15% up", "7% up")).threshold == 0.07
    candidate = fl.Candidate(model, model.encode(X, expected))
    assert fl.registry.get("objective", "percent_wrong")(candidate) == 0
    assert model != CLASSES == model.with_threshold(None)


def test_a_wrong_threshold_is_refused():
    for model, threshold in ((CLASSES, 20), (CLASSES, np.nan), (NUMBERS, 0.5)):
        with pytest.raises(ModelError, match="threshold"):
            model.with_threshold(threshold)
    with pytest.raises(ModelError, match="second class, 'yes'"):
        CLASSES.edit(f"{CLASSES}\nPredict no from a chance of 10% up.")


@pytest.mark.parametrize("seed", range(20))
def test_no_threshold_is_cheaper_than_the_chosen_one(seed):
    rng = np.random.default_rng(seed)
    chances, costs = rng.random(30).round(1 + seed % 3), rng.uniform(0.1, 9, 2)
    is_second = rng.random(30) < chances

    def cost(threshold):
        return costs[is_second * 1] @ ((chances >= threshold) != is_second)

    least = min(map(cost, [*chances, 1.0]))
    assert cost(cheapest_threshold(chances, is_second, costs)) == pytest.approx(least)


def test_the_margin_is_the_conformal_quantile():
    errors = np.random.default_rng(0).permutation(np.arange(1.0, 20)) * (-1) ** np.arange(19)
    model = NUMBERS.with_interval(pd.DataFrame({"x": [5.0] * 19}), 5 + errors, 0.9)
    assert model.predict_interval(X[4:5]).tolist() == [[4 - 18, 4 + 18]]


def test_too_few_rows_or_a_wrong_level_is_an_error():
    assert NUMBERS.with_interval(X[:9], X.x[:9], 0.9).interval.rows == 9
    with pytest.raises(DataError, match="at least 9 rows, not 8"):
        NUMBERS.with_interval(X[:8], X.x[:8], 0.9)
    with pytest.raises(SettingError, match="level"):
        NUMBERS.with_interval(X, X.x, 90)
    with pytest.raises(ModelError, match="no interval"):
        NUMBERS.predict_interval(X)
    with pytest.raises(ModelError, match="for numbers"):
        CLASSES.with_interval(X, ["no"] * 11)


def test_an_interval_is_saved_and_goes_when_the_model_changes(tmp_path):
    model = NUMBERS.with_interval(X, X.x + 1)
    model.save(tmp_path / "m.json")
    loaded = fl.load_model(tmp_path / "m.json")
    for same in (loaded, pickle.loads(pickle.dumps(model)), model.observed_on(X, X.x)):
        np.testing.assert_array_equal(same.predict_interval(X), model.predict_interval(X))
    edited = loaded.edit(str(model).replace("add 10", "add 9"))
    for changed in (edited, model.subset([]), replace(model, default=(1.0,))):
        assert changed.interval is None


def test_the_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.random(500)})
    rows.assign(y=rows.x + rng.normal(0, 0.2, 500)).to_csv("n.csv", index=False)
    rows.assign(y=np.where(rng.random(500) < rows.x, "yes", "no")).to_csv("c.csv", index=False)
    assert (
        main(["fit", "n.csv", "--interval", "0.9", "--rises", "x", "--labels", "x=few:0,many:1"])
        == 0
    )
    assert main(["predict", "fuzzylab-model", "n.csv", "--out", "p.csv"]) == 0
    ends = pd.read_csv("p.csv")
    assert 0.8 < pd.read_csv("n.csv").y.between(ends.low, ends.high).mean() < 0.97
    assert main(["fit", "c.csv", "--cost", "yes=9", "--keep", "IF x is high"]) == 0
    assert fl.load_model("fuzzylab-model-2").threshold < 0.35
    assert main(["calibrate", "fuzzylab-model-2", "c.csv", "--cost", "no=9", "--out", "c"]) == 0
    assert fl.load_model("c").threshold > 0.65
    printed = capsys.readouterr().out
    assert "was kept as asked" in printed
    assert "90% of new rows lie within" in printed
    for wrong in (
        "fit c.csv --cost maybe=2",
        "fit n.csv --interval 0.9 --holdout 0",
        "calibrate c",
    ):
        assert main(wrong.split()) == 2


def test_an_interval_on_the_training_rows_is_questioned():
    model = fl.FuzzyRegressor("wang_mendel").fit(X, X.x**2).model_
    with pytest.warns(fl.errors.Notice, match="seem to be the training rows"):
        model = model.with_interval(X, X.x**2)
    assert "Measured on 11 rows: 90% of new rows lie within" in str(model)
    assert model.edit(str(model)) is model
