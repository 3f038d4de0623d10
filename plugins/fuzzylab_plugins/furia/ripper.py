"""RIPPER as FURIA changes it: each class against the rest, and no pruning at first."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import draw_rows
from fuzzylab_plugins.furia.growing import AT_LEAST, AT_MOST, Grower, Tests
from fuzzylab_plugins.furia.lengths import Lengths, Tally

_SLACK_BITS = 64


def unordered_ripper(
    data: fl.Dataset,
    grid: Any,
    *,
    seed: int = 0,
    optimisations: int = 2,
    pruning_folds: int = 3,
    min_rows: float = 2.0,
) -> fl.FuzzyModel:
    """Crisp rules that cover each class in turn, and are then revised by description length.

    Args:
        optimisations: how often each rule is set against a replacement and a revision.
        pruning_folds: those are pruned on one of so many folds, and grown on the others.
        min_rows: the fewest rows of its class that a rule may cover.
    """
    if not data.schema.classes:
        raise SettingError("'unordered_ripper' is for classification, not regression.")
    check_number("optimisations", optimisations, 0, whole=True)
    check_number("pruning_folds", pruning_folds, 2, whole=True)
    check_number("min_rows", min_rows, 0)
    grower, rng = Grower(data, min_rows), np.random.default_rng(seed)
    n_tests = sum(
        len(column.categories) or 2 * len(np.unique(values))
        for column, values in zip(data.schema.inputs, data.values, strict=True)
    )
    rules = []
    for code, indicator in enumerate(np.eye(len(data.baseline)).tolist()):
        own = _ClassRules(grower, data.y == code, n_tests)
        own.cover()
        for _ in range(optimisations):
            own.optimise(pruning_folds, rng)
        rules += [fl.Rule(_conditions(tests, data), tuple(indicator)) for tests in own.rules]
    return fl.FuzzyModel(data.schema, rules, data.baseline.tolist(), t_norm="product")


unordered_ripper.refuses = {"encoding": "it makes its own sets"}  # type: ignore[attr-defined]


class _ClassRules:
    """One class's rules, in order. A row belongs to the first rule that covers it."""

    def __init__(self, grower: Grower, is_positive: np.ndarray, n_tests: int) -> None:
        self.grower, self.is_positive = grower, is_positive
        self.rows = grower.weights > 0
        self.lengths = Lengths(n_tests, grower.weights[is_positive].sum(), grower.weights.sum())
        self.rules: list[Tests] = []
        self.covers: list[np.ndarray] = []

    def cover(self) -> None:
        """Add rules for the positives that are left."""
        owners = self._owners(self.covers)
        left, tallies = self.rows & (owners == len(self.rules)), self._tallies(self.rules, owners)
        lowest = self.lengths.of_all(tallies)
        while tests := self.grower.grown((), left, self.is_positive):
            covered = self.grower.passing(tests)
            tallies += self._tallies([tests], ~(left & covered))
            length = self.lengths.of_all(tallies)
            if tallies[-1].is_poor or length > lowest + _SLACK_BITS:
                return
            self.rules.append(tests)
            self.covers.append(covered)
            left, lowest = left & ~covered, min(lowest, length)

    def optimise(self, n_folds: int, rng: np.random.Generator) -> None:
        owners = self._owners(self.covers)
        for position in range(len(self.rules)):
            if (self.rows & (owners == position)).any():
                owners = self._improve(position, owners, n_folds, rng)
        self.cover()
        kept = self.lengths.worth_keeping(self._tallies(self.rules, self._owners(self.covers)))
        self.rules, self.covers = [self.rules[k] for k in kept], [self.covers[k] for k in kept]

    def _improve(
        self, position: int, owners: np.ndarray, n_folds: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Keep the best of a rule, its revision and its replacement. Gives the rows' new owners."""
        grower, original = self.grower, self.rules[position]
        left, without = self.rows & (owners >= position), owners.copy()
        own = np.flatnonzero(owners == position)
        later = [covered[own] for covered in self.covers[position + 1 :]]
        without[own] = position + 1 + np.argmax([*later, np.ones(len(own), bool)], axis=0)

        growing = left.copy()
        for group in map(np.flatnonzero, (left & self.is_positive, left & ~self.is_positive)):
            growing[draw_rows(group, len(group) // n_folds, rng)] = False
        pruning = left & ~growing & (without == len(self.rules))
        variants = [original] + [
            grower.pruned(grower.grown(start, growing, self.is_positive), pruning, self.is_positive)
            for start in (original, ())
        ]

        def owners_with(tests: Tests) -> np.ndarray:
            return np.where(left & grower.passing(tests), position, without)

        def length_with(tests: Tests) -> float:
            rules = [*self.rules[:position], tests, *self.rules[position + 1 :]]
            tallies = self._tallies(rules, owners_with(tests))
            kept = self.lengths.worth_keeping(tallies, position + 1)
            return self.lengths.of_all([tallies[k] for k in kept])

        best = min(dict.fromkeys(filter(None, variants)), key=length_with)
        self.rules[position], self.covers[position] = best, grower.passing(best)
        return owners_with(best)

    def _owners(self, covers: list[np.ndarray]) -> np.ndarray:
        """Each row's first rule; one past the last where there is none."""
        return np.argmax([*covers, np.ones_like(self.rows)], axis=0)

    def _tallies(self, rules: list[Tests], owners: np.ndarray) -> list[Tally]:
        sums = np.bincount(2 * owners + ~self.is_positive, self.grower.weights, 2 * len(rules))
        pairs = sums[: 2 * len(rules)].reshape(-1, 2).tolist()
        return [Tally(len(tests), *pair) for tests, pair in zip(rules, pairs, strict=True)]


def _conditions(tests: Tests, data: fl.Dataset) -> tuple[fl.Condition, ...]:
    """One for each input, where the input was first tested. A later test is always the tighter."""
    bounds: dict[int, dict[int, float]] = {}
    for variable, relation, value in tests:
        bounds.setdefault(variable, {})[relation] = value
    conditions: list[fl.Condition] = []
    for variable, own in bounds.items():
        column = data.schema.inputs[variable]
        if column.categories:
            (code,) = own.values()
            conditions.append(fl.OneOf(column.name, (column.categories[int(code)],)))
        else:
            low, high = own.get(AT_LEAST, column.low), own.get(AT_MOST, column.high)
            conditions.append(fl.Trapezoid(column.name, low, low, high, high))
    return tuple(conditions)
