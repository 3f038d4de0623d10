import numpy as np
import pytest
from deap import tools
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.search.individual import Fitness
from fuzzylab_plugins.eglfp import genes, operators
from fuzzylab_plugins.eglfp.selection import nsga2, tournament
from tests.tables import mixed_table, numeric_table

UNUSED = [(0, 1)]


def genome(*variables, most=4):
    array = np.full((len(variables), most, 2), np.nan)
    for line, cores in zip(array, variables, strict=True):
        line[: len(cores)] = cores
    return array


def cores(array, v):
    return [tuple(core) for core in array[v].tolist() if core[0] == core[0]]


def test_the_worked_variation_interval():
    three = genome([(0, 0), (0.2, 0.5), (0.9, 1)])
    assert genes.variation_interval(three, 0, 1, genes.RIGHT) == pytest.approx(
        (0.2, 0.733), abs=1e-3
    )
    assert genes.variation_interval(three, 0, 1, genes.LEFT) == pytest.approx((1 / 6, 0.5))
    assert genes.variation_interval(three, 0, 0, genes.LEFT) == pytest.approx((0, 0.2 - 1 / 6))
    assert genes.variation_interval(three, 0, 2, genes.RIGHT) == (0.9, 1)


def test_an_interval_widens_to_hold_its_value():
    assert genes.variation_interval(genome([(0.4, 0.4), (0.5, 0.5)]), 0, 1, 0) == (0.5, 1)


def test_the_worked_crossover_interval():
    assert genes.cpcx_interval(0.5, 0.2, 0.25, 0.6) == pytest.approx((0.35, 0.5))
    assert genes.cpcx_interval(0.5, 0.75, 0.25, 0.6) == pytest.approx((0.5, 0.55))


def test_crossover_keeps_the_structure_and_moves_towards_the_nearest_gene():
    child = genome([(0.1, 0.1), (0.6, 0.9)], UNUSED, [(0, 0), (1, 1)])
    other = genome([(0.2, 0.2), (0.4, 0.5), (0.7, 0.8)], [(0, 0), (1, 1)], UNUSED)
    genes.cross(child, other, np.ones(3, bool), np.full(child.size, 0.5))
    (peak, same), (left, right) = cores(child, 0)
    assert peak == same == pytest.approx(0.1 + 0.5 * (0.35 - 0.1) * 0.1 / 0.9)
    assert 0.6 < left < right < 0.9
    assert (cores(child, 1), cores(child, 2)) == (UNUSED, [(0, 0), (1, 1)])


def test_cam_is_a_half_gaussian_with_a_third_of_the_side_as_deviation():
    rng, moves = np.random.default_rng(0), []
    for _ in range(4000):
        mutant, draws = genome([(0.3, 0.3), (1, 1)]), rng.random(genes.CAM_DRAWS)
        draws[0] = 0  # the first gene, whose interval is [0, 0.75]
        genes.shift(mutant, np.ones(1, bool), draws)
        moves.append(mutant[0, 0, 0] - 0.3)
    moves = np.array(moves)
    for side, length in ((moves < 0, 0.3), (moves > 0, 0.45)):
        assert side.mean() == pytest.approx(0.5, abs=0.03)
        assert np.sqrt(np.mean(moves[side] ** 2)) == pytest.approx(length / 3, rel=0.06)
        assert np.abs(moves[side]).max() <= length


@pytest.mark.parametrize(
    ("before", "gene", "after"),
    [
        ([(0, 0), (0.5, 0.5), (1, 1)], 1, [(0, 0.5), (1, 1)]),
        ([(0, 0), (0.6, 0.7), (0.9, 1)], 1, [(0, 0), (0.6, 1)]),
        ([(0.1, 0.2), (0.8, 0.9)], 0, UNUSED),
    ],
)
def test_fusion(before, gene, after):
    array = genome(before)
    genes.fuse(array, 0, gene, True)
    assert cores(array, 0) == after


def test_fission_keeps_the_ends_and_the_gap():
    array = genome([(0, 0), (0.4, 0.9)])
    genes.split(array, 0, 1, 0.5, 0.5)
    np.testing.assert_allclose(
        cores(array, 0), [(0, 0), (0.4, 0.65 - 1 / 12), (0.65 + 1 / 12, 0.9)]
    )


@pytest.mark.parametrize(
    ("action", "variables"),
    [
        (genes.FUSION, [[(0, 0), (1, 1)], UNUSED, [(0, 0.3), (1, 1)]]),
        (genes.FISSION, [[(0, 0), (1, 1)], [(0, 0.16), (1, 1)], [(0, 0.3), (0.5, 0.5), (1, 1)]]),
    ],
)
def test_barred_changes_do_not_happen(action, variables):
    for seed in range(20):
        array, draws = genome(*variables, most=3), np.random.default_rng(seed).random(5)
        genes.regranulate(array, np.ones(3, bool), 2, action, draws)
        np.testing.assert_array_equal(array, genome(*variables, most=3))


@given(st.integers(0, 10**6), st.integers(2, 9), st.sampled_from([numeric_table, mixed_table]))
def test_any_chain_of_operators_gives_a_strong_partition(seed, max_labels, table):
    toolbox = fl.build_toolbox("eglfp", *table(), random_state=seed, max_labels=max_labels)
    run, population = toolbox.run, toolbox.population(6)
    tools_of = {"encoding": run.evaluator.encoding, "rng": run.rng}
    mutations = (operators.cam, operators.granularity, operators.fusion, operators.fission)
    for step in run.rng.integers(5, size=150).tolist():
        first, second, *rest = population
        if step == 4:
            population = [*rest, *operators.cpcx(first, second, **tools_of)]
        else:
            population = [second, *rest, *mutations[step](first, **tools_of)]
        assert run.evaluator.encoding.is_valid(population[-1].genome)
    for individual in population:
        for partition in toolbox.decode(individual).partitions.values():
            np.testing.assert_allclose(
                partition.memberships(np.linspace(-1, 12, 99)).sum(axis=1), 1
            )


def test_the_first_population_starts_with_the_finest_grid_and_favours_few_inputs():
    finest, *others = fl.build_toolbox("eglfp", *numeric_table(n_inputs=30)).population(60)
    np.testing.assert_allclose(
        finest.genome, np.broadcast_to(np.linspace(0, 1, 7)[:, None], (31, 7, 2))
    )
    assert np.median([(~np.isnan(other.genome[:-1, 1, 0])).sum() for other in others]) <= 3


def scored(points, weights):
    individuals = [
        fl.Individual(np.array([float(i)]), Fitness(weights)) for i in range(len(points))
    ]
    for individual, point in zip(individuals, points, strict=True):
        individual.fitness.values = tuple(point)
    return individuals


@given(st.integers(0, 10**6), st.sampled_from([(-1.0, -1.0), (1.0, -1.0), (-1.0, -1.0, -1.0)]))
def test_nsga2_agrees_with_deap(seed, weights):
    individuals = scored(np.random.default_rng(seed).random((60, len(weights))), weights)
    ours, theirs = nsga2(individuals, 30), tools.selNSGA2(individuals, 30)
    # Which ends of the last front stay is a tie, so the distances are compared.
    assert sorted(i.fitness.crowding_dist for i in ours) == sorted(
        i.fitness.crowding_dist for i in theirs
    )
    assert len({id(i) for i in ours} ^ {id(i) for i in theirs}) <= 2 * len(weights)


def test_nsga2_ranks_repeats_last_and_takes_one_objective():
    best, twin, worse = scored([(1,), (1,), (9,)], (-1.0,))
    assert [id(i) for i in nsga2([best, twin, worse], 3)] == [id(twin), id(worse), id(best)]


def test_the_tournament_favours_the_head_of_the_population():
    picks = tournament(["best", "worst"], 2000, rng=np.random.default_rng(0))
    assert picks.count("best") / 2000 == pytest.approx(0.75, abs=0.04)
