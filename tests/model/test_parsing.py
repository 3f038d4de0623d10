import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import FuzzylabError, ModelError
from tests.handmade import KINDS, random_model, random_rows
from tests.tables import mixed_table

FAN = """
IF heat is cold THEN speed is 0
if heat is at least mild and room is one of {lab, hall} then speed is 80 with 3  # by hand
ELSE speed is 20

heat: cold up to 10; mild 15 to 20; hot from 30
"""
SIGNS = '"\\,;:{}()[]#% \n\0.-1éab'
PHRASES = " is | AND |if | then|with 2|at least | to |not |one of |else |(5%)| [3% of rows]"
PIECES = [*SIGNS, *PHRASES.split("|"), "about 1 (from 0 to 2)"]
AWKWARD = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


def test_rules_need_no_table():
    model = fl.parse_model(FAN)
    X = pd.DataFrame({"heat": [-50, 12.5, 99, 25], "room": ["lab", "lab", "hall", "attic"]})
    assert model.predict(X) == pytest.approx([0, 60, 80, 20])
    assert model.covered(X).tolist() == [True, True, True, False]


def test_a_table_gives_the_else_rule_the_gaps_and_the_categories():
    X, y = mixed_table()
    text = "IF in1 is not low AND colour is not red THEN out is 1"
    model = fl.parse_model(text, X, y, partitions={"in1": 3})
    assert model.rules[0].conditions == (
        fl.Labels("in1", 1, 2),
        fl.OneOf("colour", ("blue", "grey")),
    )
    assert model.default == pytest.approx((y.mean(),))
    assert model.schema["in1"].fill == X["in1"].median()


def test_it_is_scored_pruned_saved_and_exported_like_any_model(tmp_path):
    X, y = mixed_table()
    text = """IF colour is red THEN out is 8.6
              IF colour is not red THEN out is 2.6
              IF in1 is low THEN out is 100"""
    model = fl.parse_model(text, X, y, partitions={"in1": fl.Partition([0.2, 0.8])})
    pruned = fl.select_rules(model, X, y, method="forward").best()
    assert model.rules[2] not in pruned.rules
    assert pruned.score(X, y)["RMSE"] < model.score(X, y)["RMSE"]
    model.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path / "model.json") == model
    assert "colour is red" in fl.export(model, "fll")


def test_a_label_past_the_table_can_still_be_true():
    X, y = mixed_table()
    model = fl.parse_model("IF in0 is high THEN out is 50\nin0: low up to 2; high from 3", X, y)
    assert model.firing(pd.DataFrame({"in0": [1, 2.5, 7]})).ravel().tolist() == [0, 0.5, 1]


def test_an_output_label_stands_for_its_centre_of_gravity():
    model = fl.parse_model("IF anything THEN y is big\nELSE y is small\ny: small at 0; big 6 to 9")
    grid = np.linspace(0, 9, 90_001)
    small, big = (np.average(grid, weights=w) for w in model.partitions["y"].memberships(grid).T)
    assert (model.default[0], model.rules[0].consequent[0]) == pytest.approx((small, big), abs=1e-3)


@pytest.mark.parametrize("classes", [(3, 7), (False, True), ("01", "1"), (0.0, 1.0)])
def test_classes_come_back_as_given(classes):
    X, y = pd.DataFrame({"x": [0, 1]}), pd.Series(classes, name="y")
    text = f"IF x is low THEN y is {classes[0]}\nIF x is high THEN y is {classes[1]}"
    model = fl.parse_model(text, X, y, partitions={"x": 2}, task="classification")
    assert model.predict(X).tolist() == list(classes)


def test_placeholder_names_match_an_array_by_position():
    model = fl.parse_model(
        "IF x2 is about 1 (from 0 to 2) AND x0 is about 6 (from 5 to 7) THEN y is 1\nELSE y is 0"
    )
    assert model.predict(np.array([[6.0, 0, 1], [1, 0, 6]])).tolist() == [1, 0]


@pytest.mark.parametrize("kind", KINDS)
def test_a_printed_model_parses_to_nearly_itself(kind):
    model = random_model(kind)
    X = random_rows(model, 200)
    parsed = fl.parse_model(str(model))
    close = np.isclose(parsed.outputs(X), model.outputs(X), atol=0.05).all(axis=0)
    assert close.mean() > 0.8  # the others lie on corners that rounding has moved
    assert (parsed.n_rules, parsed.n_conditions) == (model.n_rules, model.n_conditions)


@settings(max_examples=80)
@given(
    st.lists(AWKWARD, min_size=4, max_size=4, unique=True),
    st.lists(AWKWARD, min_size=4, max_size=4, unique=True),
    st.sampled_from(["mamdani", "runs"]),
)
def test_any_names_and_labels_are_read_back(names, words, kind):
    model = random_model(kind, names=names, words=words)
    assert model.edit(str(model)) is model


@settings(max_examples=80)
@given(st.lists(AWKWARD, min_size=3, max_size=3, unique=True))
def test_any_categories_and_classes_are_read_back(words):
    x, y = (Column.of_categories(name, tuple(words)) for name in "xy")
    schema = Schema(("x",), (x,), (y,))
    rules = [
        fl.Rule((fl.OneOf("x", (w,)),), shares) for w, shares in zip(words, np.eye(3), strict=True)
    ]
    rules.append(fl.Rule((fl.OneOf("x", tuple(words)),), (0.5, 0.3, 0.2)))
    model = fl.FuzzyModel(schema, rules, (0, 0, 1))
    assert model.edit(str(model)) is model


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("IF heet is cold THEN out is 1", "no input 'heet'"),
        ("IF in0 is hihg THEN out is 1", "Did you mean 'high'"),
        ("IF in1 is low THEN out is 1", "'in1' has no labels"),
        ("IF colour is pink THEN out is 1", "no category 'pink'"),
        ("IF in0 is low THEN y is 1", "no output 'y'"),
        ("IF in0 is low THEN out is 1,5", "is no number"),
        ("IF in0 is low THEN out is 1e999", "finite"),
        ("IF in0 is low THEN out is 1 WITH weight -1", "positive"),
        ("IF in0 is low OR in1 is low THEN out is 1", "two rules"),
        ("IF in0 is not medium THEN out is 1", "two rules"),
        ("IF in0 is low AND in0 is high THEN out is 1", "twice"),
        ("IF in0 is high to low THEN out is 1", "backwards"),
        ("IF in1 is about 5 (from 6 to 7) THEN out is 1", "must rise"),
        ("IF in0 is low", "one THEN"),
        ("in1: low up to 5; high from 2", "rising"),
        ("in1: low up to 1, high from 2", "Semicolons"),
        ("in1: low from 1; high up to 2", "Only the first"),
        ("colour: low up to 1; high from 2", "no numeric column 'colour'"),
        ("ELSE out is 2", "already"),
        ("hello", "Expected 'IF"),
    ],
)
def test_a_mistake_names_its_line_and_cause(line, message):
    with pytest.raises(ModelError, match=f"^Line 2: .*{message}"):
        fl.parse_model(f"ELSE out is 1\n{line}", *mixed_table(), partitions={"in0": 3})


def test_a_column_without_labels_is_not_silently_taken_for_categories():
    with pytest.raises(ModelError, match=r"'heat' has no labels.*one of {cold}"):
        fl.parse_model(FAN.replace("heat:", "haet:"))


def test_a_label_beside_the_number_of_its_neighbour_is_refused():
    with pytest.raises(ModelError, match="2 is not 'big'"):
        fl.parse_model("IF anything THEN y is big (2)\nELSE y is 0\ny: small at 0; big at 6")


def test_class_shares_must_add_up():
    with pytest.raises(ModelError, match="add up to 130%"):
        fl.parse_model("ELSE y is a (70%), b (60%)")


@settings(max_examples=150)
@given(st.sampled_from(KINDS), st.randoms(use_true_random=False))
def test_mangled_text_gives_a_model_or_a_clear_error(kind, random):
    model = random_model(kind, n_rules=2)
    words = str(model).split(" ")
    for _ in range(random.randint(1, 3)):
        words[random.randrange(len(words))] = random.choice([*words, "", "\n", "1e999", "0", '"'])
    for read in (fl.parse_model, model.edit):
        try:
            result = read(" ".join(words))
        except FuzzylabError as error:
            assert "\n" not in str(error)
        else:
            assert np.isfinite(result.outputs(random_rows(result, 5))).all()


@pytest.mark.parametrize("word", ["missing", "Missing", "not missing"])
def test_a_category_called_missing_is_not_read_back_as_a_gap(word):
    model = fl.parse_model(
        f"IF c is one of {{{word}}} THEN y is 1\nIF c is one of {{a, b}} THEN y is 2\nELSE y is 3"
    )
    assert fl.parse_model(str(model)) == model


@pytest.mark.parametrize("word", ["fever", "-fever", "fever + 1"])
def test_a_class_may_have_the_name_of_an_input(word):
    model = fl.parse_model(
        f"IF fever is high THEN y is {word}\nELSE y is well\nfever: low up to 37; high from 38"
    )
    assert model.predict([[36], [40]]).tolist() == ["well", word]


@pytest.mark.parametrize(("start", "piece"), [("add ", "a to "), ('y is "', '\\"')])
def test_a_very_long_line_is_not_read_again_from_each_place(start, piece):
    with pytest.raises(ModelError):
        fl.parse_model(f"IF anything THEN {start}{piece * 300_000}(\nELSE y is 1")


def test_an_error_that_lists_names_stays_on_one_line():
    with pytest.raises(ModelError, match=r"Choose from: 'a\\nb', high\.$"):
        fl.parse_model('IF x is no THEN y is 1\nELSE y is 0\nx: "a\\nb" up to 1; high from 2')
