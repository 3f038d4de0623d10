import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from fuzzylab.experiments.indicators import coverage, hypervolume, representatives
from fuzzylab.experiments.measures import accuracy_measures

fronts = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=8)


@given(fronts)
def test_hypervolume_counts_the_dominated_cells(front):
    cells = [any(a <= x and b <= y for a, b in front) for x in range(6) for y in range(4)]
    assert hypervolume(front, (6, 4)) == pytest.approx(np.mean(cells))


@given(fronts, fronts)
def test_coverage_is_the_share_of_dominated_points(ours, theirs):
    dominated = [any(p != q and p[0] <= q[0] and p[1] <= q[1] for p in ours) for q in theirs]
    assert coverage(ours, theirs) == pytest.approx(np.mean(dominated))


def test_three_points_break_ties_by_the_other_measure():
    points = representatives(errors=[9, 7, 5, 1, 1], sizes=[1, 1, 3, 8, 6])
    assert points == {"most accurate": 4, "median": 2, "most interpretable": 1}


def test_measures_equal_those_of_scikit_learn():
    random = np.random.default_rng(0)
    y, guess = random.choice(list("abc"), 40), random.choice(list("bcd"), 40)
    assert accuracy_measures("classification", y, guess) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, guess),
            "f_score": metrics.f1_score(y, guess, average="macro"),
        }
    )
    y, guess = random.normal(size=(2, 40))
    found = accuracy_measures("regression", y, guess[:, None])
    assert found["mse"] == pytest.approx(metrics.mean_squared_error(y, guess))
    assert found["mae"] == pytest.approx(metrics.mean_absolute_error(y, guess))
