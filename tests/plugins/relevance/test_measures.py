import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, sparse

import fuzzylab as fl
from fuzzylab_plugins.relevance import reduction

MEASURES = ["svd", "pqr", "ols", "ed", "svd_qr", "tls", "d_svd"]


def measure(name):
    return fl.registry.get("relevance", name)


def problem(n_rows=200, n_rules=12, n_targets=None, seed=0):
    """Rules that fire on neighbouring rows, so that blocks of rows differ in their rules."""
    rng = np.random.default_rng(seed)
    distance = np.abs(np.linspace(0, 1, n_rows)[:, None] - rng.random(n_rules))
    P = np.maximum(0, 0.35 - distance) * rng.random((n_rows, n_rules))
    P /= np.maximum(P.sum(axis=1, keepdims=True), 1e-300)
    return P, rng.normal(1, 1, n_rows if n_targets is None else (n_rows, n_targets))


def explained(P, y):
    return np.sum((P @ np.linalg.lstsq(P, y)[0]) ** 2) / len(y)


def plain_ols(P, y):
    values, taken = np.zeros(P.shape[1]), []
    for _ in values:
        rest = [rule for rule in range(P.shape[1]) if rule not in taken]
        taken.append(max(rest, key=lambda rule: explained(P[:, [*taken, rule]], y)))
        values[taken[-1]] = explained(P[:, taken], y) - values.sum()
    return values


def by_largest_entry(spectrum, vectors):
    values, unused = np.zeros(len(spectrum)), list(range(len(spectrum)))
    for value, vector in zip(spectrum, vectors, strict=True):
        rule = max(unused, key=lambda rule: abs(vector[rule]))
        values[rule] = value
        unused.remove(rule)
    return values


@pytest.fixture(params=[8192, 7], ids=["one block", "many blocks"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(reduction, "_BLOCK_ROWS", request.param)


def test_pqr_is_the_diagonal_of_the_pivoted_qr(blocks):
    P, y = problem()
    R, pivots = linalg.qr(P, mode="r", pivoting=True)
    assert_allclose(measure("pqr")(P, y)[pivots], np.abs(np.diag(R)), rtol=1e-10)


def test_svd_and_ed_follow_their_vectors(blocks):
    P, y = problem()
    _, singular, vectors = np.linalg.svd(P)
    assert_allclose(measure("svd")(P, y), by_largest_entry(singular, vectors), rtol=1e-10)
    eigenvalues, columns = np.linalg.eigh(P.T @ P)
    expected = by_largest_entry(eigenvalues[::-1], columns.T[::-1])
    assert_allclose(measure("ed")(P, y), expected, rtol=1e-10)


@pytest.mark.parametrize("rank", [None, 5, 11])
@pytest.mark.parametrize("name", ["svd_qr", "tls"])
def test_subset_selection_pivots_on_the_leading_vectors(name, rank, blocks):
    P, y = problem()
    _, singular, vectors = np.linalg.svd(np.c_[P, y] if name == "tls" else P)
    count = rank or np.argmax(singular[:11] - singular[1:12]) + 1
    order = list(linalg.qr(vectors[:count, :12], pivoting=True)[2][:count])
    while len(order) < 12:
        left = P - P[:, order] @ np.linalg.lstsq(P[:, order], P)[0]
        order.append(np.linalg.norm(left, axis=0).argmax())
    assert_allclose(measure(name)(P, y, rank=rank)[order], singular[:12], rtol=1e-10)


def test_svd_qr_at_full_rank_takes_the_order_of_pqr():
    P, y = problem()
    assert np.array_equal(measure("svd_qr")(P, y, rank=99).argsort(), measure("pqr")(P).argsort())


def test_d_svd_orders_by_weighted_squared_entries(blocks):
    P, y = problem()
    _, singular, vectors = np.linalg.svd(P)
    parts = [sum((singular[k] * vectors[k, rule]) ** 2 for k in range(4)) for rule in range(12)]
    assert_allclose(measure("d_svd")(P, y, rank=4)[np.argsort(parts)[::-1]], singular, rtol=1e-10)


@pytest.mark.parametrize("n_targets", [None, 3])
def test_ols_is_greedy_least_squares(n_targets, blocks):
    P, y = problem(n_targets=n_targets)
    expected = plain_ols(P, y)
    assert_allclose(measure("ols")(P, y), expected, atol=1e-12)
    assert_allclose(measure("ols")(sparse.csc_array(P), y, steps=99), expected, atol=1e-12)


def test_ols_stopped_early_gives_the_rest_their_next_gain():
    P, y = problem()
    first = max(range(12), key=lambda rule: explained(P[:, [rule]], y))
    expected = np.array([explained(P[:, [first, rule]], y) for rule in range(12)])
    expected[np.arange(12) != first] -= expected[first]
    assert_allclose(measure("ols")(P, y, steps=1), expected, atol=1e-12)


@pytest.mark.parametrize("shape", [(200, 12), (30, 80), (1, 3)])
def test_ols_values_sum_to_the_explained_part(shape):
    P, y = problem(*shape)
    P = np.c_[P, P[:, 0], P[:, 1] + P[:, 2]]
    assert measure("ols")(P, y).sum() == pytest.approx(explained(P, y), rel=1e-10)


def test_pqr_ranks_a_twin_and_a_barely_firing_rule_last():
    P, y = problem()
    weak = 1e-10 * np.random.default_rng(1).random(len(y))
    values = measure("pqr")(np.c_[P, P[:, 3], weak], y)
    last, next_to_last = np.argsort(values)[:2]
    assert last in (3, 12)
    assert next_to_last == 13


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("shape", [(50, 6), (4, 20), (1, 1)])
def test_twins_and_silent_rules_give_finite_values(name, shape, blocks):
    P, y = problem(*shape)
    P = np.c_[np.zeros(len(y)), P + 0.01, P[:, 0] + 0.01]
    before = P.copy()
    values = measure(name)(P, y)
    assert values.shape == (P.shape[1],)
    assert np.isfinite(values).all()
    assert values.min() >= 0
    assert name == "tls" or values[0] < 1e-12
    assert np.array_equal(P, before)


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("n_rules", [0, 3])
def test_nothing_fires(name, n_rules):
    assert measure(name)(np.zeros((5, n_rules)), np.zeros(5)).tolist() == [0] * n_rules


@pytest.mark.parametrize(
    ("P", "y", "cause"),
    [
        ([[np.nan]], [1], "finite"),
        ([[1], [2]], [1], "2 rows"),
        ([1, 2], [1, 2], "rows x rules"),
        ([[1]], ["yes"], "indicator"),
        ([[1]], None, "needs the target"),
        (np.broadcast_to(1.0, (7000, 7000)), np.ones(7000), "limit of 6,000"),
    ],
)
def test_bad_input_is_named(P, y, cause):
    with pytest.raises(ValueError, match=cause):
        measure("ols")(P, y)


def test_memory_does_not_grow_with_the_rows():
    peaks = []
    for n_rows in (32_000, 256_000):
        P = np.broadcast_to(np.arange(1.0, 21), (n_rows, 20))
        tracemalloc.start()
        measure("pqr")(P, None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_derived_indices_match_a_worked_example():
    P = np.diag([4.0, 2.0, 1.0])  # R_n is 1, 0.5, 0.25
    model = SimpleNamespace(inference=SimpleNamespace(consequents=np.array([[1.0], [-2.0], [0.0]])))
    logistic = 1 - 1 / (1 + np.exp(-np.array([1, 2, 0])))
    expected = {
        "c_value": [0.5, 1, 0],
        "w1": [0.5, 0.5, 0],
        "w2": [0.5, 0.5, 0],
        "l_value": logistic,
        "w_value": logistic * [1, 0.5, 0.25],
    }
    for name, values in expected.items():
        assert_allclose(measure(name)(P, None, model=model), values, err_msg=name)
    assert_allclose(measure("w2")(np.diag([1.0, 4, 2]), None, model=model), [0.25, 1, 0])
    assert_allclose(measure("l_value")(P, None, model=model, steepness=0), 0.5)
