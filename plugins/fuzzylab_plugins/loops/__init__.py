"""Generational schemes."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_loops() -> dict[str, Any]:
    return {name: fl.Lazy(f".{name}:{name}") for name in ("mu_plus_lambda", "chc")}
