"""The result of a search, and its progress."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from fuzzylab.data.dataset import Dataset
from fuzzylab.data.scores import log_loss, mean_errors
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plots.axes import new_axes, shortened
from fuzzylab.search.front import Front

_WIDE_RANGE = 30  # the ratio of largest to smallest from which an axis is logarithmic
_SIZES = ("rules", "conditions", "variables", "labels")


def plot_front(
    front: Front,
    training: tuple[Any, Any] | None = None,
    test: tuple[Any, Any] | None = None,
    *,
    size: str = "rules",
    chosen: FuzzyModel | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each model's error against its size, on `training` and `test` rows, each given as (X, y).

    Without rows, it shows the first objective as the search measured it. A line marks `chosen`,
    by default `front.best()`.
    """
    check_choice("size", size, _SIZES)
    sizes = np.array([getattr(model, f"n_{size}") for model in front])
    given = {name: rows for name, rows in {"training": training, "test": test}.items() if rows}
    curves = {name: _errors(front, *rows) for name, rows in given.items()}
    measure = _error_name(front[-1]) if curves else front.objectives[0]
    ax = ax or new_axes()
    for name, errors in (curves or {"training": [m.scores[measure] for m in front]}).items():
        order = np.lexsort((np.negative(errors), sizes))
        style: dict[str, Any] = (
            {"color": "C1", "marker": "s"} if name == "test" else {"color": "C0", "marker": "o"}
        )
        ax.plot(sizes[order], np.array(errors)[order], ms=4, lw=1, label=name, **style)
    pick = getattr(chosen or front.best(), f"n_{size}")
    ax.axvline(pick, color="0.4", ls="--", lw=1, label="chosen")
    if sizes.max() > _WIDE_RANGE * max(1, sizes.min()) and sizes.max() > 60:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(0.7 * sizes.min() or -0.4, 1.3 * sizes.max())
        ax.xaxis.set_major_formatter(ticker.ScalarFormatter())
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel=size, ylabel=shortened(measure))
    ax.legend(framealpha=0.7, edgecolor="none")
    return ax


def plot_convergence(front: Front, column: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A column of the search's logbook, by default the best first objective, by evaluations."""
    if not front.logbook:
        raise SettingError("This front has no logbook, since no search made it.")
    column = column or front.objectives[0]
    check_choice("column", column, front.logbook[-1])
    evaluations, values = np.array(front.logbook.select("evaluations", column), dtype=float)
    ax = ax or new_axes()
    ax.plot(evaluations, values, drawstyle="steps-post", marker="o" if len(values) == 1 else "")
    if np.nanmax(values) > _WIDE_RANGE * np.nanmin(values) > 0:
        ax.set_yscale("log")
    ax.xaxis.set_major_locator(ticker.MaxNLocator(5, integer=True, min_n_ticks=1))
    best = "best " if column in front.objectives else ""
    ax.set(xlabel="evaluations", ylabel=best + shortened(column))
    return ax


def _error_name(model: FuzzyModel) -> str:
    if model.schema.classes:
        return "log loss" if model.adds_up else "wrong class (%)"
    return "RMSE" if len(model.schema.outputs) == 1 else "RMSE / standard deviation"


def _errors(models: Sequence[FuzzyModel], X: Any, y: Any) -> list[float]:
    by_chances = models[-1].adds_up
    return [_error(model, model.encode(X, y), by_chances) for model in models]


def _error(model: FuzzyModel, data: Dataset, by_chances: bool) -> float:
    outputs = model.outputs(data)
    if model.schema.classes and by_chances:
        return log_loss(outputs, data.y)
    if model.schema.classes:
        return 100 * float((model.decide(outputs) != data.y).mean())
    errors = np.sqrt(mean_errors(outputs, data.targets))
    spreads = data.targets.std(axis=1) if len(errors) > 1 else np.ones(1)
    return float((errors / np.where(spreads > 0, spreads, 1)).mean())
