"""Iterative rule learning with the labels of a grid."""

from scipy import sparse

import fuzzylab as fl
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.covering import Covering


def l_irl(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    max_rows: int | None = training.MAX_ROWS,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.GridRules:
    """Accept the best rule that an uncovered row proposes, until there is none."""
    data = training.training_rows("l_irl", data, max_rows, seed)
    covering, n_inputs = Covering(data, grid), len(grid.used)
    by_rule = sparse.csr_array(covering.compatibilities[::-1]).tocsc()
    accepted = []
    limit = training.rule_limit(max_rules, n_inputs, training.MOST_SHARED_CONDITIONS)
    for rule in covering.picks(limit):
        accepted.append(rule)
        its = slice(by_rule.indptr[rule], by_rule.indptr[rule + 1])
        covering.cover(by_rule.indices[its], by_rule.data[its])
    labels = covering.labels[accepted]
    return fl.GridRules(
        grid, data, labels[:, :n_inputs].copy(), output_labels=labels[:, n_inputs:].copy()
    )
