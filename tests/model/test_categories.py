"""Conditions on categories, and on columns with two values."""

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab.errors import ModelError
from fuzzylab.kit import number_text

COLOURS = pd.DataFrame({"c": ["red", "blue", "grey", "grey"] * 5})
Y = pd.Series(np.arange(20.0), name="y")
ROWS = pd.DataFrame({"c": ["red", "blue", "grey", "new"]})


@pytest.mark.parametrize("table", [(), (COLOURS, Y)])
@pytest.mark.parametrize(
    ("words", "firing"),
    [("other than red", [0, 1, 1, 1]), ("other than {red, blue}", [0, 0, 1, 1])],
)
def test_other_than_takes_new_categories_too(words, firing, table):
    model = fl.parse_model(f"Start at 5.\nIF c is {words} THEN add 2", *table)
    assert f"IF c is {words} THEN" in str(model)
    for inference in (model.definition, model.inference):
        assert inference.firing(model.rows(ROWS))[:, 0].tolist() == firing
    assert model.inference is not model.definition
    assert "a new category that counts as other than all known ones" in str(model.explain(ROWS))


def test_not_still_means_the_other_known_categories():
    model = fl.parse_model("IF c is not red THEN y is 2", COLOURS, Y)
    assert model.firing(ROWS)[:, 0].tolist() == [0, 1, 1, 0]
    assert "a new category that matches no condition" in str(model.explain(ROWS))
    with pytest.raises(ModelError, match="no category 'rde'"):
        model.edit("IF c is other than rde THEN y is 2")


def test_a_category_may_be_called_other_than_another():
    X = COLOURS.replace("blue", "other than red")
    conditions = fl.OneOf("c", ("other than red",)), fl.NoneOf("c", ("red",))
    model = fl.FuzzyModel(encode(X, Y).schema, [fl.Rule((c,), 1) for c in conditions], 0)
    assert fl.parse_model(str(model), X, Y).conditions == conditions


@pytest.mark.parametrize("ends", [(0, 1), (-1, 2.5), (-1e6, 1e6), (1e-7, 1e20), (1e6, 1e6 + 1)])
def test_a_column_with_two_values_prints_by_value(ends):
    X = pd.DataFrame({"sex": np.tile(ends, 10)})
    low, high = names = [number_text(end, ends[1] - ends[0]) for end in ends]
    rules = [fl.Rule((fl.Labels("sex", *run),), 2) for run in ((0, 0), (1, 1), (0, 1))]
    model = fl.FuzzyModel(encode(X, Y).schema, rules, 0, {"sex": fl.Partition(ends, names)})
    text, line = str(model), f"  sex: {low} or {high}\n"
    assert all(part in text for part in (line, f"is {high} THEN", f"is {low} to {high} THEN"))
    assert model.edit(text) is model
    for read in (fl.parse_model(text), fl.parse_model(text.replace(line, ""), X, Y)):
        assert (read.conditions, read.partitions) == (model.conditions, model.partitions)


def test_an_edit_keeps_the_digits_of_two_values():
    partition = fl.Partition([1 / 3, 2 / 3], ["0.3333", "0.6667"])
    model = fl.parse_model("IF x is 0.3333 THEN y is 1\nELSE y is 0", partitions={"x": partition})
    assert "x: 0.3333 or 0.6667" in str(model)
    assert model.edit(str(model).replace("y is 1", "y is 2")).partitions == {"x": partition}
