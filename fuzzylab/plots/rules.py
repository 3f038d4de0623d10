"""The rules as a table: a line a rule, and a column an input."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fuzzylab.errors import check_number
from fuzzylab.language import text
from fuzzylab.language.tables import number_columns
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule
from fuzzylab.model.words import number_text
from fuzzylab.plots.axes import new_axes, shortened
from fuzzylab.plots.fonts import legible

_LEVELS = colormaps["RdYlBu_r"]
_MOST_COLUMNS = 40
_LINE_HEIGHT, _COLUMN_WIDTH = 0.26, 1.25  # inches
_FONT_SIZE, _SMALLEST_FONT = 8.0, 4.5
_LETTER_WIDTH = 0.6  # of the font's size
_FEWEST_LETTERS = 6
_WHITE, _GREY = (1.0, 1.0, 1.0), (0.9, 0.9, 0.9)


def plot_rules(model: FuzzyModel, *, max_rules: int = 200, ax: Axes | None = None) -> Axes:
    """The first `max_rules` rules and ELSE. A cell's colour runs from blue (low) to red (high).

    Cells hold their words where the axes leave room for them.
    """
    check_number("max_rules", max_rules, 0, whole=True)
    rules = [*model.rules[:max_rules], Rule((), model.default, model.else_weight)]
    uses = Counter(condition.column for rule in rules for condition in rule.conditions)
    most_used = dict(uses.most_common(_MOST_COLUMNS))
    inputs = [name for name in model.variables if name in most_used]
    headings = [*inputs, *(output.name for output in model.schema.outputs)]
    numbers = number_columns(model, rules)
    headings += numbers
    lines = [
        _cells(model, rule, inputs) + [(cells[row], _WHITE) for cells in numbers.values()]
        for row, rule in enumerate(rules)
    ]

    width, height = 1 + _COLUMN_WIDTH * len(headings), 1.6 + _LINE_HEIGHT * len(lines)
    ax = ax or new_axes(figsize=(min(width, 20), min(height, 30)))
    colours = np.array([[colour for _, colour in line] for line in lines])
    edges = (np.arange(count + 1) - 0.5 for count in (len(headings), len(lines)))
    ax.pcolormesh(*edges, colours, edgecolors="0.85", linewidth=0.3)
    ax.axvline(len(inputs) - 0.5, color="black", lw=1.5)
    box = ax.get_window_extent()
    cell_width = box.width / len(headings) * 72 / ax.figure.dpi
    size = min(_FONT_SIZE, box.height / len(lines) * 72 / ax.figure.dpi * 0.8)
    letters = int(cell_width / (size * _LETTER_WIDTH) * 1.15)
    if size >= _SMALLEST_FONT and letters >= _FEWEST_LETTERS:
        style: dict[str, Any] = {"ha": "center", "va": "center", "size": size, "in_layout": False}
        for row, line in enumerate(lines):
            for place, (words, _) in enumerate(line):
                if words:
                    ax.text(place, row, shortened(words, letters), **style)
    _label(ax, headings, len(lines), letters)
    cuts = {"rules": (len(rules) - 1, model.n_rules), "inputs": (len(inputs), len(uses))}
    notes = [f"{n} of {total:,} {what}" for what, (n, total) in cuts.items() if n < total]
    ax.set_xlabel(", ".join(notes))
    return legible(ax)


def _label(ax: Axes, headings: list[str], n_lines: int, letters: int) -> None:
    slanted = max(map(len, headings)) > 0.8 * letters
    style: dict[str, Any] = (
        {"rotation": 35, "ha": "left", "rotation_mode": "anchor"} if slanted else {}
    )
    ax.xaxis.tick_top()
    ax.set_xticks(range(len(headings)), [shortened(h, 26) for h in headings], size=9, **style)
    inches = ax.get_window_extent().height / ax.figure.dpi
    stride = int(np.ceil(n_lines * 0.14 / inches))
    numbered = range(0, n_lines - stride, stride)
    labels = [*(str(row + 1) for row in numbered), "ELSE"]
    ax.set_yticks([*numbered, n_lines - 1], labels, size=_FONT_SIZE)
    ax.yaxis.set_inverted(True)
    ax.tick_params(length=0)


def _cells(model: FuzzyModel, rule: Rule, inputs: list[str]) -> list[tuple[str, Any]]:
    """The words and the colour of each cell of a rule."""
    asked = {c.column: _condition_cell(model, c) for c in rule.conditions}
    cells = [asked.get(name, ("", _WHITE)) for name in inputs]
    if model.schema.classes:
        best = int(np.argmax(rule.consequent))
        share = f" {rule.consequent[best]:.0%}" * (rule.consequent[best] < 0.995)
        cells.append((f"{model.schema.classes[best]}{share}", _pale(colormaps["tab10"](best % 10))))
    else:
        outcomes = model.schema.outputs, text.outcome_texts(model, rule), rule.consequent
        for output, words, value in zip(*outcomes, strict=True):
            cells.append((words, _colour((value - output.low) / (output.span or np.inf))))
    return cells


def _condition_cell(model: FuzzyModel, condition: Condition) -> tuple[str, Any]:
    if isinstance(condition, OneOf):
        return ", ".join(condition.categories), _GREY
    if isinstance(condition, Labels):
        last = len(model.partitions[condition.column]) - 1
        words = text.set_text(model, condition)
        words = words.replace("at least ", "≥ ", 1).replace("at most ", "≤ ", 1)
        return words, _colour((condition.first + condition.last) / 2 / last if last else 0.5)
    column = model.schema[condition.column]
    b, c = (number_text(edge, column.span) for edge in (condition.b, condition.c))
    middle = (condition.b + condition.c) / 2 - column.low
    return f"≈ {b}" if b == c else f"{b} to {c}", _colour(middle / (column.span or np.inf))


def _colour(level: float) -> np.ndarray:
    return _pale(_LEVELS(0.1 + 0.8 * float(np.clip(level, 0, 1))))


def _pale(colour: Any) -> np.ndarray:
    """Light enough to carry black text."""
    return 0.4 + 0.6 * np.array(colour[:3])
