"""EGLFP: NSGA-II evolves strong partitions, and a rule learner derives each one's rules."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {
        "strong_partitions": fl.Lazy(".encoding:StrongPartitions"),
        "uniform_partitions": fl.Lazy(".uniform:UniformPartitions"),
    }


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {"wang_mendel": fl.Lazy(".wang_mendel:wang_mendel")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return {
        **{
            name: fl.Lazy(f".operators:{name}")
            for name in ("cpcx", "cam", "granularity", "fusion", "fission")
        },
        "nsga2": fl.Lazy(".selection:nsga2"),
        "tournament": fl.Lazy(".selection:tournament"),
    }


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "eglfp": fl.Algorithm(
            description="Evolves the partitions, and derives full-length rules from the data.",
            encoding="strong_partitions",
            mate="cpcx",
            mutate=("cam", "granularity"),
            mutation_rate=0.4,
            search_rules=50,
            select="nsga2",
            parents="tournament",
            estimate="relearnt_error",
            regression={"rule_learner": "wang_mendel", "objectives": ("mse", "rules")},
            several_outputs={"objectives": ("rse", "rules")},
            classification={
                "rule_learner": "ishibuchi",
                "objectives": ("f_score", "rules"),
                "short_rules": "never",
                "max_cells": 1000,
                "min_support": 0.1,
                "weigh_classes": False,  # the F-score carries the class weights already
            },
        ),
        "wang_mendel": fl.Algorithm(
            description="One rule for each occupied cell of uniform partitions: the baseline.",
            tasks=("regression",),
            encoding="uniform_partitions",
            rule_learner="wang_mendel",
            objectives=("mse", "rules"),
            estimate="penalised_error",
            ranking="ols",
        ),
    }
