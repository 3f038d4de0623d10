"""Interval type-2 fuzzy sets, their reduction by Karnik and Mendel, and a tuner of their widths."""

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


@fl.hookimpl
def fuzzylab_tuners() -> dict[str, fl.Lazy]:
    return {"type2": fl.Lazy(".tuning:type2")}
