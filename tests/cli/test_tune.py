"""`fl.tune` and its command, with a tuner of the user's own."""

from dataclasses import replace

import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.errors import DataError, PluginError, SettingError
from tests.tables import numeric_table

X, y = numeric_table()
MODEL = fl.FuzzyRegressor("wang_mendel", options={"labels": 2}).fit(X, y).model_


def blended(model, data, *, weight=0.5):
    return replace(model, else_weight=weight)


def test_each_tuning_is_recorded_and_observed_on_its_rows():
    tuned = fl.tune(fl.tune(MODEL, X, y, blended), X[:50], y[:50], blended, 7, weight=2)
    assert (tuned.else_weight, tuned.observed.rows, dict(tuned.scores)) == (2, 50, {})
    assert tuned.provenance["algorithm"] == "wang_mendel"
    history = [(r["tuner"], r["seed"], r["settings"]) for r in tuned.provenance["tuned"]]
    assert history == [("blended", 0, {"weight": 0.5}), ("blended", 7, {"weight": 2})]
    fl.testing.check_tuner(blended)


def test_mistakes_are_named():
    with pytest.raises(SettingError, match="Did you mean 'weight'"):
        fl.tune(MODEL, X, y, blended, weigth=1)
    with pytest.raises(DataError, match="needs the target"):
        fl.tune(MODEL, X)
    with pytest.raises(PluginError, match="must give a FuzzyModel"):
        fl.tune(MODEL, X, y, lambda model, data: None)


def test_the_command_saves_the_model_and_shows_both_errors(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    MODEL.save("m.json")
    X.join(y).to_csv("rows.csv", index=False)
    X.join(y)[:20].to_csv("other.csv", index=False)
    words = "tune m.json rows.csv --method lateral --evaluations 300 --test other.csv"
    assert main(words.split()) == 0
    tuned = fl.load_model("fuzzylab-tuned")
    assert tuned == fl.tune(MODEL, X, y, evaluations=300)
    shown = {
        words[0]: words for words in map(str.split, capsys.readouterr().out.split("\n")) if words
    }
    for when, model in {"before": MODEL, "after": tuned}.items():
        squares = (model.predict(X) - y) ** 2
        expected = model.n_rules, np.mean(squares), np.mean(squares[:20])
        assert list(map(float, shown[when][1:])) == pytest.approx(expected, rel=1e-3)
    assert main([*words.split(), "--out", "m.json"]) == 2


def test_classes_keep_the_weights_of_the_fit():
    def seen(model, data):
        return model.annotated(
            {}, {"weights": (data.class_weights / data.class_weights[0]).tolist()}
        )

    labels = np.where(y > y.quantile(0.8), 1, 0)
    model = fl.FuzzyClassifier("furia", class_weight={1: 4}).fit(X, labels).model_
    assert fl.tune(model, X, labels, seen).provenance["tuned"][0]["weights"] == [1, 4]
    again = fl.tune(model, X, labels, lambda model, data: model, class_weight={0: 2})
    assert again.provenance["class_weight"] != model.provenance["class_weight"]


def test_a_setting_that_would_be_ignored_is_refused():
    with pytest.raises(SettingError, match="takes no 'labels'"):
        fl.tune(MODEL, X, y, labels=3)
