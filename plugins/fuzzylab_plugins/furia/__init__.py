"""FURIA: unordered rules, grown as RIPPER does and then made fuzzy."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {
        "furia": fl.Lazy(".learner:furia"),
        "unordered_ripper": fl.Lazy(".ripper:unordered_ripper"),
    }


@fl.hookimpl
def fuzzylab_consequents() -> dict[str, Any]:
    return {"stretchable_class": fl.Lazy(".stretching:StretchableClass")}


@fl.hookimpl
def fuzzylab_combinations() -> dict[str, Any]:
    return {"stretched_vote": fl.Lazy(".stretching:StretchedVote")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "furia": fl.Algorithm(
            description="FURIA: RIPPER's rules for each class, with fuzzy edges and stretching.",
            tasks=("classification",),
            rule_learner="furia",
            objectives=("percent_correct", "rules"),
            estimate="penalised_error",
            ranking="ols",
        )
    }
