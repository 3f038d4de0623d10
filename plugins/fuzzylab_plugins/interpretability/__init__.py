"""Interpretability indices, each an objective."""

from typing import Any

import fuzzylab as fl

_NAMES = {
    "complexity": ("rules", "conditions", "variables", "labels"),
    "rule_semantics": ("inconsistency", "cofiring", "rmi"),
    "partition_semantics": (
        "coverage",
        "normality",
        "distinguishability",
        "complementarity",
        "gm3m",
    ),
}


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {
        name: fl.Lazy(f".{module}:{name}") for module, names in _NAMES.items() for name in names
    }
