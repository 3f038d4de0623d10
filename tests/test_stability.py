"""Refits on resamples."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.errors import SettingError
from fuzzylab.posthoc import resampling
from fuzzylab.posthoc.patterns import Patterns
from fuzzylab.reporting import model_report
from tests.handmade import KINDS, random_model
from tests.tables import as_task, mixed_table, numeric_table

TABLE = pd.DataFrame({"x": np.arange(12.0), "z": np.arange(12.0) % 5, "c": [*"abcdef"] * 2})


@pytest.fixture
def splits(monkeypatch):
    """The rows that each refit saw, and those that it did not."""
    found, refit = [], resampling._refit
    monkeypatch.setattr(resampling, "_refit", lambda *a: found.append(a[-2:]) or refit(*a))
    return found


def patterns(rule, labels=2):
    partitions = {"x": labels, "z": 2}
    y = TABLE["x"].rename("y")
    return Patterns(fl.parse_model(f"Start at 5.\nIF {rule}", TABLE, y, partitions=partitions))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("x is high THEN add 1", "x is at least medium THEN add 3", True),
        ("x is high THEN add 1", "x is low THEN subtract 3", True),
        ("x is high THEN add 1", "x is high THEN subtract 1", False),
        ("x is high THEN add 1", "x is medium THEN add 1", False),
        ("x is high THEN add 1", "x is high AND z is low THEN add 1", False),
        ("x is high AND z is low THEN add 1", "z is low AND x is high THEN add 2", True),
        ("x is high AND z is low THEN add 1", "x is low AND z is low THEN subtract 1", False),
        ("x is missing THEN add 1", "x is not missing THEN subtract 1", True),
        ("c is a THEN add 1", "c is one of {a, b} THEN add 1", True),
        ("c is a THEN add 1", "c is other than a THEN subtract 1", True),
        ("c is a THEN subtract 1", "c is b THEN subtract 1", False),
    ],
)
def test_which_rules_have_one_pattern(first, second, is_same):
    assert (patterns(first).of_rules[0] in patterns(second, 3)) is is_same


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_has_patterns(kind):
    found = Patterns(model := random_model(kind))
    assert len(found.of_rules) == model.n_rules
    assert all(pattern in found and str(pattern) for pattern in found.of_rules)


def test_a_true_effect_returns_and_the_model_carries_the_result(splits, tmp_path):
    X, _ = numeric_table(200)
    y = 5 * X["in0"].rename("out") + np.random.default_rng(1).normal(0, 0.3, 200)
    estimator = fl.FuzzyRegressor(max_rules=1)
    result = fl.stability(estimator, X, y, n_resamples=4)
    assert not hasattr(estimator, "model_")
    assert result.inputs["returns"].to_dict() == {"in0": 1, "in1": 0, "in2": 0}
    assert result.rules["returns"].tolist() == [1]
    assert "100%  1. IF in0 is" in str(result)
    pairs = zip(result.refits, splits, strict=True)
    unseen = pd.DataFrame([pd.Series(m.predict(X.iloc[rows]), rows) for m, (_, rows) in pairs])
    assert_allclose(result.predictions["sd"], unseen.std().reindex(X.index))
    assert_allclose(result.variation["relative sd"], unseen.var().mean() ** 0.5 / y.std(ddof=0))
    result.model.save(tmp_path / "model.json")
    model = fl.load_model(tmp_path)
    assert "4 refits, each on a random 67% of 200 rows" in model_report(model, (X, y))
    changed = replace(model, rules=[])
    assert "before the rules were changed" in model_report(changed, (X, y))


def test_copies_stay_together_and_rare_classes_and_weights_count(splits):
    X, y = numeric_table(60)
    y = as_task(y, "classification").mask(X.index == 0, "rare").mask(X.index == 1, "ignored")
    X, y = (pd.concat([part, part], ignore_index=True) for part in (X, y))
    weights = (y != "ignored") * (1.0 + (y == "yes"))
    result = fl.stability(fl.FuzzyClassifier("chi"), X, y, n_resamples=5, sample_weight=weights)
    decisions = [[] for _ in y]
    for refit, (seen, unseen) in zip(result.refits, splits, strict=True):
        assert 0 in seen and 1 not in {*seen, *unseen} and not {*seen % 60} & {*unseen % 60}
        for row, label in zip(unseen, refit.predict(X.iloc[unseen]), strict=True):
            decisions[row].append(label)
    compared = [row for row, own in enumerate(decisions) if own[1:]]
    differ = [np.mean([a != b for a, b in combinations(decisions[r], 2)]) for r in compared]
    assert_allclose(result.variation["disagreement"], np.average(differ, weights=weights[compared]))


def test_any_table_and_several_outputs_give_the_same():
    X, y = numeric_table(60)
    Y, estimator = pd.DataFrame({"a": y, "b": -2 * y}), fl.FuzzyRegressor("wang_mendel")
    first, *others = (
        fl.stability(estimator, *rows, n_resamples=3).variation
        for rows in ((X, Y), (pl.from_pandas(X), pl.from_pandas(Y)), (X.to_numpy(), Y.to_numpy()))
    )
    assert_allclose(first["sd of b"], 2 * first["sd of a"])
    assert_allclose([list(other.values()) for other in others], [list(first.values())] * 2)


@pytest.mark.parametrize(
    "mistake",
    [{"n_resamples": 1}, {"share": 1}, {"n_jobs": 0}, {"model": "m"}, {"estimator": Ridge()}],
)
def test_mistakes_are_named(mistake):
    with pytest.raises(SettingError, match=r"FuzzyRegressor|" + next(iter(mistake))):
        fl.stability(**{"estimator": fl.FuzzyRegressor(), "X": TABLE, "y": TABLE["x"]} | mistake)


def test_the_command_examines_the_model_that_fit_makes(tmp_path, capsys):
    X, y = mixed_table()
    X.assign(out=as_task(y, "classification")).to_csv(tmp_path / "t.csv", index=False)
    for command, *more in (["fit"], ["stability", "--resamples", "3"]):
        words = [str(tmp_path / "t.csv"), "--balanced", "--out", str(tmp_path / command), *more]
        assert main([command, *words]) == 0
    assert "Two refits decide differently" in capsys.readouterr().out
    assert fl.load_model(tmp_path / "stability") == fl.load_model(tmp_path / "fit")
    assert 'id="stability"' in (tmp_path / "stability/report.html").read_text("utf-8")
