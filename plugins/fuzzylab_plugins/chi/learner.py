"""Chi's rule learner, with Ishibuchi and Yamamoto's penalised certainty as the weight."""

from dataclasses import replace

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import MAX_RULES, firing_in_chunks

_COMBINATIONS = {"winner": "winner", "sum": "mean"}
_TIE = 1e-9  # a weight this small is the rounding of a zero


def chi(
    data: fl.Dataset, grid: fl.Grid, *, t_norm: str = "product", voting: str = "winner"
) -> fl.GridRules:
    """A weighted rule for each cell in which some row has its strongest labels.

    Args:
        t_norm: how conditions join, for the weights and in the model.
        voting: "winner" lets the strongest rule decide, and "sum" adds up each class's rules.
    """
    if not data.schema.classes:
        raise SettingError("The rule learner 'chi' is for classification, not regression.")
    check_choice("t_norm", t_norm, fl.registry.names("t_norm"))
    check_choice("voting", voting, _COMBINATIONS)
    cells, is_proposed = _proposals(data, grid)
    if len(cells) > MAX_RULES:
        raise TooManyRules(len(cells))
    indicators = np.eye(len(data.baseline))
    blank = indicators[is_proposed.argmax(axis=1)]
    antecedents = fl.GridRules(grid, data, cells, consequents=blank, t_norm=t_norm)
    votes = (data.targets * data.weights).T
    sums = np.vstack([part @ votes for part in firing_in_chunks(antecedents.inference, data)])
    own, total = sums * is_proposed, sums.sum(axis=1)
    margins = 2 * own.max(axis=1) - total
    kept = margins > _TIE * total
    return _ReachingRules(
        grid,
        data,
        cells[kept],
        consequents=indicators[own[kept].argmax(axis=1)],
        weights=margins[kept] / total[kept],
        t_norm=t_norm,
        combination=_COMBINATIONS[voting],
    )


def _proposals(data: fl.Dataset, grid: fl.Grid) -> tuple[np.ndarray, np.ndarray]:
    """The cells (x used inputs) in grid order, and for each the classes that its rows have."""
    rows = np.flatnonzero(data.weights)
    strongest = np.empty((len(rows), len(grid.used)), np.int64)
    for column, variable in enumerate(grid.used):
        strongest[:, column] = _strongest(data.values[variable, rows], grid, variable)
    cells, cell_of = np.unique(strongest, axis=0, return_inverse=True)
    is_proposed = np.zeros((len(cells), len(data.baseline)), bool)
    is_proposed[cell_of, data.y[rows]] = True
    return cells, is_proposed


def _strongest(values: np.ndarray, grid: fl.Grid, variable: int) -> np.ndarray:
    """The label with the nearest core; of two, the lower.

    Distances are compared in the data's units, so that halfway values round as they do in KEEL.
    """
    if grid.schema.inputs[variable].categories:
        return values
    left, right = grid.partition(variable).cores.T
    return (left[1:, None] - values < values - right[:-1, None]).sum(axis=0)


class _ReachingRules(fl.GridRules):
    """Where a partition is wider than the training rows, the model reads values out to its ends."""

    def to_model(self) -> fl.FuzzyModel:
        model = super().to_model()
        inputs = list(model.schema.inputs)
        for name, partition in model.partitions.items():
            column, (first, last) = model.schema[name], partition.cores[[0, -1], [1, 0]].tolist()
            low, high = min(column.low, first), max(column.high, last)
            inputs[model.schema.index[name]] = replace(column, low=low, high=high)
        schema = replace(model.schema, inputs=tuple(inputs))
        return model if schema == model.schema else replace(model, schema=schema)
