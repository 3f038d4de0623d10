"""Printing and then parsing is the identity, whatever things are called."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.cells.spelling import GAPS, clean
from fuzzylab.data.schema import Column, Schema
from tests.handmade import KINDS, random_model

WORDS = (
    *("if", "IS", "and", "Then", "else", "with", "with 2", "weight", "or", "anything", "not", "to"),
    *("not known", "known", "Not", "other than", "other", "than", "one of", "one", "of", "missing"),
    *("not missing", "missing (a gap)", "at least", "at", "up", "from", "about", "everywhere"),
    *("near 1 (sd 2)", "add", "subtract", "odds of", "x", "x 2", "start", "Start at", "labels"),
    *("stays between", "holds categories", "holds classes", "conditions join by", "rows", "a", "b"),
    *("[3 rows]", "(5%)", "0", "1", "2", "01", "1.0", "-1", "+2", "1e3", "1.", "1)", "٣", "inf"),
    *("True", "x0", "x3", "y", "é", "ſ", "İ", *"\"'\\,;:{}()[]#%*×+-./<=\n\t\0\xa0\ufeff\u2028 "),
)


def awkward(draw, count, cleaned=False):
    found = {}
    while len(found) < count:
        pieces = draw.choices(WORDS, k=draw.choice([1, 1, 2, 2, 3]))
        word = draw.choice([" ", " ", ""]).join(pieces)
        if not cleaned or (word == clean(word) and word not in GAPS):
            found[word] = None
    return list(found)


def awkward_model(kind, seed, cleaned=False):
    """A model in which every column, label, category and class has an awkward name."""
    draw = random.Random(f"{kind} {seed}")
    names = awkward(draw, 6)
    model = random_model(kind, seed, draw.choice([1, 2, 6]), names[:4], awkward(draw, 4))
    *numeric, coded = model.schema.inputs
    categories = dict(zip(coded.categories, sorted(awkward(draw, 4, cleaned)), strict=True))
    outputs = [
        replace(output, name=name, categories=tuple(sorted(awkward(draw, len(output.categories)))))
        for output, name in zip(model.schema.outputs, names[4:], strict=False)
    ]
    renamed = {old.name: new.name for old, new in zip(model.schema.outputs, outputs, strict=True)}

    def condition(old):
        if not isinstance(old, fl.OneOf | fl.NoneOf):
            return old
        return replace(old, categories=tuple(map(categories.get, old.categories)))

    inputs = (*numeric, replace(coded, categories=tuple(categories.values())))
    return replace(
        model,
        schema=Schema(model.schema.names, inputs, tuple(outputs)),
        rules=[
            r._replace(conditions=[*map(condition, r.conditions)], share=None) for r in model.rules
        ],
        partitions={renamed.get(name, name): labels for name, labels in model.partitions.items()},
    )


def meaning(model):
    """All but the numbers, told without printing."""

    def asked(condition):
        if isinstance(condition, fl.Labels):
            names = model.partitions[condition.column].names
            return condition.column, names, condition.first, condition.last
        is_exact = isinstance(condition, fl.OneOf | fl.NoneOf | fl.Missing)
        return condition if is_exact else (condition.column, type(condition))

    def said(rule):
        return [set(outcome.inputs) for outcome in model.outcomes(rule)], rule.labels

    return (
        [([*map(asked, rule.conditions)], said(rule)) for rule in model.rules],
        {name: bool(model.schema[name].categories) for name in model.variables},
        [output.name for output in model.schema.outputs],
        (model.task, model.combination if model.rules else None),
    )


def chances(model, classes):
    """Rules and ELSE x these classes."""
    lines = np.array([*(rule.consequent for rule in model.rules), model.fallback])
    return pd.DataFrame(lines, columns=model.schema.classes).reindex(columns=classes, fill_value=0)


def rules_of(model):
    """The printed lines, without what was observed and whatever the order of the columns."""
    rules = [rule._replace(share=None) for rule in model.rules]
    plain = replace(model, rules=rules, observed=None, _basis=None)
    return sorted(str(plain).splitlines())


def assert_read_back(model, parsed):
    assert meaning(parsed) == meaning(model)
    assert rules_of(parsed) == rules_of(model)
    if classes := list(model.schema.classes):
        assert np.allclose(chances(parsed, classes), chances(model, classes), atol=0.015)


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_table(kind):
    for seed in range(40):
        model = awkward_model(kind, seed)
        assert_read_back(model, fl.parse_model(str(model)))
        assert model.edit(str(model)) is model


def table_of(model):
    """Rows that span every range, and hold every category and class."""

    def values(column):
        if column.categories:
            return pd.Categorical(np.resize(np.array(column.categories, object), 12))
        return np.linspace(column.low, column.high, 12)

    sides = model.schema.inputs, model.schema.outputs
    X, y = (pd.DataFrame({column.name: values(column) for column in side}) for side in sides)
    return X, y.squeeze(axis=1)


@pytest.mark.parametrize("kind", KINDS)
def test_with_a_table(kind):
    for seed in range(15):
        model = awkward_model(kind, seed, cleaned=True)  # as a table's categories are
        assert_read_back(model, fl.parse_model(str(model), *table_of(model)))


@pytest.mark.parametrize("n_classes", [2, 3, 7, 8, 30])
@pytest.mark.parametrize("combination", ["sum", "mean"])
def test_class_shares_keep_their_last_digit_and_their_order(n_classes, combination):
    rng = np.random.default_rng(n_classes)
    schema = Schema((), (), (Column.of_categories("y", tuple(range(n_classes))),))
    for _ in range(60):
        shares = rng.dirichlet([4] * n_classes)
        start = np.log(shares) if combination == "sum" else shares
        model = fl.FuzzyModel(schema, (), start, combination=combination)
        assert str(fl.parse_model(str(model))) == str(model)


@pytest.mark.parametrize("word", ["not known", "other than yes", "one of {yes}", "yes"])
def test_a_learnt_model_with_one_category_a_rule_needs_no_table(word):
    X = pd.DataFrame({"c": [word, "known", "no"] * 30})
    model = fl.FuzzyRegressor("wang_mendel").fit(X, 10.0 * (X.c == word)).model_
    assert fl.parse_model(str(model)).predict(X) == pytest.approx(model.predict(X), abs=0.01)


@pytest.mark.parametrize("name", ["other than {a}", "other than a", "missing (a gap)", "missing"])
def test_a_category_may_be_called_what_another_condition_prints(name):
    column, output = Column.of_categories("c", ("a", name)), Column("y", 0.0, 9.0, 4.0)
    asked = fl.OneOf("c", (name,)), fl.NoneOf("c", ("a",)), fl.Missing("c")
    rules = [fl.Rule((condition,), 1.0) for condition in asked]
    model = fl.FuzzyModel(Schema(("c",), (column,), (output,)), rules, 0.0)
    assert fl.parse_model(str(model)).conditions == asked


@pytest.mark.parametrize("classes", [(2, 10), (-1.5, 3.0), (False, True), ("10", "2"), ("-x", "x")])
def test_classes_keep_their_type_and_their_order(classes):
    inputs, outputs = (Column("x", 0.0, 1.0, 0.5),), (Column.of_categories("y", classes),)
    rule = fl.Rule((fl.Trapezoid("x", 0, 1, 1, 1),), (0, 1))
    parsed = fl.parse_model(str(fl.FuzzyModel(Schema(("x",), inputs, outputs), [rule], (1, 0))))
    assert repr(parsed.predict([[0], [1]]).tolist()) == repr(list(classes))
    assert parsed.schema.classes == classes


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x holds categories", "^Line 2: 'x' holds numbers"),
        ("y holds classes that are numbers", "'no' is not one"),
    ],
)
def test_a_line_that_mistakes_what_a_column_holds_is_refused(line, message):
    with pytest.raises(fl.errors.ModelError, match=message):
        fl.parse_model(f"ELSE y is no\n{line}\nx: low up to 1; high from 2")
