"""Predictions against the truth."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fuzzylab.data.dataset import Dataset
from fuzzylab.data.rows import thinned
from fuzzylab.errors import ModelError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.scoring import confusion
from fuzzylab.plots.axes import name_ticks, new_axes, output_position, shortened
from fuzzylab.plots.fonts import legible

_MOST_POINTS = 2_000
_MOST_GROUPS, _ROWS_A_GROUP = 10, 25
_MOST_CLASSES_COUNTED = 15


def plot_predictions(
    model: FuzzyModel, X: Any, y: Any, *, output: str | None = None, ax: Axes | None = None
) -> Axes:
    """Predicted against actual values of one output, or the confusion matrix for classes."""
    data = model.encode(X, y)
    if model.schema.classes:
        return _confusion_matrix(model, data, ax or new_axes())
    position = output_position(model.schema, output)
    ax = ax or new_axes()
    sample = thinned(data, _MOST_POINTS)
    actual, predicted = sample.targets[position], model.outputs(sample)[position]
    covered = model.covered(sample) | model.adds_up  # there the start is a prediction like any
    style = _dots(len(actual))
    ax.plot(actual[covered], predicted[covered], marker="o", mew=0, color="C0", **style)
    if not covered.all():
        uncovered = actual[~covered], predicted[~covered]
        ax.plot(*uncovered, marker="x", color="C3", label="no rule fires", **style)
        ax.legend(frameon=False, loc="upper left")
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, color="0.4", lw=1, ls="--")
    name = shortened(model.schema.outputs[position].name, 28)
    ax.set(xlabel=f"actual {name}", ylabel=f"predicted {name}")
    return _finished(ax, sample, data)


def plot_residuals(
    model: FuzzyModel, X: Any, y: Any, *, output: str | None = None, ax: Axes | None = None
) -> Axes:
    """Actual minus predicted, against predicted; with their trend, and the model's interval."""
    if model.schema.classes:
        raise ModelError("Residuals are for numbers; for classes, use plot_calibration.")
    data, position = model.encode(X, y), output_position(model.schema, output)
    ax = ax or new_axes()
    sample = thinned(data, _MOST_POINTS)
    predicted = model.outputs(sample)[position]
    residuals = sample.targets[position] - predicted
    ax.plot(predicted, residuals, marker="o", mew=0, color="C0", **_dots(len(predicted)))
    ax.axhline(0, color="0.4", lw=1, ls="--")
    if (n_groups := min(_MOST_GROUPS, len(predicted) // _ROWS_A_GROUP)) > 1:
        groups = np.array_split(predicted.argsort(kind="stable"), n_groups)
        trend = np.array([(predicted[rows].mean(), residuals[rows].mean()) for rows in groups])
        ax.plot(*trend.T, color="C1", lw=1.8, label="mean")
    if model.interval:
        margin, label = (
            model.interval.margins[position],
            f"{100 * model.interval.level:g}% interval",
        )
        ax.axhspan(-margin, margin, color="C0", alpha=0.12, lw=0, label=label)
    if n_groups > 1 or model.interval:
        ax.legend(fontsize="small", edgecolor="none", loc="upper left", ncols=2)
    name = shortened(model.schema.outputs[position].name, 28)
    ax.set(xlabel=f"predicted {name}", ylabel="actual minus predicted")
    return _finished(ax, sample, data)


def _dots(count: int) -> dict[str, Any]:
    return {"ls": "", "ms": 3.5, "alpha": float(np.clip(300 / count, 0.3, 0.8))}


def _finished(ax: Axes, sample: Dataset, data: Dataset) -> Axes:
    if sample is not data:
        ax.set_title(f"{sample.n_rows:,} of {data.n_rows:,} rows", fontsize="small")
    return legible(ax)


def _confusion_matrix(model: FuzzyModel, data: Dataset, ax: Axes) -> Axes:
    counts = confusion(model, data)
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    if len(counts) <= _MOST_CLASSES_COUNTED:
        style: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "size": "x-small" if len(counts) > 6 else None,
        }
        for actual, predicted in np.argwhere(counts + (len(counts) == 2)):  # of two, zeros too
            colour = "white" if shares[actual, predicted] > 0.55 else "black"
            ax.text(predicted, actual, counts[actual, predicted], color=colour, **style)
    for axis in (ax.xaxis, ax.yaxis):
        name_ticks(axis, model.schema.classes)
    name = shortened(model.schema.outputs[0].name, 28)
    ax.set(xlabel=f"predicted {name}", ylabel=f"actual {name}")
    return legible(ax)
