"""Objectives on the relevance of the rules that a subset keeps."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab.kit import measured
from fuzzylab_plugins.rule_selection.encoding import RuleSubsets

_MEASURE = fl.Part("relevance", "pqr")


class _OnRelevance:
    def __init__(self, data: fl.Dataset, encoding: Any = None, *, measure: Any = _MEASURE) -> None:
        if not isinstance(encoding, RuleSubsets) or measure is None:
            raise SettingError("rel_ra and rel_rb need the encoding 'rule_subset' and a measure.")
        known = encoding.relevance
        self.values = measured(measure, encoding.model, data) if known is None else known
        if self.values.min(initial=0) < 0:
            raise SettingError("rel_ra and rel_rb need a measure whose values are not negative.")
        self.total, self.largest = self.values.sum(), self.values.max(initial=0)

    def kept(self, candidate: fl.Candidate) -> np.ndarray:
        return self.values[candidate.rules.kept if candidate.n_rules else []]


class RelevanceLost(_OnRelevance):
    """RelRA: the dropped rules' share of all relevance."""

    def __call__(self, candidate: fl.Candidate) -> float:
        return max(0.0, 1 - self.kept(candidate).sum() / self.total) if self.total else 0.0


class WeaknessKept(_OnRelevance):
    """RelRB: how far the kept rules fall short of the most relevant rule, on average."""

    def __call__(self, candidate: fl.Candidate) -> float:
        kept = self.kept(candidate)
        if not (len(kept) and self.largest):
            return 0.0
        return max(0.0, 1 - kept.sum() / len(kept) / self.largest)
