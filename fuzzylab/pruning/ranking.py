"""One relevance value a rule."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.data.rows import thinned
from fuzzylab.errors import DataError, ModelError, PluginError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import signature_of
from fuzzylab.plugin.components import name_of
from fuzzylab.pruning import firing
from fuzzylab.pruning.effects import with_rules

_ROUNDING = 1e-12

# Bounds on the work of `keep_best`.
_STEPS = 200, 600
_FEWEST_ROWS = 2_000
_MOST_CONDITIONS_TESTED = 4e9
_MOST_FIRINGS = 3e6


def encoded_for(
    model: FuzzyModel, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None
) -> Dataset:
    """The rows as the model reads them. X may be a `Dataset` of its schema already."""
    if not isinstance(model, FuzzyModel):
        raise ModelError(f"Expected a FuzzyModel, such as an estimator's model_: {model!r:.60}.")
    if not isinstance(X, Dataset):
        return model.encode(X, y, sample_weight, class_weight)
    if X.schema != model.schema:
        raise DataError("This Dataset was encoded for another model; use model.encode.")
    return X


def measured(
    measure: Any, model: FuzzyModel, data: Dataset, has_target: bool = True, origin: Any = 0.0
) -> np.ndarray:
    """The values of a measure that is ready to call, with y counted from `origin`."""
    if not model.n_rules:
        return np.zeros(0)
    in_blocks = getattr(getattr(measure, "func", measure), "blockwise", False)
    origin = model.fallback if model.adds_up else origin  # effects explain what the start leaves
    P = firing.LazyShares(model, data, grouped=in_blocks)
    y = firing.weighted_targets(data, origin)[P.order] if has_target else None
    return _call(measure, model, P if in_blocks else P[:], y)


def by_rank(values: np.ndarray) -> np.ndarray:
    """The rules' positions, most relevant first; of equals, the earlier rule."""
    return np.argsort(-np.asarray(values, dtype=float), kind="stable")


def keep_best(model: FuzzyModel, data: Dataset, measure: Any, max_rules: int) -> FuzzyModel:
    """The model with its `max_rules` most relevant rules."""
    if model.n_rules <= max_rules:
        return model
    best = _keeping_order(model, data, measure, max_rules)[:max_rules]
    return with_rules(model, np.sort(best).tolist(), data)


class Cutter:
    """`keep_best` for limits that are named later. Pickled, it has a ranking and no rows.

    Only a sum takes its rows along, which it needs to be refitted.
    """

    def __init__(self, model: FuzzyModel, data: Dataset, measure: Any) -> None:
        self.model, self.data, self.measure = model, data, measure

    @cached_property
    def order(self) -> np.ndarray:
        return _keeping_order(self.model, self.data, self.measure, 1)

    def __getstate__(self) -> dict[str, Any]:
        data = self.data if self.model.adds_up else None
        return {"model": self.model, "order": self.order, "data": data}

    def __call__(self, max_rules: int) -> FuzzyModel:
        return with_rules(self.model, np.sort(self.order[:max_rules]).tolist(), self.data)


def _keeping_order(model: FuzzyModel, data: Dataset, measure: Any, max_rules: int) -> np.ndarray:
    """The rules' positions, most relevant first.

    The measure sees y less the ELSE consequent, since that is what a dropped rule gives way to.
    So that this stays quick, a large table is sampled, and a measure that has `leading` ranks the
    first rules alone, from a sparse P.
    """
    rules = model.inference
    n_rows = min(
        _MOST_CONDITIONS_TESTED / rules.antecedents.size,
        _MOST_FIRINGS / max(1, firing.rules_per_row(rules, data)),
    )
    data = thinned(data, max(n_rows, _FEWEST_ROWS))
    if leading := getattr(getattr(measure, "func", measure), "leading", None):
        P, y = firing.sparse_shares(model, data), firing.weighted_targets(data, model.fallback)
        values = _call(leading, model, P, y, count=int(np.clip(2 * max_rules, *_STEPS)))
    else:
        values = measured(measure, model, data, origin=model.fallback)
    return by_rank(values)


def count_above_gap(values: np.ndarray, relative: bool = False) -> int:
    """How many values stand above the largest break between neighbours; all, if there is none.

    A break is a difference, or with `relative` a ratio.
    """
    spectrum = np.sort(values)[::-1]
    if relative and spectrum.max(initial=0) > 0:
        spectrum = np.log(np.maximum(spectrum / spectrum[0], _ROUNDING))
    breaks = -np.diff(spectrum)
    return int(breaks.argmax()) + 1 if breaks.any() else len(values)


def kept_by_quartile(values: np.ndarray, kept: Iterable[int]) -> np.ndarray:
    """How many of the `kept` positions are in each quarter of the ranking, the highest first."""
    is_kept = np.isin(by_rank(values), list(kept))
    return np.array([quarter.sum() for quarter in np.array_split(is_kept, 4)])


def _call(measure: Any, model: FuzzyModel, P: Any, y: Any, **keywords: Any) -> np.ndarray:
    if "model" in signature_of(measure).parameters:
        keywords["model"] = model
    values = np.asarray(measure(P, y, **keywords))
    is_numeric = values.dtype.kind in "biuf"
    if values.shape != (model.n_rules,) or not is_numeric or not np.isfinite(values).all():
        raise PluginError(
            f"The relevance measure {name_of(measure)!r} must return a finite number for each of "
            f"the {model.n_rules} rules, not {' '.join(repr(values).split()):.60}."
        )
    return values.astype(float)
