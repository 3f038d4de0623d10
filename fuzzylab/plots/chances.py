"""How well a model's chances rank the rows, and whether they come true."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from fuzzylab.data.curves import Sweep, calibration, sweeps
from fuzzylab.errors import ModelError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import rate_text
from fuzzylab.plots.axes import new_axes, output_position, shortened
from fuzzylab.plots.fonts import legible

_MOST_NAMED, _WEAKEST_NAMED = 6, 3
_MOST_CORNERS = 400
_MOST_GROUPS, _ROWS_A_GROUP = 10, 25
_GUIDE: dict[str, Any] = {"color": "0.4", "lw": 1, "ls": "--"}


def plot_roc(
    model: FuzzyModel, X: Any, y: Any, *, output: Any = None, ax: Axes | None = None
) -> Axes:
    """Recall against false alarms, at every threshold. A dot marks the model's own decisions.

    `output` names one class. By default it is the rarer of two, or each of more against the rest.
    """
    rows = _Judged(model, X, y, output)
    ax = ax or new_axes()
    rows.draw(
        ax,
        "AUC",
        lambda s: s.auc,
        lambda s: s.roc,
        lambda s, h, f: (f / s.false_alarms[-1], h / s.hits[-1]),
    )
    ax.plot([0, 1], [0, 1], **_GUIDE)
    return _in_percent(ax, "false alarms among the other rows", f"recall{rows.subject}")


def plot_precision_recall(
    model: FuzzyModel, X: Any, y: Any, *, output: Any = None, ax: Axes | None = None
) -> Axes:
    """Precision against recall, at every threshold; otherwise as `plot_roc`."""
    rows = _Judged(model, X, y, output)
    ax = ax or new_axes()
    rows.draw(
        ax,
        "average precision",
        lambda s: s.average_precision,
        lambda s: (np.append(0, s.recall), np.append(s.precision[0], s.precision)),
        lambda s, h, f: (h / s.hits[-1], h / (h + f) if h + f else np.nan),
        drawstyle="steps-pre",
    )
    if rows.code is not None:
        ax.axhline((rows.actual == rows.code).mean(), **_GUIDE)
    return _in_percent(ax, f"recall{rows.subject}", "precision")


def plot_calibration(
    model: FuzzyModel, X: Any, y: Any, *, output: Any = None, ax: Axes | None = None
) -> Axes:
    """How often a class came true against its chance, in groups of rows with 95% intervals.

    `output` names the class. By default it is the rarer of two, or of more, each row's likeliest.
    """
    rows = _Judged(model, X, y, output)
    ax = ax or new_axes()
    codes = rows.decided if rows.code is None else np.full(len(rows.actual), rows.code)
    n_groups = int(np.clip(len(codes) // _ROWS_A_GROUP, 2, _MOST_GROUPS))
    chances = rows.chances[codes, np.arange(len(codes))]
    said, seen, low, high = calibration(chances, rows.actual == codes, n_groups)
    ax.errorbar(said, seen, [seen - low, high - seen], marker="o", ms=4, elinewidth=0.8)
    ax.plot([0, 1], [0, 1], **_GUIDE)
    if model.threshold is not None:
        cut = model.threshold if rows.code else 1 - model.threshold
        ax.axvline(cut, color="C3", lw=1, ls=":", label="threshold")
        ax.legend(frameon=False, fontsize="small")
    subject = rows.subject or " of the predicted class"
    return _in_percent(ax, f"predicted chance{subject}", "share that came true")


class _Judged:
    """A model's chances and decisions on rows of known classes. `code` is the class in question."""

    def __init__(self, model: FuzzyModel, X: Any, y: Any, output: Any) -> None:
        if not model.schema.classes:
            raise ModelError("This plot is for classes; for numbers, use plot_residuals.")
        data = model.encode(X, y)
        self.model, self.actual, self.chances = model, data.y, model.outputs(data)
        self.decided = model.decide(self.chances)
        self.names = [shortened(label, 18) for label in model.schema.classes]
        self.code = None if output is None else output_position(model.schema, output)
        if output is None and len(self.names) == 2:
            self.code = int(self.actual.mean() <= 0.5)
        self.subject = "" if self.code is None else f" of {self.names[self.code]}"

    def draw(
        self,
        ax: Axes,
        measure: str,
        area: Callable[[Sweep], float],
        curve: Callable[[Sweep], tuple[np.ndarray, np.ndarray]],
        point: Callable[[Sweep, int, int], tuple[float, float]],
        **style: Any,
    ) -> None:
        """A curve a class. `point` places the model's own hits and false alarms."""
        found = sweeps(self.chances, self.actual)
        found = {code: sweep for code, sweep in found.items() if self.code in (None, code)}
        if not found:
            words = "No curve: it needs rows\nin the class and outside it."
            ax.text(0.5, 0.75, words, ha="center", va="center", backgroundcolor="white")
            return
        is_crowded = len(found) > _MOST_NAMED
        named = sorted(found, key=lambda c: area(found[c]))[
            : _WEAKEST_NAMED if is_crowded else None
        ]
        entries = {}
        for code in [*named, *sorted(found.keys() - named)]:
            sweep, caught = found[code], self.actual[self.decided == code] == code
            x, y = curve(sweep)
            shown = np.unique(np.linspace(0, len(x) - 1, _MOST_CORNERS).round().astype(int))
            look: dict[str, Any] = {"color": "0.75", "lw": 0.6, "zorder": 1}
            if code in named:
                look = {"color": f"C{named.index(code)}", "lw": 1.5}
            (line,) = ax.plot(x[shown], y[shown], **look, **style)
            if code in named:
                entries[line] = f"{self.names[code]}: {area(sweep):.3f}"
                own = point(sweep, caught.sum(), (~caught).sum())
                (dot,) = ax.plot(*own, "o", color=look["color"], mec="black", zorder=3)
        if len(self.names) == 2:
            cut = rate_text(0.5 if self.model.threshold is None else self.model.threshold)
            entries[dot] = f"{self.names[1]} from {cut} up"
        title = f"lowest {measure}" if is_crowded else measure
        small: dict[str, Any] = {
            "fontsize": "small",
            "title_fontsize": "small",
            "edgecolor": "none",
        }
        ax.legend(list(entries), list(entries.values()), title=title, **small)


def _in_percent(ax: Axes, across: str, up: str) -> Axes:
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return legible(ax)
