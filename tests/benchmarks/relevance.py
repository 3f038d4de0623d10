"""Rule relevance and selection: python -m tests.benchmarks.relevance [PART ...]"""

import sys
import tracemalloc
from functools import partial

import numpy as np
from deap import tools
from scipy import linalg
from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits

import fuzzylab as fl
from fuzzylab.search.individual import Fitness
from tests.benchmarks.common import best_time, folds, geometric_mean, show


def wang_mendel(X, y, n_rules=None, labels=5):
    model = fl.FuzzyRegressor("wang_mendel", options={"labels": labels}).fit(X, y).model_
    if n_rules is None:
        return model
    return model.subset(np.random.default_rng(0).choice(model.n_rules, n_rules, replace=False))


def mse(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def pruning():
    """Test error over the whole model's, for members chosen on the training rows."""
    rows = []
    for name in ("concrete", "wankara", "treasury", "ele-2"):
        runs = []
        for X, y, *test in folds(name):
            whole = wang_mendel(X, y)
            front, half = fl.select_rules(whole, X, y), whole.n_rules // 2
            fittest = min((m for m in front if m.n_rules <= half), key=lambda m: m.scores["mse"])
            refit = fl.select_rules(whole, X, y, max_rules=30, refit=True, evaluations=2000)
            models = {"pick": front.best(half), "fittest": fittest}
            models |= {"30": front.best(30), "refit 30": refit.best()}
            run = {"rules": whole.n_rules}
            for label, model in models.items():
                run[f"{label} rules"] = model.n_rules
                run[f"{label} ratio"] = mse(model, *test) / mse(whole, *test)
            runs.append(run)
        rows.append({"data": name} | {key: np.mean([r[key] for r in runs]) for key in runs[0]})
    means = {key: geometric_mean(row[key] for row in rows) for key in rows[0] if key != "data"}
    show([*rows, {"data": "geometric mean"} | means])


def evaluation():
    """4,000 rows, 300 rules, random halves. NumPy gets the quicker of two formulations."""
    rows = []
    for n_inputs, labels in ((4, 5), (5, 5), (6, 3)):
        X, y = make_friedman1(4000, 6, noise=1, random_state=0)
        X = X[:, :n_inputs]
        model = wang_mendel(X, y, 300, labels)
        toolbox = fl.build_toolbox("rule_subset", X, y, model=model, greedy=False)
        masks = np.random.default_rng(0).random((200, 300)) < 0.5
        subsets = [toolbox.population(1)[0].with_genome(mask) for mask in masks]
        F, c = model.firing(X), model.inference.consequents[:, 0]

        def gathered(mask, F=F, c=c):
            kept = F[:, mask]
            return kept @ c[mask], kept.sum(axis=1)

        def masked(mask, F=F, c=c):
            return F @ (c * mask), F @ mask

        def with_numpy(sums_of, mask, y=y):
            sums, totals = sums_of(mask)
            predictions = np.divide(sums, totals, out=np.full(len(y), y.mean()), where=totals > 0)
            return np.mean((predictions - y) ** 2)

        assert np.isclose(toolbox.evaluate(subsets[0])[0], with_numpy(masked, masks[0]))
        ours = per_call(toolbox.evaluate, subsets)
        theirs = min(per_call(partial(with_numpy, way), masks) for way in (gathered, masked))
        about = {"inputs": n_inputs, "labels": labels, "fired %": 100 * (F > 0).mean()}
        rows.append(
            about | {"ours µs": ours * 1e6, "NumPy µs": theirs * 1e6, "ratio": theirs / ours}
        )
    show(rows)


def per_call(function, arguments):
    return best_time(lambda: [function(argument) for argument in arguments]) / len(arguments)


def selection():
    """100 of 200."""
    points = np.random.default_rng(0).random((200, 3))
    cases = {"random": points, "all non-dominated": points / points.sum(axis=1, keepdims=True)}
    rows = []
    for name, costs in cases.items():
        population = [fl.Individual(None, Fitness((-1,) * 3, tuple((-c).tolist()))) for c in costs]
        ours = best_time(partial(fl.registry.get("operator", "spea2"), population, 100), 20)
        deap = best_time(partial(tools.selSPEA2, population, 100), 2)
        rows.append(
            {"points": name, "ours ms": ours * 1e3, "DEAP ms": deap * 1e3, "ratio": deap / ours}
        )
    show(rows)


def measures():
    """100,000 rows and 500 rules. Memory is the peak beyond the inputs."""
    X, y = make_friedman1(100_000, noise=1, random_state=0)
    model, P = wang_mendel(X[:, :4], y, 500), np.random.default_rng(0).random((100_000, 500))
    work = {"scipy.linalg.qr, dense P": partial(linalg.qr, P, mode="r", pivoting=True)}
    for name in ("pqr", "ols"):
        fl.relevance(model, X[:100, :4], y[:100], name)
        work[f"{name}, dense P"] = partial(fl.registry.get("relevance", name), P, y)
        work[f"{name}, from a model"] = partial(fl.relevance, model, X[:, :4], y, name)
    rows = []
    for name, run in work.items():
        tracemalloc.start()
        seconds = best_time(run, 1)
        rows.append({"": name, "seconds": seconds, "MB": tracemalloc.get_traced_memory()[1] / 1e6})
        tracemalloc.stop()
    show(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pruning, evaluation, selection, measures)}
    with threadpool_limits(1):
        for chosen in sys.argv[1:] or parts:
            print(f"\n{chosen}: {parts[chosen].__doc__}")
            parts[chosen]()
