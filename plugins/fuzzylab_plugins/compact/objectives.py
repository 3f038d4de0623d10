"""The error that `compact` searches by, and picks by."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import mean_errors
from fuzzylab_plugins.compact.encoding import ShortRuleBase, checked
from fuzzylab_plugins.compact.genome import without_rules
from fuzzylab_plugins.compact.scoring import Scorer


def charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """A short rule base's error on the search's rows, raised by charges for size and for gaps.

    It is a mean squared error (relative to the variance, for several outputs) or a log loss.
    """
    if not candidate.n_rules and not isinstance(encoding, ShortRuleBase):
        return _error_of_else(candidate)
    return _error(candidate, checked(encoding, "charged_error").search)


def final_charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """`charged_error` on the rows of the last tuning, which on a large table are many more."""
    if not candidate.n_rules and not isinstance(encoding, ShortRuleBase):
        return _error_of_else(candidate)
    return _error(candidate, checked(encoding, "final_charged_error").final)


_OWN_ROWS = {"sampler": "it draws its own rows, as many as search_rows says"}
charged_error.refuses = _OWN_ROWS  # type: ignore[attr-defined]


def _error(candidate: fl.Candidate, scorer: Scorer) -> float:
    genome = without_rules(scorer.fitting.n_poles) if candidate.genome is None else candidate.genome
    return scorer.fitting.as_error(scorer.score(genome))


def _error_of_else(candidate: fl.Candidate) -> float:
    """For a table with nothing to learn, where a run builds no encoding."""
    data = candidate.data
    if data.schema.classes:
        return abs(float(np.log(data.baseline[data.y]) @ data.weights)) / data.n_rows
    return float(mean_errors(data.baseline[:, None], data.targets, data.weights).mean())
