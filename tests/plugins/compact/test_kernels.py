"""The kernels, and the algebra around them, against plain versions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

import fuzzylab as fl
from fuzzylab_plugins.compact import screening, stepping
from fuzzylab_plugins.compact.bins import LADDER
from fuzzylab_plugins.compact.calibration import offsets, softmax
from fuzzylab_plugins.compact.fitting import Fit
from fuzzylab_plugins.compact.lines import NUMBER
from fuzzylab_plugins.compact.probes import N_PROBES, draw_probes
from tests.plugins.compact import plain
from tests.tables import mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")


@pytest.fixture(scope="module", params=[0, 2, 4], ids="{} classes".format)
def case(request):
    """An encoding, a genome that is a little off its optimum, and the targets by lane."""
    X, y = mixed_table(400)
    y = y + np.random.default_rng(1).normal(0, 0.7, len(y))
    y = pd.qcut(y, request.param, labels=False).astype(str) if request.param else y
    task = "classification" if request.param else "regression"
    encoding = fl.build_toolbox("compact", X, y, task, size_charge=0.1).run.part("encoding")
    genome = max(encoding.population(5), key=lambda genome: genome.n_rules)
    ends = genome.ends.copy()
    ends[[cut.kind == NUMBER for cut in genome.cuts]] += 0.0013  # off the rows, where it has kinks
    genome = replace(genome, effects=0.7 * genome.effects, ends=ends)
    assert genome.n_rules > 2
    assert any(cut.members for cut in genome.cuts)
    return encoding, genome, encoding.targets.read(encoding.data).astype(float)


def plain_deviance(case, fit, values):
    encoding, _, y = case
    sample, kept, fit.values = fit.sample, fit.values, values
    genome, fit.values = fit.tuned(), kept
    weights = sample.shares.astype(float) * sample.loss.n_rows
    return plain.deviance(plain.scores(genome, sample.x), y, weights, encoding.targets.classes)


def test_scores_and_loss(case):
    encoding, genome, _ = case
    fit = Fit(encoding.search.sample, genome)
    np.testing.assert_allclose(fit.scores, plain.scores(genome, fit.sample.x), atol=1e-4)
    widths = np.diff(genome.ends[: len(fit.lines)])
    large = np.sum(8 * (np.sqrt(1 + fit.sample.loss.ridge * genome.effects**2 / 4) - 1))
    prior = 4 * np.log((1 + 1 / widths) / 2).sum() + large
    assert fit.loss == pytest.approx(plain_deviance(case, fit, fit.values) + prior, abs=0.01)


def test_the_jacobian_gives_the_slopes_of_the_deviance(case):
    encoding, genome, _ = case
    fit = Fit(encoding.search.sample, genome)
    fit.linearise()
    slopes = approx_fprime(fit.values, lambda values: plain_deviance(case, fit, values), 1e-7)
    np.testing.assert_allclose(-2 * fit.products[-1, :-1], slopes, rtol=0.01, atol=0.05)


def test_no_effect_of_many_classes_has_less_than_its_true_curvature(case):
    encoding, genome, y = case
    if len(y) == 1:
        assert Fit(encoding.search.sample, genome).curvatures() is None
        return
    fit = Fit(encoding.search.sample, genome)
    fit.linearise()
    for at in range(2 * len(fit.lines), len(fit.values)):
        step = 0.01 * np.eye(len(fit.values))[at]
        low, middle, high = (plain_deviance(case, fit, fit.values + k * step) for k in (-1, 0, 1))
        true, seen = (low + high - 2 * middle) / 2e-4, (fit.jacobian[at] ** 2).sum()
        assert fit.products[at, at] == pytest.approx(max(true, seen), rel=0.01, abs=1e-3)


def test_an_effect_against_its_lift_is_untrue(case):
    encoding, genome, _ = case
    effects = genome.effects.copy()
    effects[1] *= -1
    fit = Fit(encoding.search.sample, replace(genome, effects=effects))
    assert fit.loss == np.inf
    assert (fit.untrue == (fit.terms[:, 0] == 1)).all()


def test_tuning_lowers_the_loss_within_all_bounds(case):
    encoding, genome, _ = case
    fit = Fit(encoding.search.sample, genome)
    before = plain_deviance(case, fit, fit.values)
    fit.tune(20)
    assert plain_deviance(case, fit, fit.values) < before - 10
    assert (fit.tuned().effects * genome.effects >= 0).all()
    assert encoding.is_valid(encoding.tidy(fit.tuned().draft()))


def test_screening_equals_plain_sums_over_the_rows(case):
    encoding, genome, _ = case
    sample, proposer, survey = (
        encoding.search.sample,
        encoding.proposer,
        encoding.search.survey(genome),
    )
    probes = draw_probes(survey, np.random.default_rng(0), may_add=True)
    candidates = proposer._screened(survey, probes)
    assert len(candidates.probes) > 2 * len(probes)
    for c, p in enumerate(candidates.probes):
        for side in range(1 + (candidates.lines[c] >= 0)):
            draft, lanes = genome.draft(), probes[p].lanes
            literals, cut, ends = proposer._literals(probes[p], candidates, c, side)
            if cut:
                literals = (*literals, draft.add_cut(cut, ends) ^ side)
            elif candidates.lines[c] >= 0:
                literals = (*probes[p].base, 2 * int(candidates.found[c, 0]) + side)
            firing = plain.firing(draft, literals, sample.x)
            slope, part = (
                firing * (lanes @ survey.fit.directions),
                firing * (lanes @ sample.centred),
            )
            square, along, noise, lift = candidates.totals[:, c, side]
            true = survey.fit.curvatures(lanes[None])
            least = 0 if true is None else firing**2 @ true[0]
            assert square == pytest.approx(max(slope @ slope, least), rel=1e-3, abs=1e-3)
            assert along == pytest.approx(slope @ survey.residual, rel=1e-3, abs=1e-2)
            assert noise == pytest.approx(slope**2 @ survey.residual**2, rel=1e-3, abs=1e-2)
            met = part.sum() / np.linalg.norm(part) if firing.max() > 0.51 else 0
            assert lift == pytest.approx(met, abs=1e-2)
            explained = candidates.explained[c, side]
            np.testing.assert_allclose(explained, survey.basis @ slope, rtol=1e-2, atol=1e-2)


@given(st.integers(0, 999))
def test_the_best_ramp_of_a_line_is_the_best_by_least_squares(seed):
    rng, knots = np.random.default_rng(seed), np.linspace(0, 1, 33)
    bins = rng.integers(33, size=300).astype(np.uint16)
    x, slope = knots[bins], rng.random(300) + 0.5
    residual = slope * np.interp(x, np.sort(rng.random(2)), [0, 3]) + rng.normal(size=300)
    moments = np.repeat(np.c_[slope * residual, slope**2], N_PROBES, axis=1).astype(np.float32)
    sums, edges, line = np.empty((33, 2 * N_PROBES), np.float32), np.array([0, 33]), np.array([0])
    screening.histograms(bins[None], edges, line, moments, sums)
    np.testing.assert_allclose(sums[:, -1], np.bincount(bins, slope**2, 33), rtol=1e-4)

    def gain(ends):
        column = slope * np.interp(x, ends, [0, 1])
        column -= slope * (column @ slope) / (slope @ slope)
        return (column @ residual) ** 2 / (column @ column + 0.3) - stepping.narrow(np.ptp(ends))

    gains, found = np.empty((1, N_PROBES)), np.empty((1, N_PROBES, 4))
    screening.best_literals(
        sums, edges, knots, knots, LADDER, np.array([NUMBER]), line, line[:0], np.zeros((0, 2)),
        0.0, np.zeros(1), 0.0, 0.0, 0.0, gains, found,
    )  # fmt: skip
    assert gains[0, 0] == pytest.approx(max(map(gain, knots[LADDER])), rel=0.01, abs=0.01)
    assert gains[0, 0] == pytest.approx(gain(found[0, 0, 1:3]), rel=0.01, abs=0.01)


@given(st.lists(st.tuples(st.integers(0, 1), *[st.floats(-2, 2)] * 2), max_size=8))
def test_ramps_are_put_apart_and_then_stay(ramps):
    ramps = np.reshape(sorted(ramps, key=lambda r: (r[0], r[1] + r[2])), (-1, 3))
    lines, values = ramps[:, 0].astype(np.int64), ramps[:, 1:].ravel().copy()
    limits = np.array([[-1.0, 1.0], [0.0, 0.5]])
    stepping.separate(lines, values, limits)
    for line, (low, high) in enumerate(limits):
        steps = np.diff([low, *values[lines.repeat(2) == line], high])
        assert (steps > -1e-9).all()
        assert (steps[1::2] > 0.99 * stepping.LEAST_WIDTH).all()
    again = values.copy()
    stepping.separate(lines, again, limits)
    np.testing.assert_allclose(again, values, atol=1e-9)


@given(st.integers(0, 999), st.integers(2, 6))
def test_offsets_make_the_mean_chances_the_rates(seed, n_classes):
    rng = np.random.default_rng(seed)
    scores, weights = rng.normal(0, 4, (n_classes, 200)), rng.random(200)
    rates = rng.dirichlet(np.ones(n_classes))
    shifted = np.exp(scores + offsets(softmax(scores), weights, rates)[:, None])
    means = np.average(shifted / shifted.sum(axis=0), axis=1, weights=weights)
    np.testing.assert_allclose(means, rates, rtol=1e-4)
