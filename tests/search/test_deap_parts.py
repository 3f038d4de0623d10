"""Everything in `deap.tools` works rightly in its role, or is refused by name."""

import random
from functools import partial

import numpy as np
import pytest
from deap import algorithms, tools

import fuzzylab as fl
from fuzzylab.errors import FuzzylabError, SettingError

X = np.random.default_rng(0).random((80, 3))
y = 4 * X[:, 0] + X[:, 1]
POINTS = tools.uniform_reference_points(2, 6)
SETTINGS = {
    **{"tournsize": 3, "fitness_size": 3, "parsimony_size": 1.4, "fitness_first": True},
    **{"epsilon": 0.01, "ref_points": POINTS, "indpb": 0.4, "alpha": 0.3, "eta": 5.0},
    **{"low": 0, "up": 1, "mu": 0.0, "sigma": 0.2, "c": 1.0},
}
SELECTIONS = [name for name in dir(tools) if name.startswith("sel") and name != "selection"]
VARIATIONS = [name for name in dir(tools) if name.startswith(("cx", "mut")) and name != "mutation"]
SWAPS = {"cxOnePoint", "cxTwoPoint", "cxTwoPoints", "cxUniform"}
MOVES = {"mutInversion", "mutShuffleIndexes"}
REALS = {"cxBlend", "cxSimulatedBinary", "cxSimulatedBinaryBounded"}
REALS |= {"mutGaussian", "mutPolynomialBounded"}
ORDERS = {"cxOrdered", "cxPartialyMatched", "cxUniformPartialyMatched"}
STRATEGIES = {"cxESBlend", "cxESTwoPoint", "cxESTwoPoints", "mutESLogNormal"}


def ready(name):
    """The operator with the settings that it requires."""
    operator = getattr(tools, name)
    if isinstance(operator, type):
        return operator(POINTS)
    code = operator.__code__
    names = code.co_varnames[: code.co_argcount]
    return partial(operator, **{key: SETTINGS[key] for key in names if key in SETTINGS})


class Heights:
    """The consequents of four fixed rules."""

    def __init__(self, data, rng, *, genes="reals"):
        self.data, self.rng, self.genes = data, rng, genes

    def population(self, n):
        if self.genes == "orders":
            return [self.rng.permutation(4) for _ in range(n)]
        genomes = [self.rng.random(4) for _ in range(n)]
        return list(map(Adapting, genomes)) if self.genes == "strategies" else genomes

    def decode(self, genome):
        sets = [fl.Trapezoid("x0", (k - 1) / 3, k / 3, k / 3, (k + 1) / 3) for k in range(4)]
        rules = [fl.Rule((one,), 5.0 * gene) for one, gene in zip(sets, genome, strict=True)]
        return fl.FuzzyModel(self.data.schema, rules, self.data.baseline.tolist())

    def is_valid(self, genome):
        return len(genome) == 4


class Adapting(list):
    def __init__(self, genes):
        super().__init__(genes)
        self.strategy = [0.1] * len(genes)


def toolbox(host="eglfp", **options):
    options = {"population_size": 9, "allow_constant": False} | options
    if host == "bits":
        model = fl.FuzzyRegressor("wang_mendel", options={"labels": 2}).fit(X, y).model_
        return fl.build_toolbox("rule_subset", X, y, model=model, **options)
    if host in ("reals", "orders", "strategies"):
        own = fl.Algorithm(encoding=Heights, objectives="mse", select="nsga2", genes=host)
        return fl.build_toolbox(own, X, y, **options)
    return fl.build_toolbox(host, X, y, **options)


def scored(box, points):
    population = box.population(len(points))
    for individual, point in zip(population, points, strict=True):
        individual.fitness.values = point
    return population


@pytest.mark.parametrize("role", ["select", "parents"])
@pytest.mark.parametrize("name", SELECTIONS)
def test_a_selection_prefers_the_better_or_is_refused(name, role):
    refused = {"selWorst", "selRoulette", "selStochasticUniversalSampling"}
    if name in refused or (name, role) == ("selRandom", "select"):
        with pytest.raises(SettingError, match=f"{name} cannot be {role}: "):
            toolbox(**{role: ready(name)})
        with pytest.raises(SettingError, match=f"{name} cannot be {role}: "):
            toolbox().register(role, ready(name))
        return
    box, generations = toolbox(max_rules=8, **{role: ready(name)}), []
    fl.evolve(box, 90, callback=generations.append)
    assert {len(generation.population) for generation in generations} == {9}
    for generation in generations:  # `parents` expects the best first
        first, *others = (individual.fitness for individual in generation.population)
        assert not any(other.dominates(first) for other in others)
    random.seed(0)
    ladder = scored(box, [(step, step) for step in range(1, 12)])
    draws = [i.fitness.values[0] for _ in range(40) for i in getattr(box, role)(ladder, 3)]
    assert np.mean(draws) < 5 or name == "selRandom"
    assert [len(getattr(box, role)(ladder[:n], 6)) for n in (1, 3, 5, 6)] == [6] * 4


@pytest.mark.parametrize("wheel", [tools.selRoulette, tools.selStochasticUniversalSampling])
def test_a_wheel_follows_a_maximised_objective_and_ignores_penalties(wheel):
    box = toolbox(objectives=fl.maximize(lambda candidate: 1.0), parents=wheel)
    random.seed(0)
    draws = [i.fitness.values[0] for i in box.parents(scored(box, [(1,), (3,), (-9e100,)]), 800)]
    assert np.mean(draws) == pytest.approx(2.5, abs=0.1)
    with pytest.raises(SettingError, match="negative"):
        box.parents(scored(box, [(1,), (-3,)]), 2)


@pytest.mark.filterwarnings("ignore:tools.cx.*renamed")
@pytest.mark.parametrize("name", VARIATIONS)
@pytest.mark.parametrize(
    ("host", "fitting"),
    [
        ("compact", set()),
        ("eglfp", SWAPS | {"mutInversion"}),
        ("bits", SWAPS | MOVES | {"mutFlipBit", "mutUniformInt"}),
        ("reals", SWAPS | MOVES | REALS | {"mutUniformInt"}),
        ("orders", SWAPS | MOVES | ORDERS | {"mutUniformInt"}),
        ("strategies", SWAPS | MOVES | REALS | STRATEGIES | {"mutUniformInt"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_variation_runs_on_the_genes_that_it_is_for_and_is_refused_on_others(host, fitting, name):
    role = "mate" if name.startswith("cx") else "mutate"
    box = toolbox(host, crossover_rate=1.0, mutation_rate=1.0, **{role: ready(name)})
    if name not in fitting:
        with pytest.raises(FuzzylabError, match=f"{name} cannot be {role} for "):
            fl.evolve(box, 150)
        return
    front = fl.evolve(box, 40)
    assert front.provenance["parts"][role] == [name]
    assert front[-1].scores["mse"] == pytest.approx(np.mean((front[-1].predict(X) - y) ** 2))


@pytest.mark.parametrize(
    "mate", [partial(tools.cxUniform, indpb=1), lambda a, b: tools.cxUniform(a, b, 1)]
)
def test_genes_that_are_arrays_are_swapped_and_not_doubled(mate):
    box = toolbox(mate=mate)
    first, second = box.population(9)[-2:]
    assert first != second
    assert box.mate(box.clone(first), box.clone(second)) == (second, first)


@pytest.mark.parametrize(
    ("role", "part", "message"),
    [
        ("mate", tools.selBest, "selBest cannot be mate: it is for select or parents"),
        ("mutate", tools.cxTwoPoint, "cxTwoPoint cannot be mutate: it is for mate"),
        ("tune", tools.mutGaussian, "mutGaussian cannot be tune"),
        ("select", tools.sortNondominated, "sortNondominated cannot be select"),
        ("mutate", tools.History(), "History cannot be mutate: pass its decorator"),
        ("select", tools.History().decorator(tools.selBest), "History cannot be select"),
        ("mate", tools.History().decorator, "History cannot be mate"),
        ("objectives", tools.DeltaPenalty(bool, 9)(len), "DeltaPenalty cannot be objectives"),
        ("encoding", tools.initRepeat, "initRepeat cannot be encoding"),
        ("loop", algorithms.eaSimple, "eaSimple cannot be loop: call it yourself"),
    ],
)
def test_a_part_in_another_role_is_refused(role, part, message):
    with pytest.raises(SettingError, match=message):
        toolbox(**{role: part})


@pytest.mark.parametrize("algorithm", ["eglfp", "compact"])
def test_a_history_knows_the_parents_of_every_child(algorithm):
    box, history = toolbox(algorithm, crossover_rate=0.5), tools.History()
    planned = fl.evolve(toolbox(algorithm, crossover_rate=0.5), 60)
    box.decorate("mate", history.decorator)
    box.decorate("mutate", history.decorator)
    box.decorate("population", history.decorator)
    front = fl.evolve(box, 60)
    assert (list(front), front.provenance) == (list(planned), planned.provenance)
    children = {key: parents for key, parents in history.genealogy_tree.items() if key > 9}
    assert {len(parents) for parents in children.values()} == {1, 2}
    assert all(max(parents) < key for key, parents in children.items())
    assert all(kept.history_index == key for key, kept in history.genealogy_history.items())


@pytest.mark.parametrize("closest", [False, True])
def test_a_penalised_individual_is_not_in_the_front(closest):
    def is_feasible(individual):
        return individual[3] < 0.6

    def nearest(individual):
        return individual.with_genome(np.minimum(individual.genome, [9, 9, 9, 0.59]))

    box = toolbox("reals", mutate=ready("mutGaussian"))
    lenient = tools.ClosestValidPenalty(is_feasible, nearest, 0.0)
    box.decorate("evaluate", lenient if closest else tools.DeltaPenalty(is_feasible, 99.0))
    (model,) = fl.evolve(box, 40)
    assert model.rules[3].consequent[0] < 3
    assert model.scores["mse"] == pytest.approx(np.mean((model.predict(X) - y) ** 2))
