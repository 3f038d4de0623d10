"""Objectives that measure error, on the training rows and as expected on unseen ones."""

from typing import Any

import fuzzylab as fl

_NAMES = {
    "errors": ("mse", "half_mse", "rmse", "mae", "rse", "rae"),
    "classes": ("percent_correct", "percent_wrong", "f_score", "log_loss"),
    "unseen": ("penalised_error", "penalised_log_loss"),
}


@fl.hookimpl
def fuzzylab_objectives() -> dict[str, Any]:
    return {
        name: fl.Lazy(f".{module}:{name}") for module, names in _NAMES.items() for name in names
    } | {"relearnt_error": fl.Lazy(".unseen:RelearntError")}
