import gc
import weakref
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab.posthoc import indices

MINIMISED = {"rules", "conditions", "variables", "labels", "inconsistency", "cofiring", "rmi"}
MAXIMISED = {"coverage", "normality", "distinguishability", "complementarity", "gm3m"}

_rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "a": [0, 10, *_rng.uniform(0, 10, 598)],
        "b": [0, 1, *_rng.random(598)],
        "colour": _rng.choice(["red", "blue", "green"], 600),
    }
)
Y = pd.Series([0, 4, *_rng.uniform(0, 4, 598)], name="y")
NUMBERS = encode(X, Y, "regression").schema
CLASSES = encode(X, Y.round().astype(int) % 3, "classification").schema


def model_of(*rules, **keywords):
    return fl.FuzzyModel(NUMBERS, [fl.Rule(tuple(c), value) for *c, value in rules], 2, **keywords)


def random_model(seed, kind):
    """Rules of any length, with trapezoids, runs of labels and sets of categories."""
    rng = np.random.default_rng(seed)
    rules = []
    for _ in range(rng.integers(1, 9)):
        options = [
            fl.Trapezoid("a", *np.sort(rng.uniform(-3, 13, 4))),
            fl.Labels("b", *np.sort(rng.integers(0, 3, 2))),
            fl.OneOf("colour", tuple(rng.choice(["red", "blue"], rng.integers(1, 3), False))),
        ]
        conditions = tuple(option for option in options if rng.random() < 0.7)
        consequent = rng.uniform(0, 4) if kind == "numbers" else rng.dirichlet(np.ones(3))
        rules.append(fl.Rule(conditions, consequent, rng.uniform(0.5, 1)))
    partitions = {"b": fl.Partition([0.1, 0.4, 1.0])}
    if kind == "numbers":
        return fl.FuzzyModel(NUMBERS, rules, 2, partitions, "product", else_weight=0.1)
    return fl.FuzzyModel(CLASSES, rules, [0.5, 0.25, 0.25], partitions, combination="winner")


models = st.builds(random_model, st.integers(0, 9999), st.sampled_from(["numbers", "classes"]))


def membership(model, condition, values):
    if isinstance(condition, fl.Labels):
        labels = model.partitions[condition.column].memberships(values)
        return labels[:, condition.first : condition.last + 1].sum(axis=1)
    return np.interp(values, [*condition.parameters.values()], [0, 1, 1, 0])


def distance(model, first, second):
    return np.abs(np.subtract(first, second)).sum() / (2 if model.schema.classes else 4)


def test_every_index_is_an_objective_with_its_direction():
    assert set(fl.interpretability(model_of(), X)) == MINIMISED | MAXIMISED
    for name in MINIMISED | MAXIMISED:
        toolbox = fl.build_toolbox("wang_mendel", X, Y, objectives=(name,))
        (individual,) = toolbox.population(1)
        assert individual.fitness.weights == ((1,) if name in MAXIMISED else (-1,))
        value = fl.interpretability(toolbox.decode(individual), X)[name]
        assert toolbox.evaluate(individual) == (pytest.approx(value),)


def test_a_uniform_grid_with_a_rule_a_cell_has_the_best_values():
    model = fl.FuzzyRegressor("wang_mendel").fit(X[["a", "b"]], Y).model_
    ideal = dict.fromkeys(MAXIMISED, 1) | {"distinguishability": 0.5, "inconsistency": 0, "rmi": 0}
    sizes = {"rules": 25, "conditions": 50, "variables": 2, "labels": 15}
    cofiring = (598 * 4 + 2) / 600
    assert fl.interpretability(model, X) == pytest.approx(ideal | sizes | {"cofiring": cofiring})


def test_the_model_without_rules():
    expected = dict.fromkeys(MINIMISED, 0) | dict.fromkeys(MAXIMISED, 1) | {"coverage": 0}
    assert fl.interpretability(model_of(), X) == expected


def test_a_rule_without_conditions_and_one_that_never_fires():
    assert fl.interpretability(model_of((1,), (4,)), X)["inconsistency"] == 0.75
    found = fl.interpretability(model_of((fl.Trapezoid("a", 20, 20, 20, 20), 3)), X)
    assert [found[name] for name in ("cofiring", "coverage", "normality", "gm3m")] == [0] * 4
    assert found["rmi"] == 0.25  # ELSE answers in its place


def test_gm3m_of_a_moved_label():
    partitions = {"a": fl.Partition([0, 2.5, 10])}
    model = model_of((fl.Labels("a", 1, 1), 1), partitions=partitions)
    by_label = np.cbrt([1 * 1 * (1 / 2), (2 / 3) * (1 / 3) * 1, 1 * 1 * (2 / 3)])
    assert fl.interpretability(model, X)["gm3m"] == pytest.approx(by_label.mean())


def test_crisp_intervals_that_tile_the_range():
    halves = [(fl.Trapezoid("a", low, low, low + 5, low + 5), 1) for low in (0, 5)]
    found = fl.interpretability(model_of(*halves), X)
    assert [found[name] for name in ("coverage", "complementarity", "cofiring")] == [1, 1, 1]
    assert found["distinguishability"] == 1


@given(models)
def test_partition_indices_of_trapezoids_equal_sampled_ones(model):
    own = [c for c in model.conditions if c.column == "a"] or [fl.Trapezoid("a", 1, 2, 3, 4)]
    own.sort(key=lambda c: c.b + c.c)
    found = fl.interpretability(model_of(*[(c, 1) for c in own]), X)
    inside, wide = np.linspace(0, 10, 20_001), np.linspace(-3, 13, 100_001)
    degrees = np.array([membership(model, c, inside) for c in own])
    sums = degrees[:, 100::200].sum(axis=0)
    crossings = [
        np.minimum(membership(model, p, wide), membership(model, q, wide)).max()
        for p, q in pairwise(own)
    ]
    peaks = np.linspace(0, 10, len(own)) if len(own) > 1 else [5]
    step, kept = 10 / (len(own) - 1) if len(own) > 1 else 5, []
    for c, degree, peak in zip(own, degrees, peaks, strict=True):
        centre, uniform = (c.b + c.c) / 2, np.maximum(0, 1 - np.abs(inside - peak) / step)
        pairs = [(centre - c.a, c.d - centre), (np.trapezoid(degree), np.trapezoid(uniform))]
        kept.append(np.prod([min(p) / max(p) for p in pairs]) / (1 + abs(centre - peak) / step))
    expected = {
        "coverage": degrees.any(axis=0).mean(),
        "normality": degrees.max(axis=1).mean(),
        "distinguishability": 1 - np.mean(crossings or 0),
        "complementarity": np.where(sums > 1, 1 / np.maximum(sums, 1), sums).mean(),
        "gm3m": np.cbrt(kept).mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=2e-3)


@given(models)
def test_inconsistency_equals_a_sampled_one(model):
    points = {"a": np.linspace(0, 10, 20_001), "b": np.linspace(0, 1, 20_001)}
    points["colour"] = np.array(["red", "blue", "green"])

    def half_true(rule, name):
        condition = next((c for c in rule.conditions if c.column == name), None)
        if condition is None:
            return np.ones(len(points[name]), bool)
        if name == "colour":
            return np.isin(points[name], condition.categories)
        return membership(model, condition, points[name]) >= 0.5

    cuts = [[half_true(rule, name) for name in points] for rule in model.rules]
    if not all(cut.any() for each in cuts for cut in each):
        return  # a set outside the range has no sampled counterpart
    conflicts = [
        [
            min((p & q).sum() / (p | q).sum() for p, q in zip(cuts[r], cuts[s], strict=True))
            * distance(model, first.consequent, second.consequent)
            for s, second in enumerate(model.rules)
        ]
        for r, first in enumerate(model.rules)
    ]
    expected = np.max(conflicts, axis=1).mean()
    assert fl.interpretability(model, X)["inconsistency"] == pytest.approx(expected, abs=2e-3)


@given(models)
def test_cofiring_and_rmi_equal_what_the_model_shows(model):
    found, counts = fl.interpretability(model, X), (model.firing(X) > 0).sum(axis=1)
    assert found["cofiring"] == pytest.approx(counts.sum() / max(1, np.count_nonzero(counts)))

    def core(condition):
        if isinstance(condition, fl.OneOf):
            return min(condition.categories, key=model.schema["colour"].categories.index)
        if isinstance(condition, fl.Trapezoid):
            return np.clip([condition.b, condition.c], 0, 10).mean()
        return ([0, 0.4, 1][condition.first] + [0.1, 0.4, 1][condition.last]) / 2

    usual = {"a": X["a"].median(), "b": X["b"].median(), "colour": X["colour"].mode()[0]}
    cores = pd.DataFrame([usual | {c.column: core(c) for c in r.conditions} for r in model.rules])
    pairs = zip(model.outputs(cores).T, model.rules, strict=True)
    distances = [distance(model, output, rule.consequent) for output, rule in pairs]
    assert found["rmi"] == pytest.approx(np.mean(distances))


def test_cofiring_weighs_the_rows():
    model = model_of((1,), (fl.OneOf("colour", ("red",)), 3))
    data = model.encode(X, Y, sample_weight=X["colour"] == "red")
    assert fl.registry.get("objective", "cofiring")(fl.Candidate(model, data)) == pytest.approx(2)


@pytest.mark.parametrize("source", ["l_irl", "s_irl", "numbers", "classes", "refit"])
def test_a_subset_in_a_search_scores_as_its_own_model(source):
    y = Y.round().astype(int) % 3 if source == "classes" else X["b"] + X["a"] / 4
    if source in ("numbers", "classes"):
        model = random_model(7, source)
    else:
        model = fl.FuzzyRegressor(source.replace("refit", "l_irl")).fit(X, y).model_
    names, refit = indices.names(), source == "refit"
    toolbox = fl.build_toolbox("rule_subset", X, y, model=model, objectives=names, refit=refit)
    individuals = toolbox.population(8)
    individuals[-1].genome[:] = False
    for individual in individuals:
        expected = fl.interpretability(toolbox.decode(individual), X)
        assert toolbox.evaluate(individual) == pytest.approx(tuple(expected.values()))


def test_subsets_are_scored_without_building_their_models(monkeypatch):
    model = random_model(7, "numbers")
    toolbox = fl.build_toolbox("rule_subset", X, Y, model=model, objectives=indices.names())
    monkeypatch.delattr(fl.FuzzyModel, "subset")
    assert np.isfinite([toolbox.evaluate(each) for each in toolbox.population(4)]).all()


def test_a_measured_model_is_not_kept_alive():
    model = random_model(1, "numbers")
    fl.interpretability(model, X)
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


def test_several_outputs_with_a_constant_one():
    model = fl.FuzzyRegressor("wang_mendel").fit(X, pd.DataFrame({"y": Y, "same": 1.0})).model_
    found = fl.interpretability(model, X)
    assert (found["gm3m"], found["rmi"], found["labels"]) == (1, pytest.approx(0), 19)
