import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.data.encoding import encode

LEARNERS = ("nefprox", "l_irl", "s_irl", "fasart")


def wave(n_rows=150, seed=0, colours=False):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.uniform(0, 10, n_rows), "b": rng.uniform(-1, 1, n_rows)})
    y = np.sin(X["a"] / 2) + X["b"] + rng.normal(0, 0.1, n_rows)
    if colours:
        X["colour"] = rng.choice(["red", "blue", "green"], n_rows)
        y += 3 * (X["colour"] == "red")
    return X, y.rename("y")


def weighted_problem(seed, n_rows=80, n_outputs=1):
    """A data set with a category and weights, and a grid of four labels."""
    X, y = wave(n_rows, seed, colours=True)
    Y = pd.DataFrame({"y": y, "z": X["a"] * X["b"]}).iloc[:, :n_outputs]
    data = encode(X, Y, "regression", np.random.default_rng(seed).uniform(0.5, 2, n_rows))
    return data, fl.Grid.uniform(data.schema, 4)


def fit(algorithm, X, y, sample_weight=None, random_state=0, **options):
    estimator = fl.FuzzyRegressor(algorithm, options=options, random_state=random_state)
    return estimator.fit(X, y, sample_weight=sample_weight).model_


def relative_error(model, X, y):
    return np.mean((model.predict(X) - np.asarray(y)) ** 2, axis=0) / np.var(np.asarray(y), axis=0)
