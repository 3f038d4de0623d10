"""NEFPROX: rules over shared labels, which then move to lower the error."""

import numpy as np
from scipy.ndimage import convolve1d

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import blend
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.cells import best_labels, matches, occupied_cells

_FURTHEST = 0.4  # of the gap to the neighbour, so two labels never meet
_FASTER, _SLOWER = 1.2, 0.5


def nefprox(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    epochs: int = 40,
    learning_rate: float = 0.02,
    max_rows: int | None = training.MAX_ROWS,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.GridRules:
    """A rule for each occupied cell, and the labels of the epoch with the least error.

    `learning_rate` is a label's first step, as a share of the mean gap between labels.
    """
    check_number("epochs", epochs, 0, whole=True)
    check_number("learning_rate", learning_rate, 0, 1)
    data = training.training_rows("nefprox", data, max_rows, seed)
    labels, output_labels = _first_rules(data, grid, max_rules)
    variables = np.concatenate([grid.used, training.output_variables(data)])
    lowest, highest = _room(grid, variables)
    shifts, before = np.zeros_like(lowest), np.zeros_like(lowest)
    steps = np.ones_like(lowest) * learning_rate / np.maximum(1, grid.counts[:, None] - 1)
    best, least = grid, np.inf
    for _ in range(epochs + 1):
        moved = fl.Grid(grid.schema, grid.cores + shifts[..., None])
        error, slopes = error_and_slopes(data, moved, labels, output_labels)
        if error < least:
            best, least = moved, error
        # An output label's place bears on its neighbours' centroids as much as on its own.
        slopes[data.n_inputs :] = convolve1d(slopes[data.n_inputs :], np.ones(3), mode="constant")
        direction = np.sign(slopes.round(12))
        steps *= np.select([direction * before > 0, direction * before < 0], [_FASTER, _SLOWER], 1)
        shifts, before = np.clip(shifts - direction * steps, lowest, highest), direction
    return fl.GridRules(_with_words_of(grid, best), data, labels, output_labels=output_labels)


def error_and_slopes(
    data: fl.Dataset, grid: fl.Grid, labels: np.ndarray, output_labels: np.ndarray
) -> tuple[float, np.ndarray]:
    """The squared error of the scaled outputs, and its slope in each label's place.

    For an output label, that is the slope in its centroid.
    """
    outputs = training.output_variables(data)
    low, spans = data.schema.bounds[outputs, 0], training.output_spans(data)
    rules = fl.GridRules(grid, data, labels, output_labels=output_labels).inference
    positions = training.positions(data, grid, grid.used)
    by_position, by_consequent = np.zeros_like(positions), np.zeros(output_labels.shape)
    error = _back_propagate(
        *matches(positions, labels), positions, labels, (rules.consequents - low) / spans,
        (rules.default - low) / spans, training.scaled(data, outputs), data.weights / data.n_rows,
        by_position, by_consequent,
    )  # fmt: skip
    slopes = np.zeros(grid.cores.shape[:2])
    for column, v in enumerate(outputs):
        np.add.at(slopes[v], output_labels[:, column], by_consequent[:, column])
    for column, v in enumerate(grid.used):
        if not data.schema.inputs[v].categories:
            _spread(positions, by_position, column, grid.cores[v].copy(), slopes[v])
    return error, slopes


def _first_rules(
    data: fl.Dataset, grid: fl.Grid, max_rules: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each occupied cell, with the labels of the firing-weighted mean of the targets."""
    positions = training.positions(data, grid, grid.used)
    labels, _ = occupied_cells(positions)
    limit = training.rule_limit(max_rules, len(grid.used), training.MOST_SHARED_CONDITIONS)
    if len(labels) > limit:
        raise TooManyRules(len(labels))
    fired = matches(positions, labels)
    rows = fired.rows
    shares = fired.strengths * data.weights[rows]
    shares /= np.bincount(fired.rules, shares)[fired.rules]
    means = [
        grid.partition(v).position(np.bincount(fired.rules, shares * data.table[v, rows]))
        for v in training.output_variables(data)
    ]
    return labels, best_labels(np.column_stack(means).round(9))


def _room(grid: fl.Grid, variables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each label may move down and up. None moves out of the training range."""
    lowest, highest = np.zeros((2, *grid.cores.shape[:2]))
    for v in variables:
        left, right = grid.cores[v, : grid.counts[v]].T
        if not grid.schema.variables[v].categories:
            gaps = _FURTHEST * (left[1:] - right[:-1])
            lowest[v, : len(left)] = -np.minimum([np.inf, *gaps], left.clip(0))
            highest[v, : len(left)] = np.minimum([*gaps, np.inf], (1 - right).clip(0))
    return lowest, highest


def _with_words_of(original: fl.Grid, moved: fl.Grid) -> fl.Grid:
    named = {
        column.name: fl.Partition(moved.partition(v).cores, original.partition(v).names)
        for v, column in enumerate(moved.schema.variables)
        if not column.categories and column.span > 0 and moved.counts[v] > 1
    }
    return fl.Grid(moved.schema, moved.cores, named)


@kernel
def _back_propagate(
    starts: Array, rules: Array, strengths: Array, positions: Array, labels: Array,
    consequents: Array, default: Array, targets: Array, weights: Array,
    by_position: Array, by_consequent: Array,
) -> float:  # fmt: skip
    """The weighted squared error. Adds its slopes to `by_position` and `by_consequent`."""
    error = 0.0
    for i in range(len(weights)):
        for k in range(len(targets)):
            total = votes = 0.0
            for p in range(starts[i], starts[i + 1]):
                total += strengths[p]
                votes += strengths[p] * consequents[rules[p], k]
            output = blend(votes, total, default[k], 0.0)
            error += weights[i] * (output - targets[k, i]) ** 2
            pull = 2 * weights[i] * (output - targets[k, i]) / total
            for p in range(starts[i], starts[i + 1]):
                r = rules[p]
                by_consequent[r, k] += pull * strengths[p]
                for v in range(labels.shape[1]):
                    offset = positions[i, v] - labels[r, v]
                    if 1 - abs(offset) == strengths[p]:  # the weakest condition alone counts
                        by_position[i, v] -= pull * (consequents[r, k] - output) * np.sign(offset)
                        break
    return error


@kernel
def _spread(positions: Array, by_position: Array, column: int, cores: Array, slopes: Array) -> None:
    """Pass each row's slope on to the two labels that it lies between."""
    for i in range(len(positions)):
        k = int(positions[i, column])
        part = positions[i, column] - k
        if part > 0:
            slope = by_position[i, column] / (cores[k + 1, 0] - cores[k, 1])
            slopes[k] -= slope * (1 - part)
            slopes[k + 1] -= slope * part
