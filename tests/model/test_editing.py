import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.language.text import rule_text
from fuzzylab.model.words import number_text
from tests.handmade import KINDS, ODD, random_model
from tests.tables import mixed_table, numeric_table


@pytest.fixture(scope="module")
def learnt():
    return fl.FuzzyRegressor("eglfp", evaluations=200).fit(*numeric_table()).model_


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("units", [{}, {"scale": 1e-9}, {"offset": 1e9}])
def test_unedited_text_gives_the_very_same_model(kind, units):
    model = random_model(kind, n_rules=30, **units)
    assert model.edit(str(model)) is model


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_rules_keep_every_digit_when_moved_renumbered_or_left_alone(kind):
    model = random_model(kind)
    order = [5, 0, 3]
    text = "\n".join(f"{n}. {rule_text(model, model.rules[r])}" for n, r in enumerate(order, 1))
    assert model.edit(text) == model.subset(order)


def test_rules_that_print_alike_keep_their_own_numbers():
    model = random_model("scatter")
    twins = [model.rules[0]._replace(consequent=value) for value in (1.00001, 1.00002)]
    model = replace(model, rules=twins)
    assert model.edit(str(model)) is model


def test_only_the_edited_number_changes():
    model = random_model("scatter")
    rule = next(r for r in model.rules if isinstance(r.conditions[0], fl.Trapezoid))
    line = re.sub(r"\(from \S+", "(from -7.5", rule_text(model, rule), count=1)
    conditions = (replace(rule.conditions[0], a=-7.5), *rule.conditions[1:])
    assert model.edit(line).rules == (rule._replace(conditions=conditions, share=None),)


def test_a_new_consequent_keeps_the_conditions_and_the_share_of_rows():
    model = random_model("scatter")
    rule = model.rules[0]
    line = rule_text(model, rule).replace(
        f"is {number_text(rule.consequent[0])} WITH", "is -1 WITH"
    )
    assert model.edit(line).rules == (rule._replace(consequent=(-1.0,)),)


def test_a_moved_label_leaves_the_other_edges_exact():
    model = random_model("runs")
    cores = model.partitions[ODD[0]].cores
    text = re.sub(rf"({ODD[0]}: \S+ up to )[^;]+", r"\g<1>-9", str(model))
    edited = model.edit(text)
    np.testing.assert_array_equal(edited.partitions[ODD[0]].cores[1:], cores[1:])
    assert edited.partitions[ODD[0]].cores[0, 1] == edited.schema[ODD[0]].low == -9
    assert [r.consequent for r in edited.rules] == [r.consequent for r in model.rules]


def test_a_new_output_label_brings_its_own_number(learnt):
    first = learnt.rules[0]
    other = next(rule for rule in learnt.rules if rule.labels != first.labels)
    old, new = (learnt.partitions["out"].names[rule.labels[0]] for rule in (first, other))
    edited = learnt.edit(rule_text(learnt, first).replace(f"out is {old}", f"out is {new}"))
    assert edited.rules[0].consequent == pytest.approx(other.consequent)


def test_moved_output_labels_move_the_consequents():
    model = fl.parse_model("IF anything THEN y is big\nELSE y is 0\ny: small at 0; big at 6")
    edited = model.edit(str(model).replace("from 6", "from 9"))
    assert (model.rules[0].consequent, edited.rules[0].consequent) == ((4.0,), (6.0,))


def test_a_number_that_contradicts_its_label_is_refused():
    model = fl.parse_model("IF anything THEN y is big\nELSE y is 0\ny: small at 0; big at 6")
    with pytest.raises(ModelError, match="Line 1: -3 is not 'big'"):
        model.edit(str(model).replace("(4)", "(-3)"))


def test_a_rule_can_bring_in_an_unused_column():
    model = fl.parse_model("IF colour is red THEN out is 9", *mixed_table())
    edited = model.edit(f"{model}\nIF in0 is big THEN out is 1\nin0: small up to 0.2; big from 0.4")
    assert edited.predict(pd.DataFrame({"in0": [0.5], "colour": ["red"]})) == 5


def test_an_edited_model_drops_the_scores_of_the_old_one(learnt):
    edited = learnt.edit(rule_text(learnt, learnt.rules[0]))
    assert learnt.scores and not edited.scores
    assert edited.provenance == {**learnt.provenance, "edited": True}
