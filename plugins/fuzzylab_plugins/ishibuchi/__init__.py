"""Ishibuchi's fuzzy classifier: rules with a certainty factor, and their genetic selection."""

from typing import Any

import fuzzylab as fl


def _lazy(path: str) -> fl.Lazy:
    return fl.Lazy(f"{__name__}.{path}")


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {"ishibuchi": _lazy("learner:Ishibuchi")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "ishibuchi": fl.Algorithm(
            description="A rule with a certainty factor for each cell that the rows touch.",
            tasks=("classification",),
            encoding="uniform_partitions",
            labels=3,
            rule_learner="ishibuchi",
            objectives=("f_score", "rules"),
            ranking="ols",
        ),
    }
