"""Relevance measures: one value a rule, from the firing matrix."""

import fuzzylab as fl

_MEASURES = {
    "spectral": ("svd", "pqr", "ed", "svd_qr", "tls", "d_svd"),
    "orthogonal": ("ols",),
    "derived": ("c_value", "w1", "w2", "l_value", "w_value"),
}


@fl.hookimpl
def fuzzylab_relevance_measures() -> dict[str, fl.Lazy]:
    return {
        name: fl.Lazy(f".{module}:{name}") for module, names in _MEASURES.items() for name in names
    }
