import re

import numpy as np
import pytest
from sklearn.datasets import load_iris

import fuzzylab as fl
from fuzzylab.errors import Notice
from fuzzylab_plugins.farc import mining
from tests.benchmarks.common import folds
from tests.tables import mixed_table

X, y = mixed_table(80)
X["count"] = np.arange(80) % 3 + 1
y = np.digitize(y, (3, 6))
WEIGHTS = np.random.default_rng(0).integers(1, 4, 80)


def pool(name, X=X, y=y, **options):
    return fl.build_toolbox("farc_hd", X, y, pool=name, **options).run.evaluator.encoding.model


def plainly_mined(items, in_class, prefix=(), firing=1.0):
    """`items` are (condition, degrees), in the order of their inputs."""
    remaining = []
    for condition, degrees in items:
        mass = WEIGHTS * firing * degrees
        if mass @ in_class >= 0.05 * WEIGHTS @ in_class:
            confidence = round(mass @ in_class / mass.sum(), 12)
            if confidence > 0.4:
                yield (*prefix, condition), confidence
            if confidence <= 0.8:
                remaining.append((condition, degrees))
    for at, (condition, degrees) in enumerate(remaining if len(prefix) < 2 else ()):
        later = [item for item in remaining[at:] if item[0].column != condition.column]
        yield from plainly_mined(later, in_class, (*prefix, condition), firing * degrees)


def test_mining_finds_the_rules_of_a_plain_search():
    model = pool("association_rules", sample_weight=WEIGHTS)
    data, items = model.encode(X, y), []
    for column, values in zip(model.schema.inputs, data.values, strict=True):
        domain = model.domains[column.name]
        for k, word in enumerate(domain.words):
            c = (
                fl.OneOf(column.name, (word,))
                if column.categories
                else fl.Labels(column.name, k, k)
            )
            items.append((c, c.degree(values, domain)))
    for code in range(3):
        found = {rule.conditions: rule.weight for rule in model.rules if rule.consequent[code]}
        assert found == pytest.approx(dict(plainly_mined(items, y == code)))
    assert model.n_rules == 90


def test_prescreening_picks_as_a_plain_loop_does():
    mined, expected = pool("association_rules"), []
    matches = (mined.firing(X) * [rule.weight for rule in mined.rules]).T
    for code in range(3):
        own, times = y == code, np.zeros(80)
        free = [r for r, rule in enumerate(mined.rules) if rule.consequent[code]]
        while True:
            w = np.where(times < 2, 1 / (times + 1), 0)
            merits = {
                r: round(a / (w @ own) * (a / (matches[r] @ w) - own.mean()), 12)
                for r in free
                if (a := matches[r] @ (w * own))
            }
            if not merits:
                break
            free.remove(best := max(merits, key=merits.get))
            expected.append(mined.rules[best])
            times += matches[best] > 0
    assert list(pool("prescreened").rules) == expected


@pytest.mark.parametrize(
    ("name", "counts"),
    [("iris", [38, 8]), ("wine", [3111, 15]), ("glass", [1055, 39]), ("heart", [2399, 57])],
)
def test_the_rule_counts_are_keels(name, counts, data_folder):
    header = (data_folder / "classification" / name / f"{name}-10-1tra.dat").read_text()
    partitions = {
        column: np.linspace(float(low), float(high), 5)
        for column, kind, low, high in re.findall(r"(\S+) (real|integer) ?\[(.+),(.+)]", header)
        if kind == "real" or float(high) - float(low) > 4
    }
    X, y, *_ = next(folds(name))
    steps = ("association_rules", "prescreened")
    assert [pool(step, X, y, partitions=partitions).n_rules for step in steps] == counts


def test_the_fitness_and_the_vote_are_the_published_ones():
    toolbox = fl.build_toolbox("farc_hd", X, y)
    whole, population = toolbox.run.evaluator.encoding.model.n_rules, toolbox.population(6)
    population[1].genome[2:whole] = 0
    for individual in population:
        model = toolbox.decode(individual)
        votes = np.array([np.multiply(rule.consequent, rule.weight) for rule in model.rules])
        sums = model.firing(X) @ votes
        covered = sums.any(axis=1)
        predicted = np.where(covered, sums.argmax(axis=1), np.bincount(y).argmax())
        np.testing.assert_array_equal(model.predict(X), predicted)
        gaps = (~covered).sum() + (~votes.any(axis=0)).sum()
        charge = 0.15 * whole / (whole - model.n_rules + 1)
        fitness = 100 * (covered & (predicted == y)).mean() - charge - 5 * gaps
        assert toolbox.evaluate(individual) == pytest.approx((fitness,))


def test_whole_numbers_keep_a_label_each():
    counts = X[["count", "in0"]]
    model = fl.FuzzyClassifier("farc_hd", evaluations=300).fit(counts, X["count"] == 2).model_
    assert model.partitions["count"] == fl.Partition([1, 2, 3], ["1", "2", "3"])
    assert "IF count is 2 THEN" in str(model)
    np.testing.assert_array_equal(fl.parse_model(str(model)).predict(counts), X["count"] == 2)


def test_iris_takes_few_rules():
    X, y = load_iris(return_X_y=True)
    estimator = fl.FuzzyClassifier("farc_hd", evaluations=3_000).fit(X[::2], y[::2])
    assert estimator.score(X[1::2], y[1::2]) > 0.9
    assert estimator.model_.n_rules <= 6


def test_another_learner_is_screened():
    assert 0 < pool("prescreened", learner="ishibuchi").n_rules < pool("ishibuchi").n_rules


def test_a_class_without_a_rule_gets_a_notice():
    with pytest.warns(Notice, match="for 3 of the 3 classes"):
        options = {"min_confidence": 1, "evaluations": 120}
        model = fl.FuzzyClassifier("farc_hd", options=options).fit(X, y).model_
    assert set(model.predict(X)) == {np.bincount(y).argmax()}


def test_large_jobs_are_cut_with_a_notice(monkeypatch):
    rare = np.where(np.arange(80) == X["in0"].argmax(), 3, y)
    with pytest.warns(Notice, match="learnt from 40 random rows"):
        assert pool("prescreened", y=rare, max_rows=40, min_confidence=0).rules[-1].consequent[3]
    monkeypatch.setattr(mining, "_MOST_WORK", 1e3)
    monkeypatch.setattr(fl.kit, "MAX_RULES", 6)
    with pytest.warns(Notice, match="too many itemsets"):
        assert 3 <= pool("association_rules").n_rules <= 6
