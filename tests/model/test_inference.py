import pickle
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import fuzzylab as fl
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import DataError, ModelError
from tests import plain
from tests.model.strategies import models, random_model, random_rows, with_other_parts


def one_input(rules, low=0.0, high=1.0, outputs=None, default=5.0, **manner):
    schema = Schema(("x",), (Column("x", low, high, low),), outputs or (Column("y", 0, 9, 5),))
    partitions = {"x": fl.Partition([low, (low + high) / 2, high])}
    return fl.FuzzyModel(schema, rules, default, partitions, **manner)


def label(k, consequent):
    return fl.Rule([fl.Labels("x", k, k)], consequent)


@settings(max_examples=150)
@given(models)
def test_inference_matches_the_plain_definition(model):
    rows = random_rows(25)
    np.testing.assert_allclose(model.firing(rows), plain.firing(model, rows), atol=1e-12)
    # The bounded difference rounds to a hair above 0, and the plain centroid is taken on a grid.
    rows = rows[~((model.firing(rows) > 0) ^ (plain.firing(model, rows) > 0)).any(axis=1)]
    assert len(rows) == 25 or model.t_norm == "lukasiewicz"
    slack = 1e-3 if model.combination == "centre_of_gravity" else 1e-9
    np.testing.assert_allclose(model.outputs(rows).T, plain.outputs(model, rows), atol=slack)
    assert (model.covered(rows) == plain.firing(model, rows).any(axis=1)).all()


@pytest.mark.parametrize("n_rows", [1, 2, 700])
@pytest.mark.parametrize("seed", range(24))
def test_the_kernel_equals_the_definition_bit_for_bit(seed, n_rows):
    model = with_other_parts(seed, (0, 9, 200)[seed % 3], in_the_kernel=True)
    rows, some = model.rows(random_rows(n_rows, seed)), np.arange(model.n_rules)[::-2]
    assert model.inference is not model.definition
    for kernel, definition in (
        (model.inference, model.definition),
        (model.inference.only(some), model.definition.only(some)),
    ):
        np.testing.assert_array_equal(kernel.firing(rows), definition.firing(rows))
        np.testing.assert_equal(kernel.infer(rows), definition.infer(rows))


@given(models)
def test_encoded_rows_keep_their_gaps(model):
    rows, some = random_rows(30), np.arange(30)[::-3]
    data = model.encode(rows)
    assert np.isfinite(data.table).all()
    np.testing.assert_array_equal(model.outputs(data), model.outputs(rows))
    np.testing.assert_allclose(model.outputs(data.take(some)), model.outputs(rows)[:, some])


def test_a_small_job_loads_no_compiler_and_a_large_one_does():
    script = """
import sys, numpy as np, fuzzylab as fl
model = fl.parse_model("IF x0 is low THEN y is 1\\nELSE y is 2\\nx0: low up to 0; high from 1")
for n_rows in (10, 20_000_000):
    model.predict(np.zeros((n_rows, 1)))
    print("numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "True"]


@pytest.mark.parametrize("seed", range(12))
def test_many_rules_on_many_rows_equal_each_row_alone(seed):
    model, rows = random_model(seed, 150 + 7 * seed, scatter=False), random_rows(600, seed)
    batch = model.outputs(rows)
    pieces = [model.outputs(rows[start : start + 100]) for start in range(0, 600, 100)]
    np.testing.assert_array_equal(batch, np.hstack(pieces))
    np.testing.assert_allclose(batch.T[:10], plain.outputs(model, rows[:10]), atol=1e-9)


@given(models)
def test_rule_order_does_not_matter(model):
    rows, backwards = random_rows(20), model.subset(range(model.n_rules)[::-1])
    np.testing.assert_allclose(backwards.outputs(rows), model.outputs(rows), atol=1e-12)


def test_else_answers_where_no_rule_fires():
    model = one_input([label(0, 1.0), label(2, 9.0)])
    assert model.predict([[0.0], [0.5], [1.0]]).tolist() == [1, 5, 9]
    assert model.covered([[0.0], [0.5], [1.0]]).tolist() == [True, False, True]
    classes = (Column.of_categories("y", ("no", "yes")),)
    model = one_input(
        [label(0, (1, 0))], outputs=classes, default=(0.25, 0.75), combination="winner"
    )
    assert model.predict_proba([[0.2], [0.5]]).tolist() == [[1, 0], [0.25, 0.75]]


def test_past_the_range_is_as_at_its_end():
    scatter = one_input([fl.Rule([fl.Trapezoid("x", -1, 0, 0, 2)], 1), label(2, 9.0)])
    outside, ends = scatter.predict([[-0.001], [1.001], [1e9]]), scatter.predict([[0], [1], [1]])
    np.testing.assert_array_equal(outside, ends)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_a_vertical_edge_is_exact_in_any_units(scale, shift):
    a, b, c, d, middle = (value * scale + shift for value in (0, 0, 1, 2, 1.5))
    model = one_input([fl.Rule([fl.Trapezoid("x", a, b, c, d)], 1)], low=a - scale, high=d)
    assert model.firing([[a], [c], [d], [a - scale / 4]]).ravel().tolist() == [1, 1, 0, 0]
    assert model.firing([[middle]]) == pytest.approx(0.5)


def test_a_product_that_underflows_is_not_nan():
    inputs = tuple(Column(f"x{i}", 0, 1, 0) for i in range(400))
    schema = Schema(tuple(column.name for column in inputs), inputs, (Column("y", 0, 9, 5),))
    rule = fl.Rule([fl.Trapezoid(column.name, 0, 1, 1, 1) for column in inputs], 2)
    model = fl.FuzzyModel(schema, [rule], 5, t_norm="product")
    assert model.predict(np.array([[0.1] * 400, [0.9] * 400])).tolist() == [5, pytest.approx(2)]


@pytest.mark.parametrize("n_rows", [0, 1, 2, 300])
def test_every_layout_of_rows_gives_the_same(n_rows):
    model = random_model(1, 40)
    numeric = [[c for c in rule.conditions if c.column != "colour"][:3] for rule in model.rules]
    model = replace(
        model,
        rules=[
            fl.Rule(conditions, model.rules[r].consequent) for r, conditions in enumerate(numeric)
        ],
    )
    frame = random_rows(n_rows).assign(colour=0.0)
    array, expected = frame.to_numpy(), model.outputs(frame)
    assert model.n_rules
    for rows in (np.ascontiguousarray(array), array.repeat(2, 0)[::2], frame.iloc[:, ::-1]):
        np.testing.assert_array_equal(model.outputs(rows), expected)
    np.testing.assert_array_equal(model.outputs(frame.astype(object).assign(extra="a")), expected)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.DataFrame({"xx": [1.0]}), "needs a column 'x'. Did you mean 'xx'"),
        (np.zeros((2, 2)), "2 columns without names"),
        (np.zeros(2), "rows x columns"),
        (np.array([[0.0], [np.inf]]), "'x', row 2: the value is infinite"),
        (pd.DataFrame({"x": [1, "tall"]}), "'tall' is not a number"),
    ],
)
def test_bad_rows_are_named(rows, message):
    with pytest.raises(DataError, match=message):
        one_input([label(0, 1.0)]).predict(rows)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (label(3, 1.0), "labels 0 to 2"),
        (label(0, np.nan), "finite"),
        (label(0, (1, 2)), "needs 1 values"),
        (fl.Rule([fl.Labels("z", 0, 0)], 1), "no input 'z'"),
        (fl.Rule([fl.Trapezoid("x", 1, 0, 2, 3)], 1), "must rise"),
        (fl.Rule([fl.OneOf("x", ("a",))], 1), "labels or a fuzzy set"),
        (fl.Rule([fl.Gaussian("x", 0, 0)], 1), "sd on 'x' must be positive"),
        (fl.Rule([fl.Gaussian("x", "0", 1)], 1), "centre of a Gaussian on 'x' must be a finite"),
        (fl.Rule([("x", 0, 0)], 1), "is not a Condition"),
        (fl.Rule([], fl.Linear(1, {"y": 2})), "no input 'y'"),
        (fl.Rule([], fl.Linear(1, {"x": np.inf})), "factor of 'x' must be a finite"),
        (fl.Rule([fl.Labels("x", 0, 0), fl.Labels("x", 1, 1)], 1), "one column"),
        (fl.Rule([], 1, weight=0), "positive"),
    ],
)
def test_a_malformed_rule_is_refused(rule, message):
    with pytest.raises(ModelError, match=f"Rule 1: .*{message}"):
        one_input([rule])


def test_a_model_is_immutable_even_after_pickling():
    model = pickle.loads(pickle.dumps(one_input([label(0, 1.0)])))
    with pytest.raises(FrozenInstanceError):
        model.default = 1
    with pytest.raises(TypeError, match="immutable"):
        model.partitions["x"] = None
    with pytest.raises(ValueError, match="read-only"):
        model.partitions["x"].cores[0] = 1
    assert replace(model, default=2).predict([[1]]) == 2


def test_a_model_without_rules_predicts_many_rows():
    rows = pd.DataFrame({"x": np.arange(9000), "c": "a"})
    model = fl.parse_model("ELSE y is 3", rows[:20], pd.Series(range(20), name="y"))
    assert set(model.predict(rows)) == {3}
