"""The selector that runs a search."""

from typing import Any

import fuzzylab as fl

_SEARCH = fl.Part("algorithm", "rule_subset")


def spea2(
    model: fl.FuzzyModel, data: fl.Dataset, *, seed: int = 0, search: Any = _SEARCH
) -> fl.Front:
    """A multi-objective search over subsets. It takes every option of `rule_subset`."""
    return fl.evolve(fl.build_toolbox(search, data, model=model, random_state=seed))
