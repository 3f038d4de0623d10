import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification

import fuzzylab as fl
from fuzzylab.data.encoding import encode
from fuzzylab.errors import SettingError
from fuzzylab.interfaces import TooManyRules
from fuzzylab_plugins.ishibuchi.cells import touched_cells
from fuzzylab_plugins.ishibuchi.learner import ishibuchi
from tests.plugins.ishibuchi import plain

# With peaks at 0, 5 and 10:
#   x        0    1    4  |  5    6  |  8   10
#   class    a    a    a  |  b    b  |  c    c
#   low      1   .8   .2  |  0    0  |  0    0     β = 2/3, 0, 0
#   medium   0   .2   .8  |  1   .8  | .4    0     β = 1/3, 0.9, 0.2
#   high     0    0    0  |  0   .2  | .6    1     β = 0, 0.1, 0.8
X = np.array([[0.0], [1], [4], [5], [6], [8], [10]])
y = list("aaabbcc")
MEDIUM = (0.9 - (1 / 3 + 0.2) / 2) / (1 / 3 + 0.9 + 0.2)
HIGH = (0.8 - 0.1 / 2) / 0.9


def fit(class_weight=None, sample_weight=None, **options):
    estimator = fl.FuzzyClassifier("ishibuchi", options=options, class_weight=class_weight)
    return estimator.fit(X, y, sample_weight).model_


def assert_rules(model, classes, weights):
    assert "".join(model.classes[np.argmax(rule.consequent)] for rule in model.rules) == classes
    np.testing.assert_allclose([rule.weight for rule in model.rules], weights, rtol=1e-12)


def as_dict(rules):
    antecedents = [tuple(None if k < 0 else k for k in line) for line in rules.labels.tolist()]
    graded = zip(rules.inference.consequents.argmax(axis=1), rules.inference.weights, strict=True)
    found = dict(zip(antecedents, graded, strict=True))
    assert len(found) == rules.n_rules
    return found


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for antecedent, graded in found.items():
        assert graded == pytest.approx(expected[antecedent][:2])


def random_table(seed, n_rows, n_inputs, n_classes=3):
    rng = np.random.default_rng(seed)
    values = np.vstack([np.zeros(n_inputs), np.ones(n_inputs), rng.random((n_rows, n_inputs))])
    return values, np.arange(len(values)) % n_classes, rng.uniform(0.5, 2, len(values))


def test_beta_and_certainty_match_the_worked_example():
    data = encode(X, y, "classification")
    shares = np.array([1 / 3] * 3 + [1 / 2] * 4)
    labels, beta = touched_cells(data, fl.Grid.uniform(data.schema, 3), shares, 10)
    assert labels.tolist() == [[0], [1], [2]]
    np.testing.assert_allclose(beta, [[2 / 3, 0, 0], [1 / 3, 0.9, 0.2], [0, 0.1, 0.8]])
    assert_rules(fit(), "abc", [1, MEDIUM, HIGH])


def test_the_other_weight_and_plain_sums():
    penalised = (0.9 - 1 / 3 - 0.2) / (1 / 3 + 0.9 + 0.2)
    assert_rules(fit(rule_weight="penalised"), "abc", [1, penalised, 0.7 / 0.9])
    assert_rules(fit(balance=False), "abc", [1, (1.8 - 1.4 / 2) / 3.2, (1.6 - 0.2 / 2) / 1.8])


def test_class_weights_multiply_beta_after_the_division():
    assert_rules(fit({"a": 3}), "aac", [1, (1 - 1.1 / 2) / 2.1, HIGH])
    assert_rules(fit({"a": 3}, rule_weight="penalised"), "ac", [1, 0.7 / 0.9])
    assert_rules(fit({"a": 3}, weigh_classes=False), "abc", [1, MEDIUM, HIGH])
    assert fit({"a": 3}, balance=False, weigh_classes=False).rules[1].weight == pytest.approx(
        1.1 / 3.2
    )


@pytest.mark.parametrize("balance", [True, False])
def test_classes_are_balanced_once(balance):
    assert_rules(fit("balanced", balance=balance), "abc", [1, MEDIUM, HIGH])


def test_a_sample_weight_counts_as_repeats():
    counts = [1, 3, 2, 1, 0, 2, 1]
    repeated = fl.FuzzyClassifier("ishibuchi").fit(X.repeat(counts, axis=0), np.repeat(y, counts))
    np.testing.assert_allclose(fit(sample_weight=counts).outputs(X), repeated.model_.outputs(X))


def test_the_rule_of_highest_matching_times_weight_decides():
    votes = np.array([0.4, 0.6 * MEDIUM, 0])  # at 3, medium matches best but low is more certain
    assert fit().predict([[3.0]]).tolist() == ["a"]
    np.testing.assert_allclose(fit().predict_proba([[3.0]]), [votes / votes.sum()])


@pytest.mark.parametrize(("voting", "join"), [("winner", np.max), ("sum", np.sum)])
def test_voting(voting, join):
    values, classes, _ = random_table(0, 40, 2)
    model = fl.FuzzyClassifier("ishibuchi", options={"voting": voting}).fit(values, classes).model_
    votes = np.array([np.multiply(rule.consequent, rule.weight) for rule in model.rules])
    scores = join(model.firing(values)[:, :, None] * votes, axis=1)
    np.testing.assert_allclose(model.predict_proba(values), scores / scores.sum(axis=1)[:, None])


def test_a_tie_gives_no_rule():
    model = fl.FuzzyClassifier("ishibuchi").fit([[0], [0], [1], [1]], list("abab")).model_
    assert model.n_rules == 0


def test_min_support_is_a_share_of_the_best_rule_of_the_class():
    # With peaks at 0, 2.5, 5, 7.5 and 10, class a has β = 1.6/3 and 0.8/3, and c has 0.4 and 0.6.
    kept = [fit(labels=5, min_support=share).n_rules for share in (0.49, 0.51, 0.67)]
    assert kept == [5, 4, 3]


@given(st.integers(0, 999), st.lists(st.integers(2, 4), min_size=1, max_size=3), st.booleans())
def test_cells_match_the_definition(seed, counts, penalised):
    values, classes, weights = random_table(seed, 9, len(counts))
    values = values.round(1)  # so that some rows lie on peaks
    data = encode(values, classes, "classification", weights)
    grid = fl.Grid.uniform(data.schema, {f"x{v}": count for v, count in enumerate(counts)})
    peaks = [np.linspace(0, 1, count) for count in counts]
    expected = plain.rules(values, classes, weights, peaks, plain.cells(counts), penalised)
    found = ishibuchi(data, grid, rule_weight="penalised" if penalised else "certainty")
    assert_same(as_dict(found), expected)


def test_a_grid_too_large_to_index_with_categories_and_several_blocks_of_rows():
    values, classes, weights = random_table(1, 300, 2)
    colours = np.random.default_rng(0).integers(2, size=len(values))
    table = pd.DataFrame(values, columns=["a", "b"]).assign(c=np.array(["p", "q"])[colours])
    data = encode(table, classes, "classification", weights)
    found = as_dict(ishibuchi(data, fl.Grid.uniform(data.schema, 60)))

    peaks, rows = [np.linspace(0, 1, 60)] * 2 + [None], np.column_stack([values, colours])
    ends = [[{int(np.floor(59 * v)), int(np.ceil(59 * v))} for v in row] for row in values]
    touched = {(i, j, c) for (a, b), c in zip(ends, colours, strict=True) for i in a for j in b}
    assert found.keys() == touched
    some = sorted(touched)[::20]
    assert_same(
        {cell: found[cell] for cell in some}, plain.rules(rows, classes, weights, peaks, some)
    )


@pytest.mark.parametrize("above_chance", [True, False])
def test_short_rules_are_the_best_by_support_times_confidence(above_chance):
    values, _, weights = random_table(2, 30, 4)
    classes = (values[:, 0] + values[:, 1] > 1).astype(int)
    data = encode(values, classes, "classification", weights)
    settings = {"max_conditions": 2, "n_short_rules": 10, "above_chance": above_chance}
    found = ishibuchi(data, fl.Grid.uniform(data.schema, 3), max_cells=0, **settings)

    every = plain.rules(values, classes, weights, [[0, 0.5, 1]] * 4, plain.short([3] * 4, 2))
    confidence = {a: sums.max() / sums.sum() for a, (_, _, sums) in every.items()}

    def improves_on_a_part(a):
        parts = [tuple(k if v == u else None for v, k in enumerate(a)) for u in range(4)]
        return a in parts or any(
            every[p][0] != every[a][0] or confidence[a] > confidence[p] + 1e-9
            for p in parts
            if p in every
        )

    ranked = sorted(
        filter(improves_on_a_part, every),
        key=lambda a: -every[a][2].max() * (confidence[a] - above_chance / 2),
    )
    best = [a for k in (0, 1) for a in [a for a in ranked if every[a][0] == k][:5]]
    assert_same(as_dict(found), {a: every[a] for a in best})


def test_short_rules_replace_or_join_the_cells():
    values, classes, _ = random_table(3, 60, 4)
    data = encode(values, classes, "classification")
    grid = fl.Grid.uniform(data.schema, 3)
    cells, short = (as_dict(ishibuchi(data, grid, max_cells=limit)) for limit in (81, 20))
    assert all(None not in antecedent for antecedent in cells)
    assert all(None in antecedent for antecedent in short)
    assert as_dict(ishibuchi(data, grid, short_rules="always")) == cells | short
    with pytest.raises(TooManyRules):
        ishibuchi(data, grid, max_cells=20, short_rules="never")


@pytest.mark.parametrize("shape", [(200, 150), (8000, 60)])
def test_bell_shaped_noise_does_not_crowd_out_the_inputs_that_matter(shape):
    values, classes = make_classification(
        *shape, n_informative=4, n_redundant=0, n_clusters_per_class=1, class_sep=2, random_state=0
    )
    estimator = fl.FuzzyClassifier("ishibuchi").fit(values, classes)
    assert estimator.score(values, classes) > 0.9
    assert max(len(rule.conditions) for rule in estimator.model_.rules) <= 3


@pytest.mark.parametrize(
    "option",
    [
        {"rule_weight": "heavy"},
        {"voting": "mean"},
        {"balance": "yes"},
        {"short_rules": True},
        {"min_support": 2},
        {"max_cells": -1},
        {"max_conditions": 0},
        {"n_short_rules": 0.5},
        {"placement": "even"},
        {"labels": 1},
    ],
)
def test_a_bad_setting_is_named(option):
    with pytest.raises(SettingError, match=next(iter(option))):
        fit(**option)


@pytest.mark.parametrize("counts", [[2], [5, 3], [3, 2, 4]])
def test_the_sweep_of_a_small_grid_on_many_rows_matches_the_definition(counts):
    values, classes, weights = random_table(0, 1200, len(counts))
    values = values.round(2)
    data = encode(values, classes, "classification")
    grid = fl.Grid.uniform(data.schema, {f"x{v}": count for v, count in enumerate(counts)})
    labels, beta = touched_cells(data, grid, weights, 100)
    assert list(map(tuple, labels)) == list(np.ndindex(*counts))
    for cell, found in zip(labels, beta, strict=True):
        degrees = (1 - abs(values * (np.array(counts) - 1) - cell)).clip(0).prod(axis=1)
        np.testing.assert_allclose(found, np.bincount(classes, degrees * weights), rtol=1e-9)
