import numpy as np
import pytest
from sklearn.metrics import f1_score

import fuzzylab as fl
from tests.tables import as_task, numeric_table

X, y = numeric_table(1500)
every_variant = pytest.mark.parametrize(
    "algorithm", ["eglfp_p1", "eglfp_p2_1", "eglfp_p2_2", "eglfp_fast"]
)


def search(algorithm, X=X, y=y, **options):
    return fl.evolve(fl.build_toolbox(algorithm, X, y, refresh_period=3, **options), 600)


@every_variant
def test_reported_objectives_are_those_of_the_models_on_all_rows(algorithm):
    def worst(candidate):
        return np.abs(candidate.predictions - candidate.y).max()

    weights = np.linspace(0.5, 2, len(y))
    front = search(algorithm, sample_weight=weights, objectives=("mse", "rules", worst))
    assert len(front) > 3
    for model in front:
        errors = model.predict(X) - y
        expected = np.average(errors**2, weights=weights), model.n_rules, errors.abs().max()
        np.testing.assert_allclose([model.scores[k] for k in front.objectives], expected, 1e-9)


@every_variant
def test_a_classifier_is_scored_on_all_rows_too(algorithm):
    classes = as_task(y, "classification")
    front = search(algorithm, y=classes)
    for model in front:
        expected = f1_score(classes, model.predict(X), average="macro")
        assert model.scores["f_score"] == pytest.approx(expected)
    assert front.best().scores["f_score"] > 0.85


@every_variant
def test_without_a_refresh_or_on_a_small_table_it_is_eglfp(algorithm):
    variant, plain = fl.build_toolbox(algorithm, X, y), fl.build_toolbox("eglfp", X, y)
    population = plain.population(5)
    assert list(map(variant.evaluate, population)) == list(map(plain.evaluate, population))
    assert list(search(algorithm, X[:200], y[:200])) == list(search("eglfp", X[:200], y[:200]))


@every_variant
def test_threads_change_nothing(algorithm):
    assert list(search(algorithm)) == list(search(algorithm, n_jobs=2))


def test_the_fast_search_reads_a_bounded_number_of_rows():
    learnt_from, scored_on, stages = [], [], []
    wang_mendel, mse = (
        fl.registry.get("rule_learner", "wang_mendel"),
        fl.registry.get("objective", "mse"),
    )

    def learner(data, grid):
        learnt_from.append(data.n_rows)
        return wang_mendel(data, grid)

    def error(candidate):
        scored_on.append(candidate.data.n_rows)
        return mse(candidate)

    toolbox = fl.build_toolbox(
        "eglfp_fast", *numeric_table(100_000), learner=learner, objectives=(error, "rules")
    )
    fl.evolve(toolbox, 100, population_size=4, callback=lambda _: stages.append(len(scored_on)))
    assert max(learnt_from) <= 25_000
    assert set(scored_on[: stages[-1]]) == {4000}
    assert set(scored_on[stages[-1] :]) == {100_000}
