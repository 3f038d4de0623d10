"""Interpretability indices: the registered objectives that name their `quadrant`."""

import warnings
from collections.abc import Callable
from typing import Any

from fuzzylab.errors import Notice, PluginError, check_choice
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin import registry
from fuzzylab.plugin.binding import bind_component
from fuzzylab.pruning.ranking import encoded_for
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.evaluator import score

QUADRANTS = ("rule complexity", "partition complexity", "rule semantics", "partition semantics")


def index[Objective](quadrant: str) -> Callable[[Objective], Objective]:
    """Mark an objective as an index, which `interpretability` then reports."""
    check_choice("quadrant", quadrant, QUADRANTS)

    def mark(objective: Objective) -> Objective:
        objective.quadrant = quadrant  # type: ignore[attr-defined]
        return objective

    return mark


def names() -> list[str]:
    """The registered indices, quadrant by quadrant."""
    quadrants = {}
    for name in registry.names("objective"):
        try:
            objective = registry.get("objective", name)
        except PluginError as error:
            warnings.warn(f"{error} It was skipped.", Notice, 3)
        else:
            inner = getattr(objective, "func", None)  # see through functools.partial
            quadrants[name] = getattr(objective, "quadrant", getattr(inner, "quadrant", None))
    return [name for quadrant in QUADRANTS for name, its in quadrants.items() if its == quadrant]


def interpretability(model: FuzzyModel, X: Any) -> dict[str, float]:
    """Every index of a model, by name. Those that depend on data are measured on the rows X."""
    data = encoded_for(model, X, None)
    candidate = Candidate(model, data)
    return {
        name: score(name, bind_component("objective", name, {}, data=data), candidate)
        for name in names()
    }
