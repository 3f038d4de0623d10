"""Random models of every kind, under awkward names, and rows to try them on."""

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.data.schema import Column, Schema

ODD = ("<b>x</b>", "=1+1", "a$b_c", "año %")
LABELS = ("$low$", "-5", "very, very <i>high</i>", "#1")
CATEGORIES = ("=2+2", "<u>red</u>", "it's", "01")
CLASSES = ("<s>no</s>", "=3+3", "_a$b$")
TARGET = "@y & <script>z</script>"
KINDS = (
    *("mamdani", "scatter", "runs", "several", "classes", "winner"),
    *("first order", "gaps", "gravity", "sum", "sums", "odds", "empty"),
)
_T_NORMS = {"mamdani": "min", "scatter": "min", "gravity": "min", "gaps": "lukasiewicz"}
_COMBINATIONS = {"winner": "winner", "gravity": "centre_of_gravity"}
_COMBINATIONS |= dict.fromkeys(("sum", "sums", "odds"), "sum")


def random_model(kind, seed=0, n_rules=7, names=ODD, words=LABELS, scale=1.0, offset=0.0):
    """Three numeric inputs and a categorical one. The rules leave some rows uncovered."""
    rng = np.random.default_rng(seed)
    low, high = offset - 3 * scale, offset + 5 * scale
    inputs = [Column(name, low, high, offset) for name in names[:3]]
    inputs.append(Column.of_categories(names[3], CATEGORIES, 1))
    targets = (TARGET, "pi") if kind in ("several", "sums") else (TARGET,)
    outputs = [Column(name, -20.0, 10.0, 0.0) for name in targets]
    if kind in ("classes", "winner", "odds"):
        outputs = [Column.of_categories(TARGET, CLASSES)]
    schema = Schema(tuple(names), tuple(inputs), tuple(outputs))
    partitions = {
        column.name: fl.Partition(
            np.sort(rng.uniform(column.low, column.high, 8)).reshape(4, 2), words
        )
        for column in schema.variables
        if not column.categories
    }

    def condition(column):
        if kind == "gaps" and rng.random() < 0.4:
            return fl.Missing(column.name, rng.random() < 0.5)
        if column.categories:
            chosen = rng.choice(CATEGORIES, rng.integers(1, 4), replace=False)
            is_negated = kind in ("sum", "odds", "gaps") and len(chosen) < 3
            return (fl.NoneOf if is_negated else fl.OneOf)(column.name, tuple(chosen.tolist()))
        if kind == "first order" and column is not inputs[0]:
            return fl.Gaussian(column.name, rng.uniform(low, high), rng.uniform(0.5, 2) * scale)
        if kind == "scatter":
            a, b, c, d = np.sort(rng.uniform(low - scale, high + scale, 4))
            return fl.Trapezoid(column.name, rng.choice([a, a, b]), b, c, rng.choice([c, d, d]))
        first, last = np.sort(rng.integers(4, size=2))
        return fl.Labels(column.name, first, last if kind == "runs" else first)

    def consequent():
        if kind == "odds":
            return rng.normal(size=3) * (rng.random(3) < 0.6)
        return rng.dirichlet([0.5] * 3) if schema.classes else rng.uniform(-20, 10, len(outputs))

    def rule():
        conditions = tuple(condition(inputs[at]) for at in rng.choice(4, 2, replace=False))
        if kind == "first order":
            slopes = {name: rng.normal() / scale for name in names[:3] if rng.random() < 0.7}
            linear = fl.Linear(rng.normal() - offset * sum(slopes.values()), slopes)
            return fl.Rule(conditions, linear, rng.uniform(0.2, 3))
        if kind in ("mamdani", "gravity"):
            label = rng.integers(4)
            return fl.Rule(conditions, partitions[TARGET].cores[label].mean(), labels=(label,))
        return fl.Rule(conditions, consequent(), rng.uniform(0.2, 3), share=rng.random())

    return fl.FuzzyModel(
        schema,
        [] if kind == "empty" else [rule() for _ in range(n_rules)],
        consequent(),
        partitions,
        _T_NORMS.get(kind, "product"),
        _COMBINATIONS.get(kind, "mean"),
        0.001 if kind in ("runs", "classes") else 0.0,
    )


def random_rows(model, n_rows=60, seed=0, beyond=0.0):
    """Complete rows, reaching `beyond` each range by that share of it. A third lie on corners."""
    rng, columns = np.random.default_rng(seed), {}
    for column in model.schema.inputs:
        if column.categories:
            columns[column.name] = rng.choice([*column.categories, "new"], n_rows)
            continue
        low, high = column.low - beyond * column.span, column.high + beyond * column.span
        corners = [column.low, column.high]
        if column.name in model.partitions:
            corners += model.partitions[column.name].cores.ravel().tolist()
        for condition in model.conditions:
            if isinstance(condition, fl.Trapezoid) and condition.column == column.name:
                corners += condition.parameters.values()
        on_corners = np.clip(rng.choice(corners, n_rows), low, high)
        anywhere = rng.uniform(low, high, n_rows)
        columns[column.name] = np.where(rng.random(n_rows) < 1 / 3, on_corners, anywhere)
    return pd.DataFrame(columns, index=range(n_rows))


def random_targets(model, X):
    """The model's own predictions, in another order for every third row."""
    predictions = pd.DataFrame(model.predict(X), columns=[o.name for o in model.schema.outputs])
    predictions.iloc[::3] = predictions.iloc[::3].to_numpy()[::-1]
    return predictions.squeeze(axis=1)
