import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import ModelError
from tests.tables import numeric_table

TEXT = """
IF x is low AND z is low AND w is low THEN y is a (stretched 0.5, 0.9) WITH weight 0.8
IF z is high AND x is high THEN y is b (stretched 0.6) WITH weight 0.9
IF w is high AND x is high THEN y is c WITH weight 0.3
ELSE y is d
x: low up to 0; high from 1
z: low up to 0; high from 1
w: low up to 0; high from 1
Conditions join by product, and rules by weighted vote with stretching.
"""


@pytest.fixture(scope="module")
def learnt():
    X, _ = numeric_table(150)
    y = (X["in0"] > 0.5).astype(int) + (X["in1"] > X["in2"])
    return fl.FuzzyClassifier("furia").fit(X, y).model_, X, y


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ((1, 1, 1), (0, 0.75, 0.25, 0)),  # a vote
        ((0, 1, 0), (0, 1, 0, 0)),  # a: 0.5 * 2/5 loses to b: 0.6 * 2/4
        ((0, 0.3, 1), (1, 0, 0, 0)),  # a: 0.7 * 0.9 * 3/5
        ((0, 0.7, 1), (0, 1, 0, 0)),  # a's longest prefix counts, 0.162, against b's 0.21
        ((1, 0, 0), (0, 0, 0, 1)),  # every first condition is false
    ],
)
def test_votes_and_stretching_by_hand(row, expected):
    model, X = fl.parse_model(TEXT), pd.DataFrame([row], columns=list("xzw"))
    assert model.classes.tolist() == list("abcd")
    assert model.predict_proba(X)[0] == pytest.approx(expected)
    (explained,) = model.explain(X)
    assert np.sum([r.contribution for r in explained.rules], axis=0) == pytest.approx(expected)
    assert ("ELSE decides" in str(explained)) == bool(expected[3])
    assert ("first false condition" in str(explained)) == (1 in expected[:3])


def test_a_rule_without_such_weights_stretches_with_its_own():
    X = pd.DataFrame({"x": [0], "z": [0.7], "w": [1]})
    assert fl.parse_model(TEXT.replace("weight 0.3", "weight 0.5")).predict(X).tolist() == ["c"]


def test_stretching_survives_the_file_and_the_text(learnt, tmp_path):
    model, X, y = learnt
    new = numeric_table(2000, seed=1)[0]
    new = new[~model.covered(new)]
    expected = model.predict_proba(new)
    assert set(expected.ravel()) == {0, 1}
    assert len(set(expected.argmax(axis=1))) > 1
    model.save(tmp_path / "m.json")
    assert model.edit(str(model)) is model
    assert (fl.load_model(tmp_path / "m.json").predict_proba(new) == expected).all()
    for reread in (fl.parse_model(str(model)), fl.parse_model(str(model), X, y)):
        assert (reread.predict(new) == model.predict(new)).mean() > 0.98


def test_a_subset_stretches_its_own_rules(learnt):
    model, rows = learnt[0], learnt[0].rows(learnt[1])
    kept = np.array([model.n_rules - 1, 0, 2])
    found = model.definition.outputs(model.definition.fired(rows).only(kept))
    np.testing.assert_array_equal(found, model.subset(kept).outputs(learnt[1]))


def test_without_stretching_the_vote_is_the_same_and_exports(learnt):
    model, X, y = learnt
    plain = fl.FuzzyClassifier("furia", options={"stretching": False}).fit(X, y).model_
    covered = X[model.covered(X)]
    np.testing.assert_allclose(plain.outputs(covered), model.outputs(covered))
    assert fl.export(plain, "fll").count("rule: if") >= plain.n_rules
    with pytest.raises(ModelError, match="stretched_vote"):
        fl.export(model, "fll")


@pytest.mark.parametrize(("weights", "reason"), [("-0.6", "negative"), ("0.6,,", "numbers")])
def test_bad_weights_are_refused(weights, reason):
    with pytest.raises(ModelError, match=reason):
        fl.parse_model(TEXT.replace("0.6", weights))
