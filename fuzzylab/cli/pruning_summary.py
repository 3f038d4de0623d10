"""What `prune` and `tune` show: the new models beside the old one, and why each rule stayed."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.cli.summary import of_frame
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.rows import thinned
from fuzzylab.data.scores import usual_error
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import percent_text
from fuzzylab.plugin import registry
from fuzzylab.posthoc.selection import KEPT
from fuzzylab.pruning.effects import with_rules
from fuzzylab.pruning.ranking import by_rank
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.front import Front

_MOST_ROWS_TO_REFIT = 30_000


def of_front(whole: FuzzyModel, front: Front, data: Dataset, test: Dataset | None) -> str:
    """The whole model's line ends the table, for comparison."""
    chosen, lines = front.best(), []
    for model, scores in [*((member, member.scores) for member in front), (whole, None)]:
        line = _errors(model, data, test)
        line |= {name: scores[name] for name in front.objectives if scores and name not in line}
        if not whole.adds_up:
            line["rows covered"] = percent_text(model.covered(data).mean())
        line[""] = "<- before" if scores is None else "<- chosen" if model is chosen else ""
        lines.append(line)
    return of_frame(pd.DataFrame(lines))


def of_change(before: FuzzyModel, after: FuzzyModel, data: Dataset, test: Dataset | None) -> str:
    models = {"before": before, "after": after}
    return of_frame(pd.DataFrame({"": when} | _errors(m, data, test) for when, m in models.items()))


def _errors(model: FuzzyModel, data: Dataset, test: Dataset | None) -> dict[str, Any]:
    errors, line = [usual_error(model.schema)], dict[str, Any](rules=model.n_rules)
    if model.schema.classes:
        errors += ["percent_wrong", *["log_loss"] * model.adds_up]
    for prefix, rows in ({"": data} if test is None else {"": data, "test ": test}).items():
        candidate = Candidate(model, rows)
        line |= {prefix + name: _value(name, candidate) for name in errors}
    return line


def of_kept_rules(model: FuzzyModel, data: Dataset, measure: str, values: np.ndarray | None) -> str:
    """For each rule: its place in the whole model, its relevance, and the error without it."""
    kept, error = np.array(model.provenance[KEPT]), usual_error(model.schema)
    places = np.arange(len(kept))
    columns = {"rule": places + 1, "was": kept + 1}
    if values is not None:
        columns |= {measure: values[kept], "rank": by_rank(values).argsort()[kept] + 1}
    if model.adds_up and model.schema.classes:
        error = "log_loss"  # an effect moves the chances of many rows, and the class of few
    sample = thinned(data, _MOST_ROWS_TO_REFIT)
    others = (with_rules(model, np.delete(places, place).tolist(), sample) for place in places)
    without = [_value(error, Candidate(rest, data)) for rest in others]
    return of_frame(pd.DataFrame(columns | {f"{error} without it": without}))


def _value(objective: str, candidate: Candidate) -> float:
    return registry.get("objective", objective)(candidate)
