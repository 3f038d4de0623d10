"""FH-GBML: Pittsburgh evolution of rule sets, with Michigan steps."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"triangle_rule_sets": fl.Lazy(".encoding:TriangleRuleSets")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return {
        "swap_rules": fl.Lazy(".operators:SwapRules"),
        "redraw_conditions": fl.Lazy(".operators:RedrawConditions"),
        "michigan_step": fl.Lazy(".operators:MichiganStep"),
    }


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {"percent_won": fl.Lazy(".rule_set:percent_won")}


@fl.hookimpl
def fuzzylab_loops() -> dict[str, Any]:
    return {"pittsburgh": fl.Lazy(".loop:Pittsburgh")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "fh_gbml": fl.Algorithm(
            description="FH-GBML: evolves sets of ten rules, and replaces each set's worst rules.",
            tasks=("classification",),
            encoding="triangle_rule_sets",
            mate="swap_rules",
            mutate="redraw_conditions",
            parents="tournament",
            loop="pittsburgh",
            objectives="percent_won",
            estimate="penalised_error",
            allow_constant=False,
            population_size=200,
            evaluations=200 + 1000 * 199,
            crossover_rate=0.9,
            mutation_rate=1.0,  # every child; `redraw_rate` is the chance for each condition
        )
    }
