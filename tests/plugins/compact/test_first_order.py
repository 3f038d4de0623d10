"""`tsk`: the same search, with slopes."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

import fuzzylab as fl
from fuzzylab.errors import DataError, SettingError
from fuzzylab_plugins.compact.fitting import Fit
from fuzzylab_plugins.compact.slopes import _Table
from tests.plugins.compact import plain


def table(n_rows, n_inputs=6, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((n_rows, n_inputs))).add_prefix("v")
    X = X.assign(v1=2000 + 10 * X.v1, kind=rng.choice(["a", "b", "c"], n_rows))
    exact = 0.3 * (X.v1 - 2000) + (X.kind == "b") * (1 + 4 * X.v2) - 5 * X.v3 * (X.v0 > 0.5)
    return X, exact + rng.normal(0, 0.05, n_rows)


X, y = table(500)
X_TEST, Y_TEST = table(500, seed=1)


@pytest.fixture(scope="module")
def model():
    return fl.FuzzyRegressor("tsk").fit(X, y).model_


def test_it_finds_the_formulas_that_made_the_table(model):
    assert np.median(abs(model.predict(X_TEST) - Y_TEST)) < 0.05
    assert set(model.variables) == {"v0", "v1", "v2", "v3", "kind"}
    slopes = [dict(formula.coefficients) for formula in model.varying]
    assert max(abs(own.get("v2", 0)) for own in slopes) == pytest.approx(4, abs=0.1)
    assert model.n_rules <= 4


def test_no_formula_runs_away_outside_the_training_range(model):
    far = X_TEST.assign(v1=1e9, v2=-1e9)
    at_the_ends = X_TEST.assign(v1=X.v1.max(), v2=X.v2.min())
    np.testing.assert_array_equal(model.predict(far), model.predict(at_the_ends))
    assert y.min() <= model.predict(far).min() <= model.predict(far).max() <= y.max()


def test_its_text_predicts_as_it_does(model):
    assert fl.parse_model(str(model)).predict(X) == pytest.approx(model.predict(X), abs=0.02)


def test_limits_hold_on_the_whole_front():
    front = fl.FuzzyRegressor("tsk", 2, options={"max_terms": 1}).fit(X, X.v1 + X.v2 + X.v3).front_
    assert {len(formula.inputs) for model in front for formula in model.varying} == {1}
    assert max(model.n_rules for model in front) == 2


def test_a_wide_table_with_two_outputs():
    wide, first = table(400, 60)
    outputs = pd.DataFrame({"first": first, "second": 100 * wide.v59 - 50 * wide.v58})
    estimator = fl.FuzzyRegressor("tsk", 4).fit(wide[:300], outputs[:300])
    assert estimator.score(wide[300:], outputs[300:]) > 0.95


def test_classes_and_too_many_outputs_are_refused():
    with pytest.raises(SettingError, match="regression"):
        fl.FuzzyClassifier("tsk").fit(X, X.kind)
    with pytest.raises(DataError, match="at most 8 outputs"):
        fl.FuzzyRegressor("tsk").fit(X, np.outer(y, np.arange(1, 10)))


def test_the_jacobian_gives_the_slopes_of_the_deviance():
    smooth = y + 4 * X.v4 * X.v5
    encoding = fl.build_toolbox("tsk", X.drop(columns="v0"), smooth, growths=1).run.part("encoding")
    genome = max(encoding.population(5), key=lambda genome: genome.n_rules)
    genome = replace(genome, effects=0.7 * genome.effects, ends=genome.ends + 0.0013)
    fit, sample = Fit(encoding.search.sample, genome), encoding.search.sample
    factors = np.vstack([np.ones(sample.n_rows), sample.x[encoding.lines.factors]])
    weights = sample.shares.astype(float) * sample.loss.n_rows
    targets, at = encoding.targets.read(encoding.data).astype(float), fit.values

    def deviance(values):
        fit.values = values
        moved = fit.tuned()
        ends = np.where([[cut.kind == 0] for cut in genome.cuts], moved.ends, (0, 1))
        start = np.r_[moved.start, np.zeros(len(factors) - 1)]
        lanes = plain.scores(replace(moved, ends=ends, start=start), sample.x)
        return plain.deviance((lanes * factors).sum(axis=0)[None], targets, weights, False)

    fit.linearise()
    assert len(fit.lines)
    assert genome.effects[:, 1:].any()
    slopes = approx_fprime(at, deviance, 1e-7)
    np.testing.assert_allclose(-2 * fit.products[-1, :-1], slopes, rtol=0.01, atol=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_stepwise_regression_ends_where_no_term_could_join_leave_or_swap(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(6, 80)) + rng.normal(size=80)
    lines = np.vstack([x, rng.normal(size=6) @ x + rng.normal(size=80)])
    steps = _Table(lines @ lines.T, rng.permutation(6) < 2)
    while steps.step(np.full(6, 5.0), np.zeros(6, int), 3):
        pass

    def fitted(terms):
        values, (left,), *_ = np.linalg.lstsq(x[list(terms)].T, lines[-1])
        return left + 5 * len(terms), values

    kept = set(np.flatnonzero(steps.active))
    near = [s for k in (1, 2, 3) for s in combinations(range(6), k) if len(kept ^ {*s}) <= 1]
    near += [s for s in combinations(range(6), 3) if len(kept) == 3 == len(kept & {*s}) + 1]
    assert fitted(sorted(kept))[0] <= min(fitted(terms)[0] for terms in near) + 0.1
    np.testing.assert_allclose(steps.solution()[steps.active], fitted(sorted(kept))[1])
