"""One self-contained HTML page about a fitted model."""

import warnings
from collections.abc import Sequence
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
from fuzzylab.language import text
from fuzzylab.language.figures import weighting_text
from fuzzylab.language.tables import label_table
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import number_text, percent_text
from fuzzylab.plots.fronts import plot_convergence, plot_front
from fuzzylab.posthoc.stability import RECORD, record_of, summary_texts
from fuzzylab.report import accuracy
from fuzzylab.report.figures import STYLE, input_figures, page_figure, prediction_figures
from fuzzylab.report.knowledge import knowledge_texts, other_provenance
from fuzzylab.report.pages import render_page
from fuzzylab.report.rule_listing import RULES_UNFOLDED, rule_listing
from fuzzylab.search.front import Front
lazy from fuzzylab.io.table import Table

Rows = tuple[Any, Any]

_MOST_INPUTS_LISTED = 20
_EXAMPLES, _RULES_AN_EXAMPLE, _TERMS_OF_A_SUM = 3, 6, 25
_MOST_MODELS_DRAWN = 25
_FEWEST_ROWS, _MOST_ROWS_DRAWN = 500, 5_000
_CONDITIONS_EVALUATED = 1_000_000_000  # by one step of the report: about a third of a second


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
    data, stability = model.encode(*scored[judged]), record_of(model)
    shares = importance(model, drawn["training"][0])
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figures = {
            "predictions": prediction_figures(model, *scored[judged], judged),
            "inputs": input_figures(model, list(shares.index), drawn["training"][0]),
            "search": _search_figures(model, front, parts) if front else [],
        }
        return render_page(
            "report/model_page.html",
            title,
            targets=", ".join(output.name for output in model.schema.outputs),
            is_classifier=bool(model.schema.classes),
            size=text.size_text(model),
            n_rules=model.n_rules,
            account=model.combiner.account,
            closing=text.closing_texts(model),
            knowledge=knowledge_texts(model),
            adds_up=model.adds_up,
            blends_else=model.else_weight > 0,
            has_stand_in=bool(model.combiner.stand_in),
            manner=text.manner_text(model),
            notes=[*filter(None, [weighting_text(model)]), *notes],
            judged=judged,
            counts={name: len(X) for name, (X, _) in parts.items()},
            scores=accuracy.score_table(model, parts, scored),
            comparison=held_out and accuracy.comparison(model, parts["training"], scored[judged]),
            classes=accuracy.class_table(model, data) if model.schema.classes else None,
            has_threshold=model.threshold is not None,
            interval=accuracy.interval_texts(model, data, judged),
            rules=rule_listing(model, parts, drawn["training"][0]),
            stability=stability,
            stability_texts=stability and summary_texts(stability),
            had_stability=RECORD in model.provenance,
            variables=model.variables,
            sampled=n_drawn if n_drawn < len(parts["training"][0]) else None,
            rules_unfolded=RULES_UNFOLDED,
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
            provenance=other_provenance(model),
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
        figures.append((page_figure(partial(plot_front, thinned, *samples, chosen=model)), caption))
    if len(front.logbook or ()) > 1:
        caption = "The search's best model. If it improves to the end, a longer search may help."
        figures.append((page_figure(partial(plot_convergence, front)), caption))
    return figures
