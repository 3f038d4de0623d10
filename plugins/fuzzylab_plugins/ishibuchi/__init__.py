"""Ishibuchi's fuzzy classifier: rules with a certainty factor, and their genetic selection."""

from typing import Any

import fuzzylab as fl

_PAPER_RULES = {
    "labels": 3,
    "placement": "uniform",
    "rule_weight": "certainty",
    "voting": "winner",
    "balance": True,
    "weigh_classes": True,
    "short_rules": "fallback",
    "max_cells": 2000,
    "min_support": 0.0,
    "n_short_rules": 150,
}
_PAPER_SEARCH = {
    "greedy": False,
    "population_size": 50,
    "evaluations": 50 + 350 * 50,  # every pair is crossed, so a generation has 50 children
    "crossover_rate": 1.0,
    "mutation_rate": 0.2,
    "flips": 4.0,
}


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"placed_partitions": fl.Lazy(".placement:PlacedPartitions")}


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {"ishibuchi": fl.Lazy(".learner:ishibuchi")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "ishibuchi": fl.Algorithm(
            description="A rule with a certainty factor for each cell that the rows touch.",
            tasks=("classification",),
            encoding="placed_partitions",
            placement="uniform",
            rule_learner="ishibuchi",
            objectives=("f_score", "rules"),
            ranking="ols",
            presets={"paper": _PAPER_RULES},
        ),
        "ishibuchi_ga": fl.Algorithm(
            "rule_subset",
            description="Selects among Ishibuchi's rules, for F-score against their number.",
            tasks=("classification",),
            pool="ishibuchi",
            partitioning="placed_partitions",
            weigh_classes=False,  # the F-score weighs them, and a light class still needs rules
            short_rules="always",
            n_short_rules=600,
            max_cells=250,
            min_support=0.05,
            select="nsga2",
            population_size=50,
            evaluations=2000,
            presets={"paper": _PAPER_RULES | _PAPER_SEARCH},
        ),
    }
