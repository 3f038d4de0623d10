"""Models and rows for the exports that run alone, and what those must give."""

from dataclasses import replace

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.common.reading import Reading
from fuzzylab.data.schema import Column, Schema
from tests.handmade import random_model, random_rows, random_targets
from tests.plugins.export.cases import HANDMADE, rows_for

AWKWARD = (
    *("it's", 'a "b"', "back\\", "two\nlines", "-- x", "/* y */", "what??/", "=1+1", "a*", "ab"),
    *(
        "a?",
        "~a",
        "%",
        "Red",
        "red",
        "two  spaces",
        "水",
        "_x0041_",
        "{0}@",
        "$1;",
        "NA",
        "x" * 300,
    ),
)
_ONE_STEP = "IF x is about 0 to 1 (from 0 to 2) THEN y is 1\nELSE y is 0"


def with_gaps(model, n_rows=48):
    X = rows_for(model, n_rows, beyond=0.3)
    return model, X.mask(np.random.default_rng(0).random(X.shape) < 0.1)


def _by_category(categories, values, missing=()):
    """Each category, a gap and a new one all give another number."""
    column = Column.of_categories("kind", categories)
    schema = Schema(("kind",), (column,), (Column("y", 0, 999, 0),), Reading(missing))
    rules = [fl.Rule((fl.OneOf("kind", (c,)),), n) for n, c in enumerate(categories, 1)]
    rules.append(fl.Rule((fl.Missing("kind"),), 100))
    model = fl.FuzzyModel(schema, rules, 0, combination="sum")
    return model, pd.DataFrame({"kind": pd.Series([*values, None], dtype=object)})


def _classes(labels, rules=None, **more):
    """Unless `rules` are given, class k wins around x = k, and neighbours tie half way."""
    size = len(labels)
    schema = Schema(("x",), (Column("x", 0, size, 1),), (Column.of_categories("y", labels),))
    rules = rules or [
        fl.Rule((fl.Trapezoid("x", k - 1, k, k, k + 1),), np.eye(size)[k]) for k in range(size)
    ]
    model = fl.FuzzyModel(schema, rules, np.full(size, 1 / size), **more)
    return model, pd.DataFrame({"x": np.arange(0, size + 0.1, 0.25 if size < 9 else 1.5)})


def _marked(values):
    model = fl.parse_model(f"IF x is missing THEN y is 7\n{_ONE_STEP}")
    schema = replace(model.schema, reading=Reading(("-999", "n.k.")))
    return replace(model, schema=schema), pd.DataFrame({"x": values})


def _with_interval(kind):
    model = random_model(kind)
    X = random_rows(model)
    return with_gaps(model.with_interval(X, random_targets(model, X), 0.8))


def _tails():
    model = fl.parse_model(
        "IF x is near 0 (sd 1) AND z is near 0 (sd 1) THEN y is 1e-80 WITH weight 2\n"
        "IF x is near 0.1 (sd 1) AND z is near 0 (sd 1) THEN y is 3\nELSE y is 9"
    )
    far = [0, 1e-200, 20, 23.9, 24.1, 30, 33.8, 34.1, 38, 1e50]
    return replace(model, t_norm="product"), pd.DataFrame(
        {"x": far + far, "z": far + [0.0] * len(far)}
    )


def _long_rules(t_norm):
    conditions = " AND ".join(f"x{n} is near 0 (sd 30)" for n in range(70))
    terms = " + ".join(f"{n + 1} * x{n}" for n in range(70))
    model = fl.parse_model(f"Start at 1.\nIF {conditions} THEN add {terms}")
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 70))).add_prefix("x")
    return replace(model, t_norm=t_norm), X


def _bells():
    model = random_model("first order")
    bell = fl.registry.get("condition", "generalised_bell")
    rules = [
        rule._replace(
            conditions=[
                bell(c.column, c.centre, c.sd, 0.5 + n**3) if type(c) is fl.Gaussian else c
                for c in rule.conditions
            ]
        )
        for n, rule in enumerate(model.rules)
    ]
    return with_gaps(replace(model, rules=rules))


def _wide_sets():
    words = ", ".join(f"c{n}" for n in range(200))
    return with_gaps(
        fl.parse_model(
            f"Start at 0.\nIF k is one of {{{words}}} AND x is near 0 (sd 1) THEN add 1\n"
            "IF k is other than {c1, c2, c3, c4, c5, c6, c7, d} THEN add 2"
        )
    )


def _named(*names):
    return lambda: with_gaps(random_model("sum", names=names))


_SURE = [fl.Rule((fl.Trapezoid("x", 0, 1, 1, 2),), (-700, 700))]
CASES = {
    **{
        name: lambda make=make: with_gaps(make())
        for name, make in HANDMADE.items()
        if "gravity" not in name
    },
    "bells": _bells,
    "far tails": _tails,
    "an interval": lambda: _with_interval("sum"),
    "intervals": lambda: _with_interval("several"),
    "many rules": lambda: with_gaps(random_model("odds", n_rules=130), 12),
    "many winners": lambda: with_gaps(random_model("winner", n_rules=70), 12),
    "long minimum": lambda: _long_rules("min"),
    "long product": lambda: _long_rules("product"),
    "many classes": lambda: _classes(tuple(range(70))),
    "tied winners": lambda: _classes((10, -3, 2**40), combination="winner"),
    "a threshold": lambda: _classes((False, True), threshold=0.25),
    "fractions as classes": lambda: _classes((0.1, 2.0)),
    "awkward classes": lambda: _classes((*AWKWARD, "x" * 301)),
    "sure odds": lambda: _classes(("no", "yes"), _SURE, combination="sum"),
    "awkward categories": lambda: _by_category(AWKWARD, [*AWKWARD, "RED", "AB", " ab ", "a", "?"]),
    "wide sets": _wide_sets,
    "whole numbers": lambda: _by_category(("01", "3", "x"), [1, 3, 4, -999], ("-999",)),
    "floats": lambda: _by_category(("0.1", "3", "03"), [0.1, 3.0, 4.0, -999.0, np.nan], ("-999",)),
    "booleans": lambda: _by_category(("False", "True"), [True, False]),
    "booleans for numbers": lambda: _by_category(("0", "1"), [True, False]),
    "numbers for booleans": lambda: _by_category(("False", "True"), [1.0, 0.0, 2.0]),
    "marked texts": lambda: _by_category(("3", "a"), ["3.0", "n.k.", "N.K.", "", "NA"], ("n.k.",)),
    "marked numbers": lambda: _marked([-999.0, -998.0, 1.5, np.nan]),
    "numbers as text": lambda: _marked(["-999.0", "n.k.", " 1.5", "", "NA", "None", None]),
    "integers": lambda: _marked([-999, 0, 1, 2]),
    "signs in names": _named("a\"b'\\", "*/ --\n??/", "=a?", "{0}@;"),
    "our own names": _named("prediction", "rule_1", "given_1", "t"),
    "keywords of C and SQL": _named("NAN", "int", "select", "row"),
}


def assert_predicts(model, X, rows):
    """`rows` has the predictions; then the probabilities, or each output's low and high."""
    assert len(rows) == len(X)
    if model.schema.classes:
        assert [row[0] for row in rows] == model.predict(X).tolist()
        rows, expected = [row[1:] for row in rows], model.predict_proba(X)
    else:
        parts = [model.predict(X), *([model.predict_interval(X)] if model.interval else [])]
        expected = np.hstack([part.reshape(len(X), -1) for part in parts])
    # LibreOffice saves 15 digits, which shows in a target in the millions.
    np.testing.assert_allclose(np.array(rows, dtype=float), expected, 1e-14, 1e-9)
