"""Interval type-2 fuzzy sets, and their reduction by Karnik and Mendel."""

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_conditions() -> dict[str, fl.Lazy]:
    return {
        "interval_labels": fl.Lazy(".sets:IntervalLabels"),
        "uncertain_centre": fl.Lazy(".sets:UncertainCentre"),
        "uncertain_sd": fl.Lazy(".sets:UncertainSd"),
    }


@fl.hookimpl
def fuzzylab_combinations() -> dict[str, fl.Lazy]:
    return {"karnik_mendel": fl.Lazy(".reduction:KarnikMendel")}
