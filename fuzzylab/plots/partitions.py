"""The fuzzy sets of one column."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fuzzylab.data.columns import as_numbers
from fuzzylab.data.matching import matched_frame
from fuzzylab.data.schema import Column
from fuzzylab.errors import check_choice
from fuzzylab.model.condition import Condition
from fuzzylab.model.domain import Domain
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plots.axes import new_axes, shortened
from fuzzylab.plots.fonts import legible

_BINS = 30
_MOST_NAMED = 10
_MOST_SETS = 300
_STEPS = 200


def plottable_columns(model: FuzzyModel) -> list[str]:
    """The columns that have labels, or rules' own fuzzy sets."""
    own = {condition.column for condition in model.conditions if condition.is_own_set}
    return sorted(own | set(model.partitions), key=model.schema.index.__getitem__)


def plot_partition(
    model: FuzzyModel, column: str, X: Any = None, *, ax: Axes | None = None
) -> Axes:
    """A column's labels, or the rules' own fuzzy sets on it, over its histogram in X.

    X may also be that column's values alone, such as y for an output's labels.
    """
    check_choice("column", column, plottable_columns(model))
    variable = model.schema[column]
    values = np.empty(0) if X is None else _values(model, column, X)
    ax = ax or new_axes(figsize=(6, 3))
    low, high = _limits(variable, values)
    if len(values):
        counts, edges = np.histogram(values, _BINS, (low, high))
        ax.stairs(0.85 * counts / counts.max(), edges, fill=True, color="0.87")
    domain = model.domains[column]
    own = [c for c in model.conditions if c.column == column and _needs_outline(c, domain)]
    outlines = [line for c in own[:_MOST_SETS] for line in _outlines(c, domain, low, high)]
    if outlines:
        opacity = np.clip(8 / len(outlines), 0.15, 0.9)
        ax.add_collection(LineCollection(outlines, colors="C0", linewidths=1, alpha=opacity))
    if column in model.partitions:
        _draw_labels(ax, model, column, low, high)
    cut = f" ({_MOST_SETS} of {len(own):,} sets)" if len(own) > _MOST_SETS else ""
    ax.set(xlim=(low, high), ylim=(0, 1.3), yticks=[0, 0.5, 1], ylabel="membership")
    ax.set_xlabel(shortened(column) + cut)
    return legible(ax)


def _needs_outline(condition: Condition, domain: Domain) -> bool:
    """Labels are drawn as such, but not the bounds of an interval set around them."""
    return (
        condition.is_own_set
        or np.ndim(condition.degree(domain.column.read(np.zeros(1)), domain)) > 1
    )


def _outlines(condition: Condition, domain: Domain, low: float, high: float) -> list[np.ndarray]:
    """A line for the set, or for each of its bounds, from foot to foot."""
    corners = np.clip(condition.corners(domain), low, high)
    beside = np.nextafter(corners, [-np.inf, -np.inf, np.inf, np.inf])  # for a vertical edge
    x = np.union1d(np.linspace(low, high, _STEPS), np.clip([corners, beside], low, high))
    lines = []
    for degrees in np.atleast_2d(condition.degree(x, domain)):
        shown = np.convolve(degrees > 1e-3, np.ones(3), "same") > 0
        lines.append(np.column_stack([x, np.where(shown, degrees, np.nan)]))
    return lines


def _values(model: FuzzyModel, column: str, X: Any) -> np.ndarray:
    series = pd.Series(X) if np.ndim(X) == 1 else matched_frame(model.schema, X, [column])[column]
    values = as_numbers(series)
    return values[~np.isnan(values)]


def _limits(column: Column, values: np.ndarray) -> tuple[float, float]:
    low, high = values.min(initial=column.low), values.max(initial=column.high)
    margin = 0.0 if low < high else abs(low) or 1.0
    return low - margin, high + margin


def _draw_labels(ax: Axes, model: FuzzyModel, column: str, low: float, high: float) -> None:
    partition = model.partitions[column]
    named = {*range(0, len(partition), len(partition) // (_MOST_NAMED + 1) + 1)}
    free = [-np.inf] * 3  # where the last name of each tier ends, as a share of the width
    for label, name in enumerate(partition.names):
        a, b, c, d = partition.corners(label, label)
        b, c = (min(low, c) if np.isinf(b) else b), (max(high, b) if np.isinf(c) else c)
        points = np.array([(a, 0), (b, 1), (c, 1), (d, 0)])
        colour = f"C{label % 10}"
        ax.plot(*points[np.isfinite(points[:, 0])].T, color=colour, lw=1.6)
        if label in named:
            word = shortened(name, 16)
            half = 0.013 * len(word)
            centre = np.clip(((b + c) / 2 - low) / (high - low), half, 1 - half)
            tier = next((t for t, end in enumerate(free) if end < centre - half), np.argmin(free))
            free[tier] = centre + half
            style: dict[str, Any] = {"ha": "center", "color": colour, "fontsize": "small"}
            ax.text(centre, 0.79 + 0.068 * tier, word, transform=ax.transAxes, **style)
