"""The error to expect on unseen rows, from the training rows alone."""

from functools import cached_property
from itertools import islice
from math import ceil
from types import SimpleNamespace
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import split_rows, usual_error
from fuzzylab_plugins.accuracy.classes import f_score, log_loss, percent_wrong
from fuzzylab_plugins.accuracy.errors import mse, rse

_FOLDS = 5
_ENOUGH_HELD_OUT = 1_000
_ROWS_A_RULE = 100  # with this many, overfitting is too slight to be worth measuring
_SHARE_OF_WRONG_ROWS = 1 / 8  # turns a relative penalty into one on a rate that can be zero
_ERRORS = {"mse": mse, "rse": rse, "f_score": lambda candidate: 1 - f_score(candidate)}


def penalised_error(candidate: fl.Candidate, *, size_penalty: float = 2.0) -> float:
    """Training error, raised by the rules and labels over the number of rows.

    The error is `mse`, `rse` for several outputs, and the share of wrong rows for classes.
    """
    check_number("size_penalty", size_penalty, 0)
    classes = candidate.data.schema.classes
    error = percent_wrong(candidate) / 100 if classes else _error(candidate)
    return _penalised(error, size_penalty * (candidate.n_rules + candidate.n_labels), candidate)


def penalised_log_loss(candidate: fl.Candidate, *, size_penalty: float = 2.0) -> float:
    """Log loss, with `size_penalty` a rule added to its total over the rows."""
    check_number("size_penalty", size_penalty, 0)
    return log_loss(candidate) + size_penalty * candidate.n_rules / candidate.data.n_rows


penalised_log_loss.unit = lambda task: "log loss"  # type: ignore[attr-defined]


class RelearntError:
    """Error when the rules are learnt again without the rows that score them, plus a label penalty.

    The error is `mse`, `rse` for several outputs, and 1 - `f_score` for classes.
    """

    def __init__(
        self, data: fl.Dataset, seed: int, evaluator: Any = None, *, size_penalty: float = 2.0
    ) -> None:
        check_number("size_penalty", size_penalty, 0)
        if evaluator is None:
            raise SettingError("'relearnt_error' serves as the estimate, not as an objective.")
        self.data, self.evaluator = data, evaluator
        self.seed, self.size_penalty = seed, size_penalty

    def __call__(self, candidate: fl.Candidate) -> float:
        error, size = _error(candidate), candidate.n_labels
        optimism = self._optimism(candidate)
        if optimism is None:
            optimism, size = 0.0, size + candidate.n_rules
        return _penalised(error + max(optimism, 0.0), self.size_penalty * size, candidate)

    def _optimism(self, candidate: fl.Candidate) -> float | None:
        """How much worse the held-out rows fare under rules that have not seen them."""
        learner, n_rows = self.evaluator.learner, self.data.n_rows
        if learner is None or not 0 < n_rows < candidate.n_rules * _ROWS_A_RULE:
            return None
        grid = self.evaluator.encoding.decode(candidate.genome)
        folds, held_out = self._folds
        try:
            unseen = [learner(rest, grid).outputs(fold) for rest, fold in folds]
        except TooManyRules:
            return None
        seen = candidate.outputs.take(held_out.rows, axis=1)
        return _error_of(np.hstack(unseen), held_out) - _error_of(seen, held_out)

    @cached_property
    def _folds(self) -> tuple[list[tuple[fl.Dataset, fl.Dataset]], Any]:
        """(the other rows, a fold) until enough rows are held out; and those rows together."""
        data = self.data
        n_folds = min(_FOLDS, int(np.count_nonzero(data.weights)))
        n_needed = ceil(_ENOUGH_HELD_OUT / ceil(data.n_rows / n_folds))
        splits = list(islice(split_rows(data, n_folds, self.seed), n_needed))
        pairs = [(data.take(rest), data.take(fold)) for rest, fold in splits]
        return pairs, data.take(np.concatenate([fold for _, fold in splits]))


def _error(candidate: fl.Candidate) -> float:
    return _ERRORS[usual_error(candidate.data.schema)](candidate)


def _error_of(outputs: np.ndarray, data: fl.Dataset) -> float:
    return _error(fl.Candidate(SimpleNamespace(outputs=lambda _: outputs), data))


def _penalised(error: float, parameters: float, candidate: fl.Candidate) -> float:
    load = parameters / candidate.data.n_rows
    return error + load * (_SHARE_OF_WRONG_ROWS if candidate.data.schema.classes else error)
