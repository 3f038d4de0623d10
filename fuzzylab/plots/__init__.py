"""Plots of models and fronts. Each draws into `ax` (by default a new figure's) and returns it."""

from importlib import import_module
from typing import Any

_HOMES = {
    "fronts": ("plot_convergence", "plot_front"),
    "partitions": ("plot_partition",),
    "predictions": ("plot_predictions",),
    "relevance": ("plot_planes", "plot_quartiles", "plot_spectrum"),
    "responses": ("plot_importance", "plot_response"),
    "rules": ("plot_rules",),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
