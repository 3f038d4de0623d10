import random

import numpy as np
import pytest
from deap import algorithms, tools

import fuzzylab as fl
from fuzzylab.errors import Notice, PluginError
from tests.tables import numeric_table

X, y = numeric_table(150, noise=0.5)
y = np.digitize(y, (2, 3.5))


def toolbox_of(**options):
    return fl.build_toolbox("fh_gbml", X, y, population_size=20, evaluations=400, **options)


def test_the_best_set_is_never_lost_and_its_score_is_the_models():
    front = fl.evolve(toolbox_of())
    best, model = front.logbook.select("percent_won"), front.best()
    assert best == sorted(best)
    assert best[0] + 3 < best[-1]
    assert front.logbook.select("evaluations") == list(range(20, 401, 19))
    assert best[-1] == pytest.approx(100 * (model.covered(X) & (model.predict(X) == y)).mean())


def test_scoring_in_one_call_changes_nothing(monkeypatch):
    expected, toolbox, seen = fl.evolve(toolbox_of()), toolbox_of(), []
    evaluate = toolbox.evaluate
    toolbox.register("evaluate", lambda individual: seen.append(1) or evaluate(individual))
    assert list(fl.evolve(toolbox)) == list(expected)
    assert len(seen) >= 400
    monkeypatch.setattr("fuzzylab_plugins.gbml.loop._CELLS_A_TASK", 10_000)
    assert list(fl.evolve(toolbox_of(n_jobs=2))) == list(expected)


def test_it_stops_when_every_row_is_won():
    toolbox = fl.build_toolbox("fh_gbml", [[0], [1], [9], [10]], list("aabb"))
    front = fl.evolve(toolbox)
    assert (front.stopped, front.best().scores["percent_won"]) == ("loop", 100)


@pytest.mark.parametrize(
    ("role", "fewest", "most"), [("mutate", 400, 400), ("michigan", 170, 230), ("tune", 700, 800)]
)
def test_a_plain_operator_is_called_at_its_rate(role, fewest, most):
    calls = []
    operators = {"tune": lambda child, parent: calls.append(1) or child}
    operator = operators.get(role, lambda individual: calls.append(1) or (individual,))
    fl.evolve(toolbox_of(**{role: operator}))
    assert fewest <= len(calls) <= most


def test_an_operator_that_spoils_a_genome_is_told():
    with pytest.raises(PluginError, match="10 x 3 whole genes"):
        fl.evolve(toolbox_of(michigan=lambda one: (one.with_genome(one.genome[1:]),)))


def test_deaps_operators_and_loops_run():
    toolbox, history = toolbox_of(mate=tools.cxOnePoint, michigan=None), tools.History()
    for role in ("population", "mutate"):
        toolbox.decorate(role, history.decorator)
    fl.evolve(toolbox)
    assert len(history.genealogy_tree) == 420
    random.seed(0)
    toolbox = toolbox_of(mutate=["redraw_conditions", "michigan_step"], mutation_rate=0.5)
    population = toolbox.population(10)
    algorithms.eaMuPlusLambda(population, toolbox, 10, 10, 0.5, 0.5, 10, verbose=False)
    assert population[0].fitness.values[0] > 65


def test_two_objectives_give_a_front():
    options = {"objectives": ("f_score", "conditions"), "select": "nsga2"}
    front = fl.evolve(toolbox_of(loop="mu_plus_lambda", **options))
    assert len({model.n_conditions for model in front}) == len(front) > 2


def test_a_large_table_is_searched_on_samples_and_graded_on_all_rows():
    with pytest.warns(Notice, match="60 random rows of the 150"):
        model = fl.evolve(toolbox_of(search_rows=60, refresh_period=5)).best()
    won = model.covered(X) & (model.predict(X) == y)
    assert model.scores["percent_won"] == pytest.approx(100 * won.mean())
    for rule in model.rules:
        assert rule.weight == pytest.approx(2 * max(rule.observed.means) - 1)
