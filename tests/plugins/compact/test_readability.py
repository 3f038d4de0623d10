"""What holds of every model, on any table and under any limits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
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
    return X, np.column_stack([y**power for power in range(1, draw(st.sampled_from([2, 3, 7])))])


limits = st.fixed_dictionaries(
    {
        "max_rules": st.integers(1, 9),
        "max_conditions": st.integers(1, 4),
        "max_labels": st.integers(2, 5),
        "rule_weights": st.booleans(),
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
            assert all(isinstance(c, fl.Labels | fl.OneOf) for c in rule.conditions)
            assert 0 < rule.weight <= 1 if limits["rule_weights"] else rule.weight == 1
            low, high = (0, 1) if model.schema.classes else (y.min(axis=0), y.max(axis=0))
            assert np.all((low <= np.array(rule.consequent)) & (np.array(rule.consequent) <= high))
        for name, partition in model.partitions.items():
            assert 2 <= len(partition) <= limits["max_labels"]
            peaks = partition.memberships(partition.cores.mean(axis=1))
            np.testing.assert_allclose(peaks, np.eye(len(partition)), atol=1e-6)
            assert partition.cores[0, 0] == X[name].min()


@pytest.fixture(scope="module", params=["regression", "classification"])
def fitted(request):
    X, y = mixed_table(300)
    toolbox = fl.build_toolbox("compact", X, as_task(y, request.param))
    return X, toolbox, fl.evolve(toolbox, 120).best()


def test_the_printed_numbers_are_the_models(fitted):
    X, _, model = fitted
    for rule in model.rules:
        assert rule.weight == float(f"{rule.weight:.3g}")
        if model.schema.classes:
            assert rule.consequent == pytest.approx(np.round(rule.consequent, 2))
    reread = fl.parse_model(str(model), X, as_task(mixed_table(300)[1], model.task))
    np.testing.assert_allclose(reread.outputs(X), model.outputs(X), atol=0.01)


def test_the_rule_that_decides_most_comes_first_with_its_share_of_rows(fitted):
    X, _, model = fitted
    firing = model.firing(X)
    strengths = firing * [rule.weight for rule in model.rules]
    votes = (strengths / (strengths.sum(axis=1, keepdims=True) + model.else_weight)).sum(axis=0)
    assert model.n_rules > 2
    assert (np.diff(votes) <= 1e-9).all()
    np.testing.assert_allclose([rule.share for rule in model.rules], firing.mean(axis=0))
    assert str(model).count("of rows]") == model.n_rules


def test_the_model_predicts_what_the_search_scored(fitted):
    X, toolbox, model = fitted
    fitting = toolbox.run.part("encoding").search.fitting
    for individual in toolbox.population(4):
        x, poles = fitting.x[:, : len(X)], fitting.poles
        expected = plain.outputs(individual.genome, x, poles.points, poles.centres)
        found = toolbox.decode(individual).outputs(X).T
        if model.schema.classes:
            assert np.mean(found.argmax(axis=1) == expected.argmax(axis=1)) > 0.96
        else:
            errors = [np.mean((p[:, 0] - fitting.data.y) ** 2) for p in (found, expected)]
            assert errors[0] == pytest.approx(errors[1], rel=0.01)
            assert np.corrcoef(found[:, 0], expected[:, 0])[0, 1] > 0.999
