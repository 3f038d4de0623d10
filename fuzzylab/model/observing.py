"""Counting the rows of each rule, and their outcomes.

Every sum takes its rows in the table's order. So a rule has the same figures to the last bit,
whichever other rules stand beside it, and whether NumPy or the kernel adds them up.
"""

import sys
from typing import NamedTuple

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.model.definition import Definition
from fuzzylab.model.fired import in_order
from fuzzylab.model.observed import Observed
from fuzzylab.model.packed import PackedRules, pack
lazy from fuzzylab.model import tally_kernel

# Rough times in seconds: NumPy's for a number, too little to mind, and to load the kernel.
_CELL, _SLIGHT, _LOADING = 2e-9, 0.005, 0.25
_spent = 0.0


class Terms(NamedTuple):
    """What each row adds, times its firing, to the `n_lines` sums of a rule.

    Row i adds `values[i, j]` to line `lines[i] + j`. There is a line a class; or one for the
    rows, and then one an output.
    """

    lines: np.ndarray
    values: np.ndarray
    n_lines: int

    @classmethod
    def of(cls, data: Dataset) -> Terms:
        if data.schema.classes:
            return cls(data.y.copy(), data.counts[:, None].copy(), data.schema.n_scores)
        values = np.column_stack([data.counts, *(data.targets * data.counts)])
        return cls(np.zeros(data.n_rows, np.int64), values, values.shape[1])


def observations(rules: Definition, data: Dataset) -> tuple[Observed, list[Observed]]:
    """The figures of all rows, and those of each rule."""
    terms = Terms.of(data)
    packed = pack(rules) if _repays_loading(rules, terms) else None
    sums = by_numpy(rules, data, terms) if packed is None else by_kernel(packed, data, terms)
    overall = [np.bincount(terms.lines + j, v, terms.n_lines) for j, v in enumerate(terms.values.T)]
    first, *others = _figures(np.column_stack([sum(overall), sums]), data)
    return first, others


def by_numpy(rules: Definition, data: Dataset, terms: Terms) -> np.ndarray:
    """Lines x rules."""
    sums = np.zeros((terms.n_lines, len(rules.weights)))
    is_loaded = "fuzzylab.model.kernels" in sys.modules
    inference = (pack(rules) if is_loaded else None) or rules
    for place, block in rules.blocks(data.as_rows):
        firing = inference.firing(block).T.ravel()
        fired = np.flatnonzero(firing > 0)
        positions, rows = np.divmod(fired, block.n_rows)
        cells, strengths = terms.lines[place][rows] * sums.shape[1] + positions, firing[fired]
        for j, values in enumerate(terms.values[place].T):
            np.add.at(sums[j:].reshape(-1), cells, strengths * values[rows])
    return sums


def by_kernel(rules: PackedRules, data: Dataset, terms: Terms) -> np.ndarray:
    sums, rows = np.zeros((terms.n_lines, len(rules.weights))), data.as_rows
    tally_kernel.tally(
        rows.flat, rows.offsets, rows.step, rules.shapes, rules.antecedents, rules.product,
        terms.lines, terms.values, sums,
    )  # fmt: skip
    return sums


def _repays_loading(rules: Definition, terms: Terms) -> bool:
    """Small tables never do, however many of them a process sees."""
    global _spent
    cells = 6 * len(rules.conditions) + rules.antecedents.size
    time = _CELL * (cells * len(terms.lines) + 3 * len(rules.weights) * terms.values.size)
    _spent += time * (time > _SLIGHT)
    return "fuzzylab.model.tally_kernel" in sys.modules or _spent > _LOADING


def _figures(sums: np.ndarray, data: Dataset) -> list[Observed]:
    rows, totals = (in_order(sums), sums) if data.schema.classes else (sums[0], sums[1:])
    means = (totals / np.where(rows > 0, rows, 1.0)).T
    if not data.schema.classes:  # a constant stays exact
        means = means.clip(data.targets.min(axis=1), data.targets.max(axis=1))
    pairs = zip(rows.tolist(), means.tolist(), strict=True)
    return [Observed(count, tuple(own) if count else ()) for count, own in pairs]
