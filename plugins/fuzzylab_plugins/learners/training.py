"""The rows that a learner works on, and the size at which it gives up."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import MAX_RULES, draw_rows

MAX_ROWS = 10_000
MOST_SHARED_CONDITIONS = 400_000
MOST_OWN_CONDITIONS = 60_000  # a rule's own set is computed for every row that is predicted
_DECIMALS = 9  # rounding here keeps the data's units from deciding ties


def training_rows(name: str, data: fl.Dataset, max_rows: int | None, seed: int) -> fl.Dataset:
    """The rows that have weight, in their order; a seeded sample if they pass `max_rows`."""
    if data.schema.classes:
        raise SettingError(f"The rule learner {name!r} is for regression, not classification.")
    rows = np.flatnonzero(data.weights)
    if max_rows is not None:
        check_number("max_rows", max_rows, 1, whole=True)
        rows = draw_rows(rows, max_rows, seed)
    return data if len(rows) == data.n_rows else data.take(rows)


def rule_limit(max_rules: int | None, n_inputs: int, most_conditions: int) -> int:
    return min(max_rules or MAX_RULES, MAX_RULES, most_conditions // max(1, n_inputs))


def output_variables(data: fl.Dataset) -> np.ndarray:
    return np.arange(data.n_inputs, len(data.table))


def output_spans(data: fl.Dataset) -> np.ndarray:
    return np.array([output.span or 1.0 for output in data.schema.outputs])


def positions(data: fl.Dataset, grid: fl.Grid, variables: np.ndarray) -> np.ndarray:
    """Rows x variables, counted in labels."""
    counted = np.empty((data.n_rows, len(variables)))
    for column, variable in enumerate(variables):
        counted[:, column] = grid.positions(data, variable)
    return counted.round(_DECIMALS)


def scaled(data: fl.Dataset, variables: np.ndarray) -> np.ndarray:
    """Variables x rows: numbers on [0, 1] by the training range, and categories as codes."""
    low, high, _, n_categories = data.schema.bounds[variables].T
    spans = np.where((n_categories == 0) & (high > low), high - low, 1.0)
    return ((data.table[variables] - low[:, None]) / spans[:, None]).round(_DECIMALS)
