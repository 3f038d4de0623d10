"""The methods of the comparison: how to make each, and how to count its rules and conditions."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np


class Method(NamedTuple):
    makers: dict[str, Callable]
    size: Callable
    timed_only: bool = False


def _makers(regressor, classifier=None, **settings):
    """Estimators are imported when made, so a peer that is left out need not be installed."""
    paths = {"regression": regressor, "classification": classifier}
    return {
        task: partial(lambda path: resolve_name(path)(**settings), path)
        for task, path in paths.items()
        if path
    }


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
    tree = estimator.tree_

    def conditions(node, inputs):
        if tree.children_left[node] < 0:
            return len(inputs)
        children = tree.children_left[node], tree.children_right[node]
        return sum(conditions(child, inputs | {tree.feature[node]}) for child in children)

    return estimator.get_n_leaves(), conditions(0, set())


def _boosting_size(estimator):
    trees = [tree for stage in estimator._predictors for tree in stage]
    return sum(tree.get_n_leaf_nodes() for tree in trees), np.nan


_own = partial(_makers, "fuzzylab:FuzzyRegressor", "fuzzylab:FuzzyClassifier")

METHODS = {
    "compact": Method(_own(), _own_size, timed_only=True),
    "compact_15": Method(_own(max_rules=15), _own_size),
    "eglfp": Method(_own(algorithm="eglfp", max_rules=30), _own_size),
    "ex-fuzzy": Method(
        _makers("ex_fuzzy:BaseFuzzyRulesRegressor", "ex_fuzzy:BaseFuzzyRulesClassifier"),
        _ex_fuzzy_size,
    ),
    "cubist": Method(_makers("cubist:Cubist", n_rules=8, random_state=0), _cubist_size),
    "cart": Method(
        _makers(
            "sklearn.tree:DecisionTreeRegressor",
            "sklearn.tree:DecisionTreeClassifier",
            max_leaf_nodes=15,
            random_state=0,
        ),
        _tree_size,
    ),
    "boosting": Method(
        _makers(
            "sklearn.ensemble:HistGradientBoostingRegressor",
            "sklearn.ensemble:HistGradientBoostingClassifier",
            random_state=0,
        ),
        _boosting_size,
    ),
}
