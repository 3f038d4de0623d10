import random

import numpy as np
import pytest
from deap import algorithms
from sklearn.datasets import load_iris, load_wine, make_classification
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import fuzzylab as fl

X, y = load_iris(return_X_y=True)
BOTH = ["ishibuchi", "ishibuchi_ga"]


def mean_f_score(estimator):
    splits = StratifiedShuffleSplit(20, test_size=0.3, random_state=0)
    return cross_val_score(estimator, X, y, cv=splits, scoring="f1_macro").mean()


def test_iris_with_all_rules_and_with_three():
    assert mean_f_score(fl.FuzzyClassifier("ishibuchi")) >= 0.90
    assert mean_f_score(fl.FuzzyClassifier("ishibuchi_ga", max_rules=3)) >= 0.92


def test_the_papers_preset_searches_the_cells_for_350_generations():
    every = fl.FuzzyClassifier("ishibuchi", options={"preset": "paper"}).fit(X, y).model_
    front = fl.FuzzyClassifier("ishibuchi_ga", options={"preset": "paper"}).fit(X, y).front_
    assert front.logbook.select("evaluations") == [50 * (1 + number) for number in range(351)]
    assert all(set(model.rules) <= set(every.rules) for model in front)
    assert front.best(max_rules=3).scores["f_score"] >= 0.85


def test_the_front_trades_its_true_f_score_against_rules():
    wine, kinds = load_wine(return_X_y=True)
    front = fl.FuzzyClassifier("ishibuchi_ga", max_rules=6).fit(wine, kinds).front_
    scores = [f1_score(kinds, model.predict(wine), average="macro") for model in front]
    np.testing.assert_allclose(front.to_frame()["f_score"], scores)
    assert len(front) >= 3
    assert (np.diff(scores) > 0).all()
    assert scores[-1] > 0.95


def test_the_toolbox_runs_in_deaps_own_loop():
    toolbox = fl.build_toolbox("ishibuchi_ga", X, y, max_rules=4, greedy=False)
    random.seed(0)
    population = toolbox.population(20)
    start = max(map(toolbox.evaluate, population))
    algorithms.eaMuPlusLambda(population, toolbox, 20, 20, 0.5, 0.5, 20, verbose=False)
    best = max(population, key=lambda individual: individual.fitness.values)
    model = toolbox.decode(best)
    measured = f1_score(y, model.predict(X), average="macro"), model.n_rules
    assert best.fitness.values == pytest.approx(measured)
    assert measured[0] > start[0]
    assert model.n_rules <= 4


def test_inputs_that_matter_only_together_are_found_in_a_wide_table():
    wide = np.random.default_rng(0).random((1500, 60))
    differ = (wide[:, 7] > 0.5) != (wide[:, 41] > 0.5)
    estimator = fl.FuzzyClassifier("ishibuchi_ga", max_rules=4).fit(wide[:1000], differ[:1000])
    assert estimator.score(wide[1000:], differ[1000:]) > 0.9


@pytest.mark.parametrize("algorithm", [*BOTH, "eglfp"])
def test_balanced_class_weights_keep_both_classes(algorithm):
    rows, rare = make_classification(1500, 5, weights=[0.95], random_state=1)
    estimator = fl.FuzzyClassifier(algorithm, evaluations=500, class_weight="balanced")
    assert recall_score(rare, estimator.fit(rows, rare).predict(rows), average=None).min() > 0.75


def test_weights_steer_the_selection_and_leave_rules_for_the_light_classes():
    def recalls(sample_weight=None, **parameters):
        estimator = fl.FuzzyClassifier("ishibuchi_ga", max_rules=3, **parameters)
        return recall_score(y, estimator.fit(X, y, sample_weight).predict(X), average=None)

    plain = recalls()
    lagging = plain.argmin()
    for weighted in (recalls(class_weight={lagging: 9}), recalls(1 + 8 * (y == lagging))):
        assert weighted[lagging] > plain[lagging]
        assert weighted.min() > 0.6


@pytest.mark.parametrize("algorithm", BOTH)
def test_one_class_only(algorithm):
    estimator = fl.FuzzyClassifier(algorithm).fit(X, ["iris"] * len(X))
    assert estimator.predict(X[:1]).tolist() == ["iris"]
    assert estimator.predict_proba(X[:1]).tolist() == [[1]]


@pytest.mark.parametrize("algorithm", BOTH)
def test_a_class_with_a_single_row_gets_its_rule(algorithm):
    rows = np.r_[np.linspace(0, 1, 10), np.linspace(4, 5, 10), 9][:, None]
    classes = ["a"] * 10 + ["b"] * 10 + ["alone"]
    assert fl.FuzzyClassifier(algorithm).fit(rows, classes).predict(rows).tolist() == classes


@pytest.mark.parametrize("algorithm", BOTH)
def test_a_row_that_fires_no_rule_gets_the_class_frequencies(algorithm):
    options = {"partitions": {"x0": [0, 5, 10]}}
    estimator = fl.FuzzyClassifier(algorithm, options=options)
    model = estimator.fit([[0], [10], [10], [10]], list("abbb")).model_
    assert model.covered([[5], [0]]).tolist() == [False, True]
    np.testing.assert_allclose(estimator.predict_proba([[5], [0]])[0], [0.25, 0.75])
    assert estimator.predict([[5], [0]]).tolist() == ["b", "a"]


def test_eglfp_moves_the_partitions_under_ishibuchis_rules():
    rows = np.random.default_rng(0).random((400, 6))
    classes = np.digitize(rows[:, 2], [0.1, 0.3])
    estimator = fl.FuzzyClassifier("eglfp", evaluations=1500).fit(rows[:300], classes[:300])
    assert estimator.score(rows[300:], classes[300:]) > 0.93
    assert estimator.model_.n_rules <= 5
    assert estimator.model_.combination == "winner"


@parametrize_with_checks(
    [fl.FuzzyClassifier("ishibuchi"), fl.FuzzyClassifier("ishibuchi_ga", evaluations=100)]
)
@pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")
def test_scikit_learns_checks(estimator, check):
    check(estimator)
