"""Plots of models and fronts. Each draws into `ax` (by default a new figure's) and returns it."""

lazy from fuzzylab.plots.fronts import plot_convergence, plot_front
lazy from fuzzylab.plots.partitions import plot_partition
lazy from fuzzylab.plots.predictions import plot_predictions
lazy from fuzzylab.plots.relevance import plot_planes, plot_quartiles, plot_spectrum
lazy from fuzzylab.plots.responses import plot_importance, plot_response
lazy from fuzzylab.plots.rules import plot_rules

__all__ = [
    "plot_convergence",
    "plot_front",
    "plot_importance",
    "plot_partition",
    "plot_planes",
    "plot_predictions",
    "plot_quartiles",
    "plot_response",
    "plot_rules",
    "plot_spectrum",
]
