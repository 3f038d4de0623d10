"""An algorithm that searches nothing."""

import numpy as np
import pytest

import fuzzylab as fl
from tests.search.test_toolbox import X, y

wang_mendel = fl.registry.get("rule_learner", "wang_mendel")


@pytest.mark.parametrize("max_rules", [None, 5])
def test_the_learner_is_called_once_and_no_individual_is_made(monkeypatch, max_rules):
    calls = []

    def learner(data, grid):
        calls.append(grid)
        return wang_mendel(data, grid)

    monkeypatch.delattr(fl.Individual, "__init__")
    toolbox = fl.build_toolbox("wang_mendel", X, y, rule_learner=learner, max_rules=max_rules)
    front = fl.evolve(toolbox)
    (model,) = front
    error = pytest.approx(np.mean((model.predict(X) - y) ** 2))
    assert len(calls) == 1
    assert list(front.logbook) == [
        {"gen": 0, "evaluations": 1, "mse": error, "rules": model.n_rules}
    ]
    assert "loop" not in front.provenance["parts"]


@pytest.mark.parametrize("algorithm", ["wang_mendel", "fasart"])
def test_its_toolbox_gives_the_same_model_by_hand(algorithm):
    toolbox = fl.build_toolbox(algorithm, X, y)
    (model,), (individual,) = fl.evolve(toolbox), toolbox.population(1)
    assert toolbox.decode(individual) == model
    assert toolbox.evaluate(individual) == (model.scores["mse"], model.n_rules)


def test_what_is_registered_still_runs():
    toolbox = fl.build_toolbox("wang_mendel", X, y)
    toolbox.register("evaluate", lambda individual: (7.0, 3.0))
    toolbox.register("decode", lambda individual, f=toolbox.decode: f(individual).subset(range(3)))
    (model,) = fl.evolve(toolbox)
    assert (model.n_rules, model.scores["mse"]) == (3, 7)
