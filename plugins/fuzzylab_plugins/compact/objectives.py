"""The error that `compact` searches by, and picks by."""

from typing import Any

import fuzzylab as fl
from fuzzylab_plugins.compact.encoding import checked
from fuzzylab_plugins.compact.fitting import Fitting
from fuzzylab_plugins.compact.genome import without_rules


def charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """A short rule base's error on the search's rows, raised by charges for size and for gaps.

    It is a mean squared error (relative to the variance, for several outputs) or a log loss.
    """
    return _error(candidate, checked(encoding, "charged_error").search)


def final_charged_error(candidate: fl.Candidate, *, encoding: Any) -> float:
    """`charged_error` on the rows of the last tuning, which on a large table are many more."""
    return _error(candidate, checked(encoding, "final_charged_error").final)


def _error(candidate: fl.Candidate, fitting: Fitting) -> float:
    genome = without_rules(fitting.n_poles) if candidate.genome is None else candidate.genome
    return fitting.as_error(fitting.score(genome))
