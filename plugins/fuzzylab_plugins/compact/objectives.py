"""The error that `compact` searches by, and picks by."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import mean_errors
from fuzzylab_plugins.compact.encoding import ShortRuleBase, checked
from fuzzylab_plugins.compact.scoring import Scorer

_RULED_OUT = 1e100  # the constant model, where rules must be kept


def charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """A short rule base's error on the search's rows, raised to what unseen rows should give.

    It is a mean squared error or a log loss. A finalist is measured on the rows of its last tuning.
    """
    if not candidate.n_rules and not isinstance(encoding, ShortRuleBase):
        return _error_of_else(candidate)
    finalists = checked(encoding, "charged_error").finalists
    is_final = candidate.genome is not None and candidate.genome.tobytes() in finalists
    return _error(candidate, encoding, encoding.final if is_final else encoding.search)


def final_charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """`charged_error` on the rows of the last tuning, which on a large table are many more."""
    if not candidate.n_rules and not isinstance(encoding, ShortRuleBase):
        return _error_of_else(candidate)
    return _error(candidate, encoding, checked(encoding, "final_charged_error").final)


def _unit(task: str) -> str:
    return "log loss" if task == "classification" else "mse"


final_charged_error.unit = _unit  # type: ignore[attr-defined]
_OWN_ROWS = {"sampler": "it draws its own rows, as many as search_rows says"}
charged_error.refuses = _OWN_ROWS  # type: ignore[attr-defined]


def _error(candidate: fl.Candidate, encoding: ShortRuleBase, scorer: Scorer) -> float:
    if encoding.known.kept and candidate.genome is None:
        return _RULED_OUT
    score = scorer(encoding.empty if candidate.genome is None else candidate.genome)
    error, targets = scorer.sample.loss.mean_error(min(score, 1e30)), encoding.targets
    return error if targets.classes else error * targets.variance + targets.error_of_strays


def _error_of_else(candidate: fl.Candidate) -> float:
    """For a table with nothing to learn, where a run builds no encoding."""
    data = candidate.data
    if data.schema.classes:
        return abs(float(np.log(data.baseline[data.y]) @ data.weights)) / data.n_rows
    return float(mean_errors(data.baseline[:, None], data.targets, data.weights).mean())
