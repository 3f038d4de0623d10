"""A Dataset remembers the sample weights as they were given."""

import pickle

import numpy as np
import pytest

from fuzzylab.data.encoding import encode, encode_like
from tests.tables import as_task, numeric_table

X, NUMBERS = numeric_table(50)
CLASSES = as_task(NUMBERS, "classification")
GIVEN = np.random.default_rng(0).uniform(0.1, 9, 50)


@pytest.mark.parametrize("class_weight", [None, "balanced", {"yes": 7.3, "no": 0.1}])
def test_a_row_counts_exactly_once_whatever_its_class_weighs(class_weight):
    assert encode(X[:47], CLASSES[:47], class_weight=class_weight).counts.tolist() == [1] * 47


@pytest.mark.parametrize(("y", "class_weight"), [(NUMBERS, None), (CLASSES, {"yes": 3, "no": 1})])
def test_counts_survive_sampling_pickling_and_encoding_for_a_model(y, class_weight):
    data = encode(X, y, None, GIVEN, class_weight)
    alike = encode_like(data.schema, X, y, (), GIVEN, class_weight)
    for same in (data, alike, pickle.loads(pickle.dumps(data))):
        assert same.weights.mean() == pytest.approx(1)
        np.testing.assert_allclose(same.counts, GIVEN)
    rows = np.array([3, 9, 30, 41])
    np.testing.assert_allclose(data.take(rows).take(np.arange(2)).counts, GIVEN[rows[:2]])
    np.testing.assert_allclose(data.take(rows, np.full(4, 2.0)).counts, 2 * GIVEN[rows])
