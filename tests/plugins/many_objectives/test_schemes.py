import pickle
import random

import numpy as np
import pytest
from deap import tools
from numpy.testing import assert_allclose

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab.search.individual import Fitness
from fuzzylab_plugins.many_objectives.directions import directions
from fuzzylab_plugins.many_objectives.moead import offer
from fuzzylab_plugins.many_objectives.nsga3 import nearest_lines, normalised, nsga3
from tests.tables import as_task, numeric_table

X, y = numeric_table()
each_scheme = pytest.mark.parametrize("scheme", [{"loop": "moead"}, {"select": "nsga3"}], ids=str)


def survivors(costs, k, seed=0):
    """The positions of those that `nsga3` keeps."""
    individuals = [
        fl.Individual(at, Fitness((-1,) * len(cost), tuple(-c for c in cost)))
        for at, cost in enumerate(np.asarray(costs, float).tolist())
    ]
    return [one.genome for one in nsga3(individuals, k, rng=np.random.default_rng(seed))]


def test_directions_are_the_lattice_where_its_size_fits():
    lattice = tools.uniform_reference_points(3, 4)
    assert_allclose(np.unique(directions(15, 3), axis=0), np.unique(lattice, axis=0))


@pytest.mark.parametrize(("n", "n_objectives"), [(2, 2), (7, 3), (60, 3), (60, 5), (20, 12)])
def test_any_number_of_distinct_directions_with_every_corner(n, n_objectives):
    points = directions(n, n_objectives)
    assert np.unique(points, axis=0).shape == (n, n_objectives)
    assert_allclose(points.sum(axis=1), 1)
    assert (points.max(axis=0) == 1).all()


def test_a_child_replaces_the_neighbours_whose_tchebycheff_cost_it_equals_or_beats():
    rng = np.random.default_rng(0)
    weights, costs, rivals = rng.random((30, 3)), rng.random((30, 3)), np.arange(5, 25)
    cost, ideal, beaten = np.array([-0.1, 0.6, 0.5]), np.zeros(3), np.empty(30, np.int64)
    costs[5], costs[6] = cost, 1e100

    def tchebycheff(point, rival):
        return max(weights[rival] * abs(point - [-0.1, 0, 0]))

    expected = [r for r in rivals if tchebycheff(cost, r) <= tchebycheff(costs[r], r)]
    assert beaten[: offer(cost, rivals, weights, costs, ideal, beaten)].tolist() == expected
    assert {5, 6} < set(expected) < set(rivals)
    assert np.flatnonzero((costs == cost).all(axis=1)).tolist() == expected
    assert ideal.tolist() == [-0.1, 0, 0]


def test_normalising_and_niching_agree_with_deaps():
    costs = np.random.default_rng(0).dirichlet(np.ones(3), 50) ** 0.5 + 2
    ideal, lines, far = costs.min(axis=0), directions(15, 3), np.full(3, 99.0)
    extremes = tools.emo.find_extreme_points(costs, ideal)
    intercepts = tools.emo.find_intercepts(extremes, ideal, far, far)
    niches, distances = tools.emo.associate_to_niche(costs, lines, ideal, ideal + intercepts)
    ours = nearest_lines(normalised(costs * [1, 1e6, 1e-3], np.ones(50, bool)), lines)
    assert ours[0].tolist() == niches.tolist()
    assert_allclose(np.sqrt(ours[1]), distances, atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_nsga3_keeps_the_nearest_to_each_direction_out_of_a_crowd(seed):
    places = [0, 0.01, 0.02, 0.03, 0.04, 0.24, 0.3, 0.5, 0.55, 0.7, 0.76, 1]
    kept = survivors([(place, 1000 * (1 - place)) for place in places], 5, seed)
    assert sorted(places[at] for at in kept) == [0, 0.24, 0.5, 0.76, 1]


def test_nsga3_fills_the_niche_that_better_fronts_left_empty():
    costs = [(0, 10), (10, 0), (0.5, 11), (11, 0.5), (10.5, 10.5)]
    assert {survivors(costs, 3, seed)[2] for seed in range(5)} == {4}


def test_nsga3_orders_by_rank_then_penalty_then_repeats():
    costs = [(3e100, 3e100), (1, 1), (2, 2), (1, 1), (2e100, 2e100)]
    assert survivors(costs, 7) == [3, 2, 4, 0, 1, 3, 2]
    assert survivors(costs, 0) == []


@each_scheme
@pytest.mark.parametrize(
    ("task", "objectives"),
    [
        ("regression", ("mse",)),
        ("regression", ("mse", "rules")),
        ("regression", ("mse", "mae", "rules", "variables", "conditions")),
        ("classification", ("f_score", "rules", "variables")),
    ],
)
def test_improves_on_any_number_of_objectives(scheme, task, objectives):
    target = y if task == "regression" else as_task(X["in0"] + X["in1"] ** 3 - X["in2"], task)
    toolbox = fl.build_toolbox("eglfp", X, target, objectives=objectives, **scheme)
    logbook = fl.evolve(toolbox, 500, population_size=20).logbook
    first, *_, last = logbook.select(objectives[0])
    assert logbook[-1]["evaluations"] == 500
    assert last < 0.8 * first if task == "regression" else 1 - last < 0.8 * (1 - first)


@each_scheme
@pytest.mark.parametrize("size", [2, 3, 17])
def test_any_size_under_a_tight_limit_on_moving_rows(scheme, size):
    def half(population, evaluator, rng):
        return fl.kit.draw_rows(len(y), len(y) // 2, rng), None

    def inspect(generation):
        assert all(i.fitness.values == toolbox.evaluate(i) for i in generation.population)
        states.append(pickle.dumps((random.getstate(), np.random.get_state())))  # noqa: NPY002

    options = {"objectives": ("mse", "rules", "variables"), "max_rules": 2, "refresh_period": 2}
    toolbox, states = fl.build_toolbox("eglfp", X, y, sampler=half, **options, **scheme), []
    front = fl.evolve(toolbox, 150, population_size=size, callback=inspect)
    assert front.best().n_rules == 2
    assert len(set(states)) == 1


@each_scheme
def test_finds_its_way_out_of_a_population_that_is_all_penalised(scheme):
    toolbox = fl.build_toolbox("eglfp", X, y, max_rules=4, **scheme)
    first = toolbox.population(1)[0]
    crowded = np.full_like(first.genome, np.nan)
    crowded[:, :2] = [[0, 0], [1, 1]]
    toolbox.register("population", lambda n: [first.with_genome(crowded.copy()) for _ in range(n)])
    front = fl.evolve(toolbox, 300, population_size=10)
    assert front.logbook[0]["mse"] >= 1e100
    assert front.logbook[-1]["mse"] < 0.5 * y.var()


def test_moead_gives_its_members_unlike_sizes_and_never_loses_its_best():
    seen = []
    toolbox = fl.build_toolbox("eglfp", X, y, loop="moead", neighbours=4, population_size=20)
    front = fl.evolve(toolbox, 1000, callback=seen.append)
    errors, rules = np.transpose([i.fitness.values for i in seen[-1].population[:20]])
    assert rules[0] == rules.min() < rules[-1]
    assert errors[-1] == errors.min() < errors[0] / 3
    assert (np.diff(front.logbook.select("mse")) <= 0).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"neighbours": 0}, "neighbours"), ({"crossover_rate": 0, "mutation_rate": 0}, "would vary")],
)
def test_moead_names_a_bad_setting(options, message):
    with pytest.raises(SettingError, match=message):
        fl.evolve(fl.build_toolbox("eglfp", X, y, loop="moead", **options), 100)
