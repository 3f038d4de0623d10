"""A researcher's loop gets the budget, the seed, the moments and the front from the run."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.errors import PluginError, SettingError
from tests.search.test_toolbox import X, toolbox_of, y


def in_place(population, search, *, rng, tries=1):
    """Each place keeps the better of its member and a mutant, scored one at a time."""
    while True:
        yield population
        for place in rng.permutation(len(population)).tolist() * tries:
            for child in search.score(search.mutate(population[place])):
                if child.fitness >= population[place].fitness:
                    population[place] = child


def some_rows(population, evaluator, rng):
    return rng.choice(evaluator.data.n_rows, 40, replace=False), None


def test_the_budget_is_exact_and_threads_change_nothing():
    toolbox, calls = toolbox_of(loop=in_place, population_size=10, tries=2), []
    toolbox.register("evaluate", lambda i, f=toolbox.evaluate: calls.append(1) or f(i))
    front = fl.evolve(toolbox, 75)
    assert len(calls) == 75
    assert front.logbook.select("evaluations") == [10, 30, 50, 70, 75]
    assert front.provenance["parts"]["loop"] == ["in_place"]
    on_threads = toolbox_of(loop=in_place, population_size=10, tries=2, n_jobs=2, select=None)
    assert list(fl.evolve(on_threads, 75)) == list(front)


def test_a_callback_keeps_each_generation_as_it_was():
    seen = []
    front = fl.evolve(toolbox_of(loop=in_place), 400, population_size=10, callback=seen.append)
    least = [min(i.fitness.values[0] for i in generation.population) for generation in seen]
    assert least == front.logbook.select("mse")
    assert least[-1] < least[0]


def test_what_a_callback_puts_in_the_population_stays():
    toolbox, seen = toolbox_of(), []
    fl.evolve(toolbox_of(random_state=1), 900, callback=seen.append)
    migrant = min(seen[-1].population, key=lambda individual: individual.fitness.values)

    def migrate(generation):
        if generation.number == 0:
            generation.population[0] = migrant

    front = fl.evolve(toolbox, 8, population_size=4, callback=migrate)
    assert front.logbook[0]["mse"] > front.logbook[-1]["mse"] <= migrant.fitness.values[0]


def test_new_rows_change_the_scores_but_not_the_places():
    told = []

    def loop(population, search):
        for _ in range(6):
            members, scores = list(map(id, population)), [i.fitness.values for i in population]
            yield population
            assert list(map(id, population)) == members
            assert search.rescored == (scores != [i.fitness.values for i in population])
            told.append(search.rescored)

    front = fl.evolve(toolbox_of(loop=loop, sampler=some_rows, refresh_period=3))
    assert (told, front.stopped) == ([False, False, True] * 2, "loop")
    assert front[-1].scores["mse"] == pytest.approx(np.mean((front[-1].predict(X) - y) ** 2))


def test_a_class_has_the_moments_and_needs_no_operator():
    class Restarts:
        def __init__(self, evaluator):
            self.weights, self.observed = evaluator.weights, 0

        def __call__(self, population, search):
            while True:
                yield population
                population = search.select(population + search.score(search.newcomers(5)), 5)

        def observe(self, population):
            self.observed += 1

        def statistics(self):
            return {"observed": self.observed}

    toolbox = toolbox_of(loop=Restarts, mate=None, mutate=None, population_size=5)
    assert fl.evolve(toolbox, 20).logbook.select("observed") == [0, 1, 2, 3]
    assert toolbox.run.part("loop").weights == (-1, -1)


def test_patience_stops_any_loop():
    toolbox = toolbox_of(loop=in_place, objectives=lambda c: 1, patience=2, search_rules=None)
    front = fl.evolve(toolbox, 10**9)
    assert (front.stopped, len(front.logbook)) == ("patience", 3)


def test_a_loop_tells_a_penalty_from_a_score():
    def loop(population, search):
        unbounded = toolbox_of()
        expected = [unbounded.decode(individual).n_rules <= 6 for individual in population]
        assert list(map(search.within_limit, population)) == expected
        assert len(set(expected)) == 2
        yield population

    def first_population(n):
        return [made.with_genome(i.genome) for i in toolbox_of().population(n)]

    toolbox = toolbox_of(loop=loop, max_rules=6)
    (made,) = toolbox.population(1)
    toolbox.register("population", first_population)
    assert fl.evolve(toolbox).stopped == "loop"


def test_a_name_reaches_estimators_studies_and_the_command_line(tmp_path, capsys):
    options = {"loop": "in_place", "tries": 2, "population_size": 10, "evaluations": 50}
    X.assign(out=y).to_csv(tmp_path / "rows.csv", index=False)
    with fl.registry.temporary():
        fl.registry.register("loop", "in_place", in_place)
        front = fl.FuzzyRegressor("eglfp", options=options).fit(X, y).front_
        algorithms = [{"algorithm": "eglfp", "options": options}]
        study = {"data": [{"X": X, "y": y}], "algorithms": algorithms, "test_share": 0.5}
        results = fl.experiments.run_study(study)
        words = [f"--set={name}={value}" for name, value in options.items()]
        command = ["fit", str(tmp_path / "rows.csv"), "--algorithm=eglfp", f"--out={tmp_path}"]
        assert main([*command, *words]) == main(["plugins", "loop"]) == 0
    assert front.logbook.select("evaluations") == [10, 30, 50]
    assert results.logbook("data", "eglfp")["evaluations"].tolist() == [10, 30, 50]
    assert fl.load_model(tmp_path).provenance["parts"]["loop"] == ["in_place"]
    listing = capsys.readouterr().out
    assert "mu_plus_lambda [loops]" in listing
    assert "settings: tries=1" in listing


@pytest.mark.parametrize(
    ("algorithm", "loop", "message"),
    [
        ("eglfp", "mu_plus_lamda", "Did you mean 'mu_plus_lambda'"),
        ("wang_mendel", "mu_plus_lambda", "nothing would vary"),
        ("fasart", "mu_plus_lambda", "needs an encoding"),
    ],
)
def test_a_loop_that_cannot_run_is_named(algorithm, loop, message):
    with pytest.raises(SettingError, match=message):
        fl.evolve(fl.build_toolbox(algorithm, X, y, loop=loop))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tune": lambda child, parent: (child,)}, "tune must return an individual"),
        ({"tune": lambda child, parent: child, "mate": lambda a, b: (a,)}, "two individuals"),
        ({"parents": lambda population, k: population[:1]}, "parents must return exactly 60"),
    ],
)
def test_a_faulty_operator_is_named(options, message):
    with pytest.raises(PluginError, match=message):
        fl.evolve(toolbox_of(**options), 200)


def test_runs_that_overlap_on_threads_restore_the_global_generator():
    first_started, second_started, before = Event(), Event(), random.getstate()

    def run(wait):
        return fl.evolve(toolbox_of(), 4, callback=lambda generation: wait())

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(run, lambda: first_started.set() or second_started.wait(60))
        first_started.wait(60)
        run(lambda: second_started.set() or first.result(60))
    assert random.getstate() == before
