"""Choosing among a model's rules: by search over subsets, or by a relevance ranking."""

from typing import Any

import fuzzylab as fl


def _lazy(module: str, *names: str) -> dict[str, Any]:
    return {name: fl.Lazy(f".{module}:{name}") for name in names}


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"rule_subset": fl.Lazy(".encoding:RuleSubsets")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return _lazy("operators", "hux", "bit_flip") | _lazy("spea2", "spea2")


@fl.hookimpl
def fuzzylab_samplers() -> dict[str, Any]:
    return {"fixed": fl.Lazy(".sampling:Fixed")}


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {
        "rel_ra": fl.Lazy(".objectives:RelevanceLost"),
        "rel_rb": fl.Lazy(".objectives:WeaknessKept"),
    }


@fl.hookimpl
def fuzzylab_rule_selectors() -> dict[str, Any]:
    by_ranking = _lazy("prefixes", "gap", "threshold", "forward", "backward", "subgroups")
    return by_ranking | _lazy("search", "spea2")


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "rule_subset": fl.Algorithm(
            description="SPEA2 over subsets of the rules of `model`, or of the learner `pool`.",
            encoding="rule_subset",
            mate="hux",
            mutate="bit_flip",
            select="spea2",
            parents="tournament",
            sampler="fixed",
            estimate="penalised_error",
            crossover_rate=0.5,
            mutation_rate=0.9,
            allow_constant=False,
            # Selection fits no consequent, so a rule costs less than in a learner's estimate.
            regression={"objectives": ("mse", "rules"), "size_penalty": 1, "pick_tolerance": 0.02},
            several_outputs={"objectives": ("rse", "rules")},
            # With no learner to run again, this is the penalised 1 - F, which minds rare classes.
            classification={"objectives": ("f_score", "rules"), "estimate": "relearnt_error"},
        )
    }
