"""The selector that runs a search."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.rule_selection.sampling import SEARCH_ROWS

_SEARCH = fl.Part("algorithm", "rule_subset")
_FITS_A_RULE, _FEWEST_FITS, _MOST_FITS = 40, 200, 1_000
_MOST_WORK = 10**11  # fits x rows x effects²


def spea2(
    model: fl.FuzzyModel, data: fl.Dataset, *, seed: int = 0, search: Any = _SEARCH
) -> fl.Front:
    """A multi-objective search over subsets. It takes every option of `rule_subset`."""
    options = _for_a_sum(model, data, search) if model.adds_up else {}
    return fl.evolve(fl.build_toolbox(search, data, model=model, random_state=seed, **options))


def _for_a_sum(model: fl.FuzzyModel, data: fl.Dataset, search: Any) -> dict[str, Any]:
    """The defaults that differ where rules add up, unless the user chose otherwise."""
    if getattr(search, "name", None) != "rule_subset":
        return {}
    options: dict[str, Any] = {}
    if search.options.get("refit") is not False:  # each evaluation is a fit, of few rules
        n_effects = int(np.count_nonzero(model.definition.consequents))
        affordable = _MOST_WORK // (min(data.n_rows, SEARCH_ROWS) * n_effects**2 + 1)
        most = min(_FITS_A_RULE * model.n_rules, _MOST_FITS, affordable)
        options["evaluations"] = max(most, _FEWEST_FITS)
    if model.schema.classes and not {"objectives", "estimate"} & {*search.given}:
        # An effect moves the chances of many rows, and the class of few.
        options |= {"objectives": ("log_loss", "rules"), "estimate": "penalised_log_loss"}
        options["pick_tolerance"] = 0.01
    return {name: value for name, value in options.items() if name not in search.given}
