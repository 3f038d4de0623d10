"""What `fuzzylab prune` shows: the front beside the whole model, and why each rule stayed."""

from typing import Any

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.cli.summary import of_frame
from fuzzylab.pruning.ranking import by_rank
from fuzzylab.pruning.selection import KEPT, usual_error


def of_front(
    whole: fl.FuzzyModel, front: fl.Front, data: fl.Dataset, test: fl.Dataset | None
) -> str:
    """The whole model's line ends the table, for comparison."""
    errors = [usual_error(whole.schema), *(["percent_wrong"] if whole.schema.classes else [])]
    tables = {"": data} if test is None else {"": data, "test ": test}
    chosen, lines = front.best(), []
    for model, scores in [*((member, member.scores) for member in front), (whole, None)]:
        line: dict[str, Any] = {"rules": model.n_rules}
        for prefix, rows in tables.items():
            candidate = fl.Candidate(model, rows)
            line |= {prefix + name: _value(name, candidate) for name in errors}
        line |= {name: scores[name] for name in front.objectives if scores and name not in line}
        line["rows covered"] = f"{model.covered(data).mean():.0%}"
        line[""] = "<- before" if scores is None else "<- chosen" if model is chosen else ""
        lines.append(line)
    return of_frame(pd.DataFrame(lines))


def of_kept_rules(
    model: fl.FuzzyModel, data: fl.Dataset, measure: str, values: np.ndarray | None
) -> str:
    """For each rule: its place in the whole model, its relevance, and the error without it."""
    kept, error = np.array(model.provenance[KEPT]), usual_error(model.schema)
    places = np.arange(len(kept))
    columns = {"rule": places + 1, "was": kept + 1}
    if values is not None:
        columns |= {measure: values[kept], "rank": by_rank(values).argsort()[kept] + 1}
    others = (model.subset(np.delete(places, place).tolist()) for place in places)
    without = [_value(error, fl.Candidate(rest, data)) for rest in others]
    return of_frame(pd.DataFrame(columns | {f"{error} without it": without}))


def _value(objective: str, candidate: fl.Candidate) -> float:
    return fl.registry.get("objective", objective)(candidate)
