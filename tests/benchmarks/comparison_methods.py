"""The methods of the comparison: how to make each, and how to count its rules and conditions."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

NUMERIC = ("numbers", "classes")
ALL = (*NUMERIC, "mixed numbers", "mixed classes", "many classes")


class Method(NamedTuple):
    """`make(group)` gives an estimator, and `size(estimator)` its rules and conditions."""

    make: Callable
    size: Callable
    groups: tuple[str, ...] = ALL


def _estimator(regressor, classifier, group, **settings):
    """Estimators are imported when made, so a peer that is left out need not be installed."""
    return resolve_name(classifier if group.endswith("classes") else regressor)(**settings)


def _encoded(estimator):
    """On scaled numbers, with gaps filled and marked, and one column a category."""
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)

    def categories(X):
        return list(X.select_dtypes("category")) if hasattr(X, "columns") else []

    return make_pipeline(make_column_transformer((text, categories), remainder=numbers), estimator)


def _compact(group):
    return _own(group, max_rules=15 if group in NUMERIC else None)


def _linear(group):
    """The strength of the ridge is chosen by cross-validation on the training rows."""
    if not group.endswith("classes"):
        return _encoded(RidgeCV(np.logspace(-4, 4, 17)))
    search = {"logisticregression__C": np.logspace(-3, 3, 7)}
    logistic = _encoded(LogisticRegression(max_iter=500))
    return GridSearchCV(
        logistic, search, scoring=_chance_of_truth, cv=KFold(5, shuffle=True, random_state=0)
    )


def _chance_of_truth(estimator, X, y):
    """Minus the log loss, even where a rare class is missing from the training rows."""
    chances = (estimator.predict_proba(X) * (y[:, None] == estimator.classes_)).sum(axis=1)
    return np.log(chances.clip(1e-6)).mean()


def _cart(group):
    trees = "sklearn.tree:DecisionTreeRegressor", "sklearn.tree:DecisionTreeClassifier"
    return _encoded(_estimator(*trees, group, max_leaf_nodes=15, random_state=0))


def _linear_size(estimator):
    """A term counts as a rule."""
    return getattr(estimator, "best_estimator_", estimator)[-1].coef_.shape[-1], np.nan


def _ebm_size(estimator):
    """A term, which is a curve or a table, counts as a rule."""
    return len(estimator.term_features_), np.nan


def _own_size(estimator):
    return estimator.model_.n_rules, estimator.model_.n_conditions


def _ex_fuzzy_size(estimator):
    rules = estimator.rule_base.get_rules()
    return len(rules), sum(int((np.array(rule.antecedents) >= 0).sum()) for rule in rules)


def _cubist_size(estimator):
    """The conditions alone: the terms of its linear consequents come on top."""
    return len(estimator.coeffs_), len(estimator.splits_.drop_duplicates(["rule", "variable"]))


def _tree_size(estimator):
    """A leaf is a rule, with a condition for each input on its path."""
    tree = estimator[-1].tree_

    def conditions(node, inputs):
        if tree.children_left[node] < 0:
            return len(inputs)
        children = tree.children_left[node], tree.children_right[node]
        return sum(conditions(child, inputs | {tree.feature[node]}) for child in children)

    return tree.n_leaves, conditions(0, set())


def _boosting_size(estimator):
    trees = [tree for stage in estimator._predictors for tree in stage]
    return sum(tree.get_n_leaf_nodes() for tree in trees), np.nan


_own = partial(_estimator, "fuzzylab:FuzzyRegressor", "fuzzylab:FuzzyClassifier")
_ex_fuzzy = "ex_fuzzy:BaseFuzzyRulesRegressor", "ex_fuzzy:BaseFuzzyRulesClassifier"
_boosting = [f"sklearn.ensemble:HistGradientBoosting{task}" for task in ("Regressor", "Classifier")]
_ebm = [f"interpret.glassbox:ExplainableBoosting{task}" for task in ("Regressor", "Classifier")]

METHODS = {
    "compact": Method(_compact, _own_size),
    "compact defaults": Method(_own, _own_size),
    "tsk": Method(partial(_own, algorithm="tsk"), _own_size, ("numbers", "mixed numbers")),
    "eglfp": Method(partial(_own, algorithm="eglfp", max_rules=30), _own_size, NUMERIC),
    "ex-fuzzy": Method(partial(_estimator, *_ex_fuzzy), _ex_fuzzy_size, NUMERIC),
    "cubist": Method(
        partial(_estimator, "cubist:Cubist", None, n_rules=8, random_state=0), _cubist_size, ALL[:1]
    ),
    "cart": Method(_cart, _tree_size),
    "linear": Method(_linear, _linear_size),
    "ebm": Method(partial(_estimator, *_ebm, outer_bags=4, n_jobs=1), _ebm_size, ALL[:-1]),
    "boosting": Method(partial(_estimator, *_boosting, random_state=0), _boosting_size),
}
