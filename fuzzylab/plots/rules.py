"""The rules as a table: a line a rule, and a column an input."""

import re
from collections import Counter
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fuzzylab.errors import check_number
from fuzzylab.language.tables import number_columns
from fuzzylab.language.text import default_name
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequents import ClassShares
from fuzzylab.model.domain import Domain
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.rules import Rule
from fuzzylab.plots.axes import new_axes, shortened
from fuzzylab.plots.fonts import legible

_LEVELS = colormaps["RdYlBu_r"]
_MOST_COLUMNS = 40
_LINE_HEIGHT, _COLUMN_WIDTH = 0.26, 1.25  # inches
_FONT_SIZE, _SMALLEST_FONT = 8.0, 4.5
_LETTER_WIDTH = 0.6  # of the font's size
_FEWEST_LETTERS = 6
_WHITE, _GREY = (1.0, 1.0, 1.0), (0.9, 0.9, 0.9)

type Cell = tuple[str, Any]  # words and a colour


def plot_rules(model: FuzzyModel, *, max_rules: int = 200, ax: Axes | None = None) -> Axes:
    """The first `max_rules` rules, and ELSE or the start.

    A cell's colour runs from blue (low) to red (high). It holds its words where there is room.
    """
    check_number("max_rules", max_rules, 0, whole=True)
    rules = [*model.rules[:max_rules], Rule((), model.default, model.else_weight)]
    uses = Counter(condition.column for rule in rules for condition in rule.conditions)
    most_used = dict(uses.most_common(_MOST_COLUMNS))
    inputs = [name for name in model.variables if name in most_used]
    headings = [*inputs, *(output.name for output in model.schema.outputs)]
    numbers = number_columns(model, rules, brief=True)
    headings += numbers
    said = [*(_outcome_cells(model, row) for row in range(len(rules) - 1)), _default_cells(model)]
    lines = [
        [*_condition_cells(model, rule, inputs), *said[row]]
        + [(cells[row], _WHITE) for cells in numbers.values()]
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
                    ax.text(place, row, _fitted(words, letters), **style)
    _label(ax, headings, len(lines), letters, default_name(model))
    cuts = {"rules": (len(rules) - 1, model.n_rules), "inputs": (len(inputs), len(uses))}
    notes = [f"{n} of {total:,} {what}" for what, (n, total) in cuts.items() if n < total]
    ax.set_xlabel(", ".join(notes))
    return legible(ax)


def _fitted(words: str, letters: int) -> str:
    """A list loses whole items, since a cut through it would pair a name with another's figure."""
    items = re.split(r"(?=, | vs )", words)
    while len(items) > 1 and len("".join(items)) + 2 * (words != "".join(items)) > letters:
        items.pop()
    kept = "".join(items)
    return shortened(words, letters) if kept == words else f"{shortened(kept, letters - 2)} …"


def _label(ax: Axes, headings: list[str], n_lines: int, letters: int, last: str) -> None:
    slanted = max(map(len, headings)) > 0.8 * letters
    style: dict[str, Any] = (
        {"rotation": 35, "ha": "left", "rotation_mode": "anchor"} if slanted else {}
    )
    ax.xaxis.tick_top()
    ax.set_xticks(range(len(headings)), [shortened(h, 26) for h in headings], size=9, **style)
    inches = ax.get_window_extent().height / ax.figure.dpi
    stride = int(np.ceil(n_lines * 0.14 / inches))
    numbered = range(0, n_lines - stride, stride)
    labels = [*(str(row + 1) for row in numbered), last]
    ax.set_yticks([*numbered, n_lines - 1], labels, size=_FONT_SIZE)
    ax.yaxis.set_inverted(True)
    ax.tick_params(length=0)


def _condition_cells(model: FuzzyModel, rule: Rule, inputs: list[str]) -> list[Cell]:
    asked = {c.column: _condition_cell(c, model.domains[c.column]) for c in rule.conditions}
    return [asked.get(name, ("", _WHITE)) for name in inputs]


def _condition_cell(condition: Condition, domain: Domain) -> Cell:
    column, core = domain.column, condition.core(domain)
    if column.categories or condition.sees_gaps:
        return condition.brief(domain), _GREY
    level = (core - column.low) / (column.span or np.inf)
    if condition.uses_partition:
        last = len(domain.labels) - 1
        level = (
            domain.labels.position(condition.corners(domain)[1:3]).mean() / last if last else 0.5
        )
    return condition.brief(domain), _colour(level)


def _outcome_cells(model: FuzzyModel, position: int) -> list[Cell]:
    outcomes, values = model.outcomes(model.rules[position]), model.definition.consequents
    words = [o.brief(domain) for o, domain in zip(outcomes, model.domains.outputs, strict=True)]
    if model.adds_up and not model.schema.classes:  # no effect is the middle of the scale
        levels = 0.5 + values[position] / (2 * np.abs(values).max(axis=0).clip(1e-300))
        signed = [word if word.startswith("-") else f"+{word}" for word in words]
        return list(zip(signed, map(_colour, levels), strict=True))
    return _coloured(model, words, values[position])


def _default_cells(model: FuzzyModel) -> list[Cell]:
    outcomes = model.outcomes(Rule((), model.default))
    if model.schema.classes:
        outcomes = (ClassShares(tuple(model.fallback.tolist())),)
    words = [o.brief(domain) for o, domain in zip(outcomes, model.domains.outputs, strict=True)]
    return _coloured(model, words, model.fallback)


def _coloured(model: FuzzyModel, words: list[str], values: np.ndarray) -> list[Cell]:
    if model.schema.classes:
        return [(words[0], _pale(colormaps["tab10"](int(values.argmax()) % 10)))]
    cells = zip(words, values, model.schema.outputs, strict=True)
    return [(word, _colour((value - o.low) / (o.span or np.inf))) for word, value, o in cells]


def _colour(level: float) -> np.ndarray:
    return _pale(_LEVELS(0.1 + 0.8 * float(np.clip(level, 0, 1))))


def _pale(colour: Any) -> np.ndarray:
    """Light enough to carry black text."""
    return 0.4 + 0.6 * np.array(colour[:3])
