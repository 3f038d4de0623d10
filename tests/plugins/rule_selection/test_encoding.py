import pickle
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from deap import algorithms, tools
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fuzzylab as fl
from fuzzylab_plugins.rule_selection import pool, tiles
from fuzzylab_plugins.rule_selection.greedy import greedy_orders
from tests.pruning.models import KINDS, random_case, squared_error


def toolbox_of(kind="numbers", n_rules=14, **options):
    model, X, y = random_case(kind, n_rules)
    return fl.build_toolbox("rule_subset", X, y, model=model, **options), model, X, y


def individual(toolbox, kept):
    template = toolbox.population(1)[0]
    return template.with_genome(np.isin(np.arange(len(template)), kept))


@pytest.mark.parametrize("most_bytes", [1e9, 0], ids=["stored", "fired anew"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_subset_scores_as_its_model_does(kind, most_bytes, monkeypatch):
    monkeypatch.setattr(pool, "_MOST_BYTES", most_bytes)
    toolbox, model, X, _ = toolbox_of(kind, refit=False)
    evaluator = toolbox.run.evaluator
    stored = evaluator.encoding.pool.tiles or evaluator.encoding.pool.fired
    assert (stored is None) == (most_bytes == 0 or model.adds_up)
    for kept in ([], [3], [0, 4, 5, 13], range(14)):
        candidate, expected = evaluator.candidate(individual(toolbox, kept)), model.subset(kept)
        assert_array_equal(candidate.outputs, expected.outputs(X))
        assert_array_equal(candidate.firing, expected.firing(X))
        assert candidate.n_conditions == expected.n_conditions
        assert candidate.model == expected


@pytest.mark.parametrize("kind", ["blended", "winner"])
def test_the_kernel_equals_plain_numpy_compiled_or_not(kind, monkeypatch):
    model, X, y = random_case(kind)
    rules, kept = model.inference, np.array([1, 2, 7, 9])
    strengths = (model.firing(X) * rules.weights)[:, kept]
    votes = strengths[:, :, None] * rules.consequents[kept]
    if kind == "winner":
        sums = votes.max(axis=1)
        sums[~strengths.any(axis=1)] = rules.default
        expected = sums / sums.sum(axis=1, keepdims=True)
    else:
        totals = strengths.sum(axis=1, keepdims=True)
        expected = (votes.sum(axis=1) + 0.01 * rules.default) / (totals + 0.01)
    stored = tiles.tiled(rules, model.encode(X, y), 1e9)
    assert_allclose(stored.outputs(rules, kept).T, expected, rtol=1e-12)
    monkeypatch.setattr(tiles, "_outputs", getattr(tiles._outputs, "py_func", tiles._outputs))
    with np.errstate(invalid="ignore"):
        assert_allclose(stored.outputs(rules, kept).T, expected, rtol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_greedy_orders_equal_a_plain_search(kind):
    model, X, y = random_case(kind, n_rules=10)
    data = model.encode(X, y)
    units = data.targets.var(axis=1, keepdims=True) if kind == "two outputs" else 1

    def loss(kept):
        outputs = model.subset(kept).outputs(X)
        squares = ((outputs - data.targets) ** 2 / units).sum()
        return (
            (outputs.argmax(0) != data.y).sum() + 0.1 * squares if data.schema.classes else squares
        )

    added, left, stages = [], list(range(10)), []
    while len(added) < 10:
        best = min(set(range(10)) - set(added), key=lambda rule: loss([*added, rule]))
        if loss([*added, best]) >= loss(added) - 1e-9:
            break
        added.append(best)
    while left:
        stages.append(left)
        left = min(map(list, combinations(left, len(left) - 1)), key=loss)
    orders = greedy_orders(pool.Pool(model, data, False), 10)
    assert orders[0].tolist() == added
    if not data.schema.classes:
        heads = [loss(orders[1][: k + 1]) for k in range(len(orders[1]))]
        expected = [loss(kept) for kept in reversed(stages)]
        assert heads == pytest.approx(expected[: len(heads)])
        assert heads[-1] == pytest.approx(min(expected))


def test_the_search_finds_the_true_front_of_a_small_model():
    toolbox, model, X, y = toolbox_of(n_rules=9, greedy=False)
    for member in fl.evolve(toolbox, 1500):
        subsets = combinations(range(9), member.n_rules)
        least = min(squared_error(model.subset(kept), model.encode(X), y) for kept in subsets)
        assert member.scores["mse"] == pytest.approx(least)


def test_the_first_population_has_the_whole_model_and_prefixes_of_the_ranking():
    toolbox, model, X, y = toolbox_of(measure="svd")
    found = {tuple(np.flatnonzero(one.genome)) for one in toolbox.population(60)}
    order = np.argsort(-fl.relevance(model, X, y, "svd"))
    assert found >= {tuple(sorted(order[:k])) for k in range(1, 15)}
    assert toolbox.population(1)[0].genome.all()


@pytest.mark.parametrize("measure", [{}, {"measure": "ols"}])
def test_relevance_objectives_follow_their_formulas(measure):
    toolbox, model, X, y = toolbox_of(objectives=("rel_ra", "rel_rb"), **measure)
    values, kept = fl.relevance(model, X, y, **measure), [2, 3, 11]
    expected = np.delete(values, kept).sum() / values.sum(), np.mean(1 - values[kept] / max(values))
    assert toolbox.evaluate(individual(toolbox, kept)) == pytest.approx(expected)
    assert toolbox.evaluate(individual(toolbox, [])) == (1, 0)


@pytest.mark.parametrize("kind", ["first order", "sum"])
def test_refit_finds_the_formulas_and_the_start_that_made_the_target(kind):
    truth, X, _ = random_case(kind, n_rules=4, n_rows=3000)
    outputs = [replace(output, open_ended=True) for output in truth.schema.outputs]
    truth = replace(truth, schema=replace(truth.schema, outputs=tuple(outputs)))
    blank = fl.Linear(0, {"a": 0})
    rules = [rule._replace(consequent=blank) for rule in truth.rules]
    model = replace(truth, rules=rules, default=0.0 if truth.adds_up else truth.default)
    found = fl.select_rules(model, X, truth.predict(X), "threshold", threshold=0, refit=True).best()
    assert squared_error(found, X, truth.predict(X)) < 1e-4 * truth.predict(X).var()
    assert found.default == pytest.approx(truth.default, abs=1e-3)


def test_the_centre_of_gravity_refuses_a_refit():
    with pytest.raises(fl.errors.SettingError, match=r"cannot be refitted\. CentreOfGravity"):
        fl.select_rules(*random_case("gravity"), refit=True)


@pytest.mark.parametrize("kind", ["numbers", "blended", "two outputs", "gaussian"])
def test_refit_is_least_squares_with_a_slight_pull(kind):
    toolbox, model, X, y = toolbox_of(kind, refit=True)
    kept = [0, 2, 5, 6, 8]
    before, after = model.subset(kept), toolbox.decode(individual(toolbox, kept))
    strengths = before.firing(X) * before.inference.weights
    totals = strengths.sum(axis=1, keepdims=True) + model.else_weight
    P = strengths / np.where(totals > 0, totals, 1)
    residuals = (np.asarray(y).T - before.outputs(X)).T
    change = np.linalg.lstsq(np.r_[P, 0.1 * np.eye(5)], np.pad(residuals, ((0, 5), (0, 0))))[0]
    assert_allclose(after.inference.consequents, before.inference.consequents + change)
    assert squared_error(after, X, y) < squared_error(before, X, y)


@pytest.mark.parametrize("refit", [False, True])
def test_a_large_table_is_searched_on_a_sample_and_scored_on_all_rows(refit):
    toolbox, _, X, y = toolbox_of(search_rows=40, refit=refit)
    evaluator, population = toolbox.run.evaluator, toolbox.population(3)
    assert toolbox.refresh(population)
    sample = evaluator.sample
    assert sample.n_rows == 40
    assert evaluator.encoding.pool.is_sample(sample)
    if not refit:
        expected = squared_error(toolbox.decode(population[1]), sample, sample.y)
        assert population[1].fitness.values[0] == pytest.approx(expected)
    for member in fl.evolve(toolbox, 200):
        assert member.scores["mse"] == pytest.approx(squared_error(member, X, y))


def test_the_pool_can_be_learnt_and_is_not_cut_by_max_rules():
    _, X, y = random_case()
    options = {"pool": "wang_mendel", "labels": 3}
    whole = fl.FuzzyRegressor("wang_mendel", options={"labels": 3}).fit(X, y).model_
    toolbox = fl.build_toolbox("rule_subset", X, y, max_rules=4, **options)
    assert toolbox.run.evaluator.encoding.size == whole.n_rules > 4
    fitted = fl.FuzzyRegressor("rule_subset", 4, 200, options).fit(X, y)
    assert fitted.front_[-1].n_rules == 4
    assert fitted.score(X, y) > 0.5


@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from([None, 1, 3]))
def test_chains_of_operators_stay_valid_and_spare_their_arguments(seed, n_rules, max_rules):
    toolbox = toolbox_of(n_rules=n_rules, max_rules=max_rules, random_state=seed)[0]
    first, second = toolbox.population(2)
    for _ in range(15):
        before = first.key(), second.key()
        one, other = toolbox.mate(first, second)
        (mutant,) = toolbox.mutate(first)
        assert (first.key(), second.key()) == before
        for child in (one, other, mutant):
            assert 1 <= child.genome.sum() <= (max_rules or n_rules)
            assert toolbox.run.evaluator.encoding.is_valid(child.genome)
            assert not child.fitness.valid
        first, second = mutant, other


def test_hux_swaps_half_of_the_differing_bits():
    toolbox = toolbox_of()[0]
    first, second = individual(toolbox, range(9)), individual(toolbox, range(6, 11))
    one, other = toolbox.mate(first, second)
    assert (one.genome != first.genome).sum() == 4
    assert_array_equal(one.genome ^ other.genome, first.genome ^ second.genome)
    assert_array_equal(one.genome & other.genome, first.genome & second.genome)


def test_bit_flip_clears_as_often_as_it_sets():
    toolbox = toolbox_of(n_rules=200, greedy=False, flips=3)[0]
    parent = individual(toolbox, range(20))
    changes = np.array([toolbox.mutate(parent)[0].genome ^ parent.genome for _ in range(2000)])
    assert changes.any(axis=1).all()
    assert changes.any(axis=0).all()
    assert changes[:, :20].sum() / 2000 == pytest.approx(1.5, abs=0.12)
    assert changes[:, 20:].sum() / 2000 == pytest.approx(1.5, abs=0.12)


@pytest.mark.parametrize("size", [1, 2, 5, 9, 10])
def test_any_population_size_works(size):
    sizes = set()
    fl.evolve(
        toolbox_of()[0], 60, population_size=size, callback=lambda g: sizes.add(len(g.population))
    )
    assert sizes == {size}


def test_the_toolbox_runs_in_deap_with_deaps_own_operators_and_pickles():
    toolbox, _, X, y = toolbox_of(greedy=False)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.1)
    random.seed(0)
    population = toolbox.population(10)
    algorithms.eaMuPlusLambda(population, toolbox, 10, 10, 0.5, 0.5, 5, verbose=False)
    evaluate = pickle.loads(pickle.dumps(toolbox.evaluate))
    for one in population:
        assert one.fitness.values[0] == pytest.approx(squared_error(toolbox.decode(one), X, y))
        assert evaluate(one) == one.fitness.values


def test_mistakes_are_named():
    toolbox, model, X, y = toolbox_of()
    short = toolbox.population(1)[0].with_genome(np.ones(3, bool))
    for call, cause in [
        (lambda: fl.build_toolbox("rule_subset", X, y), "give model="),
        (lambda: fl.build_toolbox("rule_subset", X, y, model="a.json"), "must be a FuzzyModel"),
        (lambda: toolbox.evaluate(short), "14 bits"),
        (lambda: toolbox_of("winner", refit=True), "refit is for regression"),
        (lambda: toolbox_of(search_rows=0), "search_rows"),
        (lambda: toolbox_of(objectives=["rel_ra"], measure=lambda P, y: -P.sum(0)), "negative"),
        (lambda: fl.build_toolbox("eglfp", X, y, objectives=["rel_ra"]), "rule_subset"),
        (lambda: fl.evolve(fl.build_toolbox("eglfp", X, y, mate="hux"), 200), "genome of bits"),
        (lambda: fl.select_rules(model, X, y, flips=0), "flips"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
