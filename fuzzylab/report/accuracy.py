"""The report's tables of errors."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.curves import mean_auc, sweeps
from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.scoring import LOG_LOSS, confusion, score_outputs
from fuzzylab.model.words import number_text, percent_text, score_text
from fuzzylab.report.baselines import baselines

Rows = tuple[Any, Any]

_AUC = "AUC"


def score_table(model: FuzzyModel, parts: dict[str, Rows], scored: dict[str, Rows]) -> pd.DataFrame:
    """A line a measure, and a column for each part of the rows, of which `scored` is a sample."""
    columns = {}
    for name, (X, y) in scored.items():
        total, data = len(parts[name][0]), model.encode(X, y)
        columns[name] = {
            "rows": f"{total:,}" if len(X) == total else f"a sample of {len(X):,} in {total:,}",
            **_measures(model, data, model.outputs(data)),
        }
        if not model.adds_up:
            columns[name]["rows where a rule fires"] = percent_text(model.covered(X).mean(), 1)
    return pd.DataFrame(columns).reset_index(names="")


def comparison(model: FuzzyModel, training: Rows, held_out: Rows) -> tuple[pd.DataFrame, str]:
    """A line for the model and for each baseline, and how those were made."""
    others, data = baselines(model, training, held_out), model.encode(*held_out)
    outputs = {"these rules": model.outputs(data)} | others.outputs
    lines = [{"": name} | _measures(model, data, values) for name, values in outputs.items()]
    return pd.DataFrame(lines), others.account


def class_table(model: FuzzyModel, data: Dataset) -> pd.DataFrame:
    counts, curves = confusion(model, data), sweeps(model.outputs(data), data.y)
    rows, predicted, hits = counts.sum(axis=1), counts.sum(axis=0), counts.diagonal()
    with np.errstate(invalid="ignore"):
        shares = {"precision": hits / predicted, "recall": hits / rows}
    areas = [curves[code].auc if code in curves else np.nan for code in range(len(counts))]
    return pd.DataFrame(
        {
            "class": [str(label) for label in model.schema.classes],
            "rows": [f"{count:,}" for count in rows],
            **{
                name: [_score_text(model, name, value) for value in values]
                for name, values in (shares | {_AUC: areas}).items()
            },
        }
    )


def interval_texts(model: FuzzyModel, data: Dataset, judged: str) -> list[str]:
    """For each output, the interval and how many of these rows it holds."""
    if not (interval := model.interval):
        return []
    errors = abs(model.outputs(data) - data.targets)
    texts = [
        f"The {100 * interval.level:g}% interval of {output.name} is the prediction ± "
        f"{number_text(margin)}. It holds {percent_text((own <= margin).mean(), 1)} of the "
        f"{judged} rows."
        for output, margin, own in zip(model.schema.outputs, interval.margins, errors, strict=True)
    ]
    source = f"Its width was set on {interval.rows:,} rows."
    if np.isclose(errors, np.c_[list(interval.margins)], rtol=1e-12, atol=0).any(axis=1).all():
        source += " They seem to be among these, so that share is no independent check."
    return [*texts, source]


def _measures(model: FuzzyModel, data: Dataset, outputs: np.ndarray) -> dict[str, str]:
    found = score_outputs(model, data, outputs)
    if model.schema.classes:
        found[_AUC] = mean_auc(outputs, data.y)
    return {name: _score_text(model, name, value) for name, value in found.items()}


def _score_text(model: FuzzyModel, measure: str, value: float) -> str:
    if np.isnan(value):
        return "n/a"
    is_share = model.schema.classes and measure not in (LOG_LOSS, _AUC)
    return percent_text(value, 1) if is_share else score_text(value)
