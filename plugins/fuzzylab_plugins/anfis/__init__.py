"""ANFIS (Jang, IEEE Trans. SMC 23(3), 1993): first-order rules on bells, by hybrid learning."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_conditions() -> dict[str, fl.Lazy]:
    return {"generalised_bell": fl.Lazy(".bell:GeneralisedBell")}


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, fl.Lazy]:
    return {"anfis": fl.Lazy(".learner:anfis"), "small_grid": fl.Lazy(".placement:small_grid")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "anfis": fl.Algorithm(
            description="Linear consequents by least squares, on bells that descend the gradient.",
            tasks=("regression",),
            encoding="uniform_partitions",
            labels=2,
            rule_learner="anfis",
            objectives=("mse", "rules"),
            estimate="penalised_error",
        )
    }
