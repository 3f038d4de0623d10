"""Rules as flat arrays, ready for the inference kernel."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from fuzzylab.data.dataset import Rows
from fuzzylab.model import t_norms
from fuzzylab.model.adding import Sum, linked
from fuzzylab.model.condition import Condition
from fuzzylab.model.conditions import Labels, Missing, NoneOf, OneOf, Trapezoid, edges
from fuzzylab.model.definition import Definition
from fuzzylab.model.domain import Domain
from fuzzylab.model.voting import Mean, Winner
lazy from fuzzylab.model import kernels

# Rough times in seconds: to load the kernel, and NumPy's for a call and for a number.
_LOADING, _CALL, _CELL = 0.25, 2e-5, 2e-9
_spent = 0.0


class PackedRules(NamedTuple):
    """Arrays that the kernel trusts: build them with `pack`, or take the same care.

    Attributes:
        shapes: a row a trapezoid, in slot order, with the fields that `kernels` names.
        antecedents: int32, rules x at least 1: each rule's slots, padded with slot 0.
        consequents: rules x scores.
        link: for rules that add up, what makes outputs of their summed effects.
    """

    shapes: np.ndarray
    antecedents: np.ndarray
    consequents: np.ndarray
    weights: np.ndarray
    default: np.ndarray
    else_weight: float
    product: bool
    winner: bool
    link: Callable[[np.ndarray], np.ndarray] | None = None

    @property
    def is_plain_vote(self) -> bool:
        return self.link is None

    @property
    def inputs(self) -> np.ndarray:
        """The positions of the inputs that conditions read."""
        return np.unique(self.shapes[:, kernels.INPUT]).astype(np.int64)

    def feet(self, position: int) -> np.ndarray:
        """Where the sets of one input begin and end. An open end is infinite."""
        own = self.shapes[self.shapes[:, kernels.INPUT] == position]
        left, rise, right, fall = own[:, kernels.CORE_LEFT :].T
        with np.errstate(divide="ignore"):
            return np.union1d(left - 1 / rise, right + 1 / fall)

    def changed(self, **values: Any) -> Self:
        """With other `weights`, `else_weight` or, in a plain vote, `consequents`."""
        return self._replace(**values)

    def only(self, positions: np.ndarray) -> Self:
        """The rules at these positions, without the conditions that only others need."""
        antecedents = self.antecedents[positions]
        slots = self.shapes[:, kernels.SLOT].astype(np.int64)
        needed = np.zeros(len(slots) + 1, np.int32)
        needed[antecedents] = 1
        needed[0] = 0
        renumbered = needed.cumsum(dtype=np.int32)
        shapes = self.shapes[needed[slots] > 0]
        shapes[:, kernels.SLOT] = renumbered[shapes[:, kernels.SLOT].astype(np.int64)]
        return self._replace(
            shapes=shapes,
            antecedents=renumbered[antecedents],
            consequents=self.consequents[positions],
            weights=self.weights[positions],
        )

    def infer(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Scores x rows, and for each row whether a rule fires."""
        if self.link:
            effects, covered = self._run(rows, kernels.SUM, len(self.default))
            return self.link(effects), covered
        return self._run(rows, kernels.WINNER if self.winner else kernels.MEAN, len(self.default))

    def firing(self, rows: Rows) -> np.ndarray:
        """Rows x rules, in column order, without the rules' weights."""
        return self._run(rows, kernels.FIRING, len(self.weights))[0].T

    def _run(self, rows: Rows, mode: int, n_lines: int) -> tuple[np.ndarray, np.ndarray]:
        out, covered = np.empty((n_lines, rows.n_rows)), np.empty(rows.n_rows, np.bool_)
        kernels.infer(rows.flat, rows.offsets, rows.step, *self[:-2], mode, out, covered)
        return out, covered


def repays_loading(rules: Definition, n_rows: int) -> bool:
    """Whether the kernel is loaded, or NumPy would by now have taken as long as loading it."""
    global _spent
    if "fuzzylab.model.kernels" in sys.modules:
        return True
    cells = 6 * len(rules.conditions) + rules.antecedents.size
    cells += 2 * len(rules.weights) * len(rules.default)
    _spent += _CALL * (len(rules.conditions) + 4) + _CELL * cells * n_rows
    return _spent > _LOADING


def pack(rules: Definition) -> PackedRules | None:
    """The rules for the kernel, or None if it does not know one of their parts."""
    combination = type(rules.combination)
    if (
        rules.varies
        or rules.join not in (t_norms.minimum, t_norms.product)
        or combination not in (Mean, Winner, Sum)
        or not {*map(type, rules.conditions)} <= {Labels, Trapezoid, OneOf, NoneOf, Missing}
    ):
        return None
    shapes = [
        (slot, rules.schema.index[condition.column], *shape)
        for slot, condition in enumerate(rules.conditions, 1)
        for shape in _shapes(condition, rules.domains[condition.column])
    ]
    link = partial(linked, start=rules.default, outputs=rules.domains.outputs)
    return PackedRules(
        np.array(shapes, dtype=float).reshape(-1, kernels.SHAPE_FIELDS),
        rules.antecedents,
        rules.consequents,
        rules.weights,
        rules.default,
        rules.else_weight,
        rules.join is t_norms.product,
        combination is Winner,
        link if combination is Sum else None,
    )


def _shapes(condition: Condition, domain: Domain) -> list[tuple[float, ...]]:
    if isinstance(condition, Missing):  # every value is clipped to 0, and a gap filled with 1
        wanted = float(not condition.negated)
        return [(0, 0, 1, wanted, 1, wanted, 1)]
    reading = *domain.column.limits, domain.column.fill
    if isinstance(condition, OneOf | NoneOf):
        return [(*reading, first, 1, last, 1) for first, last in condition.runs(domain)]
    return [(*reading, *edges(condition.corners(domain)))]
