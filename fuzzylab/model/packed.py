"""Rules as flat arrays, ready for the inference kernel."""

from collections.abc import Mapping, Sequence
from math import isinf
from typing import NamedTuple

import numpy as np

from fuzzylab.data.dataset import Rows
from fuzzylab.data.schema import Schema
from fuzzylab.model import kernels
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule


class PackedRules(NamedTuple):
    """Arrays that the kernel trusts: build them with `pack`, or take the same care.

    Attributes:
        shapes: a row a trapezoid, in slot order, with the fields that `kernels` names.
        antecedents: int32, rules x at least 1: each rule's slots, padded with slot 0.
        consequents: rules x scores.
    """

    shapes: np.ndarray
    antecedents: np.ndarray
    consequents: np.ndarray
    weights: np.ndarray
    default: np.ndarray
    else_weight: float
    product: bool
    winner: bool

    def infer(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Scores x rows, and for each row whether a rule fires."""
        return self._run(rows, kernels.WINNER if self.winner else kernels.MEAN, len(self.default))

    def firing(self, rows: Rows) -> np.ndarray:
        """Rows x rules, in column order, without the rules' weights."""
        return self._run(rows, kernels.FIRING, len(self.weights))[0].T

    def _run(self, rows: Rows, mode: int, n_lines: int) -> tuple[np.ndarray, np.ndarray]:
        out, covered = np.empty((n_lines, rows.n_rows)), np.empty(rows.n_rows, np.bool_)
        kernels.infer(rows.flat, rows.offsets, rows.step, *self[:-1], mode, out, covered)
        return out, covered


def pack(
    schema: Schema,
    rules: Sequence[Rule],
    partitions: Mapping[str, Partition],
    default: Sequence[float],
    else_weight: float = 0.0,
    product: bool = False,
    winner: bool = False,
) -> PackedRules:
    """Pack checked rules. Equal conditions share a slot, so each is computed once a row."""
    distinct = dict.fromkeys(condition for rule in rules for condition in rule.conditions)
    in_order = sorted(distinct, key=lambda condition: schema.index[condition.column])
    slot_of = {condition: slot for slot, condition in enumerate(in_order, 1)}
    shapes = [
        (slot, *shape)
        for condition, slot in slot_of.items()
        for shape in _shapes(schema, partitions, condition)
    ]
    width = max([1, *(len(rule.conditions) for rule in rules)])
    antecedents = np.zeros((len(rules), width), np.int32)
    for slots, rule in zip(antecedents, rules, strict=True):
        slots[: len(rule.conditions)] = [slot_of[condition] for condition in rule.conditions]
    return PackedRules(
        np.array(shapes, dtype=float).reshape(-1, kernels.SHAPE_FIELDS),
        antecedents,
        np.array([rule.consequent for rule in rules], dtype=float).reshape(-1, len(default)),
        np.array([rule.weight for rule in rules], dtype=float),
        np.array(default, dtype=float),
        float(else_weight),
        product,
        winner,
    )


def _shapes(
    schema: Schema, partitions: Mapping[str, Partition], condition: Condition
) -> list[tuple[float, ...]]:
    index, column = schema.index[condition.column], schema[condition.column]
    if isinstance(condition, OneOf):
        codes = [column.categories.index(category) for category in condition.categories]
        return [(index, -1, column.high, column.fill, code, 1, code, 1) for code in codes]
    if isinstance(condition, Labels):
        a, b, c, d = partitions[condition.column].corners(condition.first, condition.last)
    else:
        _, a, b, c, d = condition
    rise = (column.low, 0.0) if isinf(b) else (b, _slope(b - a))
    fall = (column.high, 0.0) if isinf(c) else (c, _slope(d - c))
    return [(index, column.low, column.high, column.fill, *rise, *fall)]


def _slope(width: float) -> float:
    return min(1 / width, kernels.CRISP) if width > 0 else kernels.CRISP
