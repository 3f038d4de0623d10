"""Generational schemes."""

from typing import Any

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_loops() -> dict[str, Any]:
    return {"mu_plus_lambda": fl.Lazy(".mu_plus_lambda:mu_plus_lambda")}
