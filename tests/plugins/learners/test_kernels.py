"""Each compiled step against a plain version of the same method."""

from dataclasses import astuple
from math import e

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab_plugins.learners import covering_kernels
from fuzzylab_plugins.learners.cells import matches
from fuzzylab_plugins.learners.fasart import fasart, resonate
from fuzzylab_plugins.learners.l_irl import l_irl
from fuzzylab_plugins.learners.nefprox import error_and_slopes, nefprox
from fuzzylab_plugins.learners.s_irl import s_irl
from tests.plugins.learners.tables import weighted_problem


def memberships(data, grid):
    """For each variable, rows x labels."""
    return [
        np.eye(len(column.categories))[values.astype(int)]
        if column.categories
        else grid.partition(v).memberships(values)
        for v, (column, values) in enumerate(zip(data.schema.variables, data.table, strict=True))
    ]


def degree(tables, labels):
    return np.min([table[:, label] for table, label in zip(tables, labels, strict=False)], axis=0)


def plain_score(firing, c, weights, uncovered):
    positive = uncovered & (c >= 0.05)
    if not positive.any():
        return 0.0
    excess = weights[(firing > 0) & (c == 0)].sum() - 0.1 * weights[positive].sum()
    g = 1 if excess <= 0 else 1 / (excess + e)
    return (c @ (weights * uncovered)) * np.average(c[positive], weights=weights[positive]) * g


def plain_covering(data, grid):
    tables = memberships(data, grid)
    proposals = list(zip(*(table.argmax(axis=1).tolist() for table in tables), strict=True))
    cover, accepted = np.zeros(data.n_rows), []

    def score(rule):
        firing = degree(tables, rule[: data.n_inputs])
        return round(plain_score(firing, degree(tables, rule), data.weights, cover < 1.5), 9)

    while rivals := sorted({proposals[i] for i in np.flatnonzero(cover < 1.5)} - set(accepted)):
        accepted.append(max(rivals, key=score))
        cover += degree(tables, accepted[-1])
    return accepted


@given(st.integers(0, 999), st.integers(1, 150), st.integers(0, 4))
def test_matches_are_the_non_zero_firing_strengths(seed, n_rules, n_variables):
    rng = np.random.default_rng(seed)
    positions = rng.integers(0, 13, (20, n_variables)) / 4
    labels = rng.integers(0, 4, (n_rules, n_variables))
    found, dense = matches(positions, labels), np.zeros((20, n_rules))
    dense[found.rows, found.rules] = found.strengths
    distances = np.abs(positions[:, None] - labels).max(axis=2, initial=0)
    assert np.array_equal(dense, np.maximum(0, 1 - distances))
    assert found.strengths.all()


@pytest.mark.parametrize(("seed", "n_outputs"), [(0, 1), (1, 1), (2, 2)])
def test_l_irl_accepts_the_rules_of_the_plain_method_in_its_order(seed, n_outputs):
    data, grid = weighted_problem(seed, 120, n_outputs)
    rules = l_irl(data, grid)
    found = np.hstack([rules.labels, rules.output_labels]).tolist()
    assert list(map(tuple, found)) == plain_covering(data, grid)


def test_s_irl_without_tuning_has_the_antecedents_of_l_irl():
    data, grid = weighted_problem(3)
    model = s_irl(data, grid, tuning_steps=0)
    firing = l_irl(data, grid).firing(data)
    assert model.firing(data) == pytest.approx(firing, abs=1e-8)
    means = (data.y * data.weights) @ firing / (data.weights @ firing)
    assert [rule.consequent[0] for rule in model.rules] == pytest.approx(means)


def test_s_irl_keeps_triangles_within_half_a_step_of_a_label():
    data, grid = weighted_problem(3)
    model, column = s_irl(data, grid), data.schema["a"]
    corners = np.array([astuple(rule.conditions[0])[1:] for rule in model.rules])
    in_steps = (corners - column.low) / column.span * 3
    offsets = np.abs(in_steps[:, :, None] - np.arange(4)).max(axis=1).min(axis=1)
    assert 1.01 < offsets.max() <= 1.5 + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_tuning_raises_the_plain_score(seed):
    rng = np.random.default_rng(seed)
    points, weights, uncovered = rng.random((3, 205)), rng.random(200), rng.random(200) < 0.7
    triangles, strengths = np.tile([0.25, 0.5, 0.75], (3, 1)), np.empty((2, 205))
    arguments = 2, points, weights, weights * uncovered, *strengths

    def plain():
        each = [np.interp(x, t, [0, 1, 0]) for x, t in zip(points, triangles, strict=True)]
        firing, c = np.min(each[:2], axis=0), np.min(each, axis=0)
        return plain_score(firing[:200], c[:200], weights, uncovered) * (1 - c[200:].max())

    before = plain()
    bounds, noise = np.tile([0.125, 0.875], (3, 1)), rng.normal(size=(50, 3, 3))
    covering_kernels.tune_triangles(triangles, bounds, np.full(3, 0.25), noise, *arguments)
    assert covering_kernels.score_triangles(triangles, *arguments) == pytest.approx(plain())
    assert plain() > before


def test_a_centre_discounts_the_rules_around_it():
    discounts, labels = np.array([1, 1, 1, 0.1]), np.array([[0, 0], [1, 0], [2, 0], [0, 0]])
    covering_kernels.discount_near(np.array([0.25, 0.125]), labels, discounts)
    assert discounts.tolist() == [0.25, 0.75, 1, 0.1]


def test_nefprox_starts_from_the_label_of_each_cells_weighted_mean():
    data, grid = weighted_problem(4)
    rules, tables = nefprox(data, grid, epochs=0), memberships(data, grid)
    cells = np.unique([table.argmax(axis=1) for table in tables[:-1]], axis=1).T
    means = [np.average(data.y, weights=degree(tables, cell) * data.weights) for cell in cells]
    assert np.array_equal(rules.labels, cells)
    assert np.array_equal(rules.output_labels[:, 0], grid.partition(3).memberships(means).argmax(1))


def test_nefprox_slopes_are_those_of_the_models_error():
    data, grid = weighted_problem(5, n_outputs=2)
    rules = nefprox(data, grid, epochs=3)
    spans = np.array([[output.span] for output in data.schema.outputs])

    def error(variable, label, shift):
        cores = rules.grid.cores.copy()
        cores[variable, label] += shift
        moved = fl.GridRules(
            fl.Grid(data.schema, cores), data, rules.labels, output_labels=rules.output_labels
        )
        return (((moved.outputs(data) - data.targets) / spans) ** 2 * data.weights).mean(1).sum()

    found, slopes = error_and_slopes(data, rules.grid, rules.labels, rules.output_labels)
    assert found == pytest.approx(error(0, 0, 0))
    for variable, label in [(0, 1), (0, 2), (1, 1), (1, 2)]:
        slope = (error(variable, label, 1e-6) - error(variable, label, -1e-6)) / 2e-6
        assert slopes[variable, label] == pytest.approx(slope, rel=1e-4)
    assert found < error_and_slopes(data, grid, rules.labels, rules.output_labels)[0]


def plain_artmap(rows, links, vigilance):
    """Fuzzy ARTMAP as it is usually written, with complement coding."""
    units, linked, unit_of = [], [], []
    for row, link in zip(np.hstack([rows, 1 - rows]), links, strict=True):
        needed, overlaps = vigilance, [np.minimum(row, unit).sum() for unit in units]
        for u in sorted(range(len(units)), key=lambda u: -overlaps[u] / (1e-3 + units[u].sum())):
            if overlaps[u] / row.sum() >= needed:
                if linked[u] == link:
                    units[u] = np.minimum(row, units[u])
                    break
                needed = overlaps[u] / row.sum()
        else:
            u = len(units)
            units.append(row)
            linked.append(link)
        unit_of.append(u)
    return np.array(units), unit_of


@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from([0.0, 0.6, 0.85]))
def test_resonance_is_plain_fuzzy_artmap(seed, n_inputs, vigilance):
    rng = np.random.default_rng(seed)
    rows, weights, links = rng.random((40, n_inputs)), rng.random(40), rng.integers(0, 3, 40)
    units = resonate(rows.T, weights, np.zeros(40, np.int64), links, vigilance, 40)
    coded, unit_of = plain_artmap(rows, links, vigilance)
    assert units.unit_of.tolist() == unit_of
    assert pytest.approx(coded) == np.vstack([units.low, 1 - units.high]).T
    first = units.unit_of == 0
    assert units.centres[:, 0] == pytest.approx(np.average(rows[first], 0, weights[first]))


def test_a_fasart_rule_reaches_one_over_gamma_past_its_box():
    data, _ = weighted_problem(6)
    model = fasart(data, input_vigilance=0, output_vigilance=0, gamma=4)
    assert (model.n_rules, model.t_norm) == (3, "product")  # a rule a colour
    on_a, _, colour = model.rules[0].conditions
    column, code = data.schema["a"], data.schema["colour"].categories.index(*colour.categories)
    its = data.table[2] == code
    values, reach = data.table[0, its], column.span / 4
    centre = np.average(values, weights=data.weights[its])
    assert astuple(on_a)[1:] == pytest.approx(
        (values.min() - reach, centre, centre, values.max() + reach)
    )
