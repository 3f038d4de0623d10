"""Marking an objective as an interpretability index."""

from fuzzylab.posthoc.indices import QUADRANTS, index, names

__all__ = ["QUADRANTS", "index", "names"]
