"""A model as the arrays that indices read. All subsets of one model share them."""

from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import Column, thinned
from fuzzylab_plugins.interpretability.sets import FuzzySets, scaled_corners

_MOST_ROWS = 10_000
_BLOCK = 512  # a multiple of 8, so that blocks of bits join up


class Antecedents(NamedTuple):
    """Where each rule is at least half true, and how alike the sets of categories are.

    Attributes:
        low, high: numeric inputs x rules, on [0, 1].
        choices: categorical inputs x rules: a place in `likeness`.
    """

    low: np.ndarray
    high: np.ndarray
    choices: np.ndarray
    likeness: np.ndarray


class Anatomy:
    """Each part is worked out when an index first asks for it."""

    def __init__(self, model: fl.FuzzyModel) -> None:
        self.model = model
        self._fired: tuple[Any, Any] = None, None

    @cached_property
    def columns(self) -> list[Column]:
        """The inputs that some rule uses."""
        return [self.model.schema[name] for name in self.model.variables]

    @cached_property
    def slots(self) -> np.ndarray:
        """Rules x `columns`: a place in `model.conditions`, or -1 for no condition."""
        model = self.model
        slot_of = {condition: slot for slot, condition in enumerate(model.conditions)}
        place_of = {name: place for place, name in enumerate(model.variables)}
        slots = np.full((model.n_rules, len(place_of)), -1)
        for line, rule in zip(slots, model.rules, strict=True):
            places = [place_of[condition.column] for condition in rule.conditions]
            line[places] = [slot_of[condition] for condition in rule.conditions]
        return slots

    @cached_property
    def sets(self) -> FuzzySets:
        return FuzzySets(self.model, self.slots)

    @cached_property
    def corners(self) -> np.ndarray:
        """(a, b, c, d) on [0, 1] for each slot. The last, for no condition, is true everywhere."""
        return scaled_corners(self.model, self.model.conditions)

    @cached_property
    def antecedents(self) -> Antecedents:
        numeric = np.array([not column.categories for column in self.columns], bool)
        a, b, c, d = self.corners.T
        low, high = (np.clip(edge / 2, 0, 1)[self.slots.T[numeric]] for edge in (a + b, c + d))
        choices = np.empty((len(numeric) - len(low), self.model.n_rules), np.int64)
        blocks: list[np.ndarray] = []
        for line, place in zip(choices, np.flatnonzero(~numeric), strict=True):
            slots, line[:] = np.unique(self.slots[:, place], return_inverse=True)
            members = np.array([self._members(slot, self.columns[place]) for slot in slots], float)
            shared, sizes = members @ members.T, members.sum(axis=1)
            blocks.append(shared / (sizes + sizes[:, None] - shared))
        width = max(map(len, blocks), default=0)
        likeness = np.zeros((len(blocks), width, width))
        for table, block in zip(likeness, blocks, strict=True):
            table[: len(block), : len(block)] = block
        return Antecedents(low.copy(), np.maximum(high, low + 1e-12).copy(), choices, likeness)

    @cached_property
    def cores(self) -> np.ndarray:
        """Rules x `columns`, in the data's units: a point at which each rule is most true."""
        middles = self.corners[:, 1:3].clip(0, 1).mean(axis=1)
        cores = np.empty(self.slots.shape)
        for line, slots, column in zip(cores.T, self.slots.T, self.columns, strict=True):
            if column.categories:
                distinct, which = np.unique(slots, return_inverse=True)
                line[:] = np.array([self._members(s, column).argmax() for s in distinct])[which]
            else:
                line[:] = column.low + column.span * middles[slots]
            line[slots < 0] = column.fill
        for slot, condition in enumerate(self.model.conditions):
            if condition.sees_gaps:
                cores[self.slots == slot] = condition.core(self.model.domains[condition.column])
        return cores

    @cached_property
    def scales(self) -> np.ndarray:
        """A factor a score, under which the summed differences of two consequents reach 1."""
        schema = self.model.schema
        if schema.classes:
            return np.full(schema.n_scores, 0.5)
        return (
            np.array([1 / (output.span or np.inf) for output in schema.outputs]) / schema.n_scores
        )

    def fired(self, data: fl.Dataset) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rules x rows as packed bits, the weight that each rule fires on, and row weights."""
        known, found = self._fired
        if known is not data:
            sample, bits, loads = thinned(data, _MOST_ROWS), [], np.zeros(self.model.n_rules)
            for place, block in sample.as_rows.blocks(_BLOCK):
                fires = self.model.inference.firing(block).T > 0
                bits.append(np.packbits(fires, axis=1))
                loads += fires @ sample.weights[place]
            found = np.ascontiguousarray(np.hstack(bits)), loads, sample.weights
            self._fired = data, found
        return found

    def _members(self, slot: int, column: Column) -> np.ndarray:
        """For each category, and then for a gap, whether the condition is at least half true."""
        codes = np.arange(len(column.categories), dtype=float)
        if slot < 0:
            return np.append(np.ones(len(codes), bool), False)
        condition = self.model.conditions[slot]
        x = np.append(codes, np.nan) if condition.sees_gaps else codes
        degrees = np.atleast_2d(condition.degree(x, self.model.domains[column.name])).mean(axis=0)
        return np.append(degrees >= degrees.max() / 2, False)[: len(codes) + 1]


_known: WeakKeyDictionary[Any, Anatomy] = WeakKeyDictionary()


def is_subset(candidate: fl.Candidate) -> bool:
    """Whether its rules are an `interfaces.RuleSubset` of some model."""
    return getattr(candidate.rules, "whole", None) is not None


def dissect(candidate: fl.Candidate) -> tuple[Anatomy, np.ndarray]:
    """The anatomy of the model that the candidate's rules come from, and their positions in it."""
    if is_subset(candidate):
        owner, kept = candidate.rules.whole, candidate.rules.kept
    else:
        owner, kept = candidate, np.arange(candidate.model.n_rules)
    if owner not in _known:
        _known[owner] = Anatomy(owner.model)
    return _known[owner], kept
