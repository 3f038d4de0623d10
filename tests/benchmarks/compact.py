"""How `compact` picks its model, stands up to spoilt tables, and grows with the table.

python -m tests.benchmarks.compact [pick | spoilt | noise | weights | scale]
"""

import resource
import sys
import time
from functools import partial

import numpy as np
import pandas as pd

import fuzzylab as fl
from tests.benchmarks.common import best_time, folds, geometric_mean, show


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


def weights():
    """What the rules' weights are worth: the error without them, over the error with them."""
    ratios = {}
    for name in ("concrete", "wankara", "treasury", "mortgage", "friedman", "ele-2", "stock"):
        splits = list(folds(name))
        even, weighted = (
            held_out(splits, max_rules=15, options={"rule_weights": allowed})[0]
            for allowed in (False, True)
        )
        ratios[name] = even / weighted
    show([ratios | {"geometric mean": geometric_mean(ratios.values())}])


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
    for part in sys.argv[1:] or ("scale", "pick", "spoilt", "noise", "weights"):
        globals()[part]()
