"""The values of one input along an axis: a range or a few named ones, and perhaps a gap."""

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D

from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import number_text
from fuzzylab.plots.axes import name_ticks, shortened

_GAP = "missing"
_ROOM_FOR_A_GAP = 0.2  # of the range


class Scale:
    """One input's steps.

    Attributes:
        values: what the model is given, with NaN last if a rule asks for a gap.
        places: where each is drawn.
        edges: those of their cells in a surface.
    """

    def __init__(self, model: FuzzyModel, name: str, count: int) -> None:
        self._column, partition, _ = model.domains[name]
        column, self._names = self._column, [*self._column.categories]
        self._has_gap = any(c.sees_gaps for c in model.conditions if c.column == name)
        self.values = np.linspace(column.low, column.high, len(self._names) or count)
        if partition and partition.is_by_value:
            self.values, self._names = partition.cores[:, 0], [*partition.names]
        self.places = np.arange(len(self._names), dtype=float) if self._names else self.values
        step = 1.0 if self._names else (column.span or 1.0) / (count - 1)
        self.edges = np.append(self.places - step / 2, self.places[-1] + step / 2)
        if self._has_gap:
            room = 1.0 if self._names else (column.span or 1.0) * _ROOM_FOR_A_GAP
            self.values = np.append(self.values, np.nan)
            self.places = np.append(self.places, self.edges[-1] + room / 2)
            self.edges = np.append(self.edges, self.edges[-1] + room)

    def plot(self, ax: Axes, heights: np.ndarray) -> Line2D:
        if self._names:
            return ax.plot(self.places, heights, ls="", marker="o")[0]
        known = slice(-1 if self._has_gap else None)
        (line,) = ax.plot(self.places[known], heights[known])
        if self._has_gap:
            ax.plot(self.places[-1:], heights[-1:], ls="", marker="o", color=line.get_color())
        return line

    def label(self, axis: Axis) -> None:
        axis.set_label_text(shortened(self._column.name))
        if self._names:
            name_ticks(axis, self._names + [_GAP] * self._has_gap, 14)
            axis.set_view_interval(*self.edges[[0, -1]])
        elif self._has_gap:
            low, high = self._column.low, self._column.high
            marks = np.array(ticker.MaxNLocator(5).tick_values(low, high))
            marks = marks[(low <= marks) & (marks <= high - (high - low) / 20)]
            words = [number_text(mark, high - low) for mark in marks]
            axis.set_ticks([*marks, self.places[-1]], [*words, _GAP])
            axis.set_view_interval(*self.edges[[0, -1]])
