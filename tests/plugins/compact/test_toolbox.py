"""`compact` as parts that a researcher can replace."""

import random

import numpy as np
import pytest
from deap import algorithms

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.compact.genome import Cut, Draft
from fuzzylab_plugins.compact.lines import NUMBER
from tests.tables import numeric_table

X, y = numeric_table(200)


def test_another_mutation_is_still_tuned():
    calls = []

    def drop_a_literal(individual, *, encoding, rng):
        draft = individual.genome.draft()
        calls.append(draft.rules[rng.integers(len(draft.rules))].pop())
        return (individual.with_genome(encoding.tidy(draft)),)

    estimator = fl.FuzzyRegressor(evaluations=80, options={"mutate": drop_a_literal}).fit(X, y)
    assert len(calls) > 30
    assert estimator.score(X, y) > 0.95


def test_an_added_objective_is_measured_on_the_printed_model():
    def worst(candidate):
        return np.abs(candidate.y - candidate.predictions).max()

    toolbox = fl.build_toolbox("compact", X, y, objectives=("charged_error", "rules", worst))
    front = fl.evolve(toolbox, 100)
    assert len(front) > 3
    for model in front:
        assert model.scores["worst"] == pytest.approx(np.abs(model.predict(X) - y).max())


def test_deaps_own_loop_improves_the_population():
    random.seed(0)
    toolbox = fl.build_toolbox("compact", X, y)
    population = toolbox.population(10)
    first = min(map(toolbox.evaluate, population))
    last, _ = algorithms.eaMuPlusLambda(population, toolbox, 10, 10, 0.2, 0.8, 8, verbose=False)
    assert last[0].fitness.values[0] < first[0]
    assert np.std(toolbox.decode(last[0]).predict(X) - y) < 0.12


def test_survivors_keep_the_best_of_every_size():
    toolbox = fl.build_toolbox("compact", X, y, max_rules=5)
    population = toolbox.population(20)
    best = {}
    for individual in population:
        error, size = individual.fitness.values = toolbox.evaluate(individual)
        best[size] = min(best.get(size, np.inf), error)
    survivors = toolbox.select(population, len(best))
    assert [i.fitness.values for i in survivors] == sorted((e, size) for size, e in best.items())


def test_tidying_merges_twins_and_drops_what_is_idle_or_impossible():
    encoding = fl.build_toolbox("compact", X, y).run.part("encoding")
    cuts = [Cut(NUMBER, line) for line in (0, 1, 0)]
    ends = [[0.2, 0.4], [0, 0.3], [-0.4, -0.2]]
    rules = [[0, 4], [0], [0, 5], [2, 3], [4, 1], [], [1]]
    genome = encoding.tidy(Draft(cuts, ends, rules, [np.ones(1)] * 7, np.zeros(1)))
    assert genome.ends.tolist() == [[-0.4, -0.2], [0.2, 0.4]]
    assert genome.rules == ((2,), (0, 3))
    assert genome.effects.tolist() == [[1], [1]]
    assert genome.start.tolist() == [2]


@pytest.mark.parametrize(
    "options",
    [{"max_conditions": 0}, {"max_labels": 1}, {"size_charge": -1}, {"max_effects": 0}],
)
def test_a_wrong_setting_is_named(options):
    with pytest.raises(SettingError, match=next(iter(options))):
        fl.FuzzyRegressor(options=options).fit(X, y)


def test_a_sampler_is_refused_unless_the_objectives_read_its_rows():
    with pytest.raises(SettingError, match=r"'charged_error' takes no sampler: .*search_rows"):
        fl.build_toolbox("compact", X, y, sampler="random")
    toolbox = fl.build_toolbox(
        "compact", X, y, objectives=("mse", "rules"), sampler=lambda *_: np.arange(30)
    )
    (individual,) = toolbox.population(1)
    toolbox.refresh([individual])
    errors = (toolbox.decode(individual).predict(X) - y)[:30]
    assert individual.fitness.values[0] == pytest.approx(np.mean(errors**2))


def test_its_parts_refuse_another_encoding():
    with pytest.raises(SettingError, match="short_rule_base"):
        fl.FuzzyRegressor("eglfp", evaluations=100, options={"mutate": "guided_edit"}).fit(X, y)
