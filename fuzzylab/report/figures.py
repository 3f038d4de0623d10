"""The report's plots, at the size and in the style of its page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from fuzzylab.language import text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plots.chances import plot_calibration, plot_precision_recall, plot_roc
from fuzzylab.plots.partitions import plot_partition, plottable_columns
from fuzzylab.plots.predictions import plot_predictions, plot_residuals
from fuzzylab.plots.responses import plot_response

_MOST_INPUTS_DRAWN, _MOST_OUTPUTS_DRAWN = 4, 4

# Text is left to the browser, which is quicker and has the fonts for every script.
STYLE: Any = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_WIDTH, _PLOT_HEIGHT = 4.9, 2.2  # inches
_OF_NUMBERS: dict[Callable[..., Any], str] = {
    plot_predictions: "Predicted against actual, {}.",
    plot_residuals: "Residuals, {}. A trend away from zero is something that the rules miss.",
}
_OF_CHANCES: dict[Callable[..., Any], str] = {
    plot_roc: "ROC, {}: what each threshold catches. A dot marks the model's own decisions.",
    plot_precision_recall: "Precision and recall, {}. A dot marks the model's own decisions.",
    plot_calibration: "Calibration, {}. True chances lie on the diagonal; bars are 95% intervals.",
}


def page_figure(
    draw: Callable[..., Any], ticks: Sequence[object] = (), square: bool = False
) -> Figure:
    """One plot. Margins follow from the names on the ticks: measuring them is slow."""
    names = 0.06 * min(18, max((len(str(name)) for name in ticks), default=0))
    left, bottom = 0.75 + names * square, 0.5 + names * 0.8
    height = bottom + _PLOT_HEIGHT * (1.35 if square else 1) + 0.22
    figure = Figure(figsize=(_WIDTH, height))
    figure.subplots_adjust(left / _WIDTH, bottom / height, 0.96, 1 - 0.22 / height)
    draw(ax=figure.add_subplot())
    return figure


def prediction_figures(model: FuzzyModel, X: Any, y: Any, judged: str) -> list[tuple[Figure, str]]:
    def drawn(plot: Callable[..., Any], caption: str, column: Any = None) -> tuple[Figure, str]:
        name, ticks = (column.name, column.categories) if column else (None, ())
        figure = page_figure(partial(plot, model, X, y, output=name), ticks, square=True)
        return figure, caption.format(f"on {judged} rows")

    if not model.schema.classes:
        return [
            drawn(plot, caption, output)
            for output in model.schema.outputs[:_MOST_OUTPUTS_DRAWN]
            for plot, caption in _OF_NUMBERS.items()
        ]
    decisions = "".join(text.decision_texts(model)) or "The likeliest class is predicted."
    matrix = drawn(plot_predictions, "The confusion matrix, {}. ", model.schema.outputs[0])
    return [(matrix[0], matrix[1] + decisions), *(drawn(*pair) for pair in _OF_CHANCES.items())]


def input_figures(
    model: FuzzyModel, by_importance: list[str], X: pd.DataFrame
) -> list[tuple[str, Figure, Figure | None]]:
    figures, with_sets = [], set(plottable_columns(model))
    with_sets -= {name for name, labels in model.partitions.items() if labels.is_by_value}
    for name in by_importance[:_MOST_INPUTS_DRAWN]:
        response = page_figure(
            partial(plot_response, model, name, X), model.schema[name].categories
        )
        sets = page_figure(partial(plot_partition, model, name, X)) if name in with_sets else None
        figures.append((name, response, sets))
    # On scales of their own, a faint effect would look as large as a strong one.
    axes = [response.axes[0] for _, response, _ in figures]
    limits = [limit for ax in axes for limit in ax.get_ylim()]
    for ax in axes:
        ax.set_ylim(min(limits), max(limits))
    return figures
