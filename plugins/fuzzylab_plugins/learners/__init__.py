"""Four classic regression learners, two linguistic and two scatter, whose models invite pruning."""

from typing import Any

import fuzzylab as fl

_DESCRIPTIONS = {
    "nefprox": "A rule for each occupied cell, then error-driven moves of the shared labels.",
    "l_irl": "Takes the best linguistic rule for the uncovered rows, until none is left.",
    "s_irl": "As l_irl, but an evolution strategy shapes each rule's own triangles.",
    "fasart": "Fuzzy ARTMAP: each box of like rows with like targets becomes a rule.",
}


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    learners = {name: fl.Lazy(f".{name}:{name}") for name in _DESCRIPTIONS}
    return {**learners, "hedged": fl.Lazy(".hedging:hedged")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        name: fl.Algorithm(
            # Unused until a wrapper such as `hedged` is the rule_learner: it then wraps this one.
            fl.Algorithm(learner=name),
            description=description,
            tasks=("regression",),
            encoding=None if name == "fasart" else "uniform_partitions",
            rule_learner=name,
            objectives=("mse", "rules"),
            estimate="penalised_error",
            ranking="ols",
        )
        for name, description in _DESCRIPTIONS.items()
    }
