import numpy as np
import pytest

import fuzzylab as fl
from tests.pruning.models import random_case, squared_error

MODEL, X, Y = random_case(n_rules=30, seed=3)


def lengths(method, **options):
    return [member.n_rules for member in fl.select_rules(MODEL, X, Y, method, **options)]


def given(values):
    return lambda P, y: np.resize(values, P.shape[1])


def test_gap_cuts_at_the_largest_break():
    front = fl.select_rules(MODEL, X, Y, "gap", measure=given([1, 9, 0.01, 8] + [2] * 26))
    assert [member.provenance["kept_rules"] for member in front] == [[1, 3]]
    assert lengths("gap", measure=given([1, 9, 0.01, 8] + [2] * 26), relative=True) == [29]


def test_threshold_keeps_values_at_or_above_it():
    assert lengths("threshold", measure=given([1, 2, 6]), threshold=2) == [20]
    assert lengths("threshold", measure=given([1, 2, 6])) == [10]
    assert lengths("threshold", measure=given([0.1])) == [30]
    assert lengths("threshold", threshold=1e9) == [0]


def test_forward_backward_and_subgroups_follow_the_errors_of_the_prefixes():
    order = np.argsort(-fl.relevance(MODEL, X, Y, "ols"), kind="stable")
    errors = np.array([squared_error(MODEL.subset(order[:k]), X, Y) for k in range(1, 31)])
    passing_sets = set()
    for tolerance in (0, 0.02, 0.05, 0.1, 0.3, 1):
        within = (np.flatnonzero(errors <= errors[-1] * (1 + tolerance + 1e-12)) + 1).tolist()
        last_run = max(k for k in within if k - 1 not in within)
        options = {"measure": "ols", "tolerance": tolerance}
        assert lengths("subgroups", **options) == within
        assert lengths("forward", **options) == within[:1]
        assert lengths("backward", **options) == [last_run]
        assert fl.select_rules(MODEL, X, Y, "subgroups", **options).best().n_rules == within[0]
        passing_sets.add(last_run == within[0])
    assert passing_sets == {True, False}  # forward and backward were told apart


def test_a_maximised_error_may_fall_by_the_tolerance():
    model, rows, y = random_case("winner", n_rules=30)
    (member,) = fl.select_rules(model, rows, y, "forward", error="percent_correct", tolerance=0.2)
    right = np.mean(member.predict(rows) == y)
    assert member.scores["percent_correct"] == pytest.approx(100 * right)
    assert right >= 0.8 * np.mean(model.predict(rows) == y)
    assert 1 < member.n_rules < 30
