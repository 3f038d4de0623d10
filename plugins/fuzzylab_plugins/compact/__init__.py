"""`compact`: a search over few short rules, each candidate tuned by Levenberg-Marquardt."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {
        "short_rule_base": fl.Lazy(".encoding:ShortRuleBase"),
        "short_linear_rules": fl.Lazy(".first_order:ShortLinearRules"),
    }


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return {
        "guided_edit": fl.Lazy(".operators:guided_edit"),
        "graft": fl.Lazy(".operators:graft"),
        "levenberg_marquardt": fl.Lazy(".operators:LevenbergMarquardt"),
        "best_of_each_size": fl.Lazy(".selection:best_of_each_size"),
        "favour_best": fl.Lazy(".selection:favour_best"),
    }


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {
        "charged_error": fl.Lazy(".objectives:charged_error"),
        "final_charged_error": fl.Lazy(".objectives:final_charged_error"),
    }


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "compact": fl.Algorithm(
            description="A dozen short rules that add up, each true of its rows: the default.",
            encoding="short_rule_base",
            mate="graft",
            mutate="guided_edit",
            tune="levenberg_marquardt",
            select="best_of_each_size",
            parents="favour_best",
            objectives=("charged_error", "rules"),
            estimate="final_charged_error",
            evaluations=100,
            population_size=20,
            crossover_rate=0.01,
            mutation_rate=0.4,
            patience=8,
            pick_tolerance=0.0,
        ),
        "tsk": fl.Algorithm(
            "compact",
            description="A few short rules that each add a sparse linear formula.",
            tasks=("regression",),
            encoding="short_linear_rules",
        ),
    }
