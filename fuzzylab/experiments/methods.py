"""The three ways that a run makes models: learning, selecting rules, and a baseline."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.estimators import FuzzyClassifier, FuzzyRegressor
from fuzzylab.posthoc.selection import select_rules
from fuzzylab.search.plan import Plan


class Fitted(NamedTuple):
    """The models of a run, the position of the default pick, and the search's logbook."""

    models: list[Any]
    pick: int
    logbook: Any = ()


@dataclass(frozen=True)
class Learner:
    """A fuzzy algorithm."""

    plan: Plan
    class_weight: Any

    def fit(self, X: pd.DataFrame, y: pd.Series, seed: int, start: None) -> Fitted:
        if self.plan.task == CLASSIFICATION:
            estimator: Any = FuzzyClassifier(self.plan, class_weight=self.class_weight)
        else:
            estimator = FuzzyRegressor(self.plan)
        estimator.set_params(random_state=seed)
        estimator.fit(X, y)
        return _of_front(estimator.front_, estimator.model_)


@dataclass(frozen=True)
class Selection:
    """A rule selector, run on the model `start` that a learner picked."""

    selector: Any

    def fit(self, X: pd.DataFrame, y: pd.Series, seed: int, start: Any) -> Fitted:
        front = select_rules(start, X, y, method=self.selector, random_state=seed)
        return _of_front(front, front.best())


def _of_front(front: Any, pick: Any) -> Fitted:
    models = list(front)
    return Fitted(models, [model is pick for model in models].index(True), front.logbook)


@dataclass(frozen=True)
class Baseline:
    """A scikit-learn estimator. With `prepare`, gaps are filled and categories one-hot coded."""

    estimator: Any
    prepare: bool

    def fit(self, X: pd.DataFrame, y: pd.Series, seed: int, start: None) -> Fitted:
        estimator = clone(self.estimator)
        estimator.set_params(**dict.fromkeys(_default_seeds(estimator), seed))
        numeric = X.columns.isin(X.select_dtypes("number").columns)
        steps = []
        if self.prepare and (not numeric.all() or X.isna().any(axis=None)):
            steps.append(_preparation(numeric))
        return Fitted([make_pipeline(*steps, estimator).fit(X, y)], 0)


def _default_seeds(estimator: Any) -> Iterator[str]:
    """Each `random_state`, nested ones too, that has its default."""
    parameters = estimator.get_params()
    for name, value in parameters.items():
        path, _, last = name.rpartition("__")
        is_fuzzy = isinstance(parameters.get(path, estimator), FuzzyRegressor | FuzzyClassifier)
        if last == "random_state" and (value is None or (is_fuzzy and value == 0)):
            yield name


def _preparation(numeric: Any) -> Any:
    return make_column_transformer(
        (SimpleImputer(strategy="median"), numeric),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ~numeric),
    )
