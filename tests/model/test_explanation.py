from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import fuzzylab as fl
from fuzzylab.explain import votes
from fuzzylab.model.words import percent_text
from fuzzylab.report import explanation
from tests import plain
from tests.handmade import KINDS, random_model, random_rows, random_targets

FAN = fl.parse_model(
    """IF heat is cold THEN speed is -10
       IF heat is hot AND room is one of {hall, lab} THEN speed is 80 WITH weight 3
       ELSE speed is 20
       heat: cold 0 to 10; hot 20 to 40"""
)


@pytest.mark.parametrize("kind", KINDS)
def test_contributions_add_up_to_the_prediction(kind, monkeypatch):
    monkeypatch.setattr(votes, "_CELLS_AT_ONCE", 200)
    model = random_model(kind)
    X = random_rows(model, 100, beyond=0.2)
    X.iloc[::7, 0] = np.nan
    explained = model.explain(X)
    totals = explained.to_frame().groupby("row").sum(numeric_only=True)
    np.testing.assert_allclose(totals.filter(regex="^contribution").T, model.outputs(X), 0, 1e-13)
    np.testing.assert_allclose(totals["share"], 1, 0, 1e-14)
    np.testing.assert_array_equal([row.prediction for row in explained], model.predict(X))
    floor = 0 if kind == "first order" else 1e-12  # a Gaussian has no foot to round
    for row, strengths in zip(explained, plain.firing(model, X), strict=True):
        fired = {rule.number: rule.strength for rule in row.rules if rule.number > 0}
        assert fired == pytest.approx({r + 1: h for r, h in enumerate(strengths) if h > floor})


def test_a_row_reads_as_its_rules():
    assert str(FAN.explain(pd.DataFrame({"heat": [15], "room": ["lab"]}, index=["noon"]))) == (
        "Row noon: speed is 57.5\n"
        "  Given heat = 15; room = lab.\n"
        "  match  share   adds  rule\n"
        "    50%    75%  60.00  2. IF heat is hot AND room is one of {hall, lab} THEN speed is 80 "
        "WITH weight 3\n"
        "    50%    25%  -2.50  1. IF heat is cold THEN speed is -10"
    )


def test_gaps_ranges_new_categories_and_else_are_noted():
    X = pd.DataFrame({"heat": [5, None, -3, 40.0001], "room": ["lab", None, "lab", "attic"]})
    assert [row.notes for row in FAN.explain(X)] == [
        (),
        ("heat is missing, and counts as 20.", "room is missing, and counts as hall."),
        ("heat is -3, below the model's range, and counts as 0.",),
        (
            "heat is 40.0001, above the model's range, and counts as 40.",
            "room is attic, a new category that matches no condition.",
            "No rule fires, so ELSE decides.",
        ),
    ]


def test_a_row_keeps_the_values_that_it_was_given():
    X = pd.DataFrame({"heat": [5.0, None, 50.0], "room": ["lab", "hall", "attic"]})
    explained = FAN.explain(X)
    X.loc[0, "heat"] = 30.0
    assert explained[1].inputs == {"heat": None, "room": "hall"}
    assert [row.story.given for row in explained[:2]] == [
        "Given heat = 5.",
        "Given heat = missing; room = hall.",
    ]
    assert explained[2].inputs["room"] == "attic"


@pytest.mark.parametrize("kind", KINDS)
def test_rows_read_the_same_alone_as_in_bulk(kind, monkeypatch):
    monkeypatch.setattr(explanation, "_ROWS_A_PART", (7, 7))
    model = random_model(kind)
    X = random_rows(model, 20, beyond=0.2)
    alone = [model.explain(X.iloc[[row]])[0] for row in range(len(X))]
    assert [row.rules for row in model.explain(X)] == [row.rules for row in alone]
    assert str(model.explain(X)) == "\n\n".join(map(str, alone))
    for row in alone:
        shares = [percent_text(rule.share) for rule in row.rules if rule.share]
        assert model.adds_up or row.table()["share"].tolist() == shares


def test_say_averages_shares():
    X = pd.DataFrame({"heat": [5, 15, 30, 30], "room": ["lab", "lab", "lab", "attic"]})
    say = votes.mean_shares(FAN, FAN.rows(X))
    assert say.tolist() == [1 / 4, 1.25 / 4, 1.75 / 4]


def test_only_the_strongest_rule_of_a_class_has_a_share():
    model = fl.parse_model(
        """IF anything THEN y is a WITH weight 0.3
           IF anything THEN y is a WITH weight 0.3
           IF anything THEN y is b WITH weight 0.5
           ELSE y is a
           Conditions join by product, and rules by single winner."""
    )
    (row,) = model.explain(pd.DataFrame({"x": [1]}))
    assert [rule.number for rule in row.rules] == [3, 1, 2]
    assert [rule.share for rule in row.rules] == pytest.approx([5 / 8, 3 / 8, 0])
    assert "Outvoted by a stronger rule for the same class: 1 rule." in str(row)


@pytest.mark.parametrize("kind", ["runs", "winner"])
def test_rows_may_come_in_any_form(kind):
    model = random_model(kind)
    X = random_rows(model, 12)
    expected = [row.rules for row in model.explain(X)]
    for rows in (X.to_numpy(), X.iloc[:, ::-1], model.encode(X)):
        assert [row.rules for row in model.explain(rows)] == expected
    assert model.explain(X.iloc[3])[0].rules == expected[3]
    assert model.explain(X.head(0)).to_frame().empty
    assert repr(model.explain(X)).endswith("... and 2 more rows")


def test_importance_follows_the_effect_on_the_prediction():
    effects = {"strong": 3, "weak": 1, "idle": 0}
    rules = [
        f"IF {name} is {label} THEN y is {effect * sign}"
        for name, effect in effects.items()
        for label, sign in (("low", -1), ("high", 1))
    ]
    X = pd.DataFrame(np.random.default_rng(0).random((500, 4)), columns=[*effects, "unused"])
    model = fl.parse_model("\n".join(rules), X, range(500), partitions=dict.fromkeys(effects, 2))
    shares = model.importance(X)
    assert shares.to_dict() == pytest.approx({"strong": 0.75, "weak": 0.25, "idle": 0}, abs=0.02)
    assert shares.equals(model.importance(X.to_numpy()))
    assert replace(model, rules=[]).importance(X).empty


def test_scores_agree_with_scikit_learn():
    for kind, measures in {
        "runs": {
            "RMSE": metrics.root_mean_squared_error,
            "MAE": metrics.mean_absolute_error,
            "R²": metrics.r2_score,
        },
        "classes": {
            "accuracy": metrics.accuracy_score,
            "macro F1": lambda *pair: metrics.f1_score(*pair, average="macro"),
        },
    }.items():
        model = random_model(kind)
        X = random_rows(model)
        y = random_targets(model, X)
        expected = {name: measure(y, model.predict(X)) for name, measure in measures.items()}
        if kind == "classes":
            chances = pd.DataFrame(model.predict_proba(X), columns=model.classes)
            expected["log loss"] = metrics.log_loss(y, chances.sort_index(axis=1))
        assert model.score(X, y) == pytest.approx(expected)


def test_two_classes_are_explained_by_the_odds_that_the_rules_name():
    model = fl.parse_model(
        """Start with y at bad (50%), good (50%).
        IF x is high THEN odds of good x 0.25
        IF x is missing THEN odds of good x 3
        IF anything THEN odds of bad x 2
        x: low up to 0; high from 10"""
    )
    assert str(model.explain(pd.DataFrame({"x": [np.nan]}))).splitlines() == [
        "Row 0: y is bad, with probability 57%",
        "  Given x = missing.",
        "  match   odds    adds  rule",
        "             1   50.0%  Start with y at bad (50%), good (50%).",
        "   100%    x 3  +27.3%  2. IF x is missing THEN odds of good x 3",
        "   100%  x 0.5  -17.2%  3. IF anything THEN odds of bad x 2",
        "    50%  x 0.5  -17.2%  1. IF x is high THEN odds of good x 0.25",
        "          0.75   42.9%  In all: the probability of good.",
        "  x is missing, and counts as 5 where a rule asks for its value.",
    ]
