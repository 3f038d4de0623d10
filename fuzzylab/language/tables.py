"""A model's rules and labels as tables of words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fuzzylab.language import figures, text
from fuzzylab.model.fired import ELSE
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.rules import Rule
from fuzzylab.model.words import name_text, number_text, percent_text

CLASSES_HEADING = "their classes"


def rule_table(model: FuzzyModel, positions: Sequence[int] | None = None) -> pd.DataFrame:
    """The rules at `positions` (by default all) and ELSE, or the start before them.

    Three columns of words come first. The index has each rule's number.
    """
    positions = range(model.n_rules) if positions is None else positions
    rules = [model.rules[position] for position in positions]
    lines = [*rules, Rule((), model.default, model.else_weight)]
    columns = {
        "rule": [*(str(position + 1) for position in positions), text.default_name(model)],
        "IF": [*(text.antecedent_text(model, rule) for rule in rules), ""],
        "THEN": [*(text.consequent_text(model, r) for r in rules), text.default_outcome(model)],
    }
    frame = pd.DataFrame(columns | number_columns(model, lines), dtype=object)
    frame.index = pd.Index([*(position + 1 for position in positions), ELSE])
    return frame.iloc[np.roll(range(len(frame)), model.adds_up)]


def number_columns(
    model: FuzzyModel, lines: Sequence[Rule], brief: bool = False
) -> dict[str, list[str]]:
    """The weights and what was observed, where they say something. The last line is ELSE."""
    columns, rules = {}, lines[:-1]
    if model.else_weight or any(rule.weight != 1 for rule in rules):
        columns["weight"] = [number_text(r.weight) if r.weight else "" for r in lines]
    if model.observed:
        counts = [figures.rows_text(r.observed) if r.observed else "" for r in rules]
        columns["rows"] = [*counts, f"all {figures.rows_text(model.observed)}"]
        columns |= _outcome_columns(model, rules, brief)
    elif any(rule.share is not None for rule in rules):
        columns["rows"] = ["" if r.share is None else percent_text(r.share) for r in lines]
    return columns


def _outcome_columns(model: FuzzyModel, rules: Sequence[Rule], brief: bool) -> dict[str, list[str]]:
    if model.schema.classes:
        shares = [figures.classes_text(model, rule, brief) for rule in rules]
        return {CLASSES_HEADING: [*shares, figures.overall_classes_text(model, brief)]}
    outputs = model.schema.outputs
    means = [
        (observed and figures.mean_texts(model, observed)) or [""] * len(outputs)
        for observed in (*(rule.observed for rule in rules), model.observed)
    ]
    headings = [f"their mean {o.name}" for o in outputs] if outputs[1:] else ["their mean"]
    return {heading: [line[at] for line in means] for at, heading in enumerate(headings)}


def label_table(model: FuzzyModel) -> pd.DataFrame:
    """Where each label is fully true, a line a column."""
    lines = [(name_text(n), text.partition_text(model, n)) for n in model.partitions]
    return pd.DataFrame(lines, columns=["column", "labels"], dtype=object)
