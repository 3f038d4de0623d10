"""FARC-HD: mined association rules, screened, then selected and tuned."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"integer_partitions": fl.Lazy(".partitions:IntegerPartitions")}


@fl.hookimpl
def fuzzylab_rule_learners() -> dict[str, Any]:
    return {
        "association_rules": fl.Lazy(".mining:association_rules"),
        "prescreened": fl.Lazy(".prescreening:prescreened"),
    }


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {"farc_fitness": fl.Lazy(".fitness:FarcFitness")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "farc_hd": fl.Algorithm(
            "lateral_tuning",
            description="FARC-HD: mines short association rules, screens them, and tunes the rest.",
            tasks=("classification",),
            partitioning="integer_partitions",
            pool="prescreened",
            objectives=("farc_fitness",),
            round_edges=False,
        )
    }
