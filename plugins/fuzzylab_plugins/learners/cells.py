"""The cells of a grid that rows occupy, and the rows that each cell's rule fires on."""

from typing import NamedTuple

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import label_membership, lowest_bit


class Matches(NamedTuple):
    """Row i fires `rules[starts[i]:starts[i + 1]]`, with the `strengths` at the same places."""

    starts: np.ndarray
    rules: np.ndarray
    strengths: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(np.diff(self.starts))


def best_labels(positions: np.ndarray) -> np.ndarray:
    """The label that fits each position best; of two, the lower."""
    return np.ceil(positions - 0.5).astype(np.int64)


def occupied_cells(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of best labels, in grid order, and each row's place among them."""
    labels = best_labels(positions)
    keys = np.zeros((len(labels), labels.shape[1] + 1), ">u2")  # as bytes, these sort quickly
    keys[:, 1:] = labels
    as_bytes = keys.view(f"V{keys.strides[0]}").ravel()
    _, firsts, cell_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    return labels[firsts], cell_of


def matches(positions: np.ndarray, labels: np.ndarray) -> Matches:
    """The non-zero firing strengths, under min, of rules x variables on rows x variables."""
    positions, labels = np.ascontiguousarray(positions), np.ascontiguousarray(labels)
    n_labels = int(max(positions.max(initial=0), labels.max(initial=0))) + 2
    users = np.zeros((labels.shape[1], n_labels, (len(labels) + 63) // 64), np.uint64)
    starts = np.zeros(len(positions) + 1, np.int64)
    _match(positions, labels, users, starts, np.empty(0, np.int32), np.empty(0))
    found = Matches(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))
    _match(positions, labels, users, *found)
    return found


@kernel
def _match(
    positions: Array, labels: Array, users: Array, starts: Array, rules: Array, strengths: Array
) -> None:
    """Fill `starts`, and the other two if they have room. `users` are bit sets of rules."""
    n_rules, n_variables = labels.shape
    one = np.uint64(1)
    everyone, alive = np.zeros(users.shape[2], np.uint64), np.empty(users.shape[2], np.uint64)
    for r in range(n_rules):
        everyone[r // 64] |= one << np.uint64(r % 64)
        for v in range(n_variables):
            users[v, labels[r, v], r // 64] |= one << np.uint64(r % 64)
    count = 0
    for i in range(len(positions)):
        for word in range(len(alive)):
            alive[word] = everyone[word]
        for v in range(n_variables):
            below, above = int(positions[i, v]), int(np.ceil(positions[i, v]))
            for word in range(len(alive)):
                alive[word] &= users[v, below, word] | users[v, above, word]
        for word in range(len(alive)):
            bits = alive[word]
            while bits:
                if len(rules):
                    rule = word * 64 + np.int64(lowest_bit(bits))
                    distance = 0.0  # under the minimum, the farthest label decides
                    for v in range(n_variables):
                        distance = max(distance, abs(positions[i, v] - labels[rule, v]))
                    rules[count], strengths[count] = rule, label_membership(distance, 0.0)
                bits &= bits - one
                count += 1
        starts[i + 1] = count
