import numpy as np
import pandas as pd
import pytest

from fuzzylab import kit
from fuzzylab.data.encoding import encode
from fuzzylab.data.rows import held_out_rows
from fuzzylab.experiments import load_study

rng = np.random.default_rng(0)
MEASURED = pd.DataFrame(rng.random((150, 4))).add_prefix("x")
SCORES = pd.DataFrame(rng.integers(1, 6, (150, 6))).add_prefix("x").drop_duplicates()
COINS = pd.Series(rng.choice(["heads", "tails"], 150), name="y")
NOISE = pd.Series(rng.normal(size=150), name="y")
ORIGINALS = {
    "measurements": (MEASURED, NOISE),
    "one measurement": (MEASURED[["x0"]], COINS),
    "twenty rows": (MEASURED[:20], NOISE[:20]),
    "scores": (SCORES, COINS[SCORES.index]),
    "gaps and text": (MEASURED.assign(x0=MEASURED["x0"].mask(NOISE > 0), c=COINS), NOISE),
}


def splits(X, y):
    """(training, test) positions, from everything that splits rows."""
    X, y = X.reset_index(drop=True), y.reset_index(drop=True)
    held = held_out_rows(X, y, 0.2, y.dtype != float, 0)
    yield np.flatnonzero(~held), np.flatnonzero(held)
    for dealt in (False, True):
        yield from kit.split_rows(encode(X, y), 5, 0, dealt)
    for scheme in ({"folds": 5}, {"test_share": 0.2}):
        study = load_study({"data": [{"X": X, "y": y}], "algorithms": ["compact"], **scheme})
        yield from ((fold.train, fold.test) for fold in study.data[0].folds)


@pytest.mark.parametrize("name", ORIGINALS)
@pytest.mark.parametrize("fewest, most", [(10, 10), (1, 3)])
def test_copies_stay_on_one_side_of_every_split(name, fewest, most):
    X, y = ORIGINALS[name]
    rng = np.random.default_rng(1)
    source = rng.permutation(np.arange(len(y)).repeat(rng.integers(fewest, most + 1, len(y))))
    for training, test in splits(X.iloc[source], y.iloc[source]):
        assert sorted([*training, *test]) == list(range(len(source)))
        assert not set(source[training]) & set(source[test])
        assert len(set(source[test])) == pytest.approx(len(y) / 5, abs=2)


CODES = rng.integers(200, size=8000)
CASES = {
    "two flags": (pd.DataFrame({"a": CODES % 2, "b": CODES % 4 > 1}), CODES % 4 == 3),
    "dummies": (pd.get_dummies(CODES % 20, prefix="is"), CODES % 20 * 1.5),
    "many categories": (pd.DataFrame({"c": [f"k{code}" for code in CODES]}), CODES * 1.5),
    "ages": (pd.DataFrame({"age": CODES % 60 + 18}), CODES % 60 > 30),
}


@pytest.mark.parametrize("name", CASES)
def test_rows_that_are_equal_by_chance_are_split_like_any_others(name):
    X, y = CASES[name]
    for training, test in splits(X, pd.Series(y, name="y")):
        assert len(test) == pytest.approx(len(X) / 5, abs=2)
        assert len(X.iloc[training].drop_duplicates()) == len(X.drop_duplicates())


def test_without_copies_the_folds_are_those_of_the_positions():
    by_data, by_count = (kit.split_rows(rows, 4, 3) for rows in (encode(MEASURED, NOISE), 150))
    for ours, theirs in zip(by_data, by_count, strict=True):
        assert all(map(np.array_equal, ours, theirs, strict=True))


def test_a_class_of_one_row_and_its_copy_is_learnt_from():
    X, y = MEASURED.iloc[[0, *range(150)]], ["rare", "rare", *COINS[1:]]
    study = load_study({"data": [{"X": X, "y": y}], "algorithms": ["compact"], "test_share": 0.5})
    assert study.data[0].folds[0].train[:2].tolist() == [0, 1]
