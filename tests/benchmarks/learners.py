"""The four learners' error, and the cost of the learners and of the interpretability indices.

python -m tests.benchmarks.learners [error | others | scale | indices]
"""

import sys
import time
import tracemalloc

import numpy as np

import fuzzylab as fl
from fuzzylab.posthoc import indices
from tests.benchmarks.common import best_time, folds, load, show

LEARNERS = ("nefprox", "l_irl", "s_irl", "fasart")
NINE = [
    "plastic", "quake", "ele-2", "abalone", "stock", "wankara", "wizmir", "mortgage", "treasury",
]  # fmt: skip
OTHERS = ["concrete", "ele-1", "dee", "friedman", "baseball", "california", "compactiv"]


def fit(algorithm, X, y, **options):
    return fl.FuzzyRegressor(algorithm, options=options).fit(X, y).model_


def held_out(algorithm, splits, **options):
    """Test error over the mean predictor's, rules, and the share of test rows covered."""
    measured = []
    for X, y, X_test, y_test in splits:
        model = fit(algorithm, X, y, **options)
        errors = [np.mean((guess - y_test) ** 2) for guess in (model.predict(X_test), y.mean())]
        measured.append([*errors, model.n_rules, model.covered(X_test).mean()])
    error, of_mean, n_rules, covered = np.mean(measured, axis=0)
    return f"{error / of_mean:.4f} ({n_rules:.0f}, {covered:.0%})"


def error(names=NINE):
    rows = []
    for name in names:
        splits = list(folds(name))
        rows.append({"set": name, **{a: held_out(a, splits) for a in ("wang_mendel", *LEARNERS)}})
        if name in ("quake", "abalone"):  # where some learner loses to the mean
            hedged = {a: held_out(a, splits, rule_learner="hedged") for a in LEARNERS}
            rows.append({"set": f"{name}, hedged", "wang_mendel": "", **hedged})
    show(rows)


def scale():
    """Seconds a fit on independent uniform inputs, which is the worst case for full rules."""
    rng, rows = np.random.default_rng(0), []
    for n_inputs in (5, 80):
        for n_rows in (200, 200, 20_000, 200_000):  # the first loads the kernels
            X = rng.random((n_rows, n_inputs))
            y = np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.1, n_rows)
            rows.append({"rows": n_rows, "inputs": n_inputs})
            for name in LEARNERS:
                start = time.perf_counter()
                n_rules = fit(name, X, y).n_rules
                rows[-1][name] = f"{time.perf_counter() - start:.2f} s, {n_rules} rules"
            if tracemalloc.is_tracing():  # python -X tracemalloc
                rows[-1]["peak MB"] = tracemalloc.get_traced_memory()[1] / 1e6
                tracemalloc.reset_peak()
    show(rows[1:4] + rows[5:])


def index_costs():
    """Microseconds to evaluate half the rules of a 300-rule model on concrete."""
    X, y = load("concrete")
    rows = {name: {"objective": name} for name in ("mse", *indices.names())}
    for learner in ("l_irl", "s_irl"):
        model = fit(learner, X, y).subset(range(300))
        for name, row in rows.items():
            toolbox = fl.build_toolbox("rule_subset", X, y, model=model, objectives=(name,))
            (individual,) = toolbox.population(1)
            individual.genome[::2] = False
            batch, evaluate = [individual] * 200, toolbox.evaluate
            row[learner] = best_time(lambda b=batch, f=evaluate: list(map(f, b))) / 200 * 1e6
    show(list(rows.values()))


PARTS = {"error": error, "others": lambda: error(OTHERS), "scale": scale, "indices": index_costs}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
