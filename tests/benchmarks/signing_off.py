"""python -m tests.benchmarks.signing_off [monotone] [intervals] [seeds]"""

import sys
import warnings
from itertools import islice

import numpy as np

import fuzzylab as fl
from tests.benchmarks.common import folds, geometric_mean, mixed_table, show, shuffled_folds
from tests.benchmarks.comparison import GROUPS

# Directions that follow from a formula, or that nobody in the field would doubt.
DIRECTIONS = {
    "friedman": {"Input4": 1, "Input5": 1},
    "concrete": {"Cement": 1, "Age": 1},
    "diamonds": {"carat": 1},
    "visits": {"chronic": 1},
    "german": {"duration": -1},
    "credit": {"Income": 1, "Amount": -1},
    "churn": {"number_customer_service_calls": 1},
}


def splits(name):
    if name in GROUPS["numbers"]:
        return folds(name)
    return shuffled_folds(*mixed_table(name), name in GROUPS["mixed classes"])


def monotone():
    """The test error with the directions, over that without: MSE, or log loss."""
    ratios = {}
    for name, directions in DIRECTIONS.items():
        of_classes, errors = name in GROUPS["mixed classes"], []
        estimator = fl.FuzzyClassifier if of_classes else fl.FuzzyRegressor
        for X, y, *test in splits(name):
            models = [estimator(options={"monotone": m}).fit(X, y).model_ for m in (directions, {})]
            scores = [model.score(*test) for model in models]
            errors.append([s["log loss"] if of_classes else s["RMSE"] ** 2 for s in scores])
        ratios[name] = np.divide(*np.mean(errors, axis=0))
    show([ratios | {"geometric mean": geometric_mean(ratios.values())}])


def intervals():
    """The percentage of the first test fold in 90% intervals, measured on 2,000 other rows."""
    shares = {}
    for name in ("pole", "california", "elevators", "compactiv", "diamonds"):
        for X, y, X_test, y_test in islice(splits(name), 1):
            spare = np.random.default_rng(0).permutation(len(X)) < 2000
            model = fl.FuzzyRegressor().fit(X[~spare], y[~spare]).model_
            low, high = model.with_interval(X[spare], y[spare]).predict_interval(X_test).T
            shares[name] = 100 * np.mean((low <= y_test) & (y_test <= high))
    show([shares])


def seeds():
    """The percentage of test rows on which the seeds 0 and 1 decide differently."""
    shares = {}
    for name in GROUPS["mixed classes"]:
        differ = []
        for X, y, X_test, _ in splits(name):
            one, other = (fl.FuzzyClassifier(random_state=s).fit(X, y) for s in (0, 1))
            differ += list(one.predict(X_test) != other.predict(X_test))
        shares[name] = 100 * np.mean(differ)
    show([shares | {"geometric mean": geometric_mean(shares.values())}])


if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    parts = {part.__name__: part for part in (monotone, intervals, seeds)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
