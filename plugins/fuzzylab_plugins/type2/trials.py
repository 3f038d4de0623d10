"""A model's outputs with one condition changed, from the rules and rows that the change reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import fuzzylab as fl

_CELLS_AT_ONCE = 2**16
_FEWEST_ROWS_AT_ONCE = 32
_MOST_POOLS = 32


class Trial[Changed: fl.Condition](NamedTuple):
    """The `outputs` with this `condition`, and the `bounds` of its rules on the changed `rows`."""

    condition: Changed
    outputs: np.ndarray
    degrees: np.ndarray
    rows: np.ndarray
    bounds: np.ndarray


class Trials:
    """Conditions go by what they were in the model, whatever has been adopted in their place.

    Degrees and bounds have (lower, upper) on their first axis, and rows on their last.
    """

    def __init__(self, model: fl.FuzzyModel, data: fl.Dataset) -> None:
        self._model, self._inputs = model, model.definition.inputs_of(data.as_rows)
        fired = model.definition.fired(data.as_rows)
        self._bounds, self.outputs = np.array([fired.lower, fired.upper]), model.outputs(data)
        self._pooling, self._voters = _pooled(model, fired)
        self._slots = {condition: slot for slot, condition in enumerate(model.conditions, 1)}
        self._degrees = np.ones((2, len(self._slots) + 1, data.n_rows))  # 0 is no condition
        for condition, slot in self._slots.items():
            self._degrees[:, slot] = self._degree(condition)
        self._antecedents = np.zeros((model.n_rules, model.definition.antecedents.shape[1]), int)
        for line, rule in zip(self._antecedents, model.rules, strict=True):
            line[: len(rule.conditions)] = [self._slots[c] for c in rule.conditions]

    def of[Changed: fl.Condition](
        self, condition: fl.Condition, others: Sequence[Changed]
    ) -> Iterator[Trial[Changed]]:
        """A trial for each of `others` that changes some rule's firing, in place of `condition`."""
        slot, users = self._slots[condition], self._users(condition)
        degrees = [self._degree(other) for other in others]
        is_changed = [(degree != self._degrees[:, slot]).any(axis=0) for degree in degrees]
        rows, rest = self._rest(users, slot, np.flatnonzero(np.any(is_changed, axis=0)))
        for other, degree, changed in zip(others, degrees, is_changed, strict=True):
            if len(own := rows[changed[rows]]):
                bounds = self._model.join(rest[:, :, changed[rows]], degree[:, None, own])
                outputs = self.outputs.copy()
                outputs[:, own] = self._outputs(users, own, bounds)
                yield Trial(other, outputs, degree, own, bounds)

    def adopt[Changed: fl.Condition](self, condition: fl.Condition, trial: Trial[Changed]) -> None:
        self.outputs, self._degrees[:, self._slots[condition]] = trial.outputs, trial.degrees
        self._bounds[:, self._users(condition)[:, None], trial.rows] = trial.bounds

    def _users(self, condition: fl.Condition) -> np.ndarray:
        return np.flatnonzero((self._antecedents == self._slots[condition]).any(axis=1))

    def _degree(self, condition: fl.Condition) -> np.ndarray:
        x = self._inputs.seen_by(condition)
        with np.errstate(all="ignore"):
            degree = condition.degree(x, self._model.domains[condition.column])
        return np.broadcast_to(degree, (2, len(x)))

    def _rest(
        self, users: np.ndarray, slot: int, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Those of the rows on which the rules' other conditions fire at all, and that firing."""
        antecedents = np.where(self._antecedents[users] == slot, 0, self._antecedents[users]).T
        # Long rules fire on few rows, so only the pairs that still fire are carried along.
        rules, at = np.nonzero(self._degrees[1][np.ix_(antecedents[0], rows)])
        at, bounds = rows[at], np.ones((2, len(rules)))
        degrees, n_rows = self._degrees.reshape(2, -1), self._degrees.shape[2]
        for slots in antecedents:
            bounds = self._model.join(bounds, degrees.take(slots[rules] * n_rows + at, axis=1))
            if len(fires := np.flatnonzero(bounds[1])) < len(rules):
                rules, at, bounds = rules[fires], at[fires], bounds.take(fires, axis=1)
        rows = np.flatnonzero(np.bincount(at))
        rest = np.zeros((2, len(users), len(rows)))
        rest[:, rules, rows.searchsorted(at)] = bounds
        return rows, rest

    def _outputs(self, users: np.ndarray, rows: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        bounds, voters = self._bounds.take(rows, axis=2), self._voters
        bounds[:, users] = theirs
        if self._pooling is not None:
            bounds = self._pooling @ bounds
        size = max(_CELLS_AT_ONCE // voters.values[:, :, 0].size, _FEWEST_ROWS_AT_ONCE)
        outputs = []
        for start in range(0, len(rows), size):
            block = slice(start, start + size)
            firing = np.flatnonzero(bounds[1, :, block].any(axis=1))
            lower, upper = bounds[:, firing, block]
            values = (
                voters.values if voters.values.shape[2] == 1 else voters.values[..., rows[block]]
            )
            fired = replace(
                voters, strengths=(lower + upper) / 2, lower=lower, upper=upper,
                values=values[firing], weights=voters.weights[firing], labels=voters.labels[firing],
            )  # fmt: skip
            outputs.append(self._model.combiner.outputs(fired))
        return np.hstack(outputs)


def _pooled(model: fl.FuzzyModel, fired: fl.Fired) -> tuple[np.ndarray | None, fl.Fired]:
    """In the reduction, rules with one consequent count as one rule with their summed firing.

    Gives the matrix that sums it, if the consequents are few, and the rules that are left.
    """
    if model.combination != "karnik_mendel" or model.varying:
        return None, fired
    _, firsts, pool_of = np.unique(fired.values, axis=0, return_index=True, return_inverse=True)
    if len(firsts) > _MOST_POOLS:
        return None, fired
    pooling = (pool_of.ravel() == np.arange(len(firsts))[:, None]) * fired.weights
    return pooling, replace(fired.only(firsts), weights=np.ones(len(firsts)))
