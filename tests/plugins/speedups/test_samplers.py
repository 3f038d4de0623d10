import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.speedups.rows import row_count
from tests.tables import numeric_table

X, y = numeric_table(2000)


def refreshed(algorithm, X=X, y=y, **options):
    toolbox = fl.build_toolbox(algorithm, X, y, **options)
    population = toolbox.population(6)[1:]
    toolbox.refresh(population)
    return toolbox, population


@pytest.mark.parametrize(
    ("size", "n_rows", "expected"),
    [
        (None, 750, 750),
        (None, 751, 300),
        (None, 20_000, 1000),
        (None, 10**7, 4000),
        (1, 100, 1),
        (1.0, 100, 100),
        (0.25, 100, 25),
        (500, 100, 100),
    ],
)
def test_a_size_is_a_count_or_a_share(size, n_rows, expected):
    assert row_count("sample_size", size, n_rows) == expected


@pytest.mark.parametrize("size", [0, -3, 1.5, "half", True, float("nan")])
@pytest.mark.parametrize("algorithm", ["eglfp_p2_1", "eglfp_p2_2"])
def test_a_bad_size_is_named(algorithm, size):
    with pytest.raises(SettingError, match="sample_size"):
        fl.build_toolbox(algorithm, X, y, sample_size=size)


@pytest.mark.parametrize("algorithm", ["eglfp_p2_1", "eglfp_p2_2"])
def test_a_refresh_scores_the_population_on_the_new_rows(algorithm):
    toolbox, population = refreshed(algorithm, sample_size=100)
    before = toolbox.run.evaluator.sample
    assert toolbox.refresh(population)
    sample = toolbox.run.evaluator.sample
    assert 90 < len(set(sample.rows)) == sample.n_rows <= 100
    assert set(sample.rows) != set(before.rows)
    for individual in population:
        errors = (toolbox.decode(individual).predict(X) - y).to_numpy()[sample.rows] ** 2
        assert individual.fitness.values[0] == pytest.approx(
            np.average(errors, weights=sample.weights)
        )


@pytest.mark.parametrize("refresh_rows", [2000, 800])
def test_rows_drawn_by_error_favour_the_bad_ones_and_stay_unbiased(refresh_rows):
    bad = np.arange(len(y)) % 20 == 0
    target, weights = y + 10 * bad, np.linspace(1, 3, len(y))
    options = {"sample_size": 100, "refresh_rows": refresh_rows, "sample_weight": weights}
    toolbox, (individual, *_) = refreshed("eglfp_p2_1", X, target, **options)
    errors = (toolbox.decode(individual).predict(X) - target).to_numpy() ** 2
    estimates, shares = [], []
    for _ in range(150):
        toolbox.refresh([individual])
        estimates.append(individual.fitness.values[0])
        shares.append(bad[toolbox.run.evaluator.sample.rows].mean())
    assert np.mean(estimates) == pytest.approx(np.average(errors, weights=weights), rel=0.03)
    assert np.mean(shares) > 2 * bad.mean()


def test_a_random_sample_holds_a_rare_class_at_its_true_weight():
    classes = np.where(np.arange(len(y)) < 4, "rare", "usual")
    sample = refreshed("eglfp_p2_2", X, classes, sample_size=100)[0].run.evaluator.sample
    rare = sample.rows < 4
    assert rare.sum() == 4
    assert np.average(rare, weights=sample.weights) == pytest.approx(4 / len(y))


@pytest.mark.parametrize("sampler", ["random", "by_error"])
def test_a_sampler_serves_other_algorithms(sampler):
    target, sizes = y > y.median(), set()
    toolbox = fl.build_toolbox("ishibuchi_ga", X, target, sampler=sampler, sample_size=200)
    front = fl.evolve(
        toolbox, 150, callback=lambda _: sizes.add(toolbox.run.evaluator.sample.n_rows)
    )
    assert max(sizes) <= 200
    assert np.mean((front.best().predict(X) * 1.0 - target) ** 2) < 0.6 * target.var()
