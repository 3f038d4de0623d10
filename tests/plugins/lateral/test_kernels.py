import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import PluginError
from fuzzylab.search.toolbox import score_all
from fuzzylab_plugins.lateral.measures import Truths, measured, truths
from tests.plugins.lateral.models import CASES, NUMBERS, X, written
from tests.tables import numeric_table

WEIGHTS = np.random.default_rng(0).integers(0, 4, len(X))


def toolbox_of(case=CASES[0], **options):
    model, y = written(*case)
    return fl.build_toolbox("lateral_tuning", X, y, model=model, **options)


def assert_agrees_with_the_models(toolbox, n=12):
    encoding, data = toolbox.run.evaluator.encoding, toolbox.run.data
    assert encoding.scorer.has_kernel
    batch, before = encoding.decode_many(encoding.population(n)), truths(encoding.model, data)
    found = np.transpose(batch.measures(data))
    for at, kept in enumerate(batch.kept):
        model = batch[at].to_model()
        np.testing.assert_allclose(batch[at].outputs(data), model.outputs(data), atol=1e-9)
        own = Truths(*(part[kept] for part in before)) if model.adds_up else None
        np.testing.assert_allclose(found[at], measured(model, data, own), atol=1e-9)
    return found


@pytest.mark.parametrize("case", CASES[:8], ids=" ".join)
def test_the_kernel_measures_what_the_models_predict(case):
    assert_agrees_with_the_models(toolbox_of(case, sample_weight=WEIGHTS))


def test_several_outputs_and_long_rules():
    X, y = numeric_table(40, 7)
    Y = np.column_stack([y, 1e6 - 50 * X["in2"]])
    assert_agrees_with_the_models(fl.build_toolbox("lateral_tuning", X, Y, pool="wang_mendel"), 3)


def test_a_rule_that_becomes_untrue_is_counted():
    x, y = np.array([[0], [4.2], [6.2], [10]]), np.array([0, 1, -3, 2])
    model = fl.parse_model("IF x0 is b THEN add 1\nx0: a up to 3; b at 4; c from 6", x, y)
    toolbox = fl.build_toolbox("lateral_tuning", x, y, model=model, keep_rules=True)
    untrue = assert_agrees_with_the_models(toolbox, 40)[:, -1]
    assert untrue[0] == 0 < untrue.max()


def test_a_label_moves_by_its_share_of_the_slope_and_stays_in_range():
    encoding = toolbox_of(CASES[2], round_edges=False).run.evaluator.encoding
    assert encoding.decode(encoding.original).to_model() == encoding.model
    genome = np.array([1, 1, 1, 1, 1, 1, 0.0, 0.75, 0.25, 0.5, 1.0])
    partitions = encoding.decode(genome).to_model().partitions
    low, high = X["in0"].min(), X["in0"].max()
    np.testing.assert_allclose(partitions["in0"].cores, [[low, low], [0.5, 0.6], [0.8, high]])
    assert partitions["in1"].cores[:, 1].tolist() == [0.2, X["in1"].max()]


def test_crossover_swaps_half_the_unlike_bits_and_draws_near_each_parent():
    mate = toolbox_of(CASES[2]).run.part("mate")
    parents = np.array([[1, 1, 1, 1, 1, 0, *[0.1] * 5], [1, 0, 0, 0, 0, 0, *[0.4] * 5]] * 500)
    children = mate.many(list(parents))
    assert (children[::2, :6] + children[1::2, :6] == [2, 1, 1, 1, 1, 0]).all()
    assert (children[:, :6].sum(axis=1) == 3).all()
    np.testing.assert_allclose(children[::2, 1:5].mean(axis=0), 0.5, atol=0.07)
    for own, ends in ((children[::2, 6:], (0, 0.4)), (children[1::2, 6:], (0.1, 0.7))):
        np.testing.assert_allclose(np.quantile(own, [0, 1]), ends, atol=0.005)


def test_batches_give_what_single_calls_do():
    batched, single, threaded = toolbox_of(), toolbox_of(), toolbox_of(n_jobs=3)
    for role in ("mate", "evaluate"):
        single.register(role, getattr(single, role))
    fronts = [fl.evolve(toolbox, 300) for toolbox in (batched, single, threaded)]
    assert list(fronts[0]) == list(fronts[1]) == list(fronts[2])
    assert fronts[0].logbook == fronts[1].logbook


def test_a_batch_is_penalised_and_checked_as_one_individual_is():
    toolbox = toolbox_of(max_rules=2)
    population = toolbox.population(3)
    population[1].genome[:6] = 1
    score_all(toolbox, population)
    assert [i.fitness.values for i in population] == list(map(toolbox.evaluate, population))
    assert population[1].fitness.values == pytest.approx((6e100,))
    toolbox.run.part("objectives").many = lambda batch, data: batch.n_rules * np.nan
    with pytest.raises(PluginError, match="finite number for each genome"):
        score_all(toolbox, population)


def test_other_objectives_give_a_front():
    toolbox = toolbox_of(objectives=("mse", "rules"), select="nsga2", population_size=10)
    front = fl.evolve(toolbox, 200)
    assert len(front) > 2
    assert front[-1].scores["mse"] == pytest.approx(np.mean((front[-1].predict(X) - NUMBERS) ** 2))
