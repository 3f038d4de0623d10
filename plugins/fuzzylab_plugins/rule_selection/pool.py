"""The rules that a selection draws from, and the quick scoring of their subsets."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.model.packed import PackedRules
from fuzzylab.pruning.firing import only, rules_per_row, sparse_firing
from fuzzylab_plugins.rule_selection import kernels
from fuzzylab_plugins.rule_selection.refitting import refitted

_MOST_STORED = 6e6  # firing strengths other than zero, of 12 bytes each
_MOST_CELLS_READ = 1e9


class Pool:
    """A model's rules on the training rows.

    Their firing matrix is computed once, and stored without its zeros. Where even that would be
    large, `firing` is None, and each subset's rules are fired anew.
    """

    def __init__(self, model: fl.FuzzyModel, data: fl.Dataset, refit: bool = False) -> None:
        check_choice("refit", refit, (True, False))
        if refit and data.schema.classes:
            raise SettingError("refit is for regression; a classifier keeps its consequents.")
        self.model, self.data, self.packed, self.refit = model, data, model.packed, refit
        self.lengths = np.count_nonzero(self.packed.antecedents, axis=1)
        self.rules_per_row = max(1.0, rules_per_row(self.packed, data))
        fits = self.rules_per_row * data.n_rows <= _MOST_STORED
        is_quick = model.n_rules * data.n_rows <= _MOST_CELLS_READ
        self.firing = sparse_firing(self.packed, data) if fits and is_quick else None
        self.arrays = None if self.firing is None else for_kernels(self.firing)

    def subset(self, kept: np.ndarray) -> "Subset":
        """The rules at these rising positions."""
        return (_Refitted if self.refit else Subset)(self, kept)


class Subset:
    """Some of a pool's rules, as a `RuleBase`."""

    def __init__(self, pool: Pool, kept: np.ndarray) -> None:
        self.pool, self.kept, self.n_rules = pool, kept, len(kept)

    @property
    def n_conditions(self) -> int:
        return int(self.pool.lengths[self.kept].sum())

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        pool, rules = self.pool, self._all_rules
        if pool.arrays is None or data is not pool.data:
            return only(rules, self.kept).infer(data.as_rows)[0]
        out = np.empty((len(rules.default), data.n_rows))
        kernels.subset_outputs(
            self.kept, *pool.arrays, rules.consequents, rules.weights, rules.default,
            rules.else_weight, rules.winner, out,
        )  # fmt: skip
        return out

    def firing(self, data: fl.Dataset) -> np.ndarray:
        return only(self.pool.packed, self.kept).firing(data.as_rows)

    def to_model(self) -> fl.FuzzyModel:
        return self.pool.model.subset(self.kept.tolist())

    @property
    def _all_rules(self) -> PackedRules:
        return self.pool.packed


class _Refitted(Subset):
    def to_model(self) -> fl.FuzzyModel:
        model, consequents = super().to_model(), self._all_rules.consequents[self.kept].tolist()
        rules = [
            rule._replace(consequent=tuple(consequent), labels=None)
            for rule, consequent in zip(model.rules, consequents, strict=True)
        ]
        return replace(model, rules=rules)

    @cached_property
    def _all_rules(self) -> PackedRules:
        pool, rules = self.pool, only(self.pool.packed, self.kept)
        is_stored = pool.firing is not None
        firing = pool.firing[:, self.kept] if is_stored else sparse_firing(rules, pool.data)
        consequents = pool.packed.consequents.copy()
        consequents[self.kept] = refitted(rules, firing, pool.data)
        return pool.packed._replace(consequents=consequents)


def for_kernels(firing: sparse.csc_array) -> tuple[np.ndarray, ...]:
    """Unsigned indices spare the kernels a test for negative ones."""
    return firing.indptr.astype(np.uint32), firing.indices.view(np.uint32), firing.data
