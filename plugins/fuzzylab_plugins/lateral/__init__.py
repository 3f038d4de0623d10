"""Lateral tuning of labels, with rule selection."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"shifted_labels": fl.Lazy(".encoding:ShiftedLabels")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return {"pcblx_hux": fl.Lazy(".crossover:PcblxHux")}


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {"tuning_error": fl.Lazy(".objective:TuningError")}


@fl.hookimpl
def fuzzylab_tuners() -> dict[str, Any]:
    return {"lateral": fl.Lazy(".tuner:lateral")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "lateral_tuning": fl.Algorithm(
            description="CHC moves the labels and selects the rules of `model`, or of `pool`.",
            encoding="shifted_labels",
            mate="pcblx_hux",
            loop="chc",
            sampler="fixed",
            objectives=("tuning_error",),
            population_size=50,
            evaluations=15_000,
            crossover_rate=1.0,
            search_rows=5_000,
            allow_constant=False,
            pick_tolerance=0.0,
        )
    }
