"""Chi's classifier, with rule weights."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {"chi": fl.Lazy(".learner:chi")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "chi": fl.Algorithm(
            description="Chi-RW: each row proposes the rule of its strongest labels.",
            tasks=("classification",),
            encoding="placed_partitions",
            placement="uniform",
            rule_learner="chi",
            objectives=("percent_correct", "rules"),
            estimate="penalised_error",
            ranking="ols",
        )
    }
