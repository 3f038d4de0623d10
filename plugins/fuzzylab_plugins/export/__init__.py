"""Exporters: a model as a program that runs alone, for other fuzzy toolkits, and for LaTeX."""

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_exporters() -> dict[str, fl.Lazy]:
    return {name: fl.Lazy(f".{name}:{name}") for name in ("fis", "fll", "latex")} | {
        name: fl.Lazy(f".standalone.{name}:{name}") for name in ("c", "excel", "python", "sql")
    }
