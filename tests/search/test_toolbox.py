import pickle
import random
from collections import Counter
from copy import deepcopy

import numpy as np
import pytest
from deap import algorithms, base, tools

import fuzzylab as fl
from fuzzylab.errors import PluginError, SettingError
from fuzzylab.search.plan import resolve
from fuzzylab.search.variation import Mutations, chance_of_any
from tests.tables import numeric_table

X, y = numeric_table()


def toolbox_of(**options):
    return fl.build_toolbox("eglfp", X, y, **options)


def max_error(candidate):
    return np.abs(candidate.y - candidate.predictions).max()


def test_it_runs_unchanged_in_deaps_own_loop():
    random.seed(0)
    toolbox, hall = toolbox_of(max_rules=12), tools.ParetoFront()
    first = toolbox.population(20)
    last, _ = algorithms.eaMuPlusLambda(first[:], toolbox, 20, 20, 0.6, 0.4, 15, None, hall, False)
    assert isinstance(toolbox, base.Toolbox)
    assert min(i.fitness.values[0] for i in last) < min(i.fitness.values[0] for i in first)
    for individual in hall:
        model = toolbox.decode(individual)
        error = np.mean((model.predict(X) - y) ** 2)
        assert individual.fitness.values == pytest.approx((error, model.n_rules))
        assert model.n_rules <= 12


def test_a_registered_objective_works_as_a_third():
    with fl.registry.temporary():
        fl.registry.register("objective", "max_error", max_error)
        front = fl.evolve(toolbox_of(objectives=("mse", "rules", "max_error")), 400)
    worst = [np.abs(model.predict(X) - y).max() for model in front]
    np.testing.assert_allclose(front.to_frame()["max_error"], worst)


def test_a_maximised_objective_keeps_its_sign_through_copies():
    toolbox = toolbox_of(objectives=[fl.maximize(lambda candidate: 0.9), "rules"])
    (individual,) = toolbox.population(1)
    individual.fitness.values = toolbox.evaluate(individual)
    for copy in (
        toolbox.clone(individual),
        deepcopy(individual),
        pickle.loads(pickle.dumps(individual)),
    ):
        assert copy.fitness.values[0] == copy.fitness.wvalues[0] == 0.9
        assert copy.genome is not individual.genome


def test_evaluate_and_a_plan_survive_pickling():
    toolbox = toolbox_of(n_jobs=2)
    (individual,) = toolbox.population(1)
    assert pickle.loads(pickle.dumps(toolbox.evaluate))(individual) == toolbox.evaluate(individual)
    with fl.registry.temporary():
        fl.registry.register("objective", "worst", max_error)
        plan = resolve("eglfp", "regression", {"objectives": ["worst", "rules"], "max_labels": 3})
    front = fl.evolve(fl.build_toolbox(pickle.loads(pickle.dumps(plan)), X, y), 100)
    assert front.objectives == ("worst", "rules")
    assert front.provenance["settings"]["max_labels"] == 3


def test_predictions_are_computed_once_and_only_when_asked():
    calls = Counter()

    def learner(data, grid):
        rules = fl.registry.get("rule_learner", "wang_mendel")(data, grid)
        outputs = rules.outputs
        rules.outputs = lambda rows: calls.update(["outputs"]) or outputs(rows)
        rules.firing = lambda rows: calls.update(["firing"])
        return rules

    for objectives, expected in ((["rules"], {}), (["mse", "mae", max_error], {"outputs": 1})):
        toolbox = toolbox_of(rule_learner=learner, objectives=objectives)
        toolbox.evaluate(toolbox.population(1)[0])
        assert calls == expected


def test_each_of_several_mutations_happens_at_its_own_rate():
    rng, rates, seen = np.random.default_rng(0), (0.2, 0.5), Counter()
    mutate = Mutations([lambda text: (text + "a",), lambda text: (text + "b",)], rates, rng)
    seen.update(mutate("")[0] if rng.random() < chance_of_any(rates) else "" for _ in range(20_000))
    shares = {key: count / 20_000 for key, count in seen.items()}
    assert shares == pytest.approx({"": 0.4, "a": 0.1, "b": 0.4, "ab": 0.1}, abs=0.015)


def test_an_objective_that_is_nan_once_is_named():
    values = iter([1.0] * 70 + [np.nan] + [1.0] * 999)

    def flaky(candidate):
        return next(values)

    with pytest.raises(PluginError, match="'flaky' returned nan"):
        fl.evolve(toolbox_of(objectives=("mse", flaky), n_jobs=2), 200)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_lables": 3}, "no setting 'max_lables'. Did you mean 'max_labels'"),
        ({"mutate": "cma"}, "No operator is named 'cma'. Did you mean 'cam'.*cpcx"),
        ({"objectives": ()}, "at least one objective"),
        ({"objectives": 3}, "kind objective"),
        ({"max_rules": 0}, "max_rules must be a whole number"),
        ({"crossover_rate": 2}, "from 0 to 1"),
        ({"mutate": {"cam": -1}}, "rate of the mutation"),
        ({"max_labels": 1}, "max_labels must"),
        ({"random_state": -1}, "random_state"),
        ({"task": "ranking"}, "task='ranking'"),
        ({"preset": "fast"}, "preset='fast'"),
        ({"select": None}, "needs an encoding and select"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(SettingError, match=message):
        toolbox_of(**options)


def test_an_algorithm_says_what_it_cannot_take():
    with pytest.raises(SettingError, match="is for regression, not classification"):
        fl.build_toolbox("wang_mendel", X, y > 2, task="classification")
    with pytest.raises(SettingError, match="cannot take several outputs"):
        fl.build_toolbox(fl.Algorithm("eglfp", multi_output=False), X, np.c_[y, y])


def test_a_one_shot_learner_past_the_rule_limit_learns_from_fewer_rows(monkeypatch):
    monkeypatch.setattr("fuzzylab.search.evaluator.MAX_RULES", 300)
    X = np.random.default_rng(0).random((1000, 12))  # nearly every row has a cell of its own
    with pytest.warns(fl.errors.Notice, match="300 random rows of the 1,000"):
        model = fl.FuzzyRegressor("wang_mendel").fit(X, X[:, 0]).model_
    assert 290 <= model.n_rules <= 300
    monkeypatch.setattr("fuzzylab.search.evaluator.MAX_RULES", 100)
    with pytest.warns(fl.errors.Notice, match="100 random rows"):
        assert fl.FuzzyRegressor("wang_mendel", max_rules=5).fit(X, X[:, 0]).model_.n_rules == 5
