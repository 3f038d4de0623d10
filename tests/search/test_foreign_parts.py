"""Parts as researchers really write them."""

import pickle
import random

import numpy as np
import pytest
from deap import tools
from sklearn.model_selection import GridSearchCV

import fuzzylab as fl
from fuzzylab.errors import PluginError, SettingError

X = np.random.default_rng(0).random((150, 3))
y = 4 * X[:, 0] + X[:, 1]


def toolbox(**options):
    return fl.build_toolbox("eglfp", X, y, population_size=10, **options)


class Nested:
    def __init__(self, data, rng):
        self.data, self.rng = data, rng

    def population(self, n):
        return [[[value] for value in self.rng.uniform(0, 4, 2)] for _ in range(n)]

    def decode(self, genome):
        sets = fl.Trapezoid("x0", 0, 0, 0, 1), fl.Trapezoid("x0", 0, 1, 1, 1)
        rules = [fl.Rule((one,), value) for one, (value,) in zip(sets, genome, strict=True)]
        return fl.FuzzyModel(self.data.schema, rules, self.data.baseline.tolist())

    def is_valid(self, genome):
        return True


def shift_in_place(individual):
    individual[random.randrange(2)][0] += random.gauss(0, 1)
    return (individual,)


def test_a_nested_genome_changed_in_place_leaves_its_parent_alone():
    box = fl.build_toolbox(fl.Algorithm(encoding=Nested, objectives="mse"), X, y)
    box.register("mutate", shift_in_place)
    front = fl.evolve(box, 400, population_size=10)
    assert len(front.logbook) > 10
    assert front[-1].scores["mse"] == pytest.approx(np.mean((front[-1].predict(X) - y) ** 2))


def test_the_seed_reaches_deaps_operators_and_the_global_generator_is_restored():
    fronts = []
    for disturbance in (1, 2):
        random.seed(disturbance)
        before = random.getstate()
        fronts.append(list(fl.evolve(toolbox(mate=tools.cxTwoPoint), 200)))
        assert random.getstate() == before
    assert fronts[0] == fronts[1]


@pytest.mark.parametrize("role", ["mate", "tune"])
def test_a_part_that_the_algorithm_lacks_runs_once_registered(role):
    box, calls = toolbox(mate=None), []

    def part(first, second):
        calls.append(role)
        return (first, second) if role == "mate" else first

    box.register(role, part)
    fl.evolve(box, 60)
    assert calls


def test_a_registered_evaluate_may_decode_any_individual():
    box = toolbox(max_rules=4)

    def evaluate(individual):
        model = box.decode(individual)
        return np.abs(model.predict(X) - y).max(), model.n_rules

    box.register("evaluate", evaluate)
    assert max(model.n_rules for model in fl.evolve(box, 200)) <= 4


def all_nan_edges(individual):
    genome = individual.genome.copy()
    genome[-1, :, 1] = np.nan
    return (individual.with_genome(genome),)


@pytest.mark.parametrize(
    ("mutation", "message"),
    [
        (lambda individual: individual, "mutate must return a tuple of one individual"),
        (lambda individual: (individual.genome,), "with_genome"),
        (all_nan_edges, "the encoding does not accept"),
    ],
)
def test_a_faulty_mutation_is_named(mutation, message):
    with pytest.raises(PluginError, match=message):
        fl.evolve(toolbox(mutate=mutation), 100)


def test_a_mutation_is_refused_as_a_crossover():
    with pytest.raises(SettingError, match="'cam' does not fit"):
        toolbox(mate="cam")


def test_a_sampler_may_return_rows_alone():
    box = toolbox(sampler=lambda population, evaluator: np.arange(50))
    box.refresh(box.population(2))
    assert box.run.evaluator.sample.n_rows == 50


def test_a_setting_of_any_name_may_hold_the_model_to_start_from():
    class Heads:
        def __init__(self, *, parent: fl.FuzzyModel):
            self.parent = parent

        def population(self, n):
            return [np.array([2])] * n

        def decode(self, genome):
            return self.parent.subset(range(genome[0]))

        def is_valid(self, genome):
            return True

    whole = fl.FuzzyRegressor("wang_mendel").fit(X, y).model_
    heads = fl.Algorithm(encoding=Heads, objectives="mse")
    box = fl.build_toolbox(heads, X[:9], np.ones(9), parent=whole)
    assert box.run.data.schema == whole.schema
    assert fl.evolve(box).best().rules == whole.rules[:2]
    fl.testing.check_algorithm(heads)


def test_a_grid_search_in_workers_knows_what_the_script_registered():
    with fl.registry.temporary():
        fl.registry.register("algorithm", "mine", fl.Algorithm("wang_mendel", labels=2))
        grid = {"algorithm": ["wang_mendel", "mine"]}
        search = GridSearchCV(fl.FuzzyRegressor(), grid, cv=2, n_jobs=2, error_score="raise")
        assert len(set(search.fit(X, y).cv_results_["mean_test_score"])) == 2


def test_an_old_pickle_does_not_undo_an_edit_to_a_component():
    with fl.registry.temporary():
        fl.registry.register("objective", "mine", lambda candidate: 1.0)
        old = pickle.dumps(fl.FuzzyRegressor())
        fl.registry.unregister("objective", "mine")
        fl.registry.register("objective", "mine", lambda candidate: 2.0)
        pickle.loads(old)
        assert fl.registry.get("objective", "mine")(None) == 2.0


def test_a_part_may_be_annotated_with_names_that_only_a_type_checker_imports():
    def spread(candidate: OnlyForTypes, *, power: OnlyForTypes = 2) -> float:  # noqa: F821
        return float(np.ptp(candidate.predictions) ** power)

    front = fl.evolve(toolbox(objectives=("mse", spread), power=1), 20)
    assert front[-1].scores["spread"] == pytest.approx(np.ptp(front[-1].predict(X)))
