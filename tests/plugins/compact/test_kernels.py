from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab_plugins.compact import screening
from fuzzylab_plugins.compact.bounds import LEAST_WIDTH, advance, separate
from fuzzylab_plugins.compact.fitting import normal_equations
from fuzzylab_plugins.compact.genome import Draft
from fuzzylab_plugins.compact.priors import add_priors, prior_charge
from fuzzylab_plugins.compact.solving import bounded_step, promise
from tests.plugins.compact import plain
from tests.tables import mixed_table


@pytest.fixture(scope="module", params=["one output", "two outputs", "two classes", "four classes"])
def case(request):
    """An encoding of weighted rows, and an untuned genome with every kind of condition."""
    X, y = mixed_table(70)
    y = {
        "one output": y,
        "two outputs": pd.DataFrame({"a": y, "b": 50 * X["in0"] ** 2}),
        "two classes": pd.qcut(y, 2, labels=["p", "q"]),
        "four classes": pd.qcut(y, 4, labels=list("pqrs")),
    }[request.param]
    rng = np.random.default_rng(1)
    weights = rng.uniform(0.5, 2, len(X))
    toolbox = fl.build_toolbox("compact", X, y, sample_weight=weights, made_up_rows=False)
    encoding = toolbox.run.part("encoding")
    rules = [[1], [0, 3], [2, 4], [5, 6], [0, 7]]
    masses = list(rng.uniform(0.1, 1, (len(rules), len(encoding.poles))))
    cuts, ends = (
        [[0, 0], [0, 0], [1, 0], [2, 0b101]],
        [[-0.4, -0.1], [0.05, 0.4], [-0.3, 0.3], [0, 1]],
    )
    return encoding, encoding.tidy(Draft(cuts, ends, rules, masses))


def linearised(fitting, genome):
    work = fitting.fire(genome)
    fitting.deviance(genome.masses, work)
    return work, fitting.linearise(genome, work)


def slopes_of(function, genome, owners, count):
    """Central differences by each ramp end and each mass, in the Jacobian's order."""

    def nudged(line, change):
        moved = genome.copy()
        if line < moved.ends.size:
            moved.ends.flat[line] += change
        else:
            moved.masses[tuple(owners[line])] += change
        return function(moved)

    return np.array([(nudged(line, 1e-6) - nudged(line, -1e-6)) / 2e-6 for line in range(count)])


def test_firing_and_deviance(case):
    fitting, genome = case[0].search.fitting, case[1]
    work = fitting.fire(genome)
    np.testing.assert_allclose(work.firing, plain.firing(genome, fitting.x), atol=1e-5)
    expected = plain.deviance(genome, fitting)
    assert fitting.deviance(genome.masses, work) == pytest.approx(expected, abs=0.01)


def test_the_jacobian_gives_the_deviances_gradient(case):
    fitting, genome = case[0].search.fitting, case[1]
    work, count = linearised(fitting, genome)
    expected = slopes_of(lambda g: plain.deviance(g, fitting), genome, work.owners, count)
    assert count == genome.ends.size + genome.masses.size
    np.testing.assert_allclose(-2 * normal_equations(work, count)[-1, :-1], expected, 1e-3, 1e-2)


def test_the_jacobian_row_by_row():
    X, y = mixed_table(64)
    toolbox = fl.build_toolbox("compact", X, y)
    fitting, genome = toolbox.run.part("encoding").search.fitting, toolbox.population(1)[0].genome
    genome.ends += 1e-3  # off the rows, where the ramps have corners
    work, count = linearised(fitting, genome)

    def predictions(moved):
        return plain.outputs(moved, fitting.x, fitting.poles.points, y.mean())[:, 0]

    spread = np.sqrt(np.mean((predictions(genome) - y) ** 2))
    expected = slopes_of(predictions, genome, work.owners, count) / spread
    np.testing.assert_allclose(work.jacobian[:count], expected, 2e-3, 2e-3)


def test_priors(case):
    fitting, genome = case[0].search.fitting, case[1]
    work, count = linearised(fitting, genome)
    priors = fitting.poles.standard, np.array([3.0, 2.0, 0.7])
    parts = genome.cuts, genome.ends, genome.masses
    residuals = plain.prior_residuals(genome, *priors)
    assert prior_charge(*parts, *priors) == pytest.approx(residuals @ residuals)
    normal = np.zeros((count + 1, count + 1))
    add_priors(*parts, *priors, work.owners, normal)
    slopes = slopes_of(lambda g: plain.prior_residuals(g, *priors), genome, work.owners, count)
    np.testing.assert_allclose(normal[:-1, :-1], np.tril(slopes @ slopes.T), atol=1e-5)
    np.testing.assert_allclose(normal[-1, :-1], -slopes @ residuals, atol=1e-5)


def test_a_step_is_least_squares_unless_it_meets_a_bound():
    cuts, ends, masses = np.array([[0, 0]]), np.array([[-1.0, 1.0]]), np.ones((3, 2))
    owners = np.array([(0, 0), (0, 0), *product(range(3), range(2))])
    lines = 10 * np.random.default_rng(0).normal(size=(8, 200))
    for wanted, is_free in ((np.linspace(-0.3, 0.3, 8), True), (np.r_[np.zeros(7), -4.0], False)):
        both, step = np.vstack([lines, wanted @ lines]), np.empty(9)
        limits = np.array([[-5.0, 5.0]])
        gain = bounded_step(cuts, ends, masses, limits, owners, both @ both.T, 0.0, step)
        held = np.linalg.lstsq(lines[:7].T, both[8] + lines[7])[0]
        np.testing.assert_allclose(step[:8], wanted if is_free else [*held, -1], atol=1e-3)
        left = both[8] - step[:8] @ lines
        assert gain == pytest.approx(both[8] @ both[8] - left @ left)


def test_a_promise_is_what_a_refit_would_gain():
    lines = 100 * np.random.default_rng(0).normal(size=(10, 90))
    lines[9] += lines[6] - lines[7] + lines[0]
    outlook = np.empty((2, 3))
    promise(lines @ lines.T, 6, 0.0, outlook)
    before = np.linalg.lstsq(lines[:6].T, lines[9])[1][0]
    for c in range(3):
        amounts, (after,) = np.linalg.lstsq(lines[[*range(6), 6 + c]].T, lines[9])[:2]
        expected = (before - after, amounts[-1]) if amounts[-1] > 0 else (0, 0)
        np.testing.assert_allclose(outlook[:, c], expected, rtol=1e-3)


def test_advancing_stops_masses_at_zero_and_spares_a_rule():
    ends, masses = np.empty((1, 2)), np.empty((2, 2))
    owners = np.array([(0, 0), (0, 0), (0, 0), (0, 1), (1, 0)])
    step, old = np.array([0.2, -0.4, 1, -9, -9]), np.array([[1.0, 1], [2, 0]])
    advance(np.array([[0.0, 1]]), old, owners, step, 0.5, ends, masses)
    np.testing.assert_allclose(ends, [[0.1, 0.8]])
    np.testing.assert_allclose(masses, [[1.5, 0], [0.4, 0]])


@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(-3, 3)), min_size=1, max_size=8))
def test_separated_ramps_are_wide_apart_and_inside(pairs):
    cuts, ends, limits = (
        np.zeros((len(pairs), 2), np.int64),
        np.array(pairs),
        np.array([[-0.5, 0.5]]),
    )
    separate(cuts, ends, limits)
    assert (np.diff([-0.5, *ends.ravel(), 0.5]) > -1e-12).all()
    assert (np.diff(ends) > LEAST_WIDTH - 1e-12).all()
    again = ends.copy()
    separate(cuts, again, limits)
    np.testing.assert_allclose(again, ends, atol=1e-12)


@pytest.mark.parametrize("column", [1, 2])
def test_screening_finds_a_planted_literal_and_its_slope(case, column):
    fitting, genome = case[0].search.fitting, case[1]
    work, x, scales = fitting.fire(genome), fitting.x, fitting.scales
    work.slopes[:] = 1
    base = plain.firing(genome, x)[0]
    planted = x[column] == 1 if column == 2 else x[column] > 0
    found, ends = np.empty((2, 4), np.int64), np.empty((2, 2))
    columns = np.empty((2, x.shape[1]), np.float32)
    screening.screen(
        *(x, scales.limits, scales.is_categorical, np.arange(3), genome.cuts, genome.ends),
        *(work.degrees, work.slopes, np.array([1]), np.eye(fitting.n_poles)[0]),
        (base * (planted - 0.5)).astype(np.float32),
        np.random.default_rng(0).random((80, screening.DRAW_FIELDS)),
        *(4, 4, found, ends, columns),
    )
    cut, v, categories, falling = found[0].tolist()
    if cut >= 0:
        categories, ends[0] = int(genome.cuts[cut, 1]), genome.ends[cut]
    rising = np.array([plain.degree(value, categories, *ends[0]) for value in x[v]])
    assert v == column
    np.testing.assert_allclose(columns[0], base * (1 - rising if falling else rising), atol=1e-5)
    assert np.corrcoef(columns[0], base * planted)[0, 1] > 0.8


def test_tuning_lowers_the_loss_that_it_reports(case):
    encoding, genome = case[0], case[1].copy()
    tuner = encoding.search.polish
    before, after = tuner(genome, 0), tuner(genome, 10)
    residuals = plain.prior_residuals(genome, *tuner.priors)
    assert after < before - 20
    assert after == pytest.approx(
        plain.deviance(genome, tuner.fitting) + residuals @ residuals, abs=0.05
    )
    assert encoding.is_valid(genome)
