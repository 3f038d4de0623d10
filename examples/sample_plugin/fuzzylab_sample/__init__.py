"""A sample plugin. This module is imported whenever fuzzylab lists names, so it stays light."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_encodings() -> dict[str, Any]:
    return {"quantile_partitions": fl.Lazy(".search:QuantilePartitions")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, Any]:
    return {"recount": fl.Lazy(".search:recount")}


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {"tail_error": fl.Lazy(".measures:tail_error")}


@fl.hookimpl
def fuzzylab_relevance_measures() -> dict[str, Any]:
    return {"support": fl.Lazy(".measures:support")}


@fl.hookimpl
def fuzzylab_algorithms() -> dict[str, Any]:
    return {
        "quantile_search": fl.Algorithm(
            "eglfp",
            description="Searches the number of labels alone, with peaks at the quantiles.",
            encoding="quantile_partitions",
            mate=None,
            mutate="recount",
            mutation_rate=1.0,
            evaluations=2_000,
        )
    }
