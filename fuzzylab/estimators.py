"""scikit-learn estimators over any registered algorithm."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from fuzzylab.common.tasks import CLASSIFICATION, REGRESSION
from fuzzylab.data.columns import has_names, in_pandas
from fuzzylab.data.targets import as_target
from fuzzylab.errors import DataError, SettingError
from fuzzylab.plugin import registry
from fuzzylab.plugin.components import DEFAULT_ALGORITHM
from fuzzylab.search.evolve import evolve
from fuzzylab.search.plan import resolve
from fuzzylab.search.toolbox import build_toolbox

_OPTION = "options__"
_CARRIED = "_script_components"

_PARAMETERS = """
    Args:
        algorithm: a registered name or an `Algorithm`.
        max_rules: bounds the search and the pick; None leaves it to the algorithm.
        evaluations: the search's budget; None leaves it to the algorithm.
        options: parts and settings, as `build_toolbox` takes them. A grid search reaches one
            as `options__name`.
        n_jobs: threads that evaluate candidates; the result is the same for any number.

    Attributes:
        front_: the models found, fewest rules first.
        model_: the smallest of them whose estimated unseen error is close to the best.
    """


class _FuzzyEstimator(BaseEstimator):
    _task: str

    def __init__(
        self,
        algorithm: Any = DEFAULT_ALGORITHM,
        max_rules: int | None = None,
        evaluations: int | None = None,
        options: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.algorithm = algorithm
        self.max_rules = max_rules
        self.evaluations = evaluations
        self.options = options
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(self, X: Any, y: Any, sample_weight: Any, class_weight: Any = None) -> Self:
        if not isinstance(self.options, Mapping | None):
            raise SettingError(f"options must be a dict or None, not {self.options!r:.60}.")
        options = dict(self.options or {})
        for name in ("max_rules", "evaluations", "n_jobs"):
            value = getattr(self, name)
            if value is not None and options.setdefault(name, value) != value:
                raise SettingError(f"{name} is given twice: as a parameter and in options.")
        resolve(self.algorithm, self._task, options)  # names a key that is no setting at all
        table = _as_table(X, self)
        toolbox = build_toolbox(
            self.algorithm,
            table,
            y,
            self._task,
            sample_weight,
            self.random_state,
            class_weight,
            **options,
        )
        front = evolve(toolbox)
        validate_data(self, table, skip_check_array=True)  # last, so a failed fit changes nothing
        self.front_, self.model_ = front, front.best()
        return self

    def _rows(self, X: Any) -> Any:
        """X, checked as scikit-learn does: columns in another order are refused."""
        check_is_fitted(self)
        table = _as_table(X, self)
        validate_data(self, table, reset=False, skip_check_array=True)
        by_position = has_names(table) and not hasattr(self, "feature_names_in_")
        if by_position and not set(map(str, table.columns)) >= set(self.model_.schema.names):
            if set(table.columns) == set(range(table.shape[1])):
                raise DataError("The numbered columns must be in the order that they had in fit.")
            return table.set_axis(self.model_.schema.names, axis=1)
        return table

    def set_params(self, **params: Any) -> Self:
        nested = {k.removeprefix(_OPTION): v for k, v in params.items() if k.startswith(_OPTION)}
        super().set_params(**{k: v for k, v in params.items() if not k.startswith(_OPTION)})
        if nested:
            self.options = {**(self.options or {}), **nested}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.multi_output = self._task == REGRESSION
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A clone on its way to a worker takes along all that scripts have registered.

        A search sets its parameters in the worker, so any of those names may be needed.
        """
        carried = {} if hasattr(self, "model_") else registry.packed_script_components()
        return dict(super().__getstate__()) | ({_CARRIED: carried} if carried else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        if _CARRIED in state:
            registry.adopt(state.pop(_CARRIED))
        super().__setstate__(state)


class FuzzyRegressor(RegressorMixin, _FuzzyEstimator):
    __doc__ = f"A small fuzzy rule model of one or several numeric targets.\n{_PARAMETERS}"
    _task = REGRESSION

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(X, y, sample_weight)

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.predict(rows)


class FuzzyClassifier(ClassifierMixin, _FuzzyEstimator):
    __doc__ = (
        "A small fuzzy rule model of classes. `class_weight` is None, 'balanced' or a dict.\n"
        + _PARAMETERS
    )
    _task = CLASSIFICATION

    def __init__(
        self,
        algorithm: Any = DEFAULT_ALGORITHM,
        max_rules: int | None = None,
        evaluations: int | None = None,
        options: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        class_weight: Any = None,
    ) -> None:
        super().__init__(algorithm, max_rules, evaluations, options, n_jobs, random_state)
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is not None and not isinstance(y := as_target(y), pd.Series | pd.DataFrame):
            y = column_or_1d(y, warn=True)
        if y is not None and np.asarray(y).dtype.kind == "f" and np.isfinite(np.asarray(y)).all():
            check_classification_targets(y)  # refuses a quantity
        self._fit(X, y, sample_weight, self.class_weight)
        self.classes_ = self.model_.classes
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.predict(rows)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Rows x classes, in the order of `classes_`."""
        rows = self._rows(X)
        return self.model_.predict_proba(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        return super().score(X, as_target(y), sample_weight)


def _as_table(X: Any, estimator: BaseEstimator) -> Any:
    """A DataFrame keeps its categories; anything else gets scikit-learn's checks of shape."""
    if isinstance(X := in_pandas(X), pd.DataFrame):
        return X
    dtype = object if isinstance(X, list | tuple) else None
    return check_array(X, dtype=dtype, ensure_all_finite=False, estimator=estimator)
