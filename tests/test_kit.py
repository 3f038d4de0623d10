import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

import fuzzylab as fl
from fuzzylab import kit
from fuzzylab.errors import SettingError


def test_every_name_loads_and_is_documented():
    page = (Path(__file__).parents[1] / "docs/kit.md").read_text("utf-8")
    for name in kit.__all__:
        assert getattr(fl.kit, name) is not None
        assert re.search(rf"`{name}\b", page), name


def test_a_name_loads_no_more_than_it_needs():
    heavy = "{'numba', 'pandas', 'scipy'} & set(sys.modules)"
    code = f"import sys; from fuzzylab.kit import split_rows, mean_errors; sys.exit({heavy} or 0)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("rows", [50, np.arange(150, 0, -3)])
def test_drawn_rows_are_distinct_rising_and_follow_the_seed(rows):
    every = sorted(np.arange(rows) if isinstance(rows, int) else rows)
    drawn = kit.draw_rows(rows, 20, 1).tolist()
    assert drawn == sorted(set(drawn) & set(every)) and len(drawn) == 20
    assert drawn == kit.draw_rows(rows, 20, np.random.default_rng(1)).tolist()
    assert drawn != kit.draw_rows(rows, 20, 2).tolist()
    assert kit.draw_rows(rows, 99).tolist() == every


def test_thinning_leaves_out_the_rows_without_weight():
    x = np.arange(40.0)
    data = fl.FuzzyRegressor("wang_mendel").fit(x[:, None], x).model_.encode(x[:, None], x, x % 2)
    assert kit.thinned(data, 40) is data
    assert (kit.thinned(data, 15).y % 2).tolist() == [1] * 15


@pytest.mark.parametrize("dealt", [False, True])
def test_each_row_is_in_one_fold_and_among_the_others_of_the_rest(dealt):
    rows = np.arange(0, 46, 2)
    splits = list(kit.split_rows(rows, 4, 0, dealt))
    assert [len(fold) for _, fold in splits] == [6, 6, 6, 5]
    assert sorted(np.concatenate([fold for _, fold in splits])) == rows.tolist()
    for others, fold in splits:
        assert others.tolist() == sorted(set(rows) - set(fold))
    with pytest.raises(SettingError, match="n_folds must be a whole number from 1 to 23"):
        next(kit.split_rows(rows, 24, 0, dealt))


@pytest.mark.parametrize("weighted", [False, True])
def test_errors_and_scores_equal_those_of_scikit_learn(weighted):
    rng = np.random.default_rng(0)
    (outputs, targets), weights = rng.random((2, 3, 60)), rng.random(60)
    weights = weights / weights.mean() if weighted else None
    options = {"sample_weight": weights, "multioutput": "raw_values"}
    squared = metrics.mean_squared_error(targets.T, outputs.T, **options)
    absolute = metrics.mean_absolute_error(targets.T, outputs.T, **options)
    assert kit.mean_errors(outputs, targets, weights) == pytest.approx(squared)
    assert kit.mean_errors(outputs, targets, weights, np.abs) == pytest.approx(absolute)

    codes = rng.integers(3, size=60), rng.integers(4, size=60)
    counts = kit.confusion(*codes, 5, weights)
    assert counts[:4, :4] == pytest.approx(metrics.confusion_matrix(*codes, sample_weight=weights))
    each = metrics.f1_score(*codes, average=None, sample_weight=weights)
    assert kit.f_scores(counts) == pytest.approx([*each, np.nan], nan_ok=True)
    assert kit.macro_f_score(counts) == pytest.approx(each.mean())


def test_rows_that_fire_the_same_rules_become_neighbours():
    X = np.random.default_rng(0).normal(size=(2000, 2))
    model = fl.FuzzyRegressor("wang_mendel").fit(X, X.sum(axis=1)).model_
    order = kit.like_rows_together(model.inference, model.encode(X))
    fires = model.firing(X)[order] > 0
    assert sorted(order) == list(range(2000))
    assert np.diff(fires, axis=0).any(axis=1).sum() < 2 * len(np.unique(fires, axis=0))
