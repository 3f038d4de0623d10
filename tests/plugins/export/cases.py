"""The models that both oracles judge, and their rows as an export takes them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

import fuzzylab as fl
from fuzzylab.search.plan import resolve, tasks_of
from tests.handmade import KINDS, random_model, random_rows
from tests.tables import as_task, mixed_table, numeric_table

ALGORITHMS = [
    (name, task) for name in fl.registry.names("algorithm") for task in sorted(tasks_of(name))
]


def _keywords():
    return random_model("runs", names=("if", "max", "a b", "a_b"), words=("not", "any", "or", "é"))


def _near_a_foot():
    return fl.parse_model(
        "IF x is low THEN y is 1\nIF x is high THEN y is 9\nELSE y is 4\n"
        "x: low up to 0; medium 0.30000000000000004 to 0.6; high from 1"
    )


def _millions():
    model = random_model("scatter")
    return replace(model, rules=[r._replace(consequent=r.consequent[0] * 2e5) for r in model.rules])


HANDMADE = {
    **{kind: lambda kind=kind: random_model(kind) for kind in KINDS if kind != "gaps"},
    "gaps": lambda: replace(random_model("gaps"), t_norm="product"),
    "gaps beside a formula": lambda: fl.parse_model(
        "Start at 1.\nIF x is missing THEN add 3 + 2 * x_missing\nIF x is near 0 (sd 1) THEN add 2"
    ),
    "bounded difference": lambda: replace(random_model("runs"), t_norm="lukasiewicz"),
    "linear effects": lambda: replace(random_model("first order"), combination="sum"),
    "a start alone": lambda: random_model("sum").subset([]),
    "gravity without rules": lambda: random_model("gravity").subset([]),
    "no table": lambda: fl.parse_model(
        "Start at 1.\nIF x is near 5 (sd 2) THEN add 3 + 2 * x - 0.5 * z WITH weight 4"
    ),
    "tiny units": lambda: random_model("scatter", scale=1e-9),
    "tiny labels": lambda: random_model("runs", scale=1e-7),
    "tiny cliffs": lambda: fl.parse_model(
        "IF x is about -2e-8 to 1e-8 (from -2e-8 to 3e-8) THEN y is 1\n"
        "IF x is about 2e-8 to 5e-8 (from 0 to 5e-8) THEN y is 5\nELSE y is 0"
    ),
    "tiny gravity": lambda: random_model("gravity", scale=1e-7),
    "far from zero": lambda: random_model("mamdani", offset=1e9),
    "targets in the millions": _millions,
    "keywords as names": _keywords,
    "other scripts": lambda: random_model("runs", names=("水", "泥", "1", "a\n#'b")),
    "no inputs": lambda: fl.parse_model("ELSE y is -2.5"),
    "no conditions": lambda: fl.parse_model(
        "IF anything THEN y is 1\nIF x is about 0 to 1 (from 0 to 2) THEN y is 5\nELSE y is 0"
    ),
    "near a foot": _near_a_foot,
}


def learnt_models(algorithm, task):
    """The pick and the largest model, from a numeric table and from one with categories."""
    for X, y in (numeric_table(80), mixed_table(80)):
        y = as_task(y, task)
        options = {"evaluations": 300} | ({"stretching": False} if algorithm == "furia" else {})
        if "model" in resolve(algorithm, task).settings():
            learner = "wang_mendel" if task == "regression" else "ishibuchi"
            options["model"] = fl.evolve(fl.build_toolbox(learner, X, y, task)).best()
        front = fl.evolve(fl.build_toolbox(algorithm, X, y, task, **options))
        assert front[-1].n_rules
        yield from {front.best(), front[-1]}


def rows_for(model, n_rows, beyond):
    X = random_rows(model, n_rows, beyond=beyond)
    if "x" in X:
        X.loc[:1, "x"] = 0.3, np.nextafter(0.6, 1)
    for at, name in enumerate(_flagged(model)):
        X[name] = X[name].mask(X.index % 4 == at)
    return X


def _flagged(model):
    asked = {c.column for c in model.conditions if isinstance(c, fl.Missing)}
    return [name for name in model.schema.names if name in asked]


def coded(model, X):
    """Rows x inputs, with a category as its code and a new one as -1; gaps filled and flagged."""
    columns = [
        pd.Index(c.categories).get_indexer(X[c.name].fillna(c.categories[int(c.fill)]))
        if c.categories
        else X[c.name].fillna(c.fill)
        for c in model.schema.inputs
    ]
    columns += [X[name].isna() for name in _flagged(model)]
    return np.array(columns or [np.zeros(len(X))], dtype=float).T


def assert_same(model, X, outputs, sampled_centroid=0.0):
    """`outputs` is rows x outputs. A centroid may be off by `sampled_centroid` of the range."""
    outputs, slack = np.reshape(outputs, (len(X), -1)), 1e-6
    if model.adds_up and model.schema.classes:
        outputs = softmax(outputs, axis=1)
    if model.combination == "centre_of_gravity":
        slack = sampled_centroid * model.schema.outputs[0].span
    np.testing.assert_allclose(outputs, model.outputs(X).T, 0, slack)
