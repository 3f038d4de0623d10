"""Crisp rules: growing one test at a time, by information gain."""

from math import log
from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel

AT_MOST, AT_LEAST, EQUAL = range(3)
_COMPARISONS = np.less_equal, np.greater_equal, np.equal
_ROUNDING = 1e-9  # so that the order in which weights are added decides nothing


class Test(NamedTuple):
    """An input compared with a value that the rows have, or with a category's code."""

    variable: int
    relation: int
    value: float


type Tests = tuple[Test, ...]


class Grower:
    """The training rows, sorted once by each input. A set of rows is a mask."""

    def __init__(self, data: fl.Dataset, min_rows: float) -> None:
        self.values, self.weights, self.min_rows = data.values, data.weights, float(min_rows)
        self.order = data.values.argsort(axis=1, kind="stable").astype(np.int32)
        self.is_categorical = np.array([bool(c.categories) for c in data.schema.inputs])
        self._room = np.empty_like(self.order)

    def passing(self, tests: Tests) -> np.ndarray:
        passes = np.ones(len(self.weights), bool)
        for variable, relation, value in tests:
            passes &= _COMPARISONS[relation](self.values[variable], value)
        return passes

    def grown(self, tests: Tests, rows: np.ndarray, is_positive: np.ndarray) -> Tests:
        """With the best further test on these rows, for as long as there is one."""
        rows, positives = rows & self.passing(tests), self.weights * is_positive
        order, n_listed = self.order, len(rows)
        while (rows & is_positive).any() and (rows & ~is_positive).any():
            n_listed = keep_rows(order, n_listed, rows, self._room)
            order = self._room
            *found, covered = best_test(
                self.values, self.is_categorical, order, n_listed, self.weights, positives
            )
            if not covered or covered < self.min_rows - _ROUNDING:
                break
            tests = (*tests, Test(*found))
            rows = rows & self.passing(tests[-1:])
        return tests

    def pruned(self, tests: Tests, rows: np.ndarray, is_positive: np.ndarray) -> Tests:
        """The first tests that class these rows best; of equals, the fewest."""
        signed, gains = np.where(is_positive, self.weights, -self.weights), []
        for test in tests:
            rows = rows & self.passing((test,))
            gains.append(signed[rows].sum())
        return tests[: np.argmax(np.array(gains) >= max(gains) - _ROUNDING) + 1] if tests else ()


@kernel
def keep_rows(order: Array, n: int, rows: Array, out: Array) -> int:
    """Copy those of each line's first n that are among `rows`, and count them."""
    count = 0
    for v in range(len(order)):
        count = 0
        for place in range(n):
            row = order[v, place]
            out[v, count] = row
            count += rows[row]
    return count


@kernel
def best_test(
    values: Array, is_categorical: Array, order: Array, n: int, weights: Array, positives: Array
) -> tuple[int, int, float, float]:
    """The fields of the test that gains most, and the positives that pass it: 0 if none gains."""
    all_p = all_t = 0.0
    for place in range(n):
        all_p, all_t = all_p + positives[order[0, place]], all_t + weights[order[0, place]]
    before = (all_p + 1) / (all_t + 1)
    best, best_gain = (0, 0, 0.0, 0.0), 0.0
    for v in range(len(order)):
        p = t = 0.0
        for place in range(n):
            row = order[v, place]
            p, t, value = p + positives[row], t + weights[row], values[v, row]
            following = values[v, order[v, place + 1]] if place + 1 < n else np.inf
            if following == value:
                continue
            for side in range(1 if is_categorical[v] else 2):
                own_p, own_t = (all_p - p, all_t - t) if side else (p, t)
                ratio = (own_p + 1) / ((own_t + 1) * before)
                # ln x <= x - 1, which spares most of the logarithms.
                if own_p * (ratio - 1) > best_gain and own_p * log(ratio) > best_gain + _ROUNDING:
                    best_gain = own_p * log(ratio)
                    relation = EQUAL if is_categorical[v] else side
                    best = (v, relation, following if side else value, own_p)
            if is_categorical[v]:
                p = t = 0.0
    return best
