"""The rules that a search over a finished rule base starts from."""

from functools import partial
from typing import Any

from fuzzylab.common.limits import MAX_RULES
from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import SettingError, TooManyRules
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.search.candidate import Candidate


def pooled_model(model: Any, learner: Any, data: Dataset, partitioning: Any) -> FuzzyModel:
    """`model`; or without one, what the learner makes on the first genome of `partitioning`."""
    if isinstance(model, FuzzyModel):
        return model
    if model is not None:
        raise SettingError(f"model must be a FuzzyModel, not {model!r:.60}.")
    if learner is None:
        raise SettingError("This encoding needs rules: give model=, or a rule learner as pool=.")
    grid = partitioning and partitioning.decode(partitioning.population(1)[0])
    if "max_rules" in getattr(learner, "keywords", ()):
        learner = partial(learner, max_rules=None)  # the limit is on subsets, not on the pool
    try:
        rules = learner(data, grid)
        if rules.n_rules > MAX_RULES:
            raise TooManyRules(rules.n_rules)
    except TooManyRules as excess:
        raise SettingError(
            f"{excess.n_rules:,} candidate rules are too many. Use fewer labels or inputs."
        ) from None
    return Candidate(rules, data).model
