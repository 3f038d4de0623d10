import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab_plugins.eglfp.borders import BorderFinder
from tests.tables import mixed_table, numeric_table


def used_inputs(individual):
    return set(np.flatnonzero(~np.isnan(individual.genome[:-1, 1, 0])).tolist())


def test_a_merit_is_the_squared_error_removed_over_the_root_of_the_cells_added():
    X, y = mixed_table(300)
    data = encode(X, y, None, np.linspace(1, 2, 300))
    finder, cells = BorderFinder(data, 5, np.random.default_rng(0)), np.arange(300) % 3
    rows = pd.DataFrame({"w": data.weights, "wy": data.weights * data.y})

    def error(*keys):
        totals = rows.groupby(list(keys)).transform("sum")
        return (data.weights * (data.y - totals.wy / totals.w) ** 2).sum() / data.y.var()

    sides = [[data.scaled[0] > (border + 0.5) / 4 for border in range(4)], [data.values[2]]]
    for v, splits, added in zip((0, 2), sides, (3, 6), strict=True):
        expected = [(error(cells) - error(cells, split)) / np.sqrt(added) for split in splits]
        np.testing.assert_allclose(finder.merits(cells, 3, v), expected, atol=1e-5)


@pytest.mark.parametrize("n_inputs", [12, 300])
def test_the_fusions_find_the_inputs_that_matter(n_inputs):
    X = np.random.default_rng(0).random((400, n_inputs))
    toolbox = fl.build_toolbox("eglfp", X, (X[:, 7] > 0.25) * 2.0 + (X[:, 11] > 0.75))
    fused = toolbox.population(60)[1::2]
    assert sum({7, 11} <= used_inputs(individual) for individual in fused) >= 10
    assert all(toolbox.run.evaluator.encoding.is_valid(individual.genome) for individual in fused)


def test_the_default_bound_holds_for_the_search_alone():
    X, y = numeric_table(400, 6, noise=3)
    toolbox = fl.build_toolbox("eglfp", X, y)
    assert fl.evolve(toolbox, 300)[-1].n_rules <= 50
    finest = toolbox.population(1)[0]
    assert toolbox.evaluate(finest)[1] == toolbox.decode(finest).n_rules > 300
    for lifted in ({"max_rules": 500}, {"search_rules": None}):
        assert fl.evolve(fl.build_toolbox("eglfp", X, y, **lifted), 300)[-1].n_rules > 50


def test_the_default_bound_leaves_room_for_every_category():
    codes = np.arange(800) % 80
    X = pd.DataFrame({"shop": [f"shop {code}" for code in codes]})
    assert (
        fl.FuzzyRegressor("eglfp", evaluations=200).fit(X, codes * 1.5).score(X, codes * 1.5) > 0.9
    )
