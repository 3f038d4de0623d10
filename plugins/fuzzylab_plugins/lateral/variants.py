"""Genomes of one model, scored by the kernel if it knows the parts, and else as models."""

from functools import cached_property
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.lateral import kernels, packing
from fuzzylab_plugins.lateral.labels import Labels
from fuzzylab_plugins.lateral.measures import Measures, Truths, measured, truths

_NO_OUTPUTS = np.zeros((0, 0))


class Scorer:
    """It keeps what it has prepared of the latest rows."""

    def __init__(self, labels: Labels, n_rows: int) -> None:
        self.labels, self.model = labels, labels.model
        self.rules = packing.packed_rules(labels) if packing.has_kernel(labels, n_rows) else None
        self._latest: tuple[Any, ...] = (None,)

    @property
    def has_kernel(self) -> bool:
        return self.rules is not None

    def prepared(self, data: fl.Dataset) -> tuple[Truths, packing.Table | None]:
        latest = self._latest  # read once, since threads share it
        if latest[0] is not data:
            kept = truths(self.model, data)
            table = self.rules and packing.packed_table(self.model, data, kept)
            latest = self._latest = data, kept, table
        return latest[1:]

    def run(self, genomes: np.ndarray, data: fl.Dataset, outputs: np.ndarray) -> np.ndarray:
        measures, labels = np.zeros((len(Measures._fields), len(genomes))), self.labels
        table = self.prepared(data)[1]
        kernels.measure(genomes, labels.moves, labels.edges, self.rules, table, measures, outputs)
        return measures


class Variant:
    """The rule base of one genome."""

    def __init__(self, scorer: Scorer, genome: np.ndarray) -> None:
        self.scorer, self.genome = scorer, genome
        self.positions = np.flatnonzero(self.genome[: scorer.model.n_rules] > 0.5)
        self.n_rules = len(self.positions)

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        if not self.scorer.has_kernel:
            return self.to_model().outputs(data)
        outputs = np.empty(data.targets.shape)
        self.scorer.run(self.genome[None], data, outputs)
        return outputs

    def to_model(self) -> fl.FuzzyModel:
        return self._model

    @cached_property
    def _model(self) -> fl.FuzzyModel:
        return self.scorer.labels.moved(self.genome[self.scorer.model.n_rules :], self.positions)


class Variants:
    """A batch of genomes.

    Attributes:
        kept: genomes x rules, true for each rule that stays.
    """

    def __init__(self, scorer: Scorer, genomes: np.ndarray) -> None:
        self.scorer, self.genomes = scorer, genomes
        self.kept = genomes[:, : scorer.model.n_rules] > 0.5
        self.n_rules = self.kept.sum(axis=1)

    def __getitem__(self, position: int) -> Variant:
        return Variant(self.scorer, self.genomes[position])

    def measures(self, data: fl.Dataset) -> Measures:
        if self.scorer.has_kernel:
            return Measures(*self.scorer.run(self.genomes, data, _NO_OUTPUTS))
        before, lines = self.scorer.prepared(data)[0], []
        for position, kept in enumerate(self.kept):
            own = Truths(*(part[kept] for part in before)) if len(before.are_met) else None
            lines.append(measured(self[position].to_model(), data, own))
        return Measures(*np.array(lines).T.copy())
