"""The result of a search: models that trade accuracy against size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any

import pandas as pd

from fuzzylab.common import bound
from fuzzylab.errors import ModelError, check_number
from fuzzylab.model.fuzzy_model import FuzzyModel

ESTIMATE = "estimated_error"
UNIT = "estimate_unit"  # in the provenance, where the estimate says what it measures


class Front(Sequence[FuzzyModel]):
    """Models, fewest rules first. Each has its objectives and "estimated_error" in `scores`.

    Attributes:
        objectives: their names.
        weights: for each objective, -1 if it was minimised and 1 if it was maximised.
        tolerance: how far above the best estimate a pick may be, as a share of it.
        logbook: a `deap.tools.Logbook` with a line a generation, if a search made the front.
        provenance: the seed, settings, package versions and a hash of the data.
        stopped: what ended it: "evaluations", "patience", "time_limit", "callback" or "loop".
    """

    def __init__(
        self,
        models: Iterable[FuzzyModel],
        objectives: Sequence[str],
        weights: Sequence[float],
        *,
        tolerance: float = 0.0,
        logbook: Any = None,
        provenance: Mapping[str, Any] | None = None,
        stopped: str | None = None,
        cut: Callable[[int], FuzzyModel] | None = None,
        constant: FuzzyModel | None = None,
    ) -> None:
        self._cut, self._constant = cut, constant
        self._models = tuple(sorted(models, key=lambda m: (m.n_rules, _estimate(m))))
        self.objectives, self.weights = tuple(objectives), tuple(weights)
        self.tolerance, self.logbook, self.stopped = tolerance, logbook, stopped
        self.provenance = dict(provenance or {})

    def __getitem__(self, index: Any) -> Any:
        return self._models[index]

    def __len__(self) -> int:
        return len(self._models)

    def best(self, max_rules: int | None = None) -> FuzzyModel:
        """The smallest model whose estimated unseen error is close to the best.

        Where no member is within `max_rules`, a one-shot learner's model is cut to its best rules,
        and any other to the ELSE rule, or to a start at the training mean or class rates.
        """
        if max_rules is not None:
            check_number("max_rules", max_rules, 0, whole=True)
        allowed = [model for model in self if max_rules is None or model.n_rules <= max_rules]
        if not allowed:
            if self._cut and max_rules:
                return self._cut(max_rules)
            return self._constant or self[0].subset(())
        least = min(map(_estimate, allowed))
        if least == inf and len(allowed) > 1:
            raise ModelError(f"To pick one, the models need the score {ESTIMATE!r}.")
        close = least + abs(least) * self.tolerance if least < inf else inf
        return next(model for model in allowed if _estimate(model) <= close)

    def to_frame(self) -> pd.DataFrame:
        """A row a model: its size, its objectives and its estimated unseen error."""
        return pd.DataFrame([{**m.scores, **_sizes(m)} for m in self]).reindex(
            columns=list(dict.fromkeys([*_sizes(self[0]), *self[0].scores]))
        )

    def __repr__(self) -> str:
        return f"Front of {len(self)} models\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        return bound.html(self)


def _estimate(model: FuzzyModel) -> float:
    """A selector may leave it out, for `select_rules` to measure."""
    return model.scores.get(ESTIMATE, inf)


def _sizes(model: FuzzyModel) -> dict[str, int]:
    return {
        "rules": model.n_rules,
        "conditions": model.n_conditions,
        "variables": model.n_variables,
    }
