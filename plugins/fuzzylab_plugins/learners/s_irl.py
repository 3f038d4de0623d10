"""Iterative rule learning in which each rule's triangles are tuned: a scatter model."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab_plugins.learners import covering_kernels as kernels
from fuzzylab_plugins.learners import training
from fuzzylab_plugins.learners.covering import Covering
from fuzzylab_plugins.learners.scatter import scatter_model


def s_irl(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    tuning_steps: int = 100,
    max_rows: int | None = training.MAX_ROWS // 2,
    max_rules: int | None = None,
    seed: int = 0,
) -> fl.FuzzyModel:
    """Accept rules as `l_irl` does, each after `tuning_steps` trials of other triangles.

    A rule's consequent is the firing-weighted mean of the targets.
    """
    check_number("tuning_steps", tuning_steps, 0, 100_000, whole=True)
    data = training.training_rows("s_irl", data, max_rows, seed)
    rng, covering = np.random.default_rng(seed), Covering(data, grid)
    variables, n_rows, n_inputs = covering.variables, data.n_rows, len(grid.used)
    numeric = data.schema.bounds[variables, 3] == 0
    n_numeric_inputs = int(numeric[:n_inputs].sum())
    shapes = _label_triangles(grid, variables)
    # The rows, and after them the centre of each accepted rule.
    points = np.zeros((len(variables), n_rows + len(covering.labels)))
    points[:, :n_rows] = training.scaled(data, variables)
    antecedents, consequents = [], []
    limit = training.rule_limit(max_rules, n_inputs, training.MOST_OWN_CONDITIONS)
    for n_points, rule in enumerate(covering.picks(limit), n_rows):
        triangles = shapes[np.arange(len(variables)), covering.labels[rule]]
        steps = (triangles[:, 2] - triangles[:, 0]) / 2
        bounds = triangles[:, ::2] + np.outer(steps / 2, (-1, 1))
        near = np.flatnonzero(kernels.points_within(points[:n_inputs], n_points, bounds))
        rows, tuned = near[near < n_rows], triangles[numeric]
        noise = rng.standard_normal((tuning_steps, *tuned.shape))
        # An output's triangle only slides: left to widen, it would excuse any antecedent.
        noise[:, n_numeric_inputs:] = noise[:, n_numeric_inputs:, 1:2]
        strengths, weights = np.empty((2, len(near))), data.weights[rows]
        kernels.tune_triangles(
            tuned, bounds[numeric], steps[numeric], noise, n_numeric_inputs,
            points.take(near, axis=1)[numeric], weights, covering.uncovered[rows], *strengths,
        )  # fmt: skip
        firing, compatibilities = strengths[:, : len(rows)].clip(0)
        triangles[numeric] = tuned
        points[:, n_points] = triangles[:, 1]
        antecedents.append(triangles[:n_inputs])
        consequents.append(points[n_inputs:, rows] @ (firing * weights) / (firing @ weights))
        covering.cover(rows, compatibilities)
        centre = _counted_in_labels(triangles[:, 1], shapes[:, :, 1])
        kernels.discount_near(centre, covering.labels, covering.discounts)
    return scatter_model(data, grid.used, np.array(antecedents), np.array(consequents), "min")


def _label_triangles(grid: fl.Grid, variables: np.ndarray) -> np.ndarray:
    """Variables x labels x (a, b, c), NaN-padded. A category's is narrow, around its code."""
    shapes = np.full((len(variables), grid.counts[variables].max(), 3), np.nan)
    for line, v in zip(shapes, variables, strict=True):
        count, column = grid.counts[v], grid.schema.variables[v]
        if column.categories or count == 1:
            line[:count] = np.arange(count)[:, None] + (-0.5, 0, 0.5)
            continue
        left, right = grid.cores[v, :count].T
        below = min(left[0], 0) - (left[1] - right[0])
        above = max(right[-1], 1) + (left[-1] - right[-2])
        line[:count].T[:] = [below, *right[:-1]], (left + right) / 2, [*left[1:], above]
    return shapes


def _counted_in_labels(point: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    ramps = (point[:, None] - peaks[:, :-1]) / np.diff(peaks)
    return np.nansum(ramps.clip(0, 1), axis=1)
