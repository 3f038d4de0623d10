import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.model import formulas


def test_membership_is_the_trapezoid():
    xs = np.linspace(-1, 9, 101)
    degrees = [formulas.membership(x, 2.0, 1 / 2, 3.0, 1 / 4, 0.0) for x in xs]
    assert degrees == pytest.approx(np.interp(xs, [0, 2, 3, 7], [0, 1, 1, 0]))
    assert formulas.membership(1e-14, 2.0, 1 / 2, 3.0, 1 / 4, 0.7) == 0.7


def test_positions_give_the_memberships_of_the_partition():
    cores, bounds = np.array([[[0, 0.1], [0.4, 0.4], [0.7, 1]]]), np.array([[10.0, 30, 0, 0]])
    xs, positions = np.linspace(5, 35, 61), np.empty(61)
    formulas.label_positions(xs, 61, 0, bounds, cores, 3, 0.0, positions)
    degrees = [[formulas.label_membership(p, label) for label in range(3)] for p in positions]
    expected = fl.Partition([[10, 12], [18, 18], [24, 30]]).memberships(xs)
    np.testing.assert_allclose(degrees, expected, atol=1e-12)
    formulas.label_positions(np.array([17.99, 18.01, 21]), 3, 0, bounds, cores, 3, 0.01, positions)
    assert positions[:3].tolist() == [1, 1, 1.5]


@given(st.floats(0, 1), st.floats(0, 1))
def test_firing_and_combining(a, b):
    assert [formulas.conjoin(a, b, product) for product in (True, False)] == [a * b, min(a, b)]
    assert [formulas.combine(a, b, winner) for winner in (True, False)] == [max(a, b), a + b]


def test_else_joins_the_mean_and_stands_in_where_no_rule_fires():
    assert formulas.blend(6.0, 2.0, 9.0, 0.0) == 3
    assert formulas.blend(6.0, 2.0, 9.0, 1.0) == 5
    assert formulas.blend(0.0, 0.0, 9.0, 0.0) == formulas.blend(1e-300, 1e-300, 9.0, 0.0) == 9


def test_lowest_bit_finds_every_place():
    for place in range(64):
        for bits in (1 << place, (2**64 - 1) >> place << place):
            assert formulas.lowest_bit(np.uint64(bits)) == place
