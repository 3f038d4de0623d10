"""What the tuner `type2` does to the error: `python -m tests.benchmarks.type2 [ALGORITHM]...`."""

import sys
import time
import warnings
from itertools import islice

import numpy as np

import fuzzylab as fl
from tests.benchmarks.common import folds, show

NUMBERS, CLASSES = ("concrete", "ele-2", "treasury"), ("pima", "glass", "newthyroid")
CASES = {
    "wang_mendel": NUMBERS,
    "eglfp": NUMBERS,
    "compact": NUMBERS + CLASSES,
    "ishibuchi": CLASSES,
}
FOLDS = 5


def error(model, X, y):
    scores = model.score(X, y)
    return 1 - scores["accuracy"] if model.schema.classes else scores["RMSE"] ** 2


def measured(algorithm, name):
    """Mean squared errors, or shares of wrong rows, before tuning and after."""
    runs, estimator = [], fl.FuzzyRegressor if name in NUMBERS else fl.FuzzyClassifier
    for X, y, X_test, y_test in islice(folds(name), FOLDS):
        model, start = estimator(algorithm).fit(X, y).model_, time.process_time()
        tuned = fl.tune(model, X, y, method="type2")
        seconds = time.process_time() - start
        errors = [error(m, *rows) for rows in ((X, y), (X_test, y_test)) for m in (model, tuned)]
        runs.append([*errors, model.n_rules, seconds])
    train, tuned_train, test, tuned_test, n_rules, seconds = np.mean(runs, axis=0)
    return {
        "algorithm": algorithm,
        "set": name,
        "rules": n_rules,
        "test": test,
        "tuned": tuned_test,
        "test ratio": tuned_test / test,
        "training ratio": tuned_train / train,
        "s": seconds,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    for algorithm in sys.argv[1:] or CASES:
        show([measured(algorithm, name) for name in CASES[algorithm]])
