"""Random models of every kind, and rows for them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.data.schema import Column, Schema

COLOURS = ("blue", "grey", "red")
INPUTS = (
    *(Column(f"v{i}", -2.0, 6.0, 1.5) for i in range(5)),
    Column.of_categories("colour", COLOURS, 2),
)
OUTPUTS = (
    (Column("y", 0.0, 9.0, 4.0),),
    (Column("y", 0.0, 9.0, 4.0), Column("z", -1.0, 1.0, 0.0)),
    (Column.of_categories("kind", ("a", "b", "c")),),
)


def random_model(seed, n_rules, scatter=None):
    rng = np.random.default_rng(seed)
    schema = Schema(tuple(c.name for c in INPUTS), INPUTS, OUTPUTS[rng.integers(3)])
    scatter = rng.random() < 0.3 if scatter is None else scatter
    partitions = {}
    for column in INPUTS[:-1]:
        edges = np.sort(rng.uniform(-2, 6, 2 * rng.integers(3, 7))).reshape(-1, 2)
        partitions[column.name] = fl.Partition(edges if rng.random() < 0.5 else edges[:, 0])

    def condition(column):
        if column.categories:
            return fl.OneOf(
                column.name, tuple(map(str, rng.permutation(COLOURS)[: rng.integers(1, 3)]))
            )
        if scatter:
            return fl.Trapezoid(column.name, *np.sort(rng.integers(-3, 8, 4)).tolist())
        first = rng.integers(len(partitions[column.name]))
        last = min(first + (rng.random() < 0.1), len(partitions[column.name]) - 1)
        return fl.Labels(column.name, first, last)

    def consequent():
        n = schema.n_scores
        return rng.dirichlet(np.ones(n)) if schema.classes else rng.uniform(-1, 9, n)

    usage = rng.choice([0.3, 0.95])
    rules = [
        fl.Rule(
            [condition(c) for c in INPUTS if rng.random() < usage],
            consequent(),
            rng.uniform(0.1, 1),
        )
        for _ in range(n_rules)
    ]
    winner = bool(schema.classes) and rng.random() < 0.5
    return fl.FuzzyModel(
        schema,
        rules,
        consequent(),
        partitions,
        t_norm=str(rng.choice(["min", "product"])),
        combination="winner" if winner else "mean",
        else_weight=0.0 if winner else rng.choice([0.0, 0.001]),
    )


def with_other_parts(seed, n_rules, in_the_kernel=False):
    """A random model, with some of its parts replaced by the remaining built-in kinds."""
    model, rng = random_model(seed, n_rules), np.random.default_rng([seed, 1])
    schema, partitions = model.schema, dict(model.partitions)
    combination = str(
        rng.choice([model.combination, "sum", "centre_of_gravity"][: 3 - in_the_kernel])
    )
    if schema.classes and combination == "centre_of_gravity":
        combination = "sum"
    for output in () if schema.classes else schema.outputs:
        edges = np.sort(rng.uniform(output.low - 1, output.high, 6)).reshape(3, 2)
        partitions[output.name] = fl.Partition(edges if rng.random() < 0.5 else edges[:, 0])

    def condition(old):
        if rng.random() < 0.1:
            return fl.Missing(old.column, rng.random() < 0.7)
        if rng.random() < 0.2 and old.column != "colour" and not in_the_kernel:
            return fl.Gaussian(old.column, rng.uniform(-3, 7), rng.uniform(1, 3))
        if old.column == "colour" and rng.random() < 0.5:
            return fl.NoneOf(old.column, old.categories)
        return old

    def entry(number):
        if rng.random() < 0.7 or schema.classes or in_the_kernel:
            return number
        return fl.Linear(number, {c.name: rng.normal() for c in INPUTS[:-1] if rng.random() < 0.4})

    def rule(old):
        conditions, weight = [*map(condition, old.conditions)], 1.5 * old.weight
        if combination != "centre_of_gravity":
            return fl.Rule(conditions, [*map(entry, old.consequent)], weight)
        labels = rng.integers(3, size=schema.n_scores)
        centres = [
            partitions[o.name].cores[k].mean() for o, k in zip(schema.outputs, labels, strict=True)
        ]
        return fl.Rule(conditions, centres, weight, labels)

    return replace(
        model,
        rules=[*map(rule, model.rules)],
        partitions=partitions,
        t_norm="lukasiewicz" if rng.random() < 0.3 and not in_the_kernel else model.t_norm,
        combination=combination,
        else_weight=model.else_weight * (combination == "mean"),
    )


def random_rows(n_rows, seed=0):
    """With gaps, values out of range, values on corners, and an unseen category."""
    rng = np.random.default_rng(seed)
    values = rng.uniform(-3, 7, (n_rows, 5))
    values = np.where(rng.random(values.shape) < 0.3, values.round(), values)
    values[rng.random(values.shape) < 0.05] = np.nan
    frame = pd.DataFrame(values, columns=[column.name for column in INPUTS[:-1]])
    return frame.assign(colour=rng.choice(np.array([*COLOURS, "green", None]), n_rows))


models = st.builds(random_model, st.integers(0, 10**6), st.integers(0, 12))
models |= st.builds(with_other_parts, st.integers(0, 10**6), st.integers(0, 12))
