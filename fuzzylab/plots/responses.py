"""How the prediction depends on the inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.rows import thinned
from fuzzylab.errors import SettingError, check_choice, check_number
from fuzzylab.explain.importance import importance
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plots.axes import name_ticks, new_axes, output_position, shortened
from fuzzylab.plots.fonts import legible
from fuzzylab.plots.scales import Scale

_CURVE_STEPS, _SURFACE_STEPS = 100, 40
_FEWEST_ROWS, _MOST_ROWS = 10, 300
_CONDITIONS_EVALUATED = 50_000_000
_MOST_CURVES = 10


def plot_response(
    model: FuzzyModel,
    columns: str | Sequence[str],
    X: Any = None,
    *,
    output: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The prediction as a curve over one input, or as a coloured surface over two.

    It is the mean over rows of X with those inputs replaced: the partial dependence. Without X,
    the other inputs have the values that fill their gaps. `output` names an output or a class.
    Where a rule asks for a gap in the input, "missing" stands at the end of its axis.
    """
    names = [columns] if isinstance(columns, str) else list(columns)
    if not 1 <= len(set(names)) == len(names) <= 2:
        raise SettingError(f"A response is over one input or two different ones, not {names}.")
    for name in names:
        check_choice("column", name, [column.name for column in model.schema.inputs])
    position = output_position(model.schema, output)
    count = _CURVE_STEPS if len(names) == 1 else _SURFACE_STEPS
    scales = [Scale(model, name, count) for name in names]
    response = _response(model, names, [scale.values for scale in scales], X)
    ax = ax or new_axes()
    classes = model.schema.classes
    if len(names) == 2:
        edges = [scale.edges for scale in scales]
        mesh = ax.pcolormesh(*edges, response[position].T, rasterized=True)
        legible(ax.figure.colorbar(mesh, ax=ax, label=_output_name(model, position)).ax)
        scales[1].label(ax.yaxis)
    elif classes and output is None:
        most_moved = np.argsort(-np.ptp(response, axis=1), kind="stable")[:_MOST_CURVES]
        shown = np.sort(most_moved).tolist()
        lines = [scales[0].plot(ax, response[k]) for k in shown]
        _legend_on_top(ax, lines, [shortened(classes[k], 16) for k in shown])
    else:
        scales[0].plot(ax, response[position])
        ax.set_ylabel(_output_name(model, position))
    scales[0].label(ax.xaxis)
    return legible(ax)


def plot_importance(
    model: FuzzyModel, X: Any, *, max_inputs: int = 20, ax: Axes | None = None
) -> Axes:
    """A bar for each of the inputs that matter most, by `model.importance(X)`."""
    check_number("max_inputs", max_inputs, 1, whole=True)
    shares = importance(model, X).head(max_inputs)
    ax = ax or new_axes(figsize=(6, 1.2 + 0.28 * len(shares)))
    ax.barh(range(len(shares)), shares.to_numpy())
    name_ticks(ax.yaxis, list(shares.index), 32)
    ax.yaxis.set_inverted(True)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    ax.set(xlabel="importance", xlim=(0, None))
    return legible(ax)


def _legend_on_top(ax: Axes, lines: list[Any], words: list[str]) -> None:
    """Above a probability of 1, where no curve can be."""
    across = int(np.clip(48 // (max(map(len, words)) + 5), 2, 5))
    style: dict[str, Any] = {
        "handlelength": 1,
        "columnspacing": 1,
        "borderpad": 0,
        "labelspacing": 0.2,
    }
    ax.legend(lines, words, loc="upper center", ncols=across, fontsize=8, frameon=False, **style)
    top = 1.08 + 0.11 * np.ceil(len(words) / across)
    ax.set(ylabel="probability", ylim=(-0.03, top), yticks=[0, 0.25, 0.5, 0.75, 1])


def _response(model: FuzzyModel, names: list[str], steps: list[np.ndarray], X: Any) -> np.ndarray:
    """Scores x the steps of each input."""
    schema = model.schema
    if X is None:
        fills = np.array([[column.fill] for column in schema.inputs + schema.outputs])
        data = Dataset(schema, fills, np.ones(1), np.ones(0), np.array(model.default))
    else:
        work = np.prod([len(values) for values in steps]) * (
            model.n_conditions + len(schema.inputs)
        )
        n_rows = np.clip(_CONDITIONS_EVALUATED // work, _FEWEST_ROWS, _MOST_ROWS)
        data = thinned(model.encode(X), int(n_rows))
    count, rows = len(steps[0]), data.as_rows
    table = np.tile([rows.column(v) for v in range(data.n_inputs)], count)
    table[schema.index[names[0]]] = steps[0].repeat(data.n_rows)
    rows, lines = Rows.of_lines(table, slice(None), len(table)), []
    for second in steps[1] if len(steps) == 2 else [None]:
        if second is not None:
            table[schema.index[names[1]]] = second
        outputs = model.inference_for(rows.n_rows).infer(rows)[0]
        lines.append(outputs.reshape(len(outputs), count, -1).mean(axis=2))
    return np.stack(lines, axis=2) if len(steps) == 2 else lines[0]


def _output_name(model: FuzzyModel, position: int) -> str:
    if model.schema.classes:
        return f"probability of {shortened(model.schema.classes[position], 18)}"
    return shortened(model.schema.outputs[position].name, 28)
