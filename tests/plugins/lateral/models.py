"""A model for each combination, with runs of labels, categories and gaps."""

from functools import cache

import numpy as np

import fuzzylab as fl
from tests.tables import mixed_table

X, NUMBERS = mixed_table(300)
CLASSES = NUMBERS.map(lambda value: "abc"[np.digitize(value, (3, 6))])
_LABELS = "in0: low up to 0.1; medium 0.4 to 0.5; high from 0.9\nin1: low up to 0.2; high from 0.8"
_ANTECEDENTS = (
    "in0 is low",
    "in0 is at least medium AND colour is other than red",
    "in0 is high AND in1 is low AND colour is grey",
    "in1 is missing AND in0 is medium",
    "colour is red",
    "in0 is high AND in1 is near 0.5 (sd 0.2)",
)
_OUTCOMES = {
    "labels": [f"out is {word}" for word in ("low", "medium", "medium", "low", "high", "high")],
    "numbers": [f"out is {n} WITH weight 0.{n}" for n in (1, 3, 4, 2, 8, 5)],
    "linear": [f"out is {n} + 2 * in0" for n in (1, 2, 3, 1, 7, 4)],
    "classes": [f"out is {c}" for c in ("a", "b (70%), a (30%)", "b", "a", "c", "b")],
    "effects": [f"add {n}" for n in (-2, -0.5, 1, -0.1, 5, 1)],
    "odds": [f"odds of {c} x 5" for c in "abbacb"],
}
CASES = [
    ("labels", "minimum", "weighted mean"),
    ("labels", "product", "centre of gravity"),
    ("numbers", "product", "weighted mean"),
    ("linear", "minimum", "weighted mean"),
    ("classes", "product", "weighted mean"),
    ("classes", "minimum", "single winner"),
    ("effects", "product", "their sum"),
    ("odds", "product", "their sum"),
    ("labels", "lukasiewicz", "weighted mean"),
    ("effects", "lukasiewicz", "their sum"),
]


@cache
def written(outcomes, t_norm, combination):
    """The model and its target."""
    pairs = zip(_ANTECEDENTS, _OUTCOMES[outcomes], strict=True)
    lines = [f"IF {antecedent} THEN {outcome}" for antecedent, outcome in pairs]
    lines += [_LABELS, f"Conditions join by {t_norm}, and rules by {combination}."]
    lines += ["out: low up to 1; medium 4 to 5; high from 9"] * (outcomes == "labels")
    lines += ["ELSE out is 4 WITH weight 0.01"] * (outcomes == "numbers")
    y = CLASSES if outcomes in ("classes", "odds") else NUMBERS
    return fl.parse_model("\n".join(lines), X, y), y
