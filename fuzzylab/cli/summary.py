"""What `fuzzylab fit` and `fuzzylab prune` print."""

from textwrap import indent
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.data.scores import f_scores, mean_errors
from fuzzylab.data.targets import numeric_target, target_frame
from fuzzylab.io.table import Table
from fuzzylab.language.figures import weighting_text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.scoring import LOG_LOSS, confusion
from fuzzylab.model.words import percent_text, score_text
from fuzzylab.search.front import ESTIMATE, UNIT, Front

Rows = tuple[pd.DataFrame, Any]

_MOST_RULES_PRINTED = 200
_ENDINGS = {"callback": ", interrupted", "time_limit": ", stopped by the time limit"}


def numbers(y: Any) -> np.ndarray:
    """Outputs x rows."""
    return np.array([numeric_target(values) for _, values in target_frame(y).items()])


def of_table(table: Table, task: str) -> str:
    columns = indent(table.describe(), "  ")
    return f"Read {len(table.X):,} rows:\n{columns}\nTask: {task} (--task overrides it)."


def of_front(front: Front, chosen: FuzzyModel, training: Rows, test: Rows | None) -> str:
    frame = front.to_frame()
    unit = front.provenance.get(UNIT, "error")
    repeats = [name for name in front.objectives if frame[name].equals(frame[ESTIMATE])]
    frame = frame.drop(columns=repeats).rename(columns={ESTIMATE: f"estimated unseen {unit}"})
    if test:
        headlines = pd.DataFrame([_headlines(model, *test) for model in front])
        frame = frame.join(headlines.add_prefix("held-out "))
    frame[""] = ["<- chosen" if model is chosen else "" for model in front]
    record = front.provenance
    title = (
        f"Front of {record['algorithm']} on {len(training[0]):,} training rows "
        f"(seed {record['seed']}{_ENDINGS.get(front.stopped or '', '')}):"
    )
    return f"{title}\n{of_frame(frame)}"


def of_frame(frame: pd.DataFrame) -> str:
    text = frame.to_string(index=False, float_format=score_text, na_rep="-")
    return "\n".join(line.rstrip() for line in text.splitlines())


def of_model(model: FuzzyModel, test: Rows | None, how: str = "Chosen") -> str:
    is_long = model.n_rules > _MOST_RULES_PRINTED
    shown = model.subset(range(_MOST_RULES_PRINTED)) if is_long else model
    cut = f"; the first {shown.n_rules} are shown" if is_long else ""
    text = f"{how} model ({model.n_rules:,} rule{'s' * (model.n_rules != 1)}{cut}):\n{shown}"
    if weighting := weighting_text(model):
        text += f"\n\n{weighting}"
    if test is None:
        return text
    results = [_measures(model, *test)]
    results += [_class_table(model, *test)] if model.schema.classes else []
    details = indent("\n".join(results), "  ")
    fired = "" if model.adds_up else f" ({percent_text(model.covered(test[0]).mean())} fire a rule)"
    return (
        f"{text}\n\nHeld-out error, on {len(test[0]):,} rows that played no part in learning or "
        f"choosing{fired}:\n{details}"
    )


def of_training(n_rows: int, n_held_out: int) -> str:
    if not n_held_out:
        return f"trained on all {n_rows:,} rows, so there is no held-out error."
    return (
        f"the model above, trained on {n_rows - n_held_out:,} of the {n_rows:,} rows "
        "(--holdout 0 trains on all)."
    )


def _headlines(model: FuzzyModel, X: pd.DataFrame, y: Any) -> dict[str, float]:
    if model.schema.classes:
        scores = model.score(X, y)
        return {name: scores[name] for name in (LOG_LOSS, "accuracy")}
    return {"mse": float(mean_errors(model.outputs(X), numbers(y)).mean())}


def _measures(model: FuzzyModel, X: pd.DataFrame, y: Any) -> str:
    return ", ".join(f"{name} {score_text(value)}" for name, value in model.score(X, y).items())


def _class_table(model: FuzzyModel, X: pd.DataFrame, y: Any) -> str:
    counts = confusion(model, model.encode(X, y))
    rows, predicted, hits = counts.sum(axis=1), counts.sum(axis=0), counts.diagonal()
    with np.errstate(invalid="ignore"):
        shares = {"precision": hits / predicted, "recall": hits / rows, "F": f_scores(counts)}
    frame = pd.DataFrame({"class": model.classes.astype(str), "rows": rows, **shares})
    return frame.to_string(index=False, float_format=_share_text, na_rep="-")


def _share_text(share: float) -> str:
    text = f"{share:.3f}"
    return score_text(share) if float(text) in (0, 1) and share not in (0, 1) else text
