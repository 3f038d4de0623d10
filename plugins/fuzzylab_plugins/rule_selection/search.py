"""The selector that runs a search."""

from typing import Any

import fuzzylab as fl

_SEARCH = fl.Part("algorithm", "rule_subset")
_FITS_A_RULE, _FEWEST_FITS, _MOST_FITS = 40, 200, 1_000


def spea2(
    model: fl.FuzzyModel, data: fl.Dataset, *, seed: int = 0, search: Any = _SEARCH
) -> fl.Front:
    """A multi-objective search over subsets. It takes every option of `rule_subset`."""
    options = _for_a_sum(model, search) if model.adds_up else {}
    return fl.evolve(fl.build_toolbox(search, data, model=model, random_state=seed, **options))


def _for_a_sum(model: fl.FuzzyModel, search: Any) -> dict[str, Any]:
    """The defaults that differ where rules add up, unless the user chose otherwise."""
    if getattr(search, "name", None) != "rule_subset":
        return {}
    options: dict[str, Any] = {}
    if search.options.get("refit") is not False:  # each evaluation is a fit, of few rules
        options["evaluations"] = min(max(_FITS_A_RULE * model.n_rules, _FEWEST_FITS), _MOST_FITS)
    if model.schema.classes and not {"objectives", "estimate"} & {*search.given}:
        # An effect moves the chances of many rows, and the class of few.
        options |= {"objectives": ("log_loss", "rules"), "estimate": "penalised_log_loss"}
        options["pick_tolerance"] = 0.01
    return {name: value for name, value in options.items() if name not in search.given}
