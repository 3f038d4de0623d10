"""Each check fails on a component that breaks it, and says what to change."""

import random
import threading

import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.testing import ContractError, check_component
from tests.testing.test_broken_model_parts import BROKEN_PARTS

calls = iter(range(10**9))
lock = threading.Lock()
StrongPartitions = fl.registry.get("encoding", "strong_partitions")
wang_mendel = fl.registry.get("rule_learner", "wang_mendel")
cam = fl.registry.get("operator", "cam")


def in_place(individual):
    individual.genome[-1, 0] /= 2
    individual.genome[-1, 0, 0] += 1e-9
    return (individual,)


def out_of_bounds(individual):
    return (individual.with_genome(individual.genome + 1),)


def no_tuple(individual):
    return individual.clone()


def one_child(first, second):
    return (first.clone(),)


def own_generator(individual, encoding):
    return cam(individual, encoding=encoding, rng=np.random.default_rng())


def global_generator(individual):
    random.random()
    return (individual.clone(),)


def too_few(individuals, k):
    return individuals[: k - 1]


def worst_first(individuals, k):
    return sorted(individuals, key=lambda individual: individual.fitness.wvalues)[:k]


def strangers(individuals, k):
    return [individuals[0].with_genome(individuals[0].genome)] * k


class Short(StrongPartitions):
    def population(self, n):
        return super().population(n)[:1]


class SelfRefusing(StrongPartitions):
    def is_valid(self, genome):
        return False


class Destructive(StrongPartitions):
    def decode(self, genome):
        genome[-1, 0, 0] = 0.0
        return super().decode(genome)


def drifting_learner(data, grid):
    rules = wang_mendel(data, grid)
    rules.inference.consequents[:] += next(calls)
    return rules


def nan_learner(data, grid):
    rules = wang_mendel(data, grid)
    rules.inference.consequents[:] = np.nan
    return rules


def two_faced_learner(data, grid):
    rules = wang_mendel(data, grid)
    model = rules.to_model().subset([0])
    rules.to_model = lambda: model
    return rules


def overwriting_objective(candidate):
    candidate.y[0] = 0


def holding(resource):
    return lambda candidate: float(resource is None)


def scaling_measure(P, y):
    P /= 2
    return np.ones(P.shape[1])


def foreign_selector(model, data):
    other = fl.FuzzyModel(model.schema, [fl.Rule((), model.default)], model.default)
    return fl.Front([other.annotated({"estimated_error": 0.0}, {})], (), ())


def loop_of(step):
    def loop(population, search):
        while True:
            yield population
            population = step(population, search)

    return loop


def mutants(population, search):
    return [search.mutate(individual)[0] for individual in population]


def scoring_for_free(population, search):
    list(map(search.toolbox.evaluate, population))
    return search.score(mutants(population, search))


def inheriting_fitness(population, search):
    children = search.score(mutants(population, search))
    for child, parent in zip(children, population, strict=False):
        child.fitness.values = parent.fitness.values
    return children


def filling_up(population, search):
    children = []
    while len(children) < len(population):
        children += search.score(search.mutate(population[0]))
    return children


def unseeded(population, search):
    order = np.random.default_rng().permutation(len(population))
    return search.score([population[index] for index in order])


def stale_elite(population, search):
    elite = search.select(population, 1)[0].clone()
    while True:
        yield [elite.clone(), *search.score(mutants(population, search))]


BROKEN = [
    ("loop", lambda population, search: population, "must yield the population"),
    ("loop", lambda population, search: iter(()), "ended before it yielded"),
    ("loop", lambda population: iter([population]), "gives it 2 arguments"),
    ("loop", loop_of(lambda population, search: []), "a list of individuals"),
    ("loop", loop_of(lambda population, search: population), "scored nothing"),
    ("loop", loop_of(mutants), "has not scored"),
    ("loop", loop_of(scoring_for_free), "outside the budget"),
    ("loop", loop_of(inheriting_fitness), "fitness is not its own"),
    ("loop", loop_of(filling_up), "search.remaining is 0"),
    ("loop", loop_of(unseeded), "two results for one seed"),
    ("loop", loop_of(lambda p, search: search.score(out_of_bounds(p[0]))), "is_valid"),
    ("loop", stale_elite, "mind `search.rescored`"),
    ("operator", in_place, "changed its arguments"),
    ("operator", out_of_bounds, "is_valid"),
    ("operator", no_tuple, r"must return `\(child,\)`"),
    ("operator", one_child, r"must return `\(first, second\)`"),
    ("operator", own_generator, "two results for one seed"),
    ("operator", global_generator, "Add a parameter `rng`"),
    ("operator", too_few, "asked for exactly"),
    ("operator", worst_first, "kept a dominated"),
    ("operator", strangers, "other than the individuals"),
    ("encoding", Short, "made 1 genomes, not 2"),
    ("encoding", SelfRefusing, "its own `is_valid`"),
    ("encoding", Destructive, "changed the genome"),
    ("rule_learner", drifting_learner, "must be pure"),
    ("rule_learner", nan_learner, "not finite"),
    ("rule_learner", two_faced_learner, "to_model"),
    ("rule_learner", lambda data, grid: [], "must give a rule base"),
    ("objective", lambda candidate: np.nan, "one finite number"),
    ("objective", lambda candidate: next(calls), "must be pure"),
    ("objective", overwriting_objective, "Copy an argument"),
    ("objective", holding(lock), "cannot be pickled"),
    ("relevance", lambda P, y: P.sum(axis=1), "each column of P"),
    ("relevance", lambda P, y: 1 / P.sum(axis=0), "Guard divisions"),
    ("relevance", scaling_measure, "changed P or y"),
    ("sampler", lambda population, evaluator: np.arange(5), "must return `.rows"),
    ("sampler", lambda population, evaluator: (np.array([10**7]), None), "below `data.n_rows`"),
    ("sampler", lambda population, evaluator: (np.arange(2), [1, 0]), "positive, finite weight"),
    ("sampler", lambda population, evaluator: population.reverse(), "changed the population"),
    ("algorithm", fl.Algorithm("eglfp", mutate=own_generator), "two results for one seed"),
    ("algorithm", fl.Algorithm("eglfp", max_lables=3), "Did you mean 'max_labels'"),
    ("rule_selector", lambda model, data: [model], "must give a Front"),
    ("rule_selector", foreign_selector, "does not have"),
    ("tuner", lambda model, data: [model], "must give a FuzzyModel"),
    ("exporter", lambda model: 3, "must return text"),
    ("exporter", lambda model: "rules", "same text for two different models"),
]


@pytest.mark.parametrize(("kind", "component", "advice"), BROKEN, ids=[b[2] for b in BROKEN])
def test_a_broken_component_fails_with_advice(kind, component, advice):
    with pytest.raises(ContractError, match=advice):
        check_component(kind, component)


def test_every_kind_is_shown_to_fail():
    assert {kind for kind, *_ in BROKEN + BROKEN_PARTS} == set(fl.registry.KINDS)
