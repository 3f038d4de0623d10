"""EGLFP and the core: `python -m tests.benchmarks.eglfp PART...`, with the parts in `PARTS`."""

import random
import resource
import sys
import time

import numpy as np
from deap import algorithms, base, creator, tools

import fuzzylab as fl
from tests.benchmarks import plain_eglfp
from tests.benchmarks.common import best_time, folds, geometric_mean, load, show


def evolved_population(toolbox, evaluations):
    generations = []
    fl.evolve(toolbox, evaluations, callback=generations.append)
    return generations[-1].population


def evaluation():
    """`toolbox.evaluate` against compiled plain loops, over whole populations."""
    rows = []
    for name in ("concrete", "abalone", "pole", "california"):
        X, y = load(name)
        toolbox, plain = fl.build_toolbox("eglfp", X, y), plain_eglfp.evaluator(X, y)
        populations = {
            "first": toolbox.population(60),
            "evolved": evolved_population(toolbox, 3000),
        }
        plain(populations["first"][1].genome)
        for stage, population in populations.items():
            ours = best_time(lambda t=toolbox, p=population: list(map(t.evaluate, p)))
            start = time.perf_counter()
            expected = [plain(individual.genome) for individual in population]
            theirs = time.perf_counter() - start
            np.testing.assert_allclose(list(map(toolbox.evaluate, population)), expected, 1e-9)
            rows.append(
                {"data": name, "population": stage, "ms": ours * 1e3, "ratio": theirs / ours}
            )
    show(rows)
    print("geometric mean", geometric_mean(row["ratio"] for row in rows))


def overhead(evaluations=20_000, size=60):
    """All but evaluating, against DEAP's stock loop; both get objectives that cost nothing."""
    X, y = load("concrete")
    scores = np.random.default_rng(0).random((3 * evaluations, 2)).tolist()

    def ours():
        toolbox, waiting = fl.build_toolbox("eglfp", X, y, search_rules=None), iter(scores)
        toolbox.register("evaluate", lambda _: next(waiting))
        fl.evolve(toolbox, evaluations, population_size=size)

    length = fl.build_toolbox("eglfp", X, y).population(1)[0].genome.size
    creator.create("Cost", base.Fitness, weights=(-1.0, -1.0))
    creator.create("Genes", list, fitness=creator.Cost)

    def stock():
        toolbox, waiting = base.Toolbox(), iter(scores)
        toolbox.register("evaluate", lambda _: next(waiting))
        toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=20, low=0, up=1)
        toolbox.register(
            "mutate", tools.mutPolynomialBounded, eta=20, low=0, up=1, indpb=1 / length
        )
        toolbox.register("select", tools.selNSGA2)
        population = [creator.Genes(random.random() for _ in range(length)) for _ in range(size)]
        generations = evaluations // size - 1
        algorithms.eaMuPlusLambda(population, toolbox, size, size, 0.7, 0.3, generations, verbose=0)

    mine, theirs = best_time(ours), best_time(stock, 1)
    show([{"evolve s": mine, "eaMuPlusLambda s": theirs, "share": mine / theirs}])


def threads():
    X, y = load("california")
    rows = []
    for max_rules in (None, 30):
        fronts, times = [], []
        for n_jobs in (1, 2):
            estimator = fl.FuzzyRegressor("eglfp", max_rules, 4000, n_jobs=n_jobs)
            times.append(best_time(lambda e=estimator: e.fit(X, y), 2))
            fronts.append(list(estimator.front_))
        same = fronts[0] == fronts[1]
        rows.append(
            {"max_rules": max_rules, "s": times[0], "ratio": times[0] / times[1], "same": same}
        )
    show(rows)


def accuracy():
    """Test MSE/2 of the default pick with at most 30 rules."""
    rows = []
    for name in ("concrete", "abalone", "wankara", "treasury", "mortgage", "friedman", "ele-2"):
        results = []
        for X, y, X_test, y_test in folds(name):
            start = time.process_time()
            model = fl.FuzzyRegressor("eglfp", max_rules=30).fit(X, y).model_
            seconds = time.process_time() - start
            results.append(
                (np.mean((model.predict(X_test) - y_test) ** 2) / 2, model.n_rules, seconds)
            )
        error, rules, seconds = np.mean(results, axis=0)
        rows.append({"data": name, "half_mse": error, "rules": rules, "cpu s": seconds})
    show(rows)


def friedman(n_rows, n_inputs):
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, n_inputs))
    a, b, c, d, e = X[:, :5].T
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return X, y + rng.normal(size=n_rows)


def prediction():
    """A million rows through 15 rules on 5 inputs, against vectorised NumPy."""
    X, y = friedman(1_000_000, 5)
    whole = fl.FuzzyRegressor("wang_mendel", options={"labels": 2}).fit(X[:999], y[:999]).model_
    model = whole.subset(range(0, 30, 2))

    def with_numpy():
        degrees = {}
        for name, label, _ in model.conditions:
            cores = model.partitions[name].cores
            heights = (np.arange(len(cores)) == label).repeat(2)
            degrees[name, label] = np.interp(X[:, int(name[1:])], cores.ravel(), heights)
        weighted, strength = np.zeros(len(X)), np.zeros(len(X))
        for rule in model.rules:
            h = degrees[rule.conditions[0][:2]].copy()
            for condition in rule.conditions[1:]:
                np.minimum(h, degrees[condition[:2]], out=h)
            strength += h
            weighted += h * rule.consequent[0]
        return np.divide(weighted, strength, np.full(len(X), model.default[0]), where=strength > 0)

    np.testing.assert_allclose(model.predict(X), with_numpy(), 1e-9)
    ours, theirs = best_time(lambda: model.predict(X), 5), best_time(with_numpy, 5)
    show([{"million rows a second": 1 / ours, "NumPy": 1 / theirs, "ratio": theirs / ours}])


def memory():
    """Peak memory of the process for a fit on a million rows of 10 inputs. It runs first."""
    fl.FuzzyRegressor("eglfp", evaluations=600).fit(*friedman(1_000_000, 10))
    print("peak MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def python_mutation():
    """A whole fit on abalone with CAM replaced by a mutation in plain Python."""

    def nudge(individual, rng):
        genome = individual.genome.copy()
        line = genome[rng.integers(len(genome))]
        cores = [core for core in line.tolist() if core[0] == core[0]]
        if len(cores) > 1:
            k = int(rng.integers(len(cores)))
            low = cores[k - 1][1] + 0.01 if k else 0.0
            line[k, 0] = min(max(cores[k][0] + rng.normal(0, 0.05), low), cores[k][1])
        return (individual.with_genome(genome),)

    X, y = load("abalone")
    times = [
        sum(
            best_time(
                lambda m=mutate, s=seed: fl.FuzzyRegressor("eglfp", options=m, random_state=s).fit(
                    X, y
                ),
                1,
            )
            for seed in range(2)
        )
        for mutate in ({}, {"mutate": (nudge, "granularity")})
    ]
    show([{"compiled s": times[0] / 2, "Python s": times[1] / 2, "ratio": times[1] / times[0]}])


def defaults():
    """Whole fits at the defaults on the first fold of large tables."""
    rows = []
    for name in ("pole", "elevators", "california"):
        X, y, X_test, y_test = next(folds(name))
        estimator = fl.FuzzyRegressor("eglfp")
        seconds = best_time(lambda e=estimator, X=X, y=y: e.fit(X, y), 1)
        size, r2 = estimator.model_.n_rules, estimator.score(X_test, y_test)
        rows.append({"data": name, "rows": len(y), "s": seconds, "rules": size, "test R2": r2})
    show(rows)


PARTS = (memory, evaluation, overhead, threads, accuracy, prediction, python_mutation, defaults)

if __name__ == "__main__":
    fl.FuzzyRegressor("eglfp", evaluations=200).fit(*friedman(300, 5))  # loads the kernels
    for part in PARTS:
        if part.__name__ in sys.argv[1:]:
            print(f"\n{part.__name__}")
            part()
