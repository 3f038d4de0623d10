"""The rules that a selection draws from, and the quick scoring of their subsets."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError, check_choice
from fuzzylab.kit import Inference, has_plain_effects, refitted_sum, sparse_firing, thinned
from fuzzylab_plugins.rule_selection.refitting import refitted, refitted_model
from fuzzylab_plugins.rule_selection.tiles import tiled

_MOST_BYTES = 80e6


class Pool:
    """A model's rules on the training rows.

    Their firing on `sample`, which is at most `search_rows` of the rows, is computed once. Where
    it is too large to store, and on any other rows, a subset's rules are fired anew.
    """

    def __init__(
        self,
        model: fl.FuzzyModel,
        data: fl.Dataset,
        refit: bool | None,
        search_rows: int | None = None,
    ) -> None:
        check_choice("refit", refit, (True, False, None))
        obstacle = _obstacle(model, data) if refit or (refit is None and model.adds_up) else ""
        if refit and obstacle:
            raise SettingError(obstacle)
        refit = model.adds_up and not obstacle if refit is None else refit
        self.refits_sum = refit and has_plain_effects(model)
        self.model, self.data, self.rules, self.refit = model, data, model.inference, refit
        self.whole = None if refit else fl.Candidate(model, data)
        self.sample = thinned(data, search_rows or data.n_rows)
        self.lengths = np.count_nonzero(self.rules.antecedents, axis=1)
        self.tiles, self.fired = None, None
        if self.rules.is_plain_vote:
            self.tiles = tiled(self.rules, self.sample, _MOST_BYTES)
        elif self.rules is model.definition and _fired_bytes(model, self.sample) < _MOST_BYTES:
            self.fired = model.definition.fired(self.sample.as_rows)
        self._sums: dict[bytes, _RefittedSum] = {}

    def subset(self, kept: np.ndarray) -> Subset:
        """The rules at these rising positions."""
        if not self.refit:
            return Subset(self, kept)
        if self.refits_sum:  # a search meets the subsets of a few rules again and again
            if (key := kept.tobytes()) not in self._sums:
                self._sums[key] = _RefittedSum(self, kept)
            return self._sums[key]
        return (_Refitted if self.rules.is_plain_vote else _RefittedModel)(self, kept)

    def is_sample(self, data: fl.Dataset) -> bool:
        if data is self.sample or self.sample is self.data:
            return data is self.sample
        return data.rows is not None and np.array_equal(data.rows, np.asarray(self.sample.rows))

    def outputs(self, rules: Inference, kept: np.ndarray, data: fl.Dataset) -> np.ndarray:
        """Of the `kept` among `rules`, which are the pool's with any consequents."""
        if self.tiles and self.is_sample(data):
            return self.tiles.outputs(rules, kept)
        if self.fired and self.is_sample(data):
            return self.model.definition.outputs(self.fired.only(kept))
        return rules.only(kept).infer(data.as_rows)[0]

    @cached_property
    def columns(self) -> sparse.csc_array:
        """The firing on `sample`, in the form that least squares reads."""
        return sparse_firing(self.rules, self.sample)


def _obstacle(model: fl.FuzzyModel, data: fl.Dataset) -> str:
    """Why the model cannot be refitted, if it cannot."""
    if has_plain_effects(model):
        return ""
    if data.schema.classes:
        return "refit is for regression and for sums; rules that vote keep their classes."
    try:
        if not model.inference.is_plain_vote:
            refitted_model(model, thinned(data, 2))
    except ModelError as error:
        return f"This model cannot be refitted. {error}"
    return ""


def _fired_bytes(model: fl.FuzzyModel, data: fl.Dataset) -> int:
    return 8 * model.n_rules * data.n_rows * (3 + model.schema.n_scores * bool(model.varying))


class Subset:
    """Some of a pool's rules, as an `interfaces.RuleSubset`."""

    def __init__(self, pool: Pool, kept: np.ndarray) -> None:
        self.pool, self.whole, self.kept, self.n_rules = pool, pool.whole, kept, len(kept)

    @property
    def n_conditions(self) -> int:
        return int(self.pool.lengths[self.kept].sum())

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return self.pool.outputs(self.pool.rules, self.kept, data)

    def firing(self, data: fl.Dataset) -> np.ndarray:
        return self.pool.rules.only(self.kept).firing(data.as_rows)

    def to_model(self) -> fl.FuzzyModel:
        return self.pool.model.subset(self.kept.tolist())


class _Refitted(Subset):
    """Fitted on the pool's sample while it is scored there, and otherwise on all rows."""

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        pool = self.pool
        consequents = pool.rules.consequents.copy()
        consequents[self.kept] = self._fitted(pool.sample if pool.is_sample(data) else pool.data)
        return pool.outputs(pool.rules.changed(consequents=consequents), self.kept, data)

    def to_model(self) -> fl.FuzzyModel:
        model, consequents = super().to_model(), self._fitted(self.pool.data).tolist()
        rules = [
            rule._replace(consequent=tuple(consequent), labels=None)
            for rule, consequent in zip(model.rules, consequents, strict=True)
        ]
        return replace(model, rules=rules)

    def _fitted(self, data: fl.Dataset) -> np.ndarray:
        pool, rules = self.pool, self.pool.rules.only(self.kept)
        is_stored = pool.tiles and data is pool.sample
        firing = pool.columns[:, self.kept] if is_stored else sparse_firing(rules, data)
        return refitted(rules, firing, data)


class _RefittedModel(Subset):
    """The same for parts of any kind, through a model of the subset."""

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        rows = self.pool.sample if self.pool.is_sample(data) else self.pool.data
        return refitted_model(super().to_model(), rows).outputs(data)

    def to_model(self) -> fl.FuzzyModel:
        return refitted_model(super().to_model(), self.pool.data)


class _RefittedSum(Subset):
    """A sum, without the rules that the refit on the pool's sample leaves no effect."""

    def __init__(self, pool: Pool, kept: np.ndarray) -> None:
        self._on_sample, stay = refitted_sum(pool.model.subset(kept.tolist()), pool.sample)
        super().__init__(pool, kept[stay])

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return (self._on_sample if self.pool.is_sample(data) else self._on_all).outputs(data)

    def to_model(self) -> fl.FuzzyModel:
        return self._on_all

    @cached_property
    def _on_all(self) -> fl.FuzzyModel:
        if self.pool.sample is self.pool.data:
            return self._on_sample
        return refitted_sum(super().to_model(), self.pool.data)[0]
