"""Inference in NumPy, by asking each part. This is the truth that the kernel must equal."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property, partial
from itertools import chain
from typing import Any, Self

import numpy as np

from fuzzylab.data.dataset import Rows
from fuzzylab.data.schema import Schema
from fuzzylab.errors import FuzzylabError, PluginError
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.fired import Fired
from fuzzylab.model.rules import Rule, outcomes_of
from fuzzylab.model.voting import Mean, Winner

_CELLS_AT_ONCE = 2**19
_FEWEST_ROWS_AT_ONCE = 64
_ROUNDING = 1e-9


class Definition:
    """A model's rules, with the methods of `PackedRules`, for parts of any kind.

    Attributes:
        conditions: the distinct ones, by input.
        antecedents: rules x at least 1: places in `conditions`, counted from 1 and padded with 0.
        varies: whether some consequent reads the rows.
    """

    def __init__(self, model: Any) -> None:
        self.rules, self.domains, self.schema = model.rules, model.domains, model.schema
        self.join, self.combination, self._t_norm = model.join, model.combiner, model.t_norm
        self.conditions = sorted(model.conditions, key=lambda c: self.schema.index[c.column])
        slot_of = {id(condition): slot for slot, condition in enumerate(self.conditions, 1)}
        lengths = np.array([len(rule.conditions) for rule in self.rules], np.int64)
        self.antecedents = np.zeros((len(lengths), lengths.max(initial=1)), np.int32)
        every = map(id, chain.from_iterable([rule.conditions for rule in self.rules]))
        slots = np.fromiter(map(slot_of.__getitem__, every), np.int32)
        self.antecedents[np.arange(self.antecedents.shape[1]) < lengths[:, None]] = slots
        self.weights = np.array([rule.weight for rule in self.rules], dtype=float)
        self.default, self.else_weight = np.array(model.default), model.else_weight
        self.varies = bool(model.varying)
        self.winner = type(self.combination) is Winner

    @property
    def is_plain_vote(self) -> bool:
        """Whether outputs follow from firing and `consequents` by the mean or the single winner."""
        return type(self.combination) in (Mean, Winner) and not self.varies

    @property
    def inputs(self) -> np.ndarray:
        """The positions of the inputs that conditions read."""
        return np.unique([self.schema.index[c.column] for c in self.conditions]).astype(np.int64)

    @cached_property
    def consequents(self) -> np.ndarray:
        """Rules x scores. A consequent that reads the rows counts as at its rule's core."""
        numbers = map(self._at_core, self.rules) if self.varies else [r[1] for r in self.rules]
        return np.array([*numbers], dtype=float).reshape(-1, len(self.default))

    @cached_property
    def claims(self) -> np.ndarray:
        """Rules x scores: the outputs that each rule would give alone, at its core."""
        if not (self.combination.adds_up and self.rules):
            return self.consequents
        full, effects = np.ones((1, len(self.rules))), self.consequents.T * self.weights
        alone = Fired(
            full, full, full, effects[None], np.ones(1), self._labels[:1], self.default, 0.0,
            self.domains.outputs, self.rules[:1], lambda condition: full[0], self.join,
        )  # fmt: skip
        return self.outputs(alone).T

    def feet(self, position: int) -> np.ndarray:
        name = self.schema.inputs[position].name
        corners = [c.corners(self.domains[name]) for c in self.conditions if c.column == name]
        return np.unique(np.array(corners)[:, ::3])

    def changed(self, **values: Any) -> Self:
        other = copy(self)
        vars(other).pop("claims", None)
        vars(other).update(values)
        return other

    def only(self, positions: np.ndarray) -> Self:
        """The rules at these positions."""
        subset, antecedents = self.changed(), self.antecedents[positions]
        needed = np.union1d(antecedents, [0])
        subset.conditions = [self.conditions[slot - 1] for slot in needed[1:]]
        subset.antecedents = needed.searchsorted(antecedents)
        subset.rules = tuple([self.rules[position] for position in positions])
        subset.weights, subset.consequents = self.weights[positions], self.consequents[positions]
        subset._labels = self._labels[positions]
        return subset

    def infer(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Scores x rows, and for each row whether a rule fires."""
        out, covered = np.empty((len(self.default), rows.n_rows)), np.empty(rows.n_rows, np.bool_)
        for place, block in self.blocks(rows):
            fired = self.fired(block)
            out[:, place], covered[place] = self.outputs(fired), fired.covered
        return out, covered

    def firing(self, rows: Rows) -> np.ndarray:
        """Rows x rules, in column order, without the rules' weights."""
        out = np.empty((len(self.rules), rows.n_rows))
        for place, block in self.blocks(rows):
            out[:, place] = _middle(self._bounds(self.inputs_of(block)))
        return out.T

    def inputs_of(self, rows: Rows) -> Readable:
        return Readable(self.schema, rows)

    def fired(self, rows: Rows, strengths: np.ndarray | None = None) -> Fired:
        """For the combination. `strengths`, rules x rows, spares the firing."""
        inputs = self.inputs_of(rows)
        bounds = self._bounds(inputs) if strengths is None else strengths[None]
        middle = _middle(bounds)
        lower, upper = bounds if len(bounds) == 2 else (middle, middle)
        return Fired(
            middle, lower, upper, self._values(inputs), self.weights,
            self._labels, self.default, self.else_weight, self.domains.outputs,
            self.rules, partial(self._degree, inputs), self.join,
        )  # fmt: skip

    def _degree(self, inputs: Readable, condition: Condition) -> np.ndarray:
        degree = condition.degree(inputs.seen_by(condition), self.domains[condition.column])
        return _middle(np.atleast_2d(degree))

    def outputs(self, fired: Fired) -> np.ndarray:
        name = f"combination {type(self.combination).__name__}"
        with _blaming(name):
            outputs = np.broadcast_to(
                self.combination.outputs(fired), (len(self.default), fired.n_rows)
            )
        if not np.isfinite(outputs).all():
            raise PluginError(f"The {name} gave an output that is not finite.")
        return outputs

    def blocks(self, rows: Rows) -> Iterator[tuple[slice, Rows]]:
        width = len(self.conditions) + len(self.rules) * len(self.default) + 1
        return rows.blocks(max(_CELLS_AT_ONCE // width, _FEWEST_ROWS_AT_ONCE))

    def _bounds(self, inputs: Readable) -> np.ndarray:
        """1 x rules x rows; or with interval sets, the lower and the upper firing."""
        degrees = np.ones((1, len(self.conditions) + 1, inputs.rows.n_rows))
        for slot, condition in enumerate(self.conditions, 1):
            with _blaming(f"condition {type(condition).__name__} on {condition.column!r}"):
                degree = condition.degree(inputs.seen_by(condition), self.domains[condition.column])
                if np.ndim(degree) > len(degrees):
                    degrees = degrees.repeat(2, axis=0)
                degrees[:, slot] = degree
        if not _are_degrees(degrees):
            wrong = next(
                c for slot, c in enumerate(self.conditions, 1) if not _are_degrees(degrees[:, slot])
            )
            raise PluginError(f"The condition {wrong!r:.100} gave a degree outside 0 to 1.")
        bounds = degrees[:, self.antecedents[:, 0]]
        with _blaming(f"t_norm {self._t_norm!r}", "It gets two arrays: use np.minimum, not min."):
            for slots in self.antecedents.T[1:]:
                rules = slice(None) if slots.all() else np.flatnonzero(slots)
                bounds[:, rules] = self.join(bounds[:, rules], degrees[:, slots[rules]])
        if not _are_degrees(bounds):
            raise PluginError(
                f"The t_norm {self._t_norm!r} gave a degree outside 0 to 1, or divided 0 by 0."
            )
        return np.ascontiguousarray(bounds)

    def _values(self, inputs: Readable) -> np.ndarray:
        if not self.varies:
            return self.consequents[:, :, None]
        values = np.empty((len(self.rules), len(self.default), inputs.rows.n_rows))
        for lines, rule in zip(values, self.rules, strict=True):
            self._evaluate(rule, inputs, lines)
        return values

    def _evaluate(self, rule: Rule, inputs: Any, lines: np.ndarray) -> None:
        outcomes = outcomes_of(rule, self.schema, self.combination.adds_up)
        for at, (outcome, domain) in enumerate(zip(outcomes, self.domains.outputs, strict=True)):
            with _blaming(f"consequent {type(outcome).__name__}"):
                lines[slice(None) if outcome.categorical else at] = outcome.value(inputs, domain)
        if not np.isfinite(lines).all():
            raise PluginError(f"The consequent {rule.consequent!r:.100} is not finite on some row.")

    def _at_core(self, rule: Rule) -> np.ndarray:
        cores = {c.column: c.core(self.domains[c.column]) for c in rule.conditions}
        read = (
            n for entry in rule.consequent if isinstance(entry, Consequent) for n in entry.inputs
        )
        inputs = {n: self.schema[n].read(np.array([cores.get(n, np.nan)])) for n in read}
        lines = np.empty((len(self.default), 1))
        self._evaluate(rule, inputs, lines)
        return lines[:, 0]

    @cached_property
    def _labels(self) -> np.ndarray:
        none = (-1,) * len(self.schema.outputs)
        return np.array([rule.labels or none for rule in self.rules], int).reshape(-1, len(none))


class Readable(dict[str, np.ndarray]):
    """Inputs by name, as parts get them: clipped and filled, each when it is first asked for."""

    def __init__(self, schema: Schema, rows: Rows) -> None:
        self.schema, self.rows = schema, rows

    def __missing__(self, name: str) -> np.ndarray:
        values = self[name] = self.schema[name].read(self.rows.column(self.schema.index[name]))
        values.flags.writeable = False
        return values

    def seen_by(self, condition: Condition) -> np.ndarray:
        values = self[condition.column]
        if not condition.sees_gaps:
            return values
        return np.where(
            np.isnan(self.rows.column(self.schema.index[condition.column])), np.nan, values
        )


def _middle(bounds: np.ndarray) -> np.ndarray:
    return bounds[0] if len(bounds) == 1 else bounds.mean(axis=0)


def _are_degrees(values: np.ndarray) -> bool:
    return bool(values.min(initial=0) >= -_ROUNDING and values.max(initial=1) <= 1 + _ROUNDING)


@contextmanager
def _blaming(part: str, advice: str = "") -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):  # the result is checked
            yield
    except FuzzylabError:
        raise
    except (ValueError, TypeError, LookupError, NotImplementedError, ArithmeticError) as error:
        raise PluginError(
            f"The {part} failed: {str(error).rstrip('.')}. {advice}".strip()
        ) from error
