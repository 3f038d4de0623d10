"""`observing.by_numpy`, compiled. It fires rules as the inference kernel does."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.model.formulas import conjoin, lowest_bit
from fuzzylab.model.kernels import (
    BLOCK,
    LINE,
    bit_sets,
    blank_memberships,
    fill_memberships,
    fire_rule,
    rows_left,
    zero_masks,
)

_FEWEST_FOR_BIT_SETS = 48
_SPARSE = 12  # bit sets are quicker while less than one rule in so many fires
_AT_ONCE = 4


@kernel
def tally(
    flat: Array, offsets: Array, step: int, shapes: Array, antecedents: Array, product: bool,
    lines: Array, values: Array, sums: Array,
) -> None:  # fmt: skip
    memberships, read = blank_memberships(shapes), np.empty(BLOCK)
    strengths = np.zeros((_AT_ONCE, LINE))
    alive = bit_sets(antecedents, len(memberships) - 1, len(antecedents) >= _FEWEST_FOR_BIT_SETS)
    pick = len(alive) > 0
    for start in range(0, len(lines), BLOCK):
        n = min(BLOCK, len(lines) - start)
        fill_memberships(flat, offsets, step, start, n, shapes, read, memberships)
        own, terms = lines[start : start + n], values[start : start + n]
        if pick:
            n_fired = _pick(memberships, antecedents, product, alive, own, terms, sums)
            pick = n_fired * _SPARSE < n * len(antecedents)
            continue
        for first in range(0, len(antecedents), _AT_ONCE):
            count = min(_AT_ONCE, len(antecedents) - first)
            for r in range(count):
                fire_rule(memberships, n, antecedents, first + r, product, strengths[r])
            if terms.shape[1] == 1:
                _add_by_class(strengths, first, count, own, terms, sums)
            else:
                _add_to_all(strengths, first, count, terms, sums)


@kernel(inline="always")
def _add_by_class(
    strengths: Array, first: int, count: int, lines: Array, values: Array, sums: Array
) -> None:
    for i in range(len(lines)):
        line, value = np.uint64(lines[i]), values[i, 0]
        for r in range(count):
            sums[line, np.uint64(first + r)] += strengths[r, i] * value


@kernel(inline="always")
def _add_to_all(strengths: Array, first: int, count: int, values: Array, sums: Array) -> None:
    """Four rules at once, since a sum in a fixed order must wait for each addition."""
    last = first + count - 1
    for j in range(values.shape[1]):
        a, b = sums[j, first], sums[j, min(first + 1, last)]
        c, d = sums[j, min(first + 2, last)], sums[j, min(first + 3, last)]
        for i in range(len(values)):
            value = values[i, j]
            a, b = a + strengths[0, i] * value, b + strengths[1, i] * value
            c, d = c + strengths[2, i] * value, d + strengths[3, i] * value
        for r in range(count):
            sums[j, first + r] = (a, b, c, d)[r]


@kernel
def _pick(
    memberships: Array, antecedents: Array, product: bool, alive: Array, lines: Array,
    values: Array, sums: Array,
) -> int:  # fmt: skip
    """Walks the rules as `kernels._pick_rules` does. Sharing the inner loop slows inference."""
    masks = zero_masks(memberships, len(lines), alive.shape[1])
    rows, bits, n_fired = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64), 0
    for word in range(len(alive)):
        for p in range(rows_left(alive, word, masks, len(lines), rows, bits)):
            row, left = rows[p], bits[p]
            while left:
                r = np.uint64(word * 64) + lowest_bit(left)
                left &= left - np.uint64(1)
                n_fired += 1
                h = 1.0
                for j in range(antecedents.shape[1]):
                    h = conjoin(h, memberships[np.uint32(antecedents[r, j]), row], product)
                for j in range(values.shape[1]):
                    sums[np.uint64(lines[row] + j), r] += h * values[row, j]
    return n_fired
