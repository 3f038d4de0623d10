"""From crisp rules to FURIA's model."""

from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.kit import thinned_by_class
from fuzzylab_plugins.furia.softening import degrees_of, softened
from fuzzylab_plugins.furia.stretching import StretchableClass

_RIPPER = fl.Part("rule_learner", "unordered_ripper")
_PRIOR_ROWS = 2  # a certainty starts from the class's share, as if seen on so many rows


def furia(
    data: fl.Dataset,
    grid: Any,
    *,
    crisp_learner: Any = _RIPPER,
    t_norm: str = "product",
    fuzzify: bool = True,
    stretching: bool = True,
    max_rows: int = 10_000,
) -> fl.FuzzyModel:
    """Another learner's crisp rules with fuzzy edges, weighted by their certainty.

    Args:
        crisp_learner: gives rules whose numeric conditions are trapezoids with vertical edges.
        fuzzify: whether those edges get slopes.
        stretching: whether a row on which no rule fires goes to the best rule that is cut short
            until it does. Otherwise it goes to ELSE, and the model can be exported.
        max_rows: a larger table is sampled, class by class.
    """
    if not data.schema.classes:
        raise SettingError("The rule learner 'furia' is for classification, not regression.")
    if crisp_learner is None:
        raise SettingError("The rule learner 'furia' needs a crisp_learner.")
    check_choice("t_norm", t_norm, fl.registry.names("t_norm"))
    check_choice("fuzzify", fuzzify, (True, False))
    check_choice("stretching", stretching, (True, False))
    data = thinned_by_class(data, max_rows)
    grid = grid or fl.Grid.uniform(data.schema, 3)  # for a learner that needs labels
    model = fl.Candidate(crisp_learner(data, grid), data).model
    join, rules = fl.registry.get("t_norm", t_norm), []
    for rule, shares in zip(model.rules, model.inference.consequents, strict=True):
        code = int(shares.argmax())
        is_positive = data.y == code
        conditions = softened(rule, model, data, is_positive) if fuzzify else rule.conditions
        firing = np.array(
            [np.ones(data.n_rows), *accumulate(degrees_of(conditions, model, data), join)]
        )
        right = _PRIOR_ROWS * data.baseline[code] + firing @ (data.weights * is_positive)
        certainties = (right / (_PRIOR_ROWS + firing @ data.weights)).tolist()
        consequent: Any = tuple([float(k == code) for k in range(len(shares))])
        if stretching and len(conditions) > 1:
            consequent = StretchableClass(code, tuple(certainties[1:-1]))
        rules.append(fl.Rule(conditions, consequent, certainties[-1]))
    return replace(
        model,
        rules=rules,
        default=data.baseline.tolist(),
        t_norm=t_norm,
        combination="stretched_vote" if stretching else "mean",
    )
