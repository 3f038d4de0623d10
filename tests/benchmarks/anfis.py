"""ANFIS against a linear model: `python -m tests.benchmarks.anfis [error | scale]`."""

import sys
import warnings

import numpy as np
from sklearn.linear_model import LinearRegression

import fuzzylab as fl
from tests.benchmarks.common import best_time, folds, show
from tests.benchmarks.eglfp import friedman

DATA_SETS = ("friedman", "concrete", "ele-2", "dee", "baseball", "treasury", "wankara")
VARIANTS = {"anfis": {}, "100 epochs": {"epochs": 100}, "no ridge": {"ridge": 0}}


def fit(X, y, **options):
    return fl.FuzzyRegressor("anfis", options=options).fit(X, y).model_


def against_a_line(name):
    """The linear model's test MSE, and each variant's as a share of it."""
    errors, n_rules = [], []
    for X, y, X_test, y_test in folds(name):
        models = [LinearRegression().fit(X, y), *(fit(X, y, **o) for o in VARIANTS.values())]
        errors.append([np.mean((model.predict(X_test) - y_test) ** 2) for model in models])
        n_rules.append(models[1].n_rules)
    linear, *others = np.mean(errors, axis=0)
    shares = dict(zip(VARIANTS, others / linear, strict=True))
    return {"set": name, "inputs": X.shape[1], "rules": np.mean(n_rules), "linear": linear} | shares


def timed(n_rows, n_inputs):
    X, y = friedman(n_rows, n_inputs)
    row = {"rows": n_rows, "inputs": n_inputs, "rules": fit(X, y).n_rules}
    return row | {"s": best_time(lambda: fit(X, y), 1)}


PARTS = {
    "error": lambda: map(against_a_line, DATA_SETS),
    "scale": lambda: (timed(n, d) for n in (200, 20_000, 200_000) for d in (5, 80)),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    for part in sys.argv[1:] or PARTS:
        show(list(PARTS[part]()))
