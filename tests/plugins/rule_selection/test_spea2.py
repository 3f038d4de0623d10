from math import dist, isqrt
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzylab_plugins.rule_selection.spea2 import spea2, survivors


def plain_spea2(gains, k):
    """The paper's steps, on objectives scaled to the non-dominated points, whose ends stay."""
    everyone = range(len(gains))

    def dominates(i, j):
        return all(gains[i] >= gains[j]) and any(gains[i] > gains[j])

    strength = [sum(dominates(i, j) for j in everyone) for i in everyone]
    raw = [sum(strength[j] for j in everyone if dominates(j, i)) for i in everyone]
    front = [i for i in everyone if raw[i] == 0]
    spans = np.ptp(gains[front], axis=0)
    points = gains / np.where(spans > 0, spans, np.inf)

    def distances(i, among):
        return sorted(dist(points[i], points[j]) for j in among)

    neighbour = min(isqrt(len(gains)), len(gains) - 1)
    fitness = [raw[i] + 1 / (distances(i, everyone)[neighbour] + 2) for i in everyone]
    pool = front if len(front) > k else everyone
    ends = {max(front, key=lambda i: (column[i], *gains[i])) for column in gains.T[:k]}
    while len(front) > k:
        removable = [i for i in reversed(front) if i not in ends]
        front.remove(min(removable, key=lambda i: distances(i, front)))
    return sorted(pool, key=fitness.__getitem__)[:k]


def individuals(gains):
    return [SimpleNamespace(fitness=SimpleNamespace(wvalues=tuple(row))) for row in gains]


@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 3), st.booleans(), st.data())
def test_selection_follows_the_paper(seed, n, n_objectives, all_on_front, data):
    rng = np.random.default_rng(seed)
    gains = rng.random((n, n_objectives))
    if all_on_front:
        gains /= gains.sum(axis=1, keepdims=True)
    gains = gains[rng.integers(n, size=n)]  # with twins
    k = data.draw(st.integers(1, n))
    expected = sorted(gains[plain_spea2(gains, k)].tolist())
    assert sorted(gains[survivors(gains, k)].tolist()) == expected


def test_thinning_keeps_the_ends_and_spreads_the_rest():
    line = np.array([0, 1, 2, 3, 50, 51, 100.0])
    kept = line[survivors(np.c_[line, -line], 3)]
    assert sorted(kept) in ([0, 50, 100], [0, 51, 100])


@pytest.mark.parametrize("seed", range(5))
def test_thinning_keeps_the_best_of_each_of_three_objectives(seed):
    gains = np.random.default_rng(seed).dirichlet(np.ones(3), 100)
    assert gains[survivors(gains, 10)].max(axis=0).tolist() == gains.max(axis=0).tolist()


def test_units_change_nothing():
    gains = np.random.default_rng(0).random((40, 2))
    assert survivors(gains * [2.0**40, 2.0**-40], 10).tolist() == survivors(gains, 10).tolist()


def test_the_best_comes_first_and_penalised_candidates_last():
    population = individuals([[-1e150, -1e150], [-9, -3], [-1, -3], [-1e150, -1e150]])
    assert spea2(population, 4)[:2] == [population[2], population[1]]
    assert spea2(population, 0) == []
    with pytest.raises(ValueError, match="5 of 4"):
        spea2(population, 5)
