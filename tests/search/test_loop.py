import numpy as np
import pytest
from deap import tools

import fuzzylab as fl
from fuzzylab.errors import PluginError, SettingError
from tests.search.test_toolbox import X, toolbox_of, y


@pytest.mark.parametrize(
    "name",
    ["population", "clone", "mate", "mutate", "select", "parents", "evaluate", "map", "decode"],
)
def test_a_part_that_is_registered_again_is_the_one_that_runs(name):
    toolbox, calls = toolbox_of(), []
    original = getattr(toolbox, name)
    toolbox.register(name, lambda *arguments: calls.append(1) or original(*arguments))
    assert list(fl.evolve(toolbox, 200)) == list(fl.evolve(toolbox_of(), 200))
    assert calls


def test_deaps_own_selection_and_an_in_place_mutation_can_be_swapped_in():
    def in_place(individual):
        individual.genome[-1, 0, 0] /= 2
        return (individual,)

    toolbox, seen = toolbox_of(select=tools.selNSGA2, mutate=in_place), []
    fl.evolve(toolbox, 300, callback=seen.append)
    assert all(i.fitness.values == toolbox.evaluate(i) for i in seen[-1].population)


@pytest.mark.parametrize("size", [1, 2, 5, 9, 10])
def test_the_population_keeps_its_size_and_the_budget_is_exact(size):
    toolbox, sizes, calls = toolbox_of(), set(), []
    evaluate = toolbox.evaluate
    toolbox.register("evaluate", lambda individual: calls.append(1) or evaluate(individual))
    front = fl.evolve(
        toolbox, 77, population_size=size, callback=lambda g: sizes.add(len(g.population))
    )
    assert sizes == {size}
    assert front.logbook[-1]["evaluations"] == len(calls) == 77


def test_each_way_to_stop():
    by_callback = fl.evolve(toolbox_of(), callback=lambda generation: generation.number == 3)
    assert (by_callback.stopped, by_callback.logbook.select("gen")) == ("callback", [0, 1, 2, 3])
    assert isinstance(by_callback.logbook, tools.Logbook)
    assert fl.evolve(toolbox_of(), 10**9, time_limit=0).stopped == "time_limit"
    assert fl.evolve(toolbox_of(patience=3, objectives=lambda c: 1), 10**9).stopped == "patience"


def test_the_front_is_sorted_exact_and_not_dominated():
    front = fl.evolve(toolbox_of(max_rules=20), 1000)
    frame = front.to_frame()
    assert (np.diff(frame["rules"]) > 0).all()
    assert (np.diff(frame["mse"]) < 0).all()
    np.testing.assert_allclose(frame["mse"], [np.mean((m.predict(X) - y) ** 2) for m in front])
    assert front.logbook[-1]["mse"] == frame["mse"].min()
    assert {"seed", "settings", "versions", "data_hash"} <= front[0].provenance.keys()


def test_the_pick_is_the_smallest_model_close_to_the_best_estimate():
    whole = fl.FuzzyRegressor("wang_mendel").fit(X, y).model_
    estimates = {2: 3.0, 4: 1.04, 6: 1.0, 9: 1.5}
    models = [
        whole.subset(range(n)).annotated({"estimated_error": e}, {}) for n, e in estimates.items()
    ]
    front = fl.Front(models[::-1], (), (), tolerance=0.05)
    assert [front.best(limit).n_rules for limit in (None, 3, 1)] == [4, 2, 0]


def test_a_sampler_moves_the_rows_but_the_front_is_scored_on_all():
    def thirty_rows(population, evaluator, rng):
        return rng.choice(evaluator.data.n_rows, 30, replace=False), None

    toolbox = toolbox_of(sampler=thirty_rows, refresh_period=2)
    population = toolbox.population(5)
    on_all = [toolbox.evaluate(individual) for individual in population]
    assert toolbox.refresh(population)
    assert (
        on_all != [i.fitness.values for i in population] == list(map(toolbox.evaluate, population))
    )
    for model in fl.evolve(toolbox, 500):
        assert model.scores["mse"] == pytest.approx(np.mean((model.predict(X) - y) ** 2))


def test_faults_in_the_loop_are_named():
    with pytest.raises(PluginError, match="select must return exactly 60"):
        fl.evolve(toolbox_of(select=lambda individuals, k: individuals[:1]))
    with pytest.raises(SettingError, match="nothing would vary"):
        fl.evolve(toolbox_of(crossover_rate=0, mutation_rate=0))
