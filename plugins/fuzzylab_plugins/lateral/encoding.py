"""A genome with a bit for each rule of a model, and a shift for each of its labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import PluginError, SettingError, check_choice
from fuzzylab.kit import encoded_for, pooled_model
from fuzzylab_plugins.lateral.labels import Labels
from fuzzylab_plugins.lateral.variants import Scorer, Variant, Variants

_POOL = fl.Part("rule_learner", None)
_PARTITIONING = fl.Part("encoding", "uniform_partitions")
_BITS_A_SHIFT = 30


class ShiftedLabels:
    """The rules of `model`, or those that the learner `pool` makes once, with movable labels.

    A genome is an array of floats: 0 or 1 a rule, then a gene from 0 to 1 a label, where 0.5
    leaves it in place. The first of a population is the model itself, and the others are random.

    Args:
        partitioning: an encoding; `pool` learns on the partitions of its first genome.
        keep_rules: move the labels, and drop no rule.
        round_edges: give a moved label short decimals, at most a fiftieth of its slope apart.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        model: fl.FuzzyModel | None = None,
        pool: Any = _POOL,
        partitioning: Any = _PARTITIONING,
        keep_rules: bool = False,
        round_edges: bool = True,
    ) -> None:
        check_choice("keep_rules", keep_rules, (True, False))
        check_choice("round_edges", round_edges, (True, False))
        self.model = model = pooled_model(model, pool, data, partitioning)
        self.rng, self.keep_rules, self.n_rules = rng, keep_rules, model.n_rules
        self.most = min(self.n_rules, max_rules or self.n_rules)
        if keep_rules and self.most < self.n_rules:
            raise SettingError(f"keep_rules keeps {self.n_rules} rules, but max_rules is lower.")
        labels = Labels(model, encoded_for(model, data, None), round_edges)
        self.scorer = Scorer(labels, data.n_rows)
        counts = self.n_rules, labels.n_genes
        self.gene_bits = np.repeat([0 if keep_rules else 1, _BITS_A_SHIFT], counts)
        self.original = np.repeat([1.0, 0.5], counts)

    def population(self, n: int) -> list[np.ndarray]:
        genomes = self.rng.random((n, len(self.original)))
        genomes[:, : self.n_rules] = self.keep_rules or genomes[:, : self.n_rules] < 0.5
        genomes[:1] = self.original
        self.repair(genomes)
        return list(genomes)

    def repair(self, genomes: np.ndarray) -> None:
        """Drop rules at random from each genome that has more than `max_rules`."""
        if self.most < self.n_rules:
            bits = genomes[:, : self.n_rules]
            order = (self.rng.random(bits.shape) - bits).argsort(axis=1)
            np.put_along_axis(bits, order[:, self.most :], 0.0, axis=1)

    def stacked(self, genomes: Sequence[np.ndarray]) -> np.ndarray:
        """Genomes x genes, in a new array that kernels can trust."""
        array = np.array(genomes, dtype=float)
        if array.shape[1:] != self.original.shape:
            raise PluginError(f"A genome must be an array of {len(self.original)} numbers.")
        return array

    def decode(self, genome: np.ndarray) -> Variant:
        return Variant(self.scorer, self.stacked([genome])[0])

    def decode_many(self, genomes: Sequence[np.ndarray]) -> Variants:
        return Variants(self.scorer, self.stacked(genomes))

    def is_valid(self, genome: np.ndarray) -> bool:
        if getattr(genome, "shape", None) != self.original.shape:
            return False
        count = np.count_nonzero(genome[: self.n_rules] > 0.5)
        in_bounds = ((genome >= 0) & (genome <= 1)).all()
        return bool(in_bounds and self.keep_rules * self.n_rules <= count <= self.most)

    def finish(self, individuals: Sequence[fl.Individual], evaluator: Any) -> list[fl.Individual]:
        """The model itself is a finalist, and wins a tie, whatever a sample or selection did."""
        return [individuals[0].with_genome(self.original.copy()), *individuals]
