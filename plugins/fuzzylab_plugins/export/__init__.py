"""Exporters: a model for fuzzylite, for MATLAB and Octave, and as a LaTeX table."""

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_exporters() -> dict[str, fl.Lazy]:
    return {name: fl.Lazy(f".{name}:{name}") for name in ("fis", "fll", "latex")}
