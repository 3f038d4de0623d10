"""The fitness of lateral tuning."""

from functools import cached_property
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.lateral.encoding import ShiftedLabels
from fuzzylab_plugins.lateral.measures import Measures, measured
from fuzzylab_plugins.lateral.variants import Variants

_FAULT = 1e6


class TuningError:
    """The relative squared error; for classes the share of wrong rows, or a sum's log loss.

    Among equally many wrong rows, the Brier score decides. A rule of a sum that has become untrue
    outweighs any error, and so does the loss of all rules that have labels.
    """

    def __init__(self, encoding: Any) -> None:
        self.encoding = encoding

    def __call__(self, candidate: fl.Candidate) -> float:
        data, is_own = candidate.data, isinstance(self.encoding, ShiftedLabels)
        # A table with nothing to learn gets no encoding, and the model without rules.
        if candidate.genome is None or not (is_own or candidate.n_rules):
            measures = Measures(*np.c_[measured(candidate.model, data)])
            return _error(measures, data, candidate.model.adds_up).item()
        return self.many(self._checked.decode_many([candidate.genome]), data).item()

    def many(self, batch: Variants, data: fl.Dataset) -> np.ndarray:
        have_labels, measures = self._have_labels, batch.measures(data)
        faults = measures.untrue
        if have_labels.any():
            faults = faults + ~(batch.kept & have_labels).any(axis=1)
        errors = _error(measures, data, self.encoding.model.adds_up)
        return errors + faults * _FAULT * (1 + errors)

    @property
    def _checked(self) -> ShiftedLabels:
        if not isinstance(self.encoding, ShiftedLabels):
            raise SettingError("'tuning_error' works with the encoding 'shifted_labels' alone.")
        return self.encoding

    @cached_property
    def _have_labels(self) -> np.ndarray:
        model = self._checked.model
        return np.array([bool(model.subset([r]).partitions) for r in range(model.n_rules)])


def _error(measures: Measures, data: fl.Dataset, adds_up: bool) -> np.ndarray:
    loss = measures.loss / data.n_rows
    if adds_up or not data.schema.classes:
        return loss
    return (data.n_rows - measures.right + loss / 2) / data.n_rows  # a Brier score is at most 2
