"""Plots of models and fronts. Each draws into `ax` (by default a new figure's) and returns it."""

lazy from fuzzylab.plots.chances import plot_calibration, plot_precision_recall, plot_roc
lazy from fuzzylab.plots.fronts import plot_convergence, plot_front
lazy from fuzzylab.plots.partitions import plot_partition
lazy from fuzzylab.plots.predictions import plot_predictions, plot_residuals
lazy from fuzzylab.plots.relevance import plot_planes, plot_quartiles, plot_spectrum
lazy from fuzzylab.plots.responses import plot_importance, plot_response
lazy from fuzzylab.plots.rules import plot_rules

__all__ = [
    "plot_calibration",
    "plot_convergence",
    "plot_front",
    "plot_importance",
    "plot_partition",
    "plot_planes",
    "plot_precision_recall",
    "plot_predictions",
    "plot_quartiles",
    "plot_residuals",
    "plot_response",
    "plot_roc",
    "plot_rules",
    "plot_spectrum",
]
