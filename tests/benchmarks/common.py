"""Data and clocks for the benchmarks. FUZZYLAB_DATA names the folder of data sets."""

import os
import time
from pathlib import Path

import pandas as pd
from scipy.stats import gmean
from sklearn.model_selection import KFold, StratifiedKFold

import fuzzylab as fl


def folder_of(name):
    if not os.environ.get("FUZZYLAB_DATA"):
        raise SystemExit("Set FUZZYLAB_DATA to a folder with regression/ and classification/.")
    return next(Path(os.environ["FUZZYLAB_DATA"]).glob(f"*/{name}"))


def complete_rows(path):
    table = fl.read_table(path)
    keep = table.X.notna().all(axis=1)
    return table.X[keep].reset_index(drop=True), table.y[keep].reset_index(drop=True)


def load(name):
    """X and y of a whole data set, without the rows that have gaps."""
    return complete_rows(next(folder_of(name).glob(f"{name}.*")))


def mixed_table(name):
    """X and y of mixed/NAME.csv, with its gaps and with its text as categories."""
    table = pd.read_csv(Path(os.environ["FUZZYLAB_DATA"], "mixed", f"{name}.csv"))
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    return X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category")), y


def shuffled_folds(X, y, of_classes):
    splitter = (StratifiedKFold if of_classes else KFold)(5, shuffle=True, random_state=0)
    for train, test in splitter.split(X, y):
        yield X.iloc[train], y.iloc[train], X.iloc[test], y.iloc[test]


def folds(name):
    """(X_train, y_train, X_test, y_test) for KEEL's folds, or else for five shuffled folds."""
    folder = folder_of(name)
    training_files = sorted(folder.glob("*tra.dat"), key=lambda path: (len(path.name), path))
    for path in training_files:
        yield *complete_rows(path), *complete_rows(str(path).replace("tra.dat", "tst.dat"))
    if not training_files:
        yield from shuffled_folds(*load(name), folder.parent.name == "classification")


def best_time(work, repeats=3, clock=time.perf_counter):
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def geometric_mean(values):
    return float(gmean(list(values)))


def show(rows):
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format), flush=True)
