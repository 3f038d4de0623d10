import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab_plugins.ishibuchi.placement import PlacedPartitions


def peaks(values, weights=None, **settings):
    data = encode(np.c_[values], np.zeros(len(values)), "classification", weights)
    return PlacedPartitions(data, **settings).grid.partition(0).cores[:, 0].tolist()


def test_three_peaks_stand_at_5_50_and_95_percent_of_the_rows():
    values = np.arange(1.0, 101) ** 2
    assert peaks(values) == [5**2, 50**2, 95**2]
    assert peaks(values, placement="uniform") == [1, 5000.5, 10_000]


def test_a_value_that_most_rows_share_takes_one_label():
    # The zeros count as 50 rows, so the peaks are rows 7.5, 75 and 142.5 of 150.
    assert peaks(np.r_[np.zeros(900), np.arange(1.0, 101)]) == [0, 25, 93]


def test_a_rare_class_in_a_tail_gets_a_label():
    values = np.random.default_rng(0).normal(size=(2000, 3))
    rare = values[:, 1] > 2.3
    estimator = fl.FuzzyClassifier("ishibuchi_ga").fit(values, rare)
    assert estimator.model_.scores["f_score"] > 0.9


def test_few_values_get_a_label_each():
    assert peaks([0.0, 1, 0, 0, 0, 1]) == [0, 1]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 30)), max_size=9), st.integers(2, 7))
def test_weights_count_as_repeats(pairs, labels):
    values, counts = np.array([(0, 1), (9, 1), *pairs]).T
    found = peaks(values, counts, labels=labels)
    assert found == peaks(values.repeat(counts), labels=labels)
    assert 2 <= len(found) <= labels


@pytest.mark.parametrize("algorithm", ["ishibuchi", "ishibuchi_ga"])
def test_own_partitions_and_counts_by_column(algorithm):
    X = np.random.default_rng(0).random((300, 3))
    own = fl.Partition([(0, 0.2), (0.3, 1)], ["cold", "warm"])
    y = (X[:, 0] > 0.25) & (X[:, 1] > 0.3) & (X[:, 2] > 0.4)
    options = {"partitions": {"x0": own}, "labels": {"x1": 4}}
    model = fl.FuzzyClassifier(algorithm, options=options).fit(X, y).model_
    assert model.partitions["x0"] == own
    assert [len(model.partitions[name]) for name in ("x1", "x2")] == [4, 3]
    assert "x0 is warm" in str(model)
