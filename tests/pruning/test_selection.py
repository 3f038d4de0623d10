import pickle
import random

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.posthoc.selection import resolve_selector
from tests.pruning.models import KINDS, random_case, squared_error

METHODS = ["spea2", "gap", "threshold", "forward", "backward", "subgroups"]


def select(model, X, y, method, **options):
    budget = {"evaluations": 200} if method == "spea2" else {}
    return fl.select_rules(model, X, y, method, **budget | options)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", METHODS)
def test_every_selector_gives_a_front_of_unchanged_rules(method, kind):
    model, X, y = random_case(kind)
    front = select(model, X, y, method, max_rules=6, refit=False if model.adds_up else None)
    assert isinstance(front, fl.Front)
    assert front.best() in front
    for member in front:
        assert 1 <= member.n_rules <= 6
        assert member == model.subset(member.provenance["kept_rules"])
        assert member.provenance["selector"] == method


@pytest.mark.parametrize("refit", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_the_reported_error_includes_uncovered_rows(method, refit, tmp_path):
    model, X, y = random_case()
    front = select(model, X, y, method, refit=refit)
    assert not front[0].covered(X).all()
    for member in front:
        assert member.scores["mse"] == pytest.approx(squared_error(member, X, y), rel=1e-12)
    front.best().save(tmp_path / "model.json")
    assert fl.load_model(tmp_path / "model.json") == front.best()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_rules", [0, 1])
def test_a_model_with_one_rule_or_none_comes_back(method, n_rules):
    model, X, y = random_case(n_rules=n_rules)
    assert list(select(model, X, y, method)) == [model]


@pytest.mark.parametrize("method", METHODS)
def test_twins_a_constant_target_and_two_rows(method):
    model, X, _ = random_case()
    twins = model.subset([*range(14), *range(14)])
    for member in select(twins, X[:2], [1.0, 1.0], method):
        kept = member.provenance["kept_rules"]
        assert len(set(kept)) == member.n_rules
        assert member == twins.subset(kept)


def test_the_seed_alone_decides():
    model, X, y = random_case(n_rules=40)
    options = {"greedy": False, "objectives": ("mse", "conditions", "rel_ra")}
    state = random.getstate()
    first = select(model, X, y, "spea2", random_state=1, **options)
    assert random.getstate() == state
    assert list(first) == list(select(model, X, y, "spea2", random_state=1, n_jobs=2, **options))
    assert list(first) != list(select(model, X, y, "spea2", random_state=2, **options))


@pytest.mark.parametrize("method", ["spea2", "forward"])
def test_the_units_of_one_of_two_outputs_change_nothing(method):
    _, X, y = random_case("two outputs")
    kept = []
    for targets in (y, y * [1, 1024]):
        model = fl.FuzzyRegressor("wang_mendel").fit(X, targets).model_
        front = select(model, X, targets, method, measure="ols")
        kept.append([member.provenance["kept_rules"] for member in front])
    assert kept[0] == kept[1]


@pytest.mark.parametrize("method", ["spea2", "forward", "backward", "subgroups"])
def test_the_pick_keeps_a_rare_class_that_costs_some_wrong_rows(method):
    X = pd.DataFrame({"a": np.linspace(0, 1, 200)})
    y = pd.Series("common", X.index, name="y").mask(X.index.isin(range(182, 200, 3)), "rare")
    text = "IF a is low THEN y is common\nIF a is high THEN y is rare"
    model = fl.parse_model(text, X, y, partitions={"a": fl.Partition([0.85, 0.95])})
    assert "rare" in select(model, X, y, method).best().predict(X)


def by_position(P, y):
    return np.arange(P.shape[1], dtype=float)


@pytest.mark.parametrize(
    ("method", "options"),
    [("forward", {}), ("spea2", {"evaluations": 100, "objectives": ["mse", "rel_rb"]})],
)
def test_a_resolved_selector_needs_no_registry(method, options):
    model, X, y = random_case()
    with fl.registry.temporary():
        fl.registry.register("relevance", "mine", by_position)
        sent = pickle.dumps(resolve_selector(method, "regression", options | {"measure": "mine"}))
        expected = fl.select_rules(model, X, y, method, measure="mine", **options)
    assert list(fl.select_rules(model, X, y, pickle.loads(sent))) == list(expected)


def test_a_function_is_a_selector():
    def last(model, data, *, count=1):
        member = model.subset(range(model.n_rules)[-count:])
        return fl.Front([member.annotated({"estimated_error": 0}, {})], [], [])

    model, X, y = random_case()
    assert fl.select_rules(model, X, y, last, count=2)[0].provenance["kept_rules"] == [12, 13]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "spea"}, "Did you mean 'spea2'"),
        ({"method": "forward", "tolerence": 1}, "Did you mean 'tolerance'"),
        ({"method": "forward", "tolerance": -1}, "tolerance must be"),
        ({"method": "gap", "max_rules": 0}, "max_rules must be"),
        ({"evalutions": 5}, "Did you mean 'evaluations'"),
        ({"measure": "svdd"}, "Did you mean 'svd'"),
        ({"method": lambda model, data: [model]}, "must give a Front"),
        ({"y": None}, "needs the target"),
    ],
)
def test_mistakes_are_named(options, cause):
    model, X, y = random_case()
    with pytest.raises(ValueError, match=cause):
        fl.select_rules(model, X, **{"y": y} | options)
