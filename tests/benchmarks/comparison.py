"""`compact` beside its peers, on the same folds. They need ex-fuzzy, cubist and interpret-core.

python -m tests.benchmarks.comparison RESULTS.csv [--folds N] [--sets ...] [--methods ...]

Each fit is added to the file as it ends, and fits that are there already are not repeated. To add
another release of fuzzylab, run this with its Python and `--methods compact --suffix " 0.1"`.
"""

import argparse
import time
import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.common import folds, geometric_mean, mixed_table, shuffled_folds
from tests.benchmarks.comparison_methods import METHODS

GROUPS = {
    "numbers": [
        "concrete", "abalone", "wankara", "treasury", "mortgage", "friedman", "ele-2", "stock",
        "pole", "compactiv", "california", "elevators",
    ],
    "classes": [
        "iris", "wine", "newthyroid", "glass", "ecoli", "pima", "cleveland", "vehicle", "wdbc",
        "phoneme", "magic", "spambase",
    ],
    "mixed numbers": ["ames", "wage", "visits", "diamonds"],
    "mixed classes": ["german", "credit", "churn", "attrition", "hpc", "thyroid"],
    "many classes": ["letter"],
}  # fmt: skip
COLUMNS = ["group", "set", "fold", "method", "error", "accuracy", "rules", "conditions", "seconds"]
LEAST_CHANCE = 1e-6


def splits(group, name):
    if group in ("numbers", "classes"):
        return ([part.to_numpy() for part in split] for split in folds(name))
    return shuffled_folds(*mixed_table(name), group.endswith("classes"))


def measure(group, method, split):
    """Half the mean squared error, or log loss and accuracy; then the size, and CPU seconds."""
    X, y, X_test, y_test = split
    of_classes, targets = group.endswith("classes"), np.concatenate([y, y_test])
    targets = np.unique(targets, return_inverse=True)[1] if of_classes else targets.astype(float)
    y, y_test = np.split(targets, [len(X)])
    if isinstance(X, np.ndarray):
        X, X_test = X.astype(float), X_test.astype(float)
    estimator = METHODS[method].make(group)
    start = time.process_time()
    estimator.fit(X, y)
    rest = *METHODS[method].size(estimator), time.process_time() - start
    if not of_classes:
        return np.mean((estimator.predict(X_test) - y_test) ** 2) / 2, np.nan, *rest
    chances = (estimator.predict_proba(X_test) * (y_test[:, None] == np.unique(y))).sum(axis=1)
    accuracy = 100 * np.mean(estimator.predict(X_test) == y_test)
    return -np.log(chances.clip(LEAST_CHANCE)).mean(), accuracy, *rest


def run(path, sets, methods, n_folds, suffix):
    if not path.exists():
        pd.DataFrame(columns=COLUMNS).to_csv(path, index=False)
    done = set(pd.read_csv(path)[["set", "fold", "method"]].itertuples(index=False, name=None))
    warm = set()
    for group, name in [(g, n) for g in GROUPS for n in GROUPS[g] if n in sets or g in sets]:
        for fold, split in enumerate(islice(splits(group, name), n_folds)):
            for method in methods:
                if (name, fold, method + suffix) in done or group not in METHODS[method].groups:
                    continue
                if (group, method) not in warm:  # imports and compiling are not timed
                    measure(group, method, [part[:: max(len(part) // 100, 1)] for part in split])
                    warm.add((group, method))
                row = [group, name, fold, method + suffix, *measure(group, method, split)]
                pd.DataFrame([row]).to_csv(path, mode="a", header=False, index=False)


def report(results):
    """On the folds that every method has."""
    for group, fits in results.groupby("group", sort=False):
        counts = fits.groupby(["set", "fold"]).method.transform("size")
        shared = fits[counts == fits.method.nunique()]
        tables = {
            column: shared.pivot_table(column, "set", "method", sort=False, dropna=False)
            for column in COLUMNS[4:]
        }
        errors, conditions = tables["error"], tables["conditions"]
        print(f"\n{group}: test error, on these numbers of folds")
        _show(errors.assign(folds=shared.groupby("set").fold.nunique()))
        for column in ("accuracy", "seconds")[not group.endswith("classes") :]:
            print(f"\n{group}: {column}")
            _show(tables[column])
        summary = {
            "error ratio": errors.div(errors["compact"], axis=0).apply(geometric_mean),
            "accuracy": tables["accuracy"].mean(),
            "rules": tables["rules"].mean(),
            "conditions": conditions.mean(),
            "conditions ratio": conditions.div(conditions["compact"], axis=0).apply(geometric_mean),
            "seconds": tables["seconds"].apply(geometric_mean),
        }
        _show(pd.DataFrame(summary))


def _show(table):
    print(table.to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--folds", type=int, help="only the first N of each set")
    parser.add_argument("--sets", nargs="*", default=list(GROUPS), help="sets, or groups of them")
    usual = [name for name in METHODS if name != "compact defaults"]
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=usual)
    parser.add_argument("--suffix", default="", help="added to the methods' names in the file")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    run(given.results, given.sets, given.methods, given.folds, given.suffix)
    if "compact" in (results := pd.read_csv(given.results)).method.to_numpy():
        report(results)
