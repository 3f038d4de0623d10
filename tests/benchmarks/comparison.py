"""`compact` beside its peers, on the same folds. It needs `pip install ex-fuzzy cubist`.

python -m tests.benchmarks.comparison RESULTS.csv [--folds N] [--sets ...] [--methods ...]

Each fit is added to the file as it ends, and fits that are there already are not repeated.
"""

import argparse
import time
import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.common import folds, geometric_mean
from tests.benchmarks.comparison_methods import METHODS

SETS = {
    "regression": [
        "concrete", "abalone", "wankara", "treasury", "mortgage", "friedman", "ele-2", "stock",
        "pole", "compactiv", "california", "elevators",
    ],
    "classification": [
        "iris", "wine", "newthyroid", "glass", "ecoli", "pima", "cleveland", "vehicle", "wdbc",
        "phoneme", "magic", "spambase",
    ],
}  # fmt: skip
COLUMNS = ["task", "set", "fold", "method", "error", "rules", "conditions", "seconds"]


def error_of(task, predictions, truth):
    """Half the mean squared error, or the percentage of rows that are wrong."""
    if task == "regression":
        return np.mean((predictions - truth) ** 2) / 2
    return 100 * np.mean(predictions != truth)


def measure(task, method, split):
    X, y, X_test, y_test = split
    X, X_test = X.to_numpy(float), X_test.to_numpy(float)
    targets = pd.concat([y, y_test]).to_numpy()
    if task == "classification":
        targets = np.unique(targets, return_inverse=True)[1]
    else:
        targets = targets.astype(float)
    estimator = METHODS[method].makers[task]()
    start = time.process_time()
    estimator.fit(X, targets[: len(X)])
    seconds = time.process_time() - start
    error = error_of(task, estimator.predict(X_test), targets[len(X) :])
    return error, *METHODS[method].size(estimator), seconds


def run(path, sets, methods, n_folds):
    if not path.exists():
        pd.DataFrame(columns=COLUMNS).to_csv(path, index=False)
    done = set(pd.read_csv(path)[["set", "fold", "method"]].itertuples(index=False, name=None))
    warm = set()
    for task, name in [(t, n) for t in SETS for n in SETS[t] if n in sets]:
        for fold, split in enumerate(islice(folds(name), n_folds)):
            for method in methods:
                if (name, fold, method) in done or task not in METHODS[method].makers:
                    continue
                if fold and METHODS[method].timed_only:
                    continue
                if not fold and (task, method) not in warm:  # imports and compiling are not timed
                    measure(task, method, [part[:: max(len(part) // 60, 1)] for part in split])
                    warm.add((task, method))
                row = [task, name, fold, method, *measure(task, method, split)]
                pd.DataFrame([row]).to_csv(path, mode="a", header=False, index=False)


def report(results):
    """Errors and sizes on the folds that every method has, and times on the first fold."""
    for task, fits in results.groupby("task", sort=False):
        times = _by_set(fits[fits.fold == 0], "seconds")
        fits = fits[[not METHODS[method].timed_only for method in fits.method]]
        counts = fits.groupby(["set", "fold"]).method.transform("size")
        shared = fits[counts == fits.method.nunique()]
        errors = _by_set(shared, "error")
        print(f"\n{task}: test error, on these numbers of folds")
        _show(errors.assign(folds=shared.groupby("set").fold.nunique()))
        print(f"\n{task}: CPU seconds")
        _show(times)
        summary = {
            "error ratio": errors.div(errors["compact_15"], axis=0).apply(geometric_mean),
            "mean error": errors.mean(),
            "rules": _by_set(shared, "rules").mean(),
            "conditions": _by_set(shared, "conditions").mean(),
            "seconds": times.apply(geometric_mean),
        }
        _show(pd.DataFrame(summary))


def _by_set(fits, column):
    return fits.pivot_table(column, "set", "method", sort=False)


def _show(table):
    print(table.to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--folds", type=int, help="only the first N of each set")
    parser.add_argument("--sets", nargs="*", default=[n for names in SETS.values() for n in names])
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=list(METHODS))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    run(arguments.results, arguments.sets, arguments.methods, arguments.folds)
    report(pd.read_csv(arguments.results))
