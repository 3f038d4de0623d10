"""Small random models of every kind, with rows to go with them."""

from dataclasses import replace

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.data.encoding import encode

KINDS = ("numbers", "blended", "two outputs", "winner", "votes")
OPEN_KINDS = ("gaussian", "first order", "gaps", "sum", "odds", "gravity")
KINDS += OPEN_KINDS


def random_case(kind="numbers", n_rules=14, n_rows=101, seed=0):
    """A model with labels, trapezoids, categories and weights, which leaves rows uncovered."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((n_rows, 2)), columns=["a", "b"])
    X["colour"] = rng.choice(["red", "blue"], n_rows)
    signal = 3 * X["a"] + X["b"] ** 2 + 0.1 * rng.normal(size=n_rows)
    y = signal.rename("y")
    if kind in ("winner", "votes", "odds"):
        y = pd.Series(np.array(["x", "y", "z"])[np.digitize(signal, [1.2, 2.4])], name="y")
    elif kind == "two outputs":
        y = pd.DataFrame({"y": signal, "z": X["b"]})
    data = encode(X, y)
    rules = []
    for _ in range(n_rules):
        label, centre = int(rng.integers(5)), rng.random()
        conditions = [
            fl.Labels("a", label, label),
            fl.Trapezoid("b", centre - 0.3, centre, centre, centre + 0.3),
            fl.OneOf("colour", ("red",)),
        ]
        near = np.argmin(np.hypot(X["a"] - label / 4, X["b"] - centre))
        consequent = data.targets[:, near]
        if kind == "votes":
            consequent = 0.7 * consequent + 0.3 * rng.dirichlet(np.ones(len(consequent)))
        chosen = tuple(conditions[: rng.integers(2, 4)])
        rules.append(fl.Rule(chosen, tuple(consequent), rng.uniform(0.2, 1)))
    model = fl.FuzzyModel(
        data.schema,
        rules,
        data.baseline.tolist(),
        {"a": fl.Partition(np.linspace(0, 1, 5))},
        t_norm="min" if kind == "numbers" else "product",
        combination="winner" if kind == "winner" else "mean",
        else_weight=0.01 if kind == "blended" else 0.0,
    )
    if kind == "gaps":
        X.loc[::5, "b"] = np.nan
    return _opened(model, kind) if kind in OPEN_KINDS else model, X, y


def _opened(model, kind):
    """The model with other parts in the places of some."""

    def changed(rule):
        label, own, *others = rule.conditions
        if kind == "gaussian":
            return rule._replace(conditions=(label, fl.Gaussian("b", own.b, 0.15), *others))
        if kind == "gaps":
            return rule._replace(conditions=(label, fl.Missing("b") if own.b < 0.3 else own))
        if kind == "first order":
            return rule._replace(
                consequent=fl.Linear(rule.consequent[0] - label.first / 2, {"a": 2})
            )
        if kind == "gravity":
            return rule._replace(labels=(int(np.clip(round(rule.consequent[0]), 0, 4)),))
        return rule._replace(consequent=np.subtract(rule.consequent, model.default))

    combinations = {"sum": "sum", "odds": "sum", "gravity": "centre_of_gravity"}
    return replace(
        model,
        rules=list(map(changed, model.rules)),
        partitions={**model.partitions, "y": fl.Partition(range(5))},
        combination=combinations.get(kind, "mean"),
    )


def squared_error(model, X, y):
    return np.mean((model.predict(X) - np.asarray(y)) ** 2)


def shares(model, X):
    firing = model.firing(X)
    if model.combination == "sum":
        return firing
    totals = firing.sum(axis=1, keepdims=True)
    return firing / np.where(totals > 0, totals, 1)
