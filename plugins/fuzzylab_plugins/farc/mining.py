"""FARC-HD's first step: class association rules, mined depth first."""

import warnings
from math import factorial

import numpy as np

import fuzzylab as fl
from fuzzylab import kit
from fuzzylab.errors import Notice, SettingError, check_number
from fuzzylab_plugins.farc.itemsets import Items, Limits, Tree

_MOST_WORK = 2e10  # itemsets x rows, over all classes


def association_rules(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    max_conditions: int = 3,
    min_support: float = 0.05,
    min_confidence: float = 0.4,
    max_confidence: float = 0.8,
) -> fl.GridRules:
    """Every short rule that is frequent in its class and confident, with that as its weight.

    Args:
        min_support: the least share of its class that an itemset covers.
        min_confidence: an itemset above this is a rule.
        max_confidence: one above this is extended no further.
    """
    if not data.schema.classes:
        raise SettingError("The learner 'association_rules' is for classification, not regression.")
    check_number("max_conditions", max_conditions, 1, 10, whole=True)
    check_number("min_support", min_support, 0, 1)
    check_number("min_confidence", min_confidence, 0, 1)
    check_number("max_confidence", max_confidence, 0, 1)
    positions = np.array([grid.positions(data, v) for v in grid.used]).reshape(-1, data.n_rows)
    classes = np.unique(data.y[data.weights > 0])
    most_itemsets = _MOST_WORK / data.n_rows / len(classes)
    most_items = int((most_itemsets * factorial(max_conditions)) ** (1 / max_conditions))
    items = Items(positions, grid.counts[grid.used], data.weights)
    thresholds = min_support, min_confidence, max_confidence
    limits = Limits(max_conditions, *thresholds, most_items, kit.MAX_RULES // len(classes))
    labels, found, is_cut = [], [], False
    for code in classes.tolist():
        tree = Tree(items, data.weights, data.y == code, limits)
        itemsets = tree.mine()
        labels.append(items.as_labels(itemsets.items))
        found.append(itemsets.confidences)
        is_cut |= tree.is_cut
    if is_cut:
        warnings.warn(
            "There are too many itemsets, so only the most telling were mined.", Notice, 2
        )
    if lacking := sum(not len(own) for own in found):
        text = f"No rule is confident enough for {lacking} of the {len(classes)} classes"
        warnings.warn(f"{text}; a lower min_confidence or more labels may find some.", Notice, 2)
    return fl.GridRules(
        grid,
        data,
        np.concatenate(labels),
        consequents=np.eye(len(data.baseline))[classes.repeat(list(map(len, found)))],
        weights=np.concatenate(found),
        t_norm="product",
    )
