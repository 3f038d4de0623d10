"""The built-in parts by hand, and parts that a user writes."""

import pickle
import re
from dataclasses import dataclass, replace
from math import exp

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fuzzylab as fl
from fuzzylab.errors import ModelError, PluginError
from fuzzylab.reporting import model_report
from tests.handmade import random_model, random_rows
from tests.tables import numeric_table

LABELS = "\nx: low up to 0; high from 10"
SCORECARD = (
    "Start with y at 35.8.\n"
    "1. IF x is high AND z is not missing THEN add 14.2\n"
    "2. IF x is low THEN subtract 3\n"
    "\n"
    "Labels (each fades into the next between these values):\n"
    "  x: low up to 0; high from 10\n"
    "\n"
    "Conditions join by minimum, and rules by their sum.\n"
    "y stays between 0 and 47.5."
)
ODDS = "Start with c at good (70%), bad (30%).\nIF x is high THEN odds of good x 3.1" + LABELS


@dataclass(frozen=True)
class Bell(fl.Condition):
    centre: float
    width: float

    form = "around {centre} (width {width})"

    def degree(self, x, domain):
        return 1 / (1 + ((x - self.centre) / self.width) ** 2)


@dataclass(frozen=True)
class Wave(fl.Consequent):
    height: float
    of: str

    form = "{height} * sin({of})"

    def value(self, inputs, domain):
        return self.height * np.sin(inputs[self.of])


class Strongest(fl.Combination):
    def shares(self, fired):
        is_top = (fired.pulls == fired.pulls.max(axis=0)) & fired.covered
        return is_top / is_top.sum(axis=0).clip(1)


@pytest.fixture(autouse=True)
def apart():
    with fl.registry.temporary():
        yield


def test_a_first_order_model_without_a_table_clips_nothing():
    model = fl.parse_model(
        "IF x is near 5 (sd 2) THEN y is 3 + 2 * x - 0.5 * z\n"
        "IF z is missing THEN y is 7\nELSE y is 0"
    )
    X = pd.DataFrame({"x": [6, 20, 9], "z": [4, -100, None]})
    assert_allclose(model.firing(X), [[exp(-1 / 8), 0], [exp(-225 / 8), 0], [exp(-2), 1]])
    assert_allclose(model.predict(X), [13, 93, (exp(-2) * 21 + 7) / (exp(-2) + 1)])
    assert (model.variables, model.n_labels) == (("x", "z"), 1)


@pytest.mark.parametrize(
    ("written", "linear", "printed"),
    [
        ("3+2*x-z", fl.Linear(3, {"x": 2, "z": -1}), "3 + 2 * x - 1 * z"),
        ("-2e-7 * x", fl.Linear(0, {"x": -2e-7}), "-2e-07 * x"),
        ("x", fl.Linear(0, {"x": 1}), "1 * x"),
        ('2 * "a-b" + 1 + 3 * c d', fl.Linear(1, {"a-b": 2, "c d": 3}), '1 + 2 * "a-b" + 3 * c d'),
    ],
)
def test_a_formula_is_read_as_people_write_it(written, linear, printed):
    model = fl.parse_model(f"IF x is low THEN y is {written}\nELSE y is 0{LABELS}")
    assert model.rules[0].consequent == (linear,)
    assert f"THEN y is {printed}\n" in str(model)


def test_a_category_that_is_called_missing_is_no_gap():
    X, y = pd.DataFrame({"c": ["missing", "here", None, "here"] * 5}), np.arange(20.0)
    model = fl.parse_model("IF c is missing THEN y is 1\nIF c is missing (a gap) THEN y is 2", X, y)
    assert model.conditions == (fl.OneOf("c", ("missing",)), fl.Missing("c"))
    assert model.firing(X[:3]).tolist() == [[1, 0], [0, 0], [0, 1]]
    assert fl.parse_model(str(model), X, y) == model


def test_conditions_of_two_kinds_are_never_equal():
    assert len({fl.Labels("x", 1, 2), fl.Gaussian("x", 1, 2), Bell("x", 1, 2)}) == 3


def test_rules_add_up_to_a_limit_and_say_so():
    model, X = fl.parse_model(SCORECARD), pd.DataFrame({"x": [5, 10, 10], "z": [1, 1, None]})
    assert str(model) == SCORECARD
    assert_allclose(model.predict(X), [35.8 + 7.1 - 1.5, 47.5, 35.8])
    assert str(model.explain(X)[1]) == (
        "Row 1: y is 47.5\n"
        "  Given x = 10; z = 1.\n"
        "  match    adds  rule\n"
        "          35.80  Start with y at 35.8.\n"
        "   100%  +14.20  1. IF x is high AND z is not missing THEN add 14.2\n"
        "          -2.50  y stays between 0 and 47.5.\n"
        "          47.50  In all: the prediction of y."
    )
    assert model.edit(SCORECARD.replace("47.5", "60")).predict(X)[1] == pytest.approx(50)


def test_a_class_rule_multiplies_the_odds_as_far_as_it_fires():
    model, X = fl.parse_model(ODDS), pd.DataFrame({"x": [0, 5, 10]})
    bad, good = model.predict_proba(X).T
    assert_allclose(good / bad, 7 / 3 * 3.1 ** np.array([0, 0.5, 1]))
    start, rule = model.explain(X)[2].rules
    assert_allclose([start.contribution[1], rule.contribution[1]], [0.7, good[2] - 0.7])


def test_twin_rules_contribute_alike_and_opposed_ones_cancel():
    opposed = fl.parse_model(ODDS + "\nIF x is high THEN odds of bad x 3.1")
    X = pd.DataFrame({"x": [10]})
    _, first, second = opposed.explain(X)[0].rules
    assert abs(first.contribution[1]) == pytest.approx(0.7 * 0.3 * np.log(3.1))
    assert_allclose(first.contribution, np.negative(second.contribution))
    _, first, second = opposed.subset([0, 0]).explain(X)[0].rules
    assert first.contribution == second.contribution


def test_a_table_gives_the_start():
    X = pd.DataFrame({"x": np.arange(10.0)})
    model = fl.parse_model("IF x is high THEN odds of 1 x 2" + LABELS, X, [0] * 8 + [1] * 2)
    assert_allclose(model.predict_proba(X[:1]), [[0.8, 0.2]])
    assert fl.parse_model("IF x is high THEN add 2" + LABELS, X, X["x"] * 1.5).default == (6.75,)


def test_the_centre_of_gravity_by_hand():
    model = fl.parse_model(
        "IF x is low THEN y is cold\nIF x is high THEN y is hot\nELSE y is 0\n"
        "y: cold at 0; hot at 6\n"
        "Conditions join by minimum, and rules by centre of gravity." + LABELS
    )
    # At x = 2.5 the outline is 0.75 up to y = 1.5, falls to 0.25 at 4.5, and stays there.
    area, moment = 1.125 + 1.5 + 0.375, 1.125 * 0.75 + 1.5 * 2.75 + 0.375 * 5.25
    assert_allclose(model.predict([[0], [2.5], [5], [10]]), [2, moment / area, 3, 4])
    assert "y: cold at 0; hot at 6" in str(model)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("first order", r"\(sd \S+\)", "(sd 1.5)"),
        ("first order", r"([-+]) \S+ \*", r"\1 1.5 *"),
        ("sums", r"add \S+", "add 1.5"),
        ("odds", r" x \S+,", " x 1.5,"),
    ],
)
def test_an_edit_changes_one_number_of_the_file(kind, old, new):
    model = random_model(kind)
    edited = model.edit(re.sub(old, new, str(model), count=1))
    before, after = (re.findall(r"-?\d+\.\d+", repr(each.rules)) for each in (model, edited))
    assert sum(a != b for a, b in zip(before, after, strict=True)) == 1
    assert edited.default == model.default


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("IF x is near 5 (sd 0) THEN y is 1\nELSE y is 0", "Line 1: The sd on 'x' must be pos"),
        ("IF x is low THEN y is 1\nELSE y is 2 * x", "Line 2: ELSE, and the start, must be the"),
        ("IF x is low THEN y is 2 * c\nIF c is one of {a} THEN y is 1\nELSE y is 0", "categories"),
        ("IF x is low THEN add 1", "Add a line 'Start at"),
        ("Start at 1.\nIF x is low THEN subtract 2 * x", "Line 2: .*'subtract NUMBER'"),
        ("Start with y at 1 and z at 2.\nIF x is low THEN add 1", "Line 2: Name the output"),
        ("Start at 1.\nConditions join by min, and rules by mean.", "for rules that add up"),
        ("Start at a (50%), b (50%).\nIF x is low THEN y is a", "Write: THEN odds of CLASS x 2"),
        ("Start at a (100%).\nIF x is low THEN odds of b x 2", "each class a chance above 0"),
        ("Start at a (50%), b (50%).\nIF x is low THEN odds of b x 0", "must be above 0"),
        ("Start at 1.\ny stays between 5 and 2.", "Line 2: A range runs from low to high"),
        ("ELSE y is 1\nConditions join by einstein, and rules by sum.", "No t_norm is called"),
        (
            "IF x is low THEN y is 1\nELSE y is 0\n"
            "Conditions join by minimum, and rules by center of gravity.",
            "Did you mean 'centre of gravity'",
        ),
        (
            "IF x is low THEN y is 1\nELSE y is 0\n"
            "Conditions join by minimum, and rules by centre of gravity.",
            "Rule 1: The centre of gravity needs a label",
        ),
    ],
)
def test_a_mistake_in_the_new_forms_is_named(text, message):
    with pytest.raises(ModelError, match=message):
        fl.parse_model(text + LABELS)


def test_a_users_t_norm_is_used_printed_parsed_and_saved(tmp_path):
    fl.registry.register("t_norm", "einstein", lambda a, b: a * b / (2 - a - b + a * b))
    plain = random_model("runs")
    model, X = replace(plain, t_norm="einstein"), random_rows(plain)
    halves = [[r._replace(conditions=r.conditions[k::2]) for r in plain.rules] for k in (0, 1)]
    a, b = (replace(plain, rules=rules).firing(X) for rules in halves)
    assert_allclose(model.firing(X), a * b / (1 + (1 - a) * (1 - b)))
    assert fl.parse_model(str(model)).t_norm == "einstein"
    model.save(tmp_path / "model.json")
    for copy in (fl.load_model(tmp_path), pickle.loads(pickle.dumps(model))):
        assert copy.outputs(X).tobytes() == model.outputs(X).tobytes()


@pytest.mark.parametrize(
    ("t_norm", "message"),
    [
        (lambda a, b: min(a, b), "failed.*use np.minimum"),
        (lambda a, b: a + b, "outside 0 to 1"),
        (lambda a, b: a * b / (a + b - a * b), "divided 0 by 0"),
    ],
)
def test_a_faulty_t_norm_is_named(t_norm, message):
    fl.registry.register("t_norm", "mine", t_norm)
    model = replace(random_model("runs"), t_norm="mine")
    with pytest.raises(PluginError, match=f"t_norm 'mine'.*{message}"):
        model.predict(random_rows(model))


def test_a_users_parts_work_everywhere(tmp_path):
    for kind, part in {"condition": Bell, "consequent": Wave, "combination": Strongest}.items():
        fl.testing.check_component(kind, part)
        fl.registry.register(kind, part.__name__.lower(), part)
    X, y = numeric_table()
    text = (
        "1. IF in0 is around 0.2 (width 0.1) THEN out is 2 * sin(in1)\n"
        "2. IF in0 is around 0.8 (width 0.3) THEN out is 4\n"
        "   ELSE out is 2\n\n"
        "Conditions join by minimum, and rules by strongest."
    )
    model = fl.parse_model(text, X, y)
    is_first = abs(X["in0"] - 0.2) / 0.1 < abs(X["in0"] - 0.8) / 0.3
    assert_allclose(model.predict(X), np.where(is_first, 2 * np.sin(X["in1"]), 4))
    assert re.sub(r"  \[.*]", "", str(model)) == text
    assert model.edit(text.replace("0.8", "0.7")).conditions[1] == Bell("in0", 0.7, 0.3)
    model.save(tmp_path / "model.json")
    assert fl.load_model(tmp_path) == model
    assert "around 0.2 (width 0.1)" in model_report(model, (X, y))
    assert "around 0.2 (width 0.1)" in fl.export(model, "latex")
    assert set(model.importance(X).index) == {"in0", "in1"}
    assert (fl.relevance(model, X, y) > 0).all()
    assert np.isfinite(list(fl.interpretability(model, X).values())).all()
    assert fl.select_rules(model, X, y, evaluations=100)[-1].n_rules == 2
    first, second = model.rules
    for changes, part in (
        ({}, "combination 'strongest'"),
        ({"combination": "mean"}, "condition 'bell', as in 'in0 is around 0.2"),
        (
            {"combination": "mean", "rules": [first._replace(conditions=()), second][:1]},
            "consequent 'wave'",
        ),
    ):
        for format in ("fll", "fis"):
            with pytest.raises(ModelError, match=f"cannot express the {part}"):
                fl.export(replace(model, **changes), format)


def test_a_part_without_a_name_predicts_and_says_how_to_get_one(tmp_path):
    model = replace(fl.parse_model(SCORECARD), rules=[fl.Rule([Bell("x", 5, 2)], 4)])
    assert model.predict([[7, 0]]) == pytest.approx(37.8)
    for needs_a_name in (lambda: model.save(tmp_path / "m.json"), lambda: model.edit(str(model))):
        with pytest.raises(ModelError, match=r"register\('condition', 'bell', Bell\)"):
            needs_a_name()


def test_a_subclass_of_a_built_in_does_not_get_its_kernel():
    @dataclass(frozen=True)
    class Very(fl.Labels):
        def degree(self, x, domain):
            return super().degree(x, domain) ** 2

    model = replace(fl.parse_model(SCORECARD), rules=[fl.Rule([Very("x", 1, 1)], 4)])
    assert model.inference.firing(model.rows([[5, 0]])) == 0.25


@pytest.mark.parametrize(
    "manner", [{"t_norm": "lukasiewicz"}, {"combination": "centre_of_gravity"}]
)
def test_grid_rules_take_any_part(manner):
    data = fl.build_toolbox("eglfp", *numeric_table()).run.data
    grid, labels = fl.Grid.uniform(data.schema, 3), np.array([[0, 1, -1], [1, 1, 2], [2, -1, -1]])
    plain, rules = (
        fl.GridRules(grid, data, labels, output_labels=labels[:, :1].copy(), **keywords)
        for keywords in ({}, manner)
    )
    assert_allclose(rules.outputs(data), replace(plain.to_model(), **manner).outputs(data))
    assert not np.allclose(rules.outputs(data), plain.outputs(data))


def test_a_value_among_effects_is_refused_and_not_added():
    with pytest.raises(ModelError, match=r"Line 2: This rule says what .* line 1 adds"):
        fl.parse_model("IF x is low THEN add 3\nIF x is high THEN y is 30\nELSE y is 9" + LABELS)
    with pytest.raises(ModelError, match=r"Line 10: This rule says what .* line 2 adds"):
        fl.parse_model(SCORECARD).edit(SCORECARD + "\nIF x is high THEN y is 30")


def test_a_combination_is_not_asked_for_the_shares_of_no_rules():
    fl.registry.register("combination", "strongest", Strongest)
    model = replace(random_model("runs"), combination="strongest")
    assert model.fallback.tolist() == list(model.default)


def test_a_pickled_model_takes_a_scripts_parts_to_a_process_that_lacks_them():
    with fl.registry.temporary():
        fl.registry.register("t_norm", "einstein", lambda a, b: a * b / (2 - a - b + a * b))
        fl.registry.register("combination", "strongest", Strongest)
        model = replace(random_model("runs"), t_norm="einstein", combination="strongest")
        X, content = random_rows(model), pickle.dumps(model)
    assert pickle.loads(content).outputs(X).tobytes() == model.outputs(X).tobytes()
    fl.registry.register("combination", "strongest", Strongest)  # its name is still free
