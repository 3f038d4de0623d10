"""A sum that loses rules is fitted anew."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

import fuzzylab as fl
from fuzzylab.cli import summary
from fuzzylab.kit import log_loss, refitted_sum
from tests.pruning.models import random_case
from tests.pruning.test_selection import METHODS


def case(kind, seed=0):
    model, X, y = random_case("two outputs" if kind == "sums" else kind, seed=seed)
    if kind == "sums":
        model = replace(model, combination="sum")
    rules = [  # some effects are 0
        rule._replace(consequent=np.multiply(rule.consequent, np.arange(len(model.default)) != r))
        for r, rule in enumerate(model.rules)
    ]
    return replace(model, rules=rules), X, y


def assert_true_to_its_rows(model):
    for rule in model.rules:
        lifts = np.subtract(rule.observed.means, model.observed.means)
        assert any(rule.consequent)
        assert (np.multiply(rule.consequent, lifts) >= 0).all()


@pytest.mark.parametrize("kind", ["sum", "sums", "odds"])
@pytest.mark.parametrize("method", METHODS)
def test_selection_refits_a_sum_by_default(method, kind):
    model, X, y = case(kind)
    front = fl.select_rules(model, X, y, method, max_rules=6)
    for member in (*front, pickle.loads(pickle.dumps(front)).best(max_rules=0)):
        assert_true_to_its_rows(member)
        assert member.adds_up
        assert member.scores.get("rules", 0) == member.n_rules
        for rule, was in zip(member.rules, member.provenance["kept_rules"], strict=True):
            assert not np.any(np.array(rule.consequent)[np.equal(model.rules[was].consequent, 0)])
        if kind == "odds" or not member.rules:
            np.testing.assert_allclose(member.outputs(X).mean(1), member.observed.means, 1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["sum", "odds"])
def test_no_other_effects_of_these_signs_fit_better(kind, seed):
    model, X, y = case(kind, seed)
    if kind == "sum":  # without a range the loss has one minimum
        outputs = (replace(model.schema.outputs[0], open_ended=True),)
        model = replace(model, schema=replace(model.schema, outputs=outputs))
    data = model.encode(X, y, sample_weight=np.linspace(0.5, 2, len(X)))
    design = np.c_[np.ones(len(X)), model.firing(X) * model.definition.weights]
    lifts = design[:, 1:].T @ ((data.targets.T - data.baseline) * data.weights[:, None])
    old = model.definition.consequents
    signs, old = np.sign(lifts) * (old * lifts > 0), np.where(old * lifts > 0, old, 0)
    pull = 0.25 if kind == "odds" else 0.01

    def loss(flat):
        table = flat.reshape(len(design.T), -1)
        scores = (design @ table).T
        if kind == "odds":
            chances = np.exp(scores) / np.exp(scores).sum(axis=0)
            error = log_loss(chances, data.y, data.weights) * len(X)
        else:
            error = (scores[0] - data.y) ** 2 @ data.weights / 2
        return error + pull / 2 * ((table[1:] - old) ** 2).sum()

    ends = {1: (0, None), -1: (None, 0), 0: (0, 0)}
    bounds = [(None, None)] * old.shape[1] + [ends[sign] for sign in signs.ravel()]
    least = optimize.minimize(loss, np.zeros(len(bounds)), bounds=bounds, tol=1e-12).fun
    fitted, stay = refitted_sum(model, data)
    effects = np.zeros_like(old)
    effects[stay] = fitted.definition.consequents
    assert loss(np.r_[fitted.default, effects.ravel()]) == pytest.approx(least, rel=1e-6)


def test_a_rule_that_only_cancels_another_leaves():
    X = pd.DataFrame({"x": np.linspace(0, 1, 50)})
    text = (
        "IF x is at least medium THEN add 5\nIF x is high THEN subtract 1\nIF anything THEN add 1"
    )
    model = fl.parse_model(text, X, X["x"].rename("y"), partitions={"x": 3})
    fitted, stay = refitted_sum(
        model, model.encode(X, np.minimum(X["x"], 1.2 - X["x"]) + X["x"] / 2)
    )
    assert stay == [0]
    assert fitted.rules[0].consequent[0] > 0


def test_rows_that_leave_nothing_to_fit_give_the_start_alone():
    for kind in ("sum", "odds"):
        model, X, y = case(kind)
        (member,) = fl.select_rules(model, X[:3], [y[0]] * 3)
        assert member.n_rules == 0
        assert member.predict(X[:1]) == (pytest.approx(y[0]) if kind == "sum" else y[0])


def test_a_search_on_a_sample_ends_with_a_fit_of_all_rows():
    model, X, y = case("odds")
    options = {"search_rows": 30, "objectives": ("log_loss", "rules", "cofiring")}
    for member in fl.select_rules(model, X, y, evaluations=100, **options):
        assert_true_to_its_rows(member)
        assert member.scores["log_loss"] == pytest.approx(member.score(X, y)["log loss"])


def test_the_front_of_classes_names_its_estimate():
    model, X, y = case("odds")
    front = fl.select_rules(model, X, y)
    assert front.objectives == ("log_loss", "rules")
    printed = summary.of_front(front, front.best(), (X, y), (X, y))
    assert "estimated unseen log loss  held-out log loss  held-out accuracy" in printed
    assert fl.select_rules(model, X, y, objectives=("f_score", "rules")).objectives[0] == "f_score"


@pytest.mark.parametrize("kind", ["sum", "odds"])
def test_the_constant_beside_sums_is_a_sum_and_so_is_a_cut(kind):
    model, X, y = case(kind)
    noise = y.sample(frac=1, random_state=0).to_numpy()
    options = {"model": model, "allow_constant": True, "pick_tolerance": 10, "refit": False}
    front = fl.evolve(fl.build_toolbox("rule_subset", X, noise, evaluations=60, **options))
    assert (front[0].n_rules, front[0].combination) == (0, "sum")
    np.testing.assert_allclose(front[0].fallback, front[0].observed.means)

    learner = fl.Algorithm(rule_learner=lambda *_: model, objectives="mse", ranking="ols")
    whole = fl.evolve(fl.build_toolbox(learner, model.encode(X, y)))
    assert_true_to_its_rows(pickle.loads(pickle.dumps(whole)).best(max_rules=3))
    np.testing.assert_allclose(whole.best(max_rules=0).fallback, whole[0].observed.means)
