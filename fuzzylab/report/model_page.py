"""One self-contained HTML page about a fitted model."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fuzzylab.cells.spelling import quoted
from fuzzylab.common.drawing import draw_rows
from fuzzylab.data.matching import matched_frame
from fuzzylab.data.targets import target_frame
from fuzzylab.explain.importance import importance
from fuzzylab.explain.votes import mean_shares
from fuzzylab.language import text
from fuzzylab.language.figures import weighting_text
from fuzzylab.language.tables import label_table, rule_table
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.scoring import LOG_LOSS, score
from fuzzylab.model.words import number_text, percent_text, score_text
from fuzzylab.plots.fronts import plot_convergence, plot_front
from fuzzylab.plots.partitions import plot_partition, plottable_columns
from fuzzylab.plots.predictions import plot_predictions
from fuzzylab.plots.responses import plot_response
from fuzzylab.report.pages import render_page
from fuzzylab.search.front import Front
lazy from fuzzylab.io.table import Table

Rows = tuple[Any, Any]

_MOST_RULES, _RULES_UNFOLDED = 200, 20
_MOST_INPUTS_LISTED, _MOST_INPUTS_DRAWN, _MOST_OUTPUTS_DRAWN = 20, 4, 4
_EXAMPLES, _RULES_AN_EXAMPLE, _TERMS_OF_A_SUM = 3, 6, 25
_MOST_MODELS_DRAWN = 25
_FEWEST_ROWS, _MOST_ROWS_DRAWN = 500, 5_000
_CONDITIONS_EVALUATED = 1_000_000_000  # by one step of the report: about a third of a second

# Text is left to the browser, which is quicker and has the fonts for every script.
_STYLE: Any = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_WIDTH, _PLOT_HEIGHT = 4.9, 2.2  # inches


def model_report(
    model: FuzzyModel,
    training: Rows,
    held_out: Rows | None = None,
    *,
    front: Front | None = None,
    table: Table | None = None,
    title: str = "Fuzzy rule model",
    notes: Sequence[str] = (),
) -> str:
    """The page's HTML. Rows are given as (X, y); `held_out` ones played no part in learning.

    Large tables are sampled and long lists cut, and the page says where.
    """
    parts = {"training": training} | ({"held-out": held_out} if held_out else {})
    parts = {name: _frames(model, *rows) for name, rows in parts.items()}
    scored = {name: _sample(rows, _affordable(model.n_conditions)) for name, rows in parts.items()}
    drawn = {name: _sample(rows, _MOST_ROWS_DRAWN) for name, rows in scored.items()}
    judged, n_drawn = list(parts)[-1], len(drawn["training"][0])
    shares = importance(model, drawn["training"][0])
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figures = {
            "predictions": _prediction_figures(model, *scored[judged]),
            "inputs": _input_figures(model, list(shares.index), drawn["training"][0]),
            "search": _search_figures(model, front, parts) if front else [],
        }
        return render_page(
            "report/model_page.html",
            title,
            targets=", ".join(output.name for output in model.schema.outputs),
            is_classifier=bool(model.schema.classes),
            size=text.size_text(model),
            n_rules=model.n_rules,
            account=" ".join([model.combiner.account, *text.closing_texts(model)]),
            adds_up=model.adds_up,
            blends_else=model.else_weight > 0,
            has_stand_in=bool(model.combiner.stand_in),
            manner=text.manner_text(model),
            notes=[*filter(None, [weighting_text(model)]), *notes],
            judged=judged,
            scores=_score_table(model, parts, scored),
            rules=_rule_table(model, parts["training"], drawn["training"][0]),
            sampled=n_drawn if n_drawn < len(parts["training"][0]) else None,
            rules_unfolded=_RULES_UNFOLDED,
            labels=label_table(model),
            importance=list(shares.head(_MOST_INPUTS_LISTED).items()),
            percent_text=percent_text,
            n_inputs=len(shares),
            examples=model.explain(drawn[judged][0].head(_EXAMPLES)),
            actual=[
                ", ".join(map(_cell, row)) for row in drawn[judged][1].head(_EXAMPLES).to_numpy()
            ],
            rules_an_example=_TERMS_OF_A_SUM if model.adds_up else _RULES_AN_EXAMPLE,
            figures=figures,
            **_reading(model, table),
            provenance=model.provenance,
        )


def _reading(model: FuzzyModel, table: Table | None) -> dict[str, Any]:
    """How the columns were read, without any value of one that the model does not use."""
    read, notices = {}, []
    if table:
        unused = set(table.X.columns) - set(model.variables)
        read = {n: "no rule uses it" if n in unused else how for n, how in table.columns.items()}
        silent = tuple(f"Column {quoted(name)} " for name in (*unused, *table.left_out))
        notices = [notice for notice in table.notices if not notice.startswith(silent)]
    return {
        "columns": pd.DataFrame(read.items(), columns=["column", "read as"]),
        "notices": notices,
    }


def _frames(model: FuzzyModel, X: Any, y: Any) -> Rows:
    return matched_frame(model.schema, X, model.variables), target_frame(y)


def _affordable(n_conditions: int) -> int:
    return max(_FEWEST_ROWS, _CONDITIONS_EVALUATED // max(1, n_conditions))


def _sample(rows: Rows, most: int) -> Rows:
    X, y = rows
    if len(X) <= most:
        return rows
    kept = draw_rows(len(X), most)
    return X.iloc[kept], y.iloc[kept]


def _cell(value: Any) -> str:
    return number_text(value) if isinstance(value, float) else str(value)


def _score_table(
    model: FuzzyModel, parts: dict[str, Rows], scored: dict[str, Rows]
) -> pd.DataFrame:
    columns = {}
    for name, (X, y) in scored.items():
        total = len(parts[name][0])
        columns[name] = {
            "rows": f"{total:,}" if len(X) == total else f"a sample of {len(X):,} in {total:,}",
            **{k: _score_text(model, k, v) for k, v in score(model, X, y).items()},
        }
        if not model.adds_up:
            columns[name]["rows where a rule fires"] = percent_text(model.covered(X).mean(), 1)
    return pd.DataFrame(columns).reset_index(names="")


def _score_text(model: FuzzyModel, measure: str, value: float) -> str:
    if np.isnan(value):
        return "n/a"
    is_share = model.schema.classes and measure != LOG_LOSS
    return percent_text(value, 1) if is_share else score_text(value)


def _rule_table(model: FuzzyModel, training: Rows, sample: pd.DataFrame) -> pd.DataFrame:
    """The rules with their rows and their say; of many, those with most say come first."""
    if not (model.observed and all(rule.observed for rule in model.rules)):
        model = model.observed_on(*training)
    say = mean_shares(model, model.rows(sample))
    positions = np.argsort(-say[1:], kind="stable")[:_MOST_RULES].tolist()
    if model.n_rules <= _RULES_UNFOLDED:
        positions.sort()
    frame = rule_table(model, positions)
    is_silent = model.adds_up  # a start has its part in every row, and none in the effects
    frame["say"] = ["" if is_silent and not n else percent_text(say[n]) for n in frame.index]
    return frame


def _figure(draw: Callable[..., Any], ticks: Sequence[object] = (), square: bool = False) -> Figure:
    """One plot. Margins follow from the names on the ticks: measuring them is slow."""
    names = 0.06 * min(18, max((len(str(name)) for name in ticks), default=0))
    left, bottom = 0.75 + names * square, 0.5 + names * 0.8
    height = bottom + _PLOT_HEIGHT * (1.35 if square else 1) + 0.22
    figure = Figure(figsize=(_WIDTH, height))
    figure.subplots_adjust(left / _WIDTH, bottom / height, 0.96, 1 - 0.22 / height)
    draw(ax=figure.add_subplot())
    return figure


def _prediction_figures(model: FuzzyModel, X: Any, y: Any) -> list[Figure]:
    return [
        _figure(partial(plot_predictions, model, X, y, output=o.name), o.categories, square=True)
        for o in model.schema.outputs[:_MOST_OUTPUTS_DRAWN]
    ]


def _input_figures(
    model: FuzzyModel, by_importance: list[str], X: pd.DataFrame
) -> list[tuple[str, Figure, Figure | None]]:
    figures, with_sets = [], set(plottable_columns(model))
    with_sets -= {name for name, labels in model.partitions.items() if labels.is_by_value}
    for name in by_importance[:_MOST_INPUTS_DRAWN]:
        response = _figure(partial(plot_response, model, name, X), model.schema[name].categories)
        sets = _figure(partial(plot_partition, model, name, X)) if name in with_sets else None
        figures.append((name, response, sets))
    # On scales of their own, a faint effect would look as large as a strong one.
    axes = [response.axes[0] for _, response, _ in figures]
    limits = [limit for ax in axes for limit in ax.get_ylim()]
    for ax in axes:
        ax.set_ylim(min(limits), max(limits))
    return figures


def _search_figures(
    model: FuzzyModel, front: Front, parts: dict[str, Rows]
) -> list[tuple[Figure, str]]:
    figures = []
    if len(front) > 1:
        if not any(member is model for member in front):  # it may be a copy of one
            model = next((member for member in front if member == model), model)
        spread = np.linspace(0, len(front) - 1, _MOST_MODELS_DRAWN).round().astype(int).tolist()
        shown = [member for at, member in enumerate(front) if at in spread or member is model]
        most = min(_MOST_ROWS_DRAWN, _affordable(sum(member.n_conditions for member in shown)))
        samples = [_sample(rows, most) for rows in parts.values()]
        thinned = Front(shown, front.objectives, front.weights)
        caption = "Error against size. Training rows alone decided the choice."
        if len(shown) < len(front):
            caption += f" Shown are {len(shown)} of the {len(front)} models."
        if any(len(X) > most for X, _ in parts.values()):
            caption += f" Errors are on samples of at most {most:,} rows."
        figures.append((_figure(partial(plot_front, thinned, *samples, chosen=model)), caption))
    if len(front.logbook or ()) > 1:
        caption = "The search's best model. If it improves to the end, a longer search may help."
        figures.append((_figure(partial(plot_convergence, front)), caption))
    return figures
