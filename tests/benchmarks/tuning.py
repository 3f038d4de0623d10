"""Lateral tuning, and the loop CHC in EGLFP, on KEEL's five folds.

python -m tests.benchmarks.tuning [wang_mendel] [compact] [chc]
"""

import sys
import time

import moocore
import numpy as np
import pandas as pd

import fuzzylab as fl
from tests.benchmarks.common import folds, geometric_mean, show

SETS = ("concrete", "ele-2", "treasury")


def half_mse(model, X, y):
    return float(np.mean((model.predict(X) - y) ** 2) / 2)


def tuned_fold(algorithm, X, y, X_test, y_test):
    model = fl.FuzzyRegressor(algorithm).fit(X, y).model_
    fl.tune(model, X, y, evaluations=100)  # loads the kernels, off the clock
    start = time.process_time()
    tuned = fl.tune(model, X, y)
    return {
        "seconds": time.process_time() - start,
        "rules": model.n_rules,
        "rules after": tuned.n_rules,
        "test error": half_mse(model, X_test, y_test),
        "after": half_mse(tuned, X_test, y_test),
    }


def tuning(algorithm):
    means = [pd.DataFrame(tuned_fold(algorithm, *f) for f in folds(name)).mean() for name in SETS]
    lines = pd.DataFrame(means, index=SETS).eval("ratio = after / `test error`")
    show(lines.reset_index(names=algorithm))
    print(f"geometric mean of the ratios: {geometric_mean(lines['ratio']):.3f}")


def hypervolume(loop, X, y, X_test, y_test):
    """Of the test error over the target's variance, and the rules over 51; both up to 1."""
    front = fl.evolve(fl.build_toolbox("eglfp", X, y, loop=loop), 5_000)
    points = [(2 * half_mse(m, X_test, y_test) / y.var(), m.n_rules / 51) for m in front]
    return moocore.hypervolume(points, ref=[1, 1])


def chc():
    loops = ("mu_plus_lambda", "chc")
    show(
        {"set": name} | {x: np.mean([hypervolume(x, *fold) for fold in folds(name)]) for x in loops}
        for name in SETS
    )


if __name__ == "__main__":
    for job in sys.argv[1:] or ["wang_mendel"]:
        chc() if job == "chc" else tuning(job)
