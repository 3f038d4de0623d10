"""Small, readable fuzzy rule models from tables, by genetic search."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that `fuzzylab --help` and plugin discovery need no numba or pandas.
_HOMES = {
    "fuzzylab.components": ("Algorithm", "Lazy", "Part", "maximize"),
    "fuzzylab.data.dataset": ("Dataset",),
    "fuzzylab.data.reading": ("Table", "read_table"),
    "fuzzylab.estimators": ("FuzzyClassifier", "FuzzyRegressor"),
    "fuzzylab.evolution.candidate": ("Candidate",),
    "fuzzylab.evolution.front": ("Front",),
    "fuzzylab.evolution.individual": ("Individual",),
    "fuzzylab.evolution.loop": ("evolve",),
    "fuzzylab.evolution.toolbox": ("build_toolbox",),
    "fuzzylab.exporting": ("export",),
    "fuzzylab.hookspecs": ("hookimpl",),
    "fuzzylab.indices": ("interpretability",),
    "fuzzylab.model.explanation": ("Explanation",),
    "fuzzylab.model.fuzzy_model": ("FuzzyModel",),
    "fuzzylab.model.grid": ("Grid", "GridRules"),
    "fuzzylab.model.parsing": ("parse_model",),
    "fuzzylab.model.partition": ("Partition",),
    "fuzzylab.model.rules": ("Labels", "OneOf", "Rule", "Trapezoid"),
    "fuzzylab.model.storage": ("load_model",),
    "fuzzylab.pruning.ranking": ("relevance",),
    "fuzzylab.pruning.selection": ("select_rules",),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
_SUBMODULES = ("errors", "experiments", "plots", "registry", "testing")


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOME_OF[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*_HOME_OF, *_SUBMODULES, "__version__"])
