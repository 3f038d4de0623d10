"""Ishibuchi's classifier against its paper and against ex-fuzzy, and EGLFP as a classifier.

python -m tests.benchmarks.ishibuchi [iris | peers | large | scale | eglfp] [DATA SET ...]

`peers` and `large` need ex-fuzzy, which is installed only where they run.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, make_classification
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

import fuzzylab as fl
from tests.benchmarks.common import best_time, folds, load, show

SEVEN = ("iris", "wine", "glass", "pima", "vehicle", "wdbc", "phoneme")
PEER = "ex-fuzzy"
OURS = {
    "ishibuchi": {"algorithm": "ishibuchi"},
    "ishibuchi_ga": {"algorithm": "ishibuchi_ga", "max_rules": 10},
    "eglfp": {"algorithm": "eglfp"},
}


def fit(method, X, y):
    """The classifier, its number of rules, and the CPU seconds of its fit."""
    if method == PEER:
        from ex_fuzzy.evolutionary_fit import BaseFuzzyRulesClassifier

        classifier = BaseFuzzyRulesClassifier()
    else:
        classifier = fl.FuzzyClassifier(**OURS[method])
    start = time.process_time()
    classifier.fit(X, y)
    seconds = time.process_time() - start
    rules = classifier.rule_base.get_rules() if method == PEER else classifier.model_.rules
    return classifier, len(rules), seconds


def as_arrays(X, y):
    return X.to_numpy(float), y.to_numpy(str)


def compare(methods, names, n_folds=None):
    for method in methods:  # loads the kernels
        fit(method, *as_arrays(*load("iris")))
    rows = []
    for name in names:
        for split in islice(folds(name), n_folds):
            X_test, y_test = as_arrays(*split[2:])
            for method in methods:
                classifier, n_rules, seconds = fit(method, *as_arrays(*split[:2]))
                accuracy = 100 * np.mean(classifier.predict(X_test) == y_test)
                rows.append((method, name, accuracy, n_rules, seconds))
    table = pd.DataFrame(rows, columns=["method", "set", "accuracy", "rules", "seconds"])
    means = table.groupby(["set", "method"], sort=False).mean()
    show(means.reset_index())
    show(means.groupby("method", sort=False).mean().reset_index())


def peers(*names):
    compare(("ishibuchi_ga", PEER), names or SEVEN)


def eglfp(*names):
    compare(tuple(OURS), names or SEVEN, n_folds=3)


def iris():
    """Macro F on 20 stratified 70/30 splits."""
    X, y = load_iris(return_X_y=True)
    rows = []
    for algorithm, max_rules, preset in (
        ("ishibuchi", None, None),
        ("ishibuchi_ga", 3, "paper"),
        ("ishibuchi_ga", 3, None),
    ):
        classifier, measured = (
            fl.FuzzyClassifier(algorithm, max_rules, None, {"preset": preset}),
            [],
        )
        for seed in range(20):
            split = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
            predicted = classifier.fit(*split[::2]).predict(split[1])
            score = f1_score(split[3], predicted, average="macro")
            measured.append((score, classifier.model_.n_rules))
        score, n_rules = np.mean(measured, axis=0)
        rows.append({"algorithm": algorithm, "preset": preset, "F": score, "rules": n_rules})
    show(rows)


def whole_table(method, name):
    """The first fit of a process, so its time includes the loading of kernels."""
    _, n_rules, seconds = fit(method, *as_arrays(*load(name)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"set": name, "method": method, "rules": n_rules, "seconds": seconds, "peak MB": peak}


def large(*names):
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as processes:
        show(
            [
                processes.submit(whole_table, method, name).result()
                for name in names or ("spambase", "magic")
                for method in ("ishibuchi", "ishibuchi_ga", PEER)
            ]
        )


def scale():
    """Seconds a fit, as rows and inputs grow tenfold."""
    rows = []
    for shape in ((2_000, 60), (20_000, 60), (200_000, 60), (2_000, 600)):
        X, y = make_classification(*shape, n_informative=8, random_state=0)
        seconds = {
            method: best_time(lambda: fit(method, X, y), 2)  # noqa: B023
            for method in ("ishibuchi", "ishibuchi_ga")
        }
        rows.append({"rows": shape[0], "inputs": shape[1], **seconds})
    show(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (iris, peers, large, scale, eglfp)}
    parts[sys.argv[1] if sys.argv[1:] else "iris"](*sys.argv[2:])
