"""What holds of every model, on any table and under any limits: it is small, and it is true."""

from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from tests import plain as plain_model
from tests.plugins.compact import plain
from tests.tables import as_task, mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice", "error::RuntimeWarning")

COLUMNS = {
    "even": lambda rng, n: rng.random(n),
    "heavy": lambda rng, n: rng.standard_cauchy(n),
    "flag": lambda rng, n: rng.integers(2, size=n),
    "mostly zero": lambda rng, n: rng.random(n) * (rng.random(n) < 0.08),
    "far": lambda rng, n: 1e9 + rng.integers(5, size=n),
    "gaps": lambda rng, n: np.where(rng.random(n) < 0.3, np.nan, rng.random(n)),
    "words": lambda rng, n: rng.choice(list("abcde"), n),
}


@st.composite
def tables(draw):
    rng, n = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from([4, 30, 150]))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5))
    X = pd.DataFrame({f"in{v}": COLUMNS[kind](rng, n) for v, kind in enumerate(["even", *kinds])})
    ranks = X.rank(pct=True).fillna(0.5).to_numpy()
    y = np.sin(9 * ranks[:, 0]) + ranks.prod(axis=1) * 9 + ranks[:, -1] + rng.normal(0, 0.05, n)
    if n_classes := draw(st.sampled_from([0, 0, 2, 11])):
        return X, pd.qcut(y, n_classes, labels=False).astype(str).astype(object)
    return X, np.column_stack([y**power for power in range(1, draw(st.sampled_from([2, 3, 5])))])


limits = st.fixed_dictionaries(
    {
        "max_rules": st.integers(1, 9),
        "max_conditions": st.integers(1, 4),
        "max_effects": st.integers(1, 4),
        "max_labels": st.integers(2, 5),
    }
)


@given(tables(), limits)
def test_every_model_is_within_its_limits(table, limits):
    X, y = table
    task = "regression" if y.ndim == 2 else "classification"
    toolbox = fl.build_toolbox("compact", X, y, task, **limits, size_charge=0.2, crossover_rate=0.3)

    def any_invalid(generation):
        return not all(
            toolbox.run.part("encoding").is_valid(i.genome) for i in generation.population
        )

    front = fl.evolve(toolbox, 40, population_size=8, callback=any_invalid)
    assert front.stopped != "callback"
    for model in front:
        assert model.n_rules <= limits["max_rules"]
        for rule in model.rules:
            assert 1 <= len(rule.conditions) <= limits["max_conditions"]
            assert rule.weight == 1
            assert (
                1
                <= np.count_nonzero(rule.consequent)
                <= (4 if y.ndim == 2 else limits["max_effects"])
            )
        for name, partition in model.partitions.items():
            assert 2 <= len(partition) <= limits["max_labels"]
            peaks = partition.memberships(partition.cores.mean(axis=1))
            np.testing.assert_allclose(peaks, np.eye(len(partition)), atol=1e-6)
            assert partition.cores[0, 0] == X[name].min()


def assert_true(model, X, y, weights):
    """The four conditions, from the table and the printed conditions alone."""
    targets = y if y.ndim == 2 else y[:, None] == model.classes
    firing, means = plain_model.firing(model, X), np.average(targets, axis=0, weights=weights)
    with TemporaryDirectory() as folder:
        model.save(f"{folder}/model.json")
        stored = fl.load_model(f"{folder}/model.json")
    for rule, kept, own in zip(model.rules, stored.rules, firing.T, strict=True):
        effects, seen = np.array(rule.consequent), np.average(targets, 0, own * weights)
        assert (np.sign(seen - means) == np.sign(effects))[effects != 0].all()
        assert own.max() >= 0.5
        assert rule.observed.rows == pytest.approx(own @ weights)
        assert rule.observed.means == pytest.approx(seen)
        assert kept.observed == rule.observed
    if model.schema.classes:
        chances = np.average(model.predict_proba(X), axis=0, weights=weights)
        np.testing.assert_allclose(chances, means, rtol=1e-3)


@given(tables(), st.sampled_from([25, 3000]), st.sampled_from([25, 3000]), st.booleans())
def test_every_rule_on_the_front_is_true(table, search_rows, final_rows, is_weighted):
    X, y = table
    weights = np.random.default_rng(0).lognormal(0, is_weighted, len(y))
    options = {"size_charge": 0.2, "search_rows": search_rows, "final_rows": final_rows}
    estimator = fl.FuzzyRegressor if y.ndim == 2 else fl.FuzzyClassifier
    for model in estimator(evaluations=40, options=options).fit(X, y, weights).front_:
        assert model.combination == "sum"
        assert_true(model, X, y, weights)


def test_effects_on_a_dozen_outputs_are_true():
    X, _ = mixed_table(200)
    rng = np.random.default_rng(0)
    Y = np.c_[X["in0"], X["in0"] ** 2, X["colour"] == "red"] @ rng.normal(size=(3, 12))
    Y += rng.normal(0, 0.02, Y.shape)
    estimator = fl.FuzzyRegressor().fit(X, Y)
    assert estimator.score(X, Y) > 0.97
    for model in estimator.front_:
        assert_true(model, X, Y, np.ones(200))


@pytest.fixture(scope="module", params=["regression", "classification"])
def fitted(request):
    X, y = mixed_table(300)
    y = as_task(y + np.random.default_rng(1).normal(0, 0.3, len(y)), request.param)
    toolbox = fl.build_toolbox("compact", X, y)
    return X, y, toolbox, fl.evolve(toolbox, 120).best()


def test_the_printed_numbers_are_the_models(fitted):
    X, y, _, model = fitted
    reread = fl.parse_model(str(model), X, y)
    np.testing.assert_allclose(reread.outputs(X), model.outputs(X), atol=0.002)
    assert str(reread) == str(model)


def test_the_rule_that_moves_the_prediction_most_comes_first(fitted):
    X, _, _, model = fitted
    moved = model.firing(X).std(axis=0) * [np.abs(rule.consequent).sum() for rule in model.rules]
    assert model.n_rules > 1
    assert (moved[1:] <= 1.05 * moved[:-1]).all()  # the order is that before rounding


def test_the_model_predicts_what_the_search_scored(fitted):
    X, _, toolbox, model = fitted
    encoding = toolbox.run.part("encoding")
    targets = encoding.targets
    for individual in toolbox.population(4):
        (scores,) = plain.scores(individual.genome, encoding.search.sample.x)
        found = toolbox.decode(individual).outputs(X)[targets.scores[0]]
        if model.schema.classes:
            assert np.abs(found - 1 / (1 + np.exp(-scores))).mean() < 0.02
        else:
            expected = (targets.centres + targets.spreads * scores).clip(*targets.ranges[0])
            assert np.abs(found - expected).mean() < 0.05
