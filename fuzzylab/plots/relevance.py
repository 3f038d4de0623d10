"""Plots of rule relevance. Each draws into `ax` (by default a new figure's) and returns it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from fuzzylab.common.escaping import for_plot
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.plots.axes import new_axes
from fuzzylab.pruning.ranking import count_above_gap, kept_by_quartile


def plot_spectrum(
    values: Any, kept: Iterable[int] | None = None, *, log: bool = False, ax: Axes | None = None
) -> Axes:
    """Relevance values from the largest down, with a line at the largest break.

    The rules at the positions `kept` get a stem. With `log`, the scale and the break are by ratio.
    """
    ax = ax or new_axes()
    values = np.asarray(values, dtype=float)
    order = np.argsort(-values, kind="stable")
    ranks, spectrum = np.arange(1, len(values) + 1), values[order]
    ax.plot(ranks, spectrum, ".-", color="0.7", lw=0.8, ms=3, label="rule")
    if kept is not None:
        marked = np.isin(order, list(kept))
        width = np.clip(150 / max(1, len(values)), 0.4, 3)  # so that neighbours stay apart
        ax.vlines(ranks[marked], 0, spectrum[marked], color="C0", lw=width, label="kept")
        ax.plot(ranks[marked], spectrum[marked], "o", color="C0", ms=min(5, 4 * width))
    count = count_above_gap(values, relative=log)
    if count < len(values):
        ax.axvline(count + 0.5, color="C3", ls="--", lw=1, label=f"gap after {count}")
    if log and values.max(initial=0) > 0:
        ax.set_yscale("log")
    _whole_ticks(ax.xaxis)
    ax.set(xlabel="rank", ylabel="relevance")
    ax.legend(frameon=False)
    return ax


def plot_planes(
    front: Any, objectives: Sequence[str] | None = None, *, ax: Sequence[Axes] | None = None
) -> Sequence[Axes]:
    """A front in the plane of each pair of its objectives. `ax` holds one Axes a pair."""
    names = list(objectives or front.objectives)
    frame = front.to_frame()
    for name in names:
        check_choice("objective", name, frame.columns)
    pairs = list(combinations(names, 2))
    if not pairs:
        raise SettingError(f"A plane needs two objectives, not {names}.")
    if ax is None:
        ax = new_axes(ncols=len(pairs), figsize=(4 * len(pairs), 3.6))
    planes = np.ravel(np.array(ax, dtype=object))
    if len(planes) != len(pairs):
        raise SettingError(f"{len(names)} objectives need {len(pairs)} Axes, not {len(planes)}.")
    pick = frame.iloc[[list(front).index(front.best())]]
    for plane, (up, across) in zip(planes, pairs, strict=True):
        plane.plot(frame[across], frame[up], "o", ms=4, mfc="none", label="model")
        plane.plot(pick[across], pick[up], "*", color="C3", ms=12, label="pick")
        plane.set(xlabel=for_plot(across), ylabel=for_plot(up))
        plane.grid(alpha=0.25)
        for axis, name in ((plane.xaxis, across), (plane.yaxis, up)):
            if frame[name].dtype.kind == "i":
                _whole_ticks(axis)
    planes[0].legend(frameon=False)
    return ax


def plot_quartiles(
    values: Any, kept: Iterable[int] | Mapping[str, Iterable[int]], *, ax: Axes | None = None
) -> Axes:
    """How many rules were kept from each quarter of the ranking.

    `kept` holds the positions of one model's rules, or those of several models by name.
    """
    ax = ax or new_axes()
    models = kept if isinstance(kept, Mapping) else {"kept": kept}
    width, bars = 0.8 / max(1, len(models)), []
    for place, positions in enumerate(models.values()):
        centres = np.arange(4) + (place + 0.5) * width - 0.4
        bars.append(ax.bar(centres, kept_by_quartile(values, positions), width))
    sizes, centres = kept_by_quartile(values, range(len(values))), np.arange(4)
    outline = ax.hlines(sizes, centres - 0.4, centres + 0.4, color="0.4", ls="--", lw=1)
    ax.set_ylim(0, 1.2 * max(1, sizes.max()))
    ax.set_xticks(range(4), ["highest", "second", "third", "lowest"])
    _whole_ticks(ax.yaxis)
    ax.set(xlabel=f"quarter of the {len(values)} rules, by relevance", ylabel="rules kept")
    ax.legend([*bars, outline], [*map(for_plot, models), "all"], frameon=False, ncols=4, loc=9)
    return ax


def _whole_ticks(axis: Any) -> None:
    axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5]))
