"""The plots of a study. Each draws into `ax` (by default a new figure's) and returns it."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps, ticker
from matplotlib.axes import Axes

from fuzzylab.errors import check_choice
from fuzzylab.experiments.analysis import Analysis
from fuzzylab.experiments.indicators import non_dominated
from fuzzylab.experiments.statistics import Friedman
from fuzzylab.plots.axes import new_axes, shortened

_WIDE_RANGE = 20  # the ratio of largest to smallest from which an axis is logarithmic


def plot_fronts(
    analysis: Analysis,
    data: str,
    rows: str = "test",
    *,
    learner: str = "",
    fold: int = 1,
    seed: int | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Error on the "train" or "test" rows against size, for one fold and seed (the first).

    Every model is a point, and a line joins those that no other of its front dominates.
    An estimator that has no size is a level line.
    """
    ax = ax or new_axes()
    members = analysis.fronts(data, learner=learner, fold=fold, seed=seed)
    check_choice("rows", rows, ("train", "test"))
    handles = {}
    for name, style in _styles(analysis).items():
        points = members.loc[members["algorithm"] == name, ["size", f"{rows}_error"]].to_numpy()
        if len(points) and np.isnan(points[0, 0]):
            handles[name] = ax.axhline(points[0, 1], color=style["color"], ls="--", lw=1.2)
        elif len(points):
            ax.plot(*non_dominated(points).T, color=style["color"], drawstyle="steps-post", lw=1)
            handles[name] = ax.plot(*points.T, **style, ms=5, mfc="none")[0]
    _scale(ax, "x", members["size"])
    _scale(ax, "y", members[f"{rows}_error"])
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    title = ", ".join(filter(None, [data, learner, "test" if rows == "test" else "training"]))
    ax.set(
        title=shortened(title, 60), xlabel=analysis.settings.size, ylabel=analysis.error_name(data)
    )
    return _finish(ax, handles if legend else {})


def plot_time_against_coverage(
    analysis: Analysis, rows: str = "test", *, legend: bool = True, ax: Axes | None = None
) -> Axes:
    """A small point for each data set and a large one for their mean. Lower left is best."""
    ax = ax or new_axes()
    check_choice("rows", rows, ("train", "test"))
    seconds, covered = analysis.table("seconds"), analysis.table(f"{rows}_coverage")
    handles = {}
    for name, style in _styles(analysis).items():
        known = covered[name].notna()
        if known.any():
            x, y = seconds.loc[known, name], covered.loc[known, name]
            ax.plot(x, y, **style, ms=4, alpha=0.45)
            handles[name] = ax.plot(np.exp(np.log(x).mean()), y.mean(), **style, ms=10, mec="k")[0]
    _scale(ax, "x", seconds[list(handles)])
    ax.set(xlabel="seconds a run", ylabel="share dominated by the joint front", ylim=(-0.05, 1.05))
    ax.set_title("test" if rows == "test" else "training")
    return _finish(ax, handles if legend else {})


def plot_critical_difference(test: Friedman, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """Mean ranks, best on the left. A bar joins those that Nemenyi's test cannot tell apart."""
    ax = ax or new_axes()
    ranks, k = test.ranks.to_numpy(), len(test.ranks)
    distance = test.critical_difference(alpha)
    bars = groups_within(ranks, distance)
    for level, (first, last) in enumerate(bars, 1):
        ax.plot(ranks[[first, last]], [-0.5 * level] * 2, "k", lw=4, solid_capstyle="round")
    half, margin, top = (k + 1) // 2, 0.04 * k, -0.5 * len(bars) - 1
    for place, (name, rank) in enumerate(test.ranks.items()):
        side = -1 if place < half else 1
        end = (1 - margin, top - place) if side < 0 else (k + margin, top - (k - 1 - place))
        ax.plot([rank, rank, end[0]], [0, end[1], end[1]], color="0.4", lw=1)
        text = f"{shortened(name)} ({rank:.2f})"
        align = "right" if side < 0 else "left"
        ax.annotate(text, end, (4 * side, 0), textcoords="offset points", ha=align, va="center")
    ax.set(xlim=(1 - margin, k + margin), ylim=(top - half + 0.5, 0), yticks=[])
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.spines["top"].set_bounds(1, k)
    ax.set_xticks(range(1, k + 1, 1 + k // 16))
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.set_xlabel(f"mean rank (critical difference {distance:.2f} at α = {alpha:g})")
    return ax


def groups_within(ranks: np.ndarray, distance: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of sorted ranks that spans under `distance`."""
    groups: list[tuple[int, int]] = []
    for first, last in enumerate((np.searchsorted(ranks, ranks + distance) - 1).tolist()):
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def _styles(analysis: Analysis) -> dict[str, dict[str, Any]]:
    colours, markers = cycle(colormaps["tab10"](range(10))), cycle("os^DvP<X>h*")
    return {
        name: {"color": next(colours), "marker": next(markers), "ls": "none"}
        for name in analysis.algorithms
    }


def _scale(ax: Axes, which: str, values: Any) -> None:
    known = np.asarray(values, float)
    known = known[np.isfinite(known)]
    if not len(known) or known.max() <= _WIDE_RANGE * known.min():
        return
    axis = getattr(ax, f"{which}axis")
    if known.min() > 0:
        ax.set(**{f"{which}scale": "log"})
        if known.max() < _WIDE_RANGE**2 * known.min():
            axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    elif which == "x" and known.max() > _WIDE_RANGE:  # a model may have no rule at all
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(left=-0.3)
    else:
        return
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(ticker.NullFormatter())


def _finish(ax: Axes, handles: dict[str, Any]) -> Axes:
    ax.grid(alpha=0.25)
    if handles:
        labels = [shortened(name) for name in handles]
        ax.legend(handles.values(), labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
