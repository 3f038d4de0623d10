"""Small generated tables."""

import numpy as np
import pandas as pd


def numeric_table(n_rows=120, n_inputs=3, seed=0, noise=0.1):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((n_rows, n_inputs)), columns=[f"in{i}" for i in range(n_inputs)])
    y = 4 * X["in0"] + np.sin(3 * X.iloc[:, 1 % n_inputs]) + noise * rng.normal(size=n_rows)
    return X, y.rename("out")


def mixed_table(n_rows=120, seed=0):
    """Numbers with gaps, and a colour that matters."""
    X, y = numeric_table(n_rows, 2, seed)
    X["colour"] = np.random.default_rng(seed).choice(["red", "blue", "grey"], n_rows)
    y = y + 6 * (X["colour"] == "red")
    X.loc[::11, "in1"] = np.nan
    X.loc[::17, "colour"] = None
    return X, y.rename("out")


def as_task(y, task):
    """The target itself, or for classification its two halves."""
    if task == "regression":
        return y
    return pd.Series(np.where(y > y.median(), "yes", "no"), name="out")
