"""EGLFP's speed-ups: learn the rules from fewer rows, score them on fewer rows, or both."""

from typing import Any

import fuzzylab as fl

_WINNERS: dict[str, Any] = {
    "rule_learner": "winning_examples",
    "classification": {"learner": "ishibuchi"},
}


@fl.hookimpl
def fuzzylab_samplers() -> dict[str, Any]:
    return {
        "all": fl.Lazy(".samplers:all_rows"),
        "by_error": fl.Lazy(".samplers:ByError"),
        "random": fl.Lazy(".samplers:Random"),
    }


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {"winning_examples": fl.Lazy(".winners:WinningExamples")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "eglfp_p1": fl.Algorithm(
            "eglfp", description="EGLFP that learns rules from the winning examples.", **_WINNERS
        ),
        "eglfp_p2_1": fl.Algorithm(
            "eglfp", description="EGLFP scored on rows drawn by their error.", sampler="by_error"
        ),
        "eglfp_p2_2": fl.Algorithm(
            "eglfp", description="EGLFP scored on random rows.", sampler="random"
        ),
        "eglfp_fast": fl.Algorithm(
            "eglfp",
            description="EGLFP for large tables: winning examples, scored on random rows.",
            sampler="random",
            refresh_period=40,
            **_WINNERS,
        ),
    }
