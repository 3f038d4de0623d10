"""What is recorded is what ran, and a score is that of the model that carries it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from deap import tools

import fuzzylab as fl
from fuzzylab.errors import ModelError

X = np.random.default_rng(0).random((100, 2))
y = 4 * X[:, 0] + X[:, 1]
wang_mendel = fl.registry.get("rule_learner", "wang_mendel")


def toolbox(algorithm="eglfp", **options):
    return fl.build_toolbox(algorithm, X, y, population_size=8, **options)


def error(model):
    return pytest.approx(np.mean((model.predict(X) - y) ** 2))


def still(individual, *, max_labels=3, population_size=2):
    return (individual,)


def test_a_setting_with_two_values_is_recorded_for_each_part():
    mutate = {"cam": 0.1, still: 0.9, partial(still, max_labels=4): 0.5}
    settings = fl.evolve(fl.build_toolbox("eglfp", X, y, mutate=mutate), 9).provenance["settings"]
    assert {key: value for key, value in settings.items() if key.endswith("max_labels")} == {
        "strong_partitions.max_labels": 7,
        "still.max_labels": 3,
        "still_3.max_labels": 4,
    }
    assert settings["still.population_size"] == 2 != settings["population_size"]
    assert settings["mutation_rates"] == [0.1, 0.9, 0.5]


def test_a_setting_that_is_given_reaches_both_parts_and_is_recorded_once():
    settings = fl.evolve(toolbox(mutate=still, max_labels=5), 9).provenance["settings"]
    assert {k: v for k, v in settings.items() if "max_labels" in k} == {"max_labels": 5}


def test_a_function_that_is_registered_later_is_recorded():
    box = toolbox()
    box.register("parents", tools.selTournament, tournsize=4)
    record = fl.evolve(box, 20).provenance
    assert (record["parts"]["parents"], record["settings"]["tournsize"]) == (["selTournament"], 4)


class Flattering:
    """A rule base whose model has lost half of its rules."""

    def __init__(self, data, grid):
        self.rules = wang_mendel(data, grid)
        self.n_rules, self.outputs = self.rules.n_rules, self.rules.outputs

    def to_model(self):
        return self.rules.to_model().subset(range(0, self.n_rules, 2))


def flattering(data, grid):
    return Flattering(data, grid)


def fickle(data, grid, *, rng):
    return wang_mendel(data.take(rng.integers(data.n_rows, size=9)), grid)


def forgetful(population, search):
    """A loop that changes its members, and keeps their fitness."""
    for individual, other in zip(population, search.newcomers(len(population)), strict=True):
        individual.genome = other.genome
    yield population[::-1]


@pytest.mark.parametrize(
    ("algorithm", "parts"),
    [
        ("eglfp", {"rule_learner": flattering}),
        ("wang_mendel", {"rule_learner": flattering}),
        ("eglfp", {"rule_learner": fickle}),
        ("eglfp", {"loop": forgetful}),
    ],
)
def test_each_model_of_the_front_has_its_own_scores(algorithm, parts):
    for model in fl.evolve(toolbox(algorithm, **parts), 40):
        assert (model.scores["mse"], model.scores["rules"]) == (error(model), model.n_rules)


def test_the_model_of_a_registered_decode_has_its_own_scores():
    box = toolbox()
    box.register("decode", lambda individual, decode=box.decode: decode(individual).subset([0]))
    for model in fl.evolve(box, 40):
        assert model.scores["mse"] == error(model)


class Doubled(fl.FuzzyModel):
    def predict(self, X):
        return 2 * super().predict(X)


@dataclass(frozen=True, repr=False)
class Tagged(fl.FuzzyModel):
    tag: str = "mine"


@pytest.mark.parametrize(("subclass", "own"), [(Doubled, "predict"), (Tagged, "tag")])
def test_a_subclass_never_loses_its_behaviour_in_silence(subclass, own, tmp_path):
    def learner(data, grid):
        plain = wang_mendel(data, grid).to_model()
        return subclass(plain.schema, plain.rules, plain.default, plain.partitions)

    data = toolbox().run.data
    model = learner(data, fl.Grid.uniform(data.schema, 3))
    copies = model.subset([0]), model.observed_on(X, y), model.annotated({}, {})
    assert {type(copy) for copy in copies} == {subclass}
    for refused in (
        partial(model.save, tmp_path / "model.json"),
        partial(fl.export, model, "fll"),
        partial(fl.select_rules, model, X, y),
        partial(fl.evolve, toolbox("wang_mendel", rule_learner=learner)),
        partial(fl.evolve, toolbox(rule_learner=learner), 8),
    ):
        with pytest.raises(ModelError, match=f"A {subclass.__name__} cannot .* own {own} would"):
            refused()
    assert not any(tmp_path.iterdir())


def test_a_selector_need_not_score_its_models_and_none_keeps_the_whole_models_scores():
    def heads(model, data):
        members = [model.subset([0]), replace(model, rules=model.rules[:5]), model.subset(range(9))]
        return fl.Front(members, ("mse", "rules"), (-1, -1))

    whole = fl.evolve(toolbox("wang_mendel", labels=3)).best()
    front = fl.select_rules(whole, X, y, method=heads)
    assert [(m.scores["mse"], m.scores["rules"]) for m in front] == [
        (error(m), size) for m, size in zip(front, (1, 5, 9), strict=True)
    ]
    assert front.best().n_rules == 9
