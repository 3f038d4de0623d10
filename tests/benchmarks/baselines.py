"""Classifiers on KEEL's ten folds of eight sets: test accuracy, size and CPU seconds a fit.

python -m tests.benchmarks.baselines ALGORITHM... [--sets NAME...] [--folds N] [--header-ranges]

`strict` is the accuracy when a row on which no rule fires counts as wrong.
"""

import argparse
import re
import time
import warnings
from itertools import islice

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.search.plan import resolve
from tests.benchmarks.common import folder_of, folds, show

SETS = ("iris", "wine", "newthyroid", "glass", "ecoli", "pima", "heart", "vehicle")
RANGE = re.compile(r"@attribute\s+'?(.+?)'?\s+(?:real|integer)\s*\[(.+),(.+)]", re.IGNORECASE)


def header_partitions(name, labels):
    """Evenly spaced peaks over the range that the header gives each input, as KEEL sets them."""
    header = min(folder_of(name).glob("*tra.dat")).read_text()
    return {
        column: np.linspace(float(low), float(high), labels)
        for column, low, high in RANGE.findall(header)
    }


def header_options(algorithm, name):
    settings = resolve(algorithm, "classification").settings()
    if not {"partitions", "labels"} <= settings.keys():
        return {}
    return {"partitions": header_partitions(name, settings["labels"])}


def measured(algorithm, options, X, y, X_test, y_test):
    start = time.process_time()
    model = fl.FuzzyClassifier(algorithm, options=options).fit(X, y).model_
    seconds = time.process_time() - start
    right = model.predict(X_test) == y_test.to_numpy()
    return {
        "accuracy": 100 * right.mean(),
        "strict": 100 * (right & model.covered(X_test)).mean(),
        "rules": model.n_rules,
        "conditions a rule": model.n_conditions / max(1, model.n_rules),
        "seconds": seconds,
    }


def table(algorithm, sets=SETS, n_folds=10, header_ranges=False):
    """The means over the folds, a line a set."""
    X, y, *_ = next(folds(sets[0]))
    fl.FuzzyClassifier(algorithm, evaluations=500).fit(X, y)  # loads the kernels, off the clock
    lines = {}
    for name in sets:
        options = header_options(algorithm, name) if header_ranges else {}
        runs = [measured(algorithm, options, *fold) for fold in islice(folds(name), n_folds)]
        lines[name] = pd.DataFrame(runs).mean()
    return pd.DataFrame(lines).T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="+")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--folds", type=int, default=10, help="only the first so many")
    parser.add_argument(
        "--header-ranges",
        action="store_true",
        help="for an algorithm that takes `partitions`: spread them over the header's ranges",
    )
    given = parser.parse_args()
    warnings.simplefilter("ignore", fl.errors.Notice)
    for algorithm in given.algorithms:
        lines = table(algorithm, given.sets, given.folds, given.header_ranges)
        lines.loc["mean"] = lines.mean()
        show(lines.reset_index(names=algorithm))


if __name__ == "__main__":
    main()
