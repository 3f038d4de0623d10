import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from tests.benchmarks import baselines
from tests.benchmarks.common import folds
from tests.tables import as_task, numeric_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")


def fit(X, y, sample_weight=None, max_rules=None, **options):
    return fl.FuzzyClassifier("chi", max_rules, options=options).fit(X, y, sample_weight).model_


def rules_of(model):
    return {
        (tuple(c.first for c in rule.conditions), model.classes[np.argmax(rule.consequent)]): (
            rule.weight
        )
        for rule in model.rules
    }


def test_rules_are_those_of_the_definition():
    X, y = numeric_table(noise=1)
    y, weights = as_task(y, "classification").to_numpy(), 1 + np.arange(len(y)) % 3
    positions = (2 * (X - X.min()) / (X.max() - X.min())).to_numpy()
    expected = {}
    for labels, label in zip(positions.round().astype(int), y, strict=True):
        matches = weights * (1 - abs(positions - labels)).clip(0).prod(axis=1)
        weight = (matches[y == label].sum() - matches[y != label].sum()) / matches.sum()
        if weight > 0:
            expected[tuple(labels), label] = weight
    assert rules_of(fit(X, y, weights)) == pytest.approx(expected)


def test_a_halfway_value_takes_the_lower_label_and_a_class_must_be_proposed():
    # The cell "low" has more of b than of a, but only a row of a proposes it.
    model = fit([[0], [6], [6], [6], [10]], list("abbbb"), labels=2)
    assert rules_of(model) == pytest.approx({((1,), "b"): 1})
    model = fit([[0], [5], [5], [5], [10]], list("abbba"), labels=2)
    assert rules_of(model) == pytest.approx({((0,), "b"): 0.2})


@pytest.mark.parametrize("max_rules", [None, 1])
def test_a_wide_partition_is_read_to_its_ends(max_rules):
    X, y = pd.DataFrame({"x": [0, 1, 4, 5, 6]}), list("aabbb")
    model = fit(X, y, max_rules=max_rules, partitions={"x": [0, 5, 10]})
    assert model.n_rules == (max_rules or 2)
    assert (model.schema["x"].low, model.schema["x"].high) == (0, 10)
    assert model.covered([[1], [4]]).all()
    assert not model.covered([[10]]).any()


def test_settings_reach_the_model_or_are_refused():
    X, y = numeric_table()
    y = as_task(y, "classification")
    model = fit(X, y, t_norm="min", voting="sum")
    assert (model.t_norm, model.combination) == ("min", "mean")
    assert rules_of(model) != rules_of(fit(X, y))
    for name in ("t_norm", "voting"):
        with pytest.raises(SettingError, match=name):
            fit(X, y, **{name: "most"})


def test_accuracy_and_size_are_keels(data_folder):
    table = baselines.table("chi", header_ranges=True)
    assert table["strict"].round(2).tolist() == [
        92.67, 93.82, 84.72, 60.04, 72.02, 73.06, 51.85, 60.77,
    ]  # fmt: skip
    assert table["rules"].round(1).tolist() == [14.7, 120.9, 18.4, 27.1, 63, 78, 217.2, 227.8]


def test_predictions_are_keels(data_folder):
    partitions = baselines.header_partitions("iris", 3)
    for k, (X, y, X_test, _) in enumerate(folds("iris")):
        model = fit(X, y, partitions=partitions)
        for rows, suffix in ((X, "tra"), (X_test, "tst")):
            path = data_folder / f"formats/keel-results/Chi-RW-C.iris/result{k}.{suffix}"
            theirs = path.read_text().partition("@data")[2].split()[1::2]
            assert np.where(model.covered(rows), model.predict(rows), "?").tolist() == theirs
