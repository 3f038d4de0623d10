"""How `compact` picks its model, stands up to spoilt tables, and grows with the table.

python -m tests.benchmarks.compact [pick | small | spoilt | noise | classes | scale]
"""

import resource
import sys
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

import fuzzylab as fl
from tests.benchmarks.common import best_time, folds, geometric_mean, show
from tests.benchmarks.comparison import GROUPS


def held_out(splits, **parameters):
    """The mean over the folds of half the test MSE, and of the number of rules."""
    measured = []
    for X, y, X_test, y_test in splits:
        model = fl.FuzzyRegressor(**parameters).fit(X, y).model_
        measured.append([np.mean((model.predict(X_test) - y_test) ** 2) / 2, model.n_rules])
    return np.mean(measured, axis=0)


def pick():
    """The default pick beside fits that are limited in size, on small noisy tables."""
    rows = []
    for name in ("baseball", "dee", "quake", "ele-1"):
        splits = list(folds(name))
        error, n_rules = held_out(splits)
        limited = {limit: held_out(splits, max_rules=limit)[0] for limit in (3, 5, 8, 12, 20)}
        ratio = error / min(limited.values())
        rows.append({"set": name, "pick": error, "rules": n_rules, **limited, "over best": ratio})
    show(rows)


def spoilt():
    """friedman with 100 columns of noise, or with one value a million times too large."""
    rng, splits = np.random.default_rng(0), list(folds("friedman"))

    def widened(X):
        return X.join(pd.DataFrame(rng.random((len(X), 100)), X.index).add_prefix("noise"))

    def with_stray(table):
        table = table.copy()
        table.iloc[tuple(rng.integers(table.shape))] *= 1e6
        return table

    variants = {
        "as it is": splits,
        "noise columns": [(widened(X), y, widened(Z), z) for X, y, Z, z in splits],
        "stray input": [(with_stray(X), y, Z, z) for X, y, Z, z in splits],
        "stray target": [(X, with_stray(y), Z, z) for X, y, Z, z in splits],
    }
    errors = {name: held_out(variant)[0] for name, variant in variants.items()}
    show([{"table": k, "error": e, "ratio": e / errors["as it is"]} for k, e in errors.items()])


def noise():
    """The number of rules picked, in five tables, when the target is independent of the inputs."""
    rng, rows = np.random.default_rng(0), []
    for shape in ((30, 5), (200, 5), (200, 300), (2000, 10)):
        rows.append({"rows x inputs": shape})
        for estimator, target in (
            (fl.FuzzyRegressor(), lambda n: rng.normal(size=n)),
            (fl.FuzzyClassifier(), lambda n: rng.integers(2, size=n)),
        ):
            rows[-1][type(estimator).__name__] = [
                estimator.fit(rng.random(shape), target(shape[0])).model_.n_rules for _ in range(5)
            ]
    show(rows)


def small():
    """The test error of the front's model of three rules, over that of a fit limited to three."""
    ratios = {}
    for name in GROUPS["numbers"]:
        errors = []
        for X, y, X_test, y_test in folds(name):
            fronts = [fl.FuzzyRegressor(max_rules=limit).fit(X, y).front_ for limit in (None, 3)]
            errors.append([np.mean((f.best(3).predict(X_test) - y_test) ** 2) for f in fronts])
        ratios[name] = np.divide(*np.mean(errors, axis=0))
    show([ratios | {"geometric mean": geometric_mean(ratios.values())}])


def classes():
    """Clusters in ten dimensions, with 100 training rows and 50 test rows each."""
    rows = []
    for count in (10, 30, 100):
        X, y = make_blobs(150 * count, 10, centers=count, cluster_std=2, random_state=1)
        estimator, n = fl.FuzzyClassifier(), 100 * count
        seconds = best_time(partial(estimator.fit, X[:n], y[:n]), 1, time.process_time)
        accuracy, n_rules = estimator.score(X[n:], y[n:]), estimator.model_.n_rules
        rows.append({"classes": count, "accuracy": accuracy, "rules": n_rules, "seconds": seconds})
    show(rows)


def scale():
    """Friedman's function of 5 inputs among 20. The peak is the whole process's, table included."""
    rng, rows = np.random.default_rng(0), []
    for n_rows in (100, 1000, 10_000, 100_000, 1_000_000):  # the first loads the kernels
        X = rng.random((n_rows, 20))
        a, b, c, d, e = X.T[:5]
        y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
        y += rng.normal(size=n_rows)
        rows.append({"rows": n_rows})
        for estimator, target in ((fl.FuzzyRegressor(), y), (fl.FuzzyClassifier(), y > 14)):
            fit = partial(estimator.fit, X, target)
            rows[-1][f"{type(estimator).__name__}, s"] = best_time(fit, 1, time.process_time)
        rows[-1]["peak, MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    show(rows[1:])


if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    for part in sys.argv[1:] or ("scale", "pick", "small", "spoilt", "noise", "classes"):
        globals()[part]()
