"""The report's table of rules: what each says, and what was seen on its rows."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.explain.votes import mean_shares
from fuzzylab.language.figures import overall_classes_text
from fuzzylab.language.tables import number_columns, rule_table
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.rules import Rule
from fuzzylab.model.words import percent_text
from fuzzylab.posthoc.stability import record_of

Rows = tuple[Any, Any]

RULES_UNFOLDED = 20
_MOST_RULES = 200


def rule_listing(model: FuzzyModel, parts: dict[str, Rows], sample: pd.DataFrame) -> pd.DataFrame:
    """Columns are (part of the rows, heading). Of many rules, those with most say come first."""
    say = mean_shares(model, model.rows(sample))
    positions = np.argsort(-say[1:], kind="stable")[:_MOST_RULES].tolist()
    if model.n_rules <= RULES_UNFOLDED:
        positions.sort()
    words = rule_table(model, positions).filter(["rule", "IF", "THEN", "weight"])
    columns: dict[tuple[str, str], Any] = {("", name): cells for name, cells in words.items()}
    for part, rows in parts.items():
        has_figures = part == "training" and model.observed and all(r.observed for r in model.rules)
        seen = model.subset(positions)
        figures = _figures(seen if has_figures else seen.observed_on(*rows))
        columns |= {(part, name): np.roll(cells, model.adds_up) for name, cells in figures.items()}
    is_silent = model.adds_up  # a start has its part in every row, and none in the effects
    columns["", "say"] = ["" if is_silent and not n else percent_text(say[n]) for n in words.index]
    if record := record_of(model):
        shares = record["rules"]
        columns["", "returns"] = [percent_text(shares[n - 1]) if n else "" for n in words.index]
    return pd.DataFrame(columns, words.index)


def _figures(model: FuzzyModel) -> dict[str, list[str]]:
    """A cell a rule, and then one for all rows."""
    columns = number_columns(model, [*model.rules, Rule((), model.default)], brief=True)
    columns.pop("weight", None)
    if model.schema.classes:
        columns["outcome"] = [*columns.popitem()[1][:-1], overall_classes_text(model)]
    return {name.removeprefix("their "): cells for name, cells in columns.items()}
