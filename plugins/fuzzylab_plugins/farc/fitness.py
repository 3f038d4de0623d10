"""FARC-HD's fitness."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError, check_number

_FOR_A_GAP = 5.0  # points of accuracy, for a row or a class that has no rule


class FarcFitness:
    """Accuracy in percent, less charges for rules, and for rows and classes without a rule.

    Args:
        rule_charge: δ in δ·R₀ / (R₀ - R + 1), for R of the R₀ rules.
    """

    maximize = True

    def __init__(self, data: fl.Dataset, encoding: Any, *, rule_charge: float = 0.15) -> None:
        check_number("rule_charge", rule_charge, 0)
        self.encoding, self.present = encoding, data.targets @ data.weights > 0
        self.refusal = ""  # it waits, since a table with nothing to learn gets no encoding
        if not isinstance(encoding, fl.registry.get("encoding", "shifted_labels")):
            self.refusal = "'farc_fitness' works with the encoding 'shifted_labels' alone."
        elif not data.schema.classes:
            self.refusal = "'farc_fitness' is for classification, not regression."
        else:
            n_rules = encoding.model.n_rules
            self.charges = rule_charge * n_rules / np.arange(n_rules + 1, 0, -1)
            self.classes = encoding.model.definition.consequents.argmax(axis=1)

    def __call__(self, candidate: fl.Candidate) -> float:
        if self.refusal and candidate.n_rules:
            raise SettingError(self.refusal)
        if self.refusal or candidate.genome is None:  # the model without rules
            return -_FOR_A_GAP * float(candidate.data.n_rows + self.present.sum())
        return self.many(self.encoding.decode_many([candidate.genome]), candidate.data).item()

    def many(self, batch: Any, data: fl.Dataset) -> np.ndarray:
        if self.refusal:
            raise SettingError(self.refusal)
        measures = batch.measures(data)
        return _fitness(
            measures.right, measures.guessed, measures.uncovered, data.n_rows,
            batch.kept, self.classes, self.present, self.charges,
        )  # fmt: skip


@kernel
def _fitness(
    right: Array,
    guessed: Array,
    uncovered: Array,
    n_rows: int,
    kept: Array,
    classes: Array,
    present: Array,
    charges: Array,
) -> Array:
    """A kernel, since on a small table a few NumPy calls would cost as much as the scoring."""
    fitness, lacking = np.empty(len(kept)), present.copy()
    for g in range(len(kept)):
        n_rules, gaps = 0, uncovered[g]
        for r in range(len(classes)):
            n_rules += kept[g, r]
            lacking[classes[r]] &= not kept[g, r]
        for k in range(len(present)):
            gaps += lacking[k]
            lacking[k] = present[k]
        accuracy = 100 * (right[g] - guessed[g]) / n_rows
        fitness[g] = accuracy - charges[n_rules] - _FOR_A_GAP * gaps
    return fitness
