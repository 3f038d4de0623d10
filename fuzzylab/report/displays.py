"""Models, fronts and explanations as HTML for notebooks."""

from collections.abc import Sequence
from functools import singledispatch
from html import escape

import pandas as pd

from fuzzylab.language import text
from fuzzylab.language.tables import label_table, rule_table
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import counted, score_text
from fuzzylab.report.explanation import ROWS_IN_REPR, Explanation
from fuzzylab.search.front import Front

_MOST_LINES = 50
_CELL_STYLE = "text-align: left; padding: 0.2em 0.6em"


@singledispatch
def html(shown: object) -> str:
    """A model, a front or an explanation, as a notebook shows it."""
    raise NotImplementedError


@html.register
def _model_html(model: FuzzyModel) -> str:
    shown = min(model.n_rules, _MOST_LINES)
    parts = [
        _paragraph(f"Fuzzy model for {model.task}: {text.size_text(model)}."),
        _table(rule_table(model, range(shown))),
    ]
    if shown < model.n_rules:
        parts.append(_paragraph(f"These are the first {shown} rules; print the model for all."))
    if model.partitions:
        parts += [_paragraph(text.LABELS_HEADING), _table(label_table(model))]
    if model.rules:
        parts.append(_paragraph(" ".join([text.manner_text(model), *text.closing_texts(model)])))
    return _block(parts)


@html.register
def _front_html(front: Front) -> str:
    pick = front.best()
    frame = front.to_frame().astype(object)
    frame = frame.map(lambda value: score_text(value) if isinstance(value, float) else value)
    frame.insert(0, "position", range(len(front)), allow_duplicates=True)
    frame[""] = ["← best()" if model is pick else "" for model in front]
    return _block([_paragraph(f"Front of {counted(len(front), 'model')}."), _table(frame)])


@html.register
def _explanation_html(explanation: Explanation) -> str:
    rows, n_rows, parts = explanation[:ROWS_IN_REPR], len(explanation), []
    for row in rows:
        story = row.story
        heading = f"<p><strong>{escape(story.heading)}.</strong> {escape(story.given)}</p>"
        parts += [heading, _table(row.table())]
        parts += map(_paragraph, story.remarks)
    if len(rows) < n_rows:
        parts.append(_paragraph(f"These are the first {len(rows)} of {n_rows:,} rows."))
    return _block(parts)


def _paragraph(sentence: str) -> str:
    return f"<p>{escape(sentence)}</p>"


def _table(frame: pd.DataFrame) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        filled = (f'<{tag} style="{_CELL_STYLE}">{escape(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(filled)}</tr>"

    head, body = line("th", frame.columns), (line("td", cells) for cells in frame.to_numpy())
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def _block(parts: Sequence[str]) -> str:
    # These classes keep notebooks from setting the text between two $ signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
