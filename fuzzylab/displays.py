"""Models, fronts and explanations as tables of text, and as HTML for notebooks."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from fuzzylab.model import text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.rules import Rule

if TYPE_CHECKING:
    from fuzzylab.evolution.front import Front
    from fuzzylab.model.explanation import RowExplanation

_MOST_LINES = 50
_CELL_STYLE = "text-align: left; padding: 0.2em 0.6em"


def rule_table(model: FuzzyModel, positions: Sequence[int] | None = None) -> pd.DataFrame:
    """The rules at `positions` (by default all) and ELSE. Three columns of words come first."""
    positions = range(model.n_rules) if positions is None else positions
    rules = [model.rules[position] for position in positions]
    lines = [*rules, Rule((), model.default, model.else_weight)]
    columns = {
        "rule": [*(str(position + 1) for position in positions), "ELSE"],
        "IF": [*(text.antecedent_text(model, rule) for rule in rules), ""],
        "THEN": [text.consequent_text(model, rule) for rule in lines],
    }
    return pd.DataFrame(columns | number_columns(model, lines), dtype=object)


def number_columns(model: FuzzyModel, lines: Sequence[Rule]) -> dict[str, list[str]]:
    """The weights and the shares of rows, where they say something. The last line is ELSE."""
    columns, rules = {}, lines[:-1]
    if model.else_weight or any(rule.weight != 1 for rule in rules):
        columns["weight"] = [text.number_text(r.weight) if r.weight else "" for r in lines]
    if any(rule.share is not None for rule in rules):
        columns["rows"] = ["" if r.share is None else text.percent_text(r.share) for r in lines]
    return columns


def label_table(model: FuzzyModel) -> pd.DataFrame:
    """Where each label is fully true, a line a column."""
    lines = [(text.name_text(n), text.partition_text(p)) for n, p in model.partitions.items()]
    return pd.DataFrame(lines, columns=["column", "labels"], dtype=object)


def model_html(model: FuzzyModel) -> str:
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
        parts.append(_paragraph(text.manner_text(model)))
    return _block(parts)


def front_html(front: Front) -> str:
    pick = front.best()
    frame = front.to_frame().astype(object)
    frame = frame.map(lambda value: text.number_text(value) if isinstance(value, float) else value)
    frame.insert(0, "position", range(len(front)), allow_duplicates=True)
    frame[""] = ["← best()" if model is pick else "" for model in front]
    return _block([_paragraph(f"Front of {text.counted(len(front), 'model')}."), _table(frame)])


def explanation_html(rows: Sequence[RowExplanation], n_rows: int) -> str:
    parts = []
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
