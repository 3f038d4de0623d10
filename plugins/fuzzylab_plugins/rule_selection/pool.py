"""The rules that a selection draws from, and the quick scoring of their subsets."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.kit import PackedRules, only, sparse_firing, thinned
from fuzzylab_plugins.rule_selection.refitting import refitted
from fuzzylab_plugins.rule_selection.tiles import tiled

_MOST_BYTES = 80e6


class Pool:
    """A model's rules on the training rows.

    Their firing on `sample`, which is at most `search_rows` of the rows, is computed once. Where
    it is too large to store, and on any other rows, a subset's rules are fired anew.
    """

    def __init__(
        self, model: fl.FuzzyModel, data: fl.Dataset, refit: bool, search_rows: int | None = None
    ) -> None:
        check_choice("refit", refit, (True, False))
        if refit and data.schema.classes:
            raise SettingError("refit is for regression; a classifier keeps its consequents.")
        self.model, self.data, self.packed, self.refit = model, data, model.packed, refit
        self.whole = None if refit else fl.Candidate(model, data)
        self.sample = thinned(data, search_rows or data.n_rows)
        self.lengths = np.count_nonzero(self.packed.antecedents, axis=1)
        self.tiles = tiled(self.packed, self.sample, _MOST_BYTES)

    def subset(self, kept: np.ndarray) -> Subset:
        """The rules at these rising positions."""
        return (_Refitted if self.refit else Subset)(self, kept)

    def is_sample(self, data: fl.Dataset) -> bool:
        if data is self.sample or self.sample is self.data:
            return data is self.sample
        return data.rows is not None and np.array_equal(data.rows, np.asarray(self.sample.rows))

    def outputs(self, rules: PackedRules, kept: np.ndarray, data: fl.Dataset) -> np.ndarray:
        """Of the `kept` among `rules`, which are the pool's with any consequents."""
        if self.tiles and self.is_sample(data):
            return self.tiles.outputs(rules, kept)
        return only(rules, kept).infer(data.as_rows)[0]

    @cached_property
    def columns(self) -> sparse.csc_array:
        """The firing on `sample`, in the form that least squares reads."""
        return sparse_firing(self.packed, self.sample)


class Subset:
    """Some of a pool's rules, as an `interfaces.RuleSubset`."""

    def __init__(self, pool: Pool, kept: np.ndarray) -> None:
        self.pool, self.whole, self.kept, self.n_rules = pool, pool.whole, kept, len(kept)

    @property
    def n_conditions(self) -> int:
        return int(self.pool.lengths[self.kept].sum())

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return self.pool.outputs(self.pool.packed, self.kept, data)

    def firing(self, data: fl.Dataset) -> np.ndarray:
        return only(self.pool.packed, self.kept).firing(data.as_rows)

    def to_model(self) -> fl.FuzzyModel:
        return self.pool.model.subset(self.kept.tolist())


class _Refitted(Subset):
    """Fitted on the pool's sample while it is scored there, and otherwise on all rows."""

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        pool = self.pool
        consequents = pool.packed.consequents.copy()
        consequents[self.kept] = self._fitted(pool.sample if pool.is_sample(data) else pool.data)
        return pool.outputs(pool.packed._replace(consequents=consequents), self.kept, data)

    def to_model(self) -> fl.FuzzyModel:
        model, consequents = super().to_model(), self._fitted(self.pool.data).tolist()
        rules = [
            rule._replace(consequent=tuple(consequent), labels=None)
            for rule, consequent in zip(model.rules, consequents, strict=True)
        ]
        return replace(model, rules=rules)

    def _fitted(self, data: fl.Dataset) -> np.ndarray:
        pool, rules = self.pool, only(self.pool.packed, self.kept)
        is_stored = pool.tiles and data is pool.sample
        firing = pool.columns[:, self.kept] if is_stored else sparse_firing(rules, data)
        return refitted(rules, firing, data)
