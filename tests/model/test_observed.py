"""The figures beside a rule: true, and the same everywhere."""

import json
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import fuzzylab as fl
from fuzzylab.errors import DataError, ModelError
from fuzzylab.model import observing, storage
from fuzzylab.model.words import rate_text
from fuzzylab.reporting import model_report
from tests import handmade, plain
from tests.model import strategies
from tests.tables import as_task, mixed_table

X = pd.DataFrame({"x": [0, 0, 5, 10, 10, 10], "c": [*"aabbab"]})
Y = pd.Series([1.0, 3, 4, 6, 8, 14], name="y")
SCORECARD = """\
Start with y at 2.  [overall: 6 rows, whose mean is 6]
1. IF x is high THEN add 7  [3.5 rows, whose mean is 8.571]
2. IF x is high AND c is b THEN add 1  [2.5 rows, whose mean is 8.8]
3. IF c is a THEN subtract 1  [3 rows, whose mean is 4]

Labels (each fades into the next between these values):
  x: low up to 0; high from 10

Conditions join by product, and rules by their sum.
y stays between 1 and 14.
c holds categories."""


def targets_for(model, n_rows):
    rng, schema = np.random.default_rng(n_rows), model.schema
    if schema.classes:
        return rng.choice(schema.classes, n_rows)
    return rng.normal(size=(n_rows, schema.n_scores))


def figures(model):
    return [model.observed, *((rule.share, rule.observed) for rule in model.rules)]


def assert_observed(model, X, y, counts=None):
    counts = np.ones(len(X)) if counts is None else counts
    truth = np.reshape(y, (len(X), -1))
    truth = truth == model.classes if model.schema.classes else truth
    weights = np.column_stack([counts, plain.firing(model, X) * counts[:, None]])
    found = [model.observed, *(rule.observed for rule in model.rules)]
    for own, observed in zip(weights.T, found, strict=True):
        assert observed.rows == pytest.approx(own.sum(), abs=1e-9)
        if own.sum() > 1e-6:
            np.testing.assert_allclose(observed.means, own @ truth / own.sum(), 1e-6, 1e-9)
    shares = [rule.share for rule in model.rules]
    np.testing.assert_allclose(shares, weights.sum(axis=0)[1:] / counts.sum(), atol=1e-9)


@given(strategies.models)
def test_figures_are_weighted_by_firing_and_by_sample_weight_alone(model):
    rows, y, counts = strategies.random_rows(40), targets_for(model, 40), np.arange(40) / 7
    by_class = "balanced" if model.schema.classes else None
    observed = model.observed_on(model.encode(rows, y, counts, by_class))
    assert_observed(observed, rows, y, counts)
    assert figures(storage.from_dict(storage.to_dict(observed))) == figures(observed)
    assert figures(pickle.loads(pickle.dumps(observed))) == figures(observed)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([0, 1, 2, 7, 70, 300]), st.sampled_from([1, 700]))
def test_the_kernel_gives_the_same_bits_beside_any_rules(seed, n_rules, n_rows):
    model = strategies.with_other_parts(seed, n_rules, in_the_kernel=True)
    rows, counts = strategies.random_rows(n_rows), np.linspace(0.3, 2, n_rows)
    data = model.encode(rows, targets_for(model, n_rows), counts)
    terms = observing.Terms.of(data)
    sums = observing.by_kernel(model.inference, data, terms)
    np.testing.assert_array_equal(observing.by_numpy(model.definition, data, terms), sums)
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(sys.modules, "fuzzylab.model.kernels")  # so that NumPy fires the rules too
        np.testing.assert_array_equal(observing.by_numpy(model.definition, data, terms), sums)
    last = model.subset(range(n_rules)[-1:]).definition
    np.testing.assert_array_equal(observing.by_numpy(last, data, terms), sums[:, -1:])


def test_small_tables_load_no_kernel():
    program = (
        "import sys, fuzzylab as fl\n"
        "X, y = [[n % 7] for n in range(500)], range(500)\n"
        "for _ in range(50): fl.parse_model('IF x0 is low THEN y is 1', X, list(y), "
        "partitions={'x0': 2})\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_numbers_in_brackets_are_counted_and_never_read():
    forged = SCORECARD.replace("3.5 rows", "999 rows").replace("is 6]", "is 0]")
    model = fl.parse_model(forged, X, Y)
    assert str(model) == SCORECARD
    assert model.edit(forged) is model
    assert "[" not in str(fl.parse_model(SCORECARD.replace("c is a", "c is one of {a}")))
    with pytest.raises(DataError, match="needs the target"):
        model.observed_on(X)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("add 7", "add 9 WITH weight 2", [1, 1, 1]),
        ("x is high AND c is b THEN add 1", "c is b AND x is high THEN add 1", [1, 1, 1]),
        ("c is b", "c is a", [1, 0, 1]),
        ("from 10", "from 8", [0, 0, 1]),
        ("product", "minimum", [1, 0, 1]),
    ],
)
def test_an_edit_keeps_the_figures_of_unchanged_rows(old, new, kept):
    model = fl.parse_model(SCORECARD, X, Y)
    edited = model.edit(SCORECARD.replace(old, new))
    assert edited.observed == model.observed
    for before, after, is_kept in zip(figures(model)[1:], figures(edited)[1:], kept, strict=True):
        assert after == (before if is_kept else (None, None))
    assert_observed(edited.observed_on(X, Y), X, Y)


def test_a_changed_copy_drops_what_is_no_longer_true():
    model = fl.parse_model(SCORECARD, X, Y)
    first, *others = model.rules
    moved = first._replace(conditions=(fl.Labels("x", 0, 0),))
    for changes, kept in [
        ({"default": 3}, [1, 1, 1]),
        ({"rules": [moved, *others]}, [0, 1, 1]),
        ({"partitions": {"x": fl.Partition([0, 9])}}, [0, 0, 1]),
        ({"observed": None}, [0, 0, 0]),
    ]:
        assert [rule.observed is not None for rule in replace(model, **changes).rules] == kept


@pytest.mark.parametrize("kind", handmade.KINDS)
def test_text_with_figures_is_read_back(kind):
    model = handmade.random_model(kind)
    rows = handmade.random_rows(model)
    observed = model.observed_on(rows, handmade.random_targets(model, rows), np.full(60, 1e-7))
    assert str(observed).count(" rows") == model.n_rules + 1
    assert observed.edit(str(observed)) is observed


def test_a_class_rule_gives_the_classes_that_it_moves_or_names():
    y = pd.Series([*"ppqqrr"], name="y")
    for then, words in {
        "odds of q x 2, odds of p x 0.5": "67% q against 33% overall, 0% p against 33%",
        "y is r": "33% r against 33% overall",
    }.items():
        assert f"[3 rows, {words}]" in str(fl.parse_model(f"IF c is b THEN {then}", X, y))
    text = str(fl.parse_model("IF c is b THEN y is 1 (60%), 0 (40%)", X, (Y > 3).astype(int)))
    assert "[3 rows, 100% in class 1 against 67% overall]" in text
    assert "[no rows]" in str(fl.parse_model("IF c is missing THEN y is r", X, y))


def test_only_all_is_100_percent_and_only_none_is_0():
    shares = [0, 1e-9, 0.0042, 0.054, 0.7, 0.9951, 0.9996, 1 - 1e-9, 1]
    texts = ["0%", "<0.001%", "0.42%", "5.4%", "70%", "99.5%", "99.96%", ">99.99%", "100%"]
    assert list(map(rate_text, shares)) == texts


def test_every_display_has_the_same_figures():
    model = fl.parse_model(SCORECARD, X, Y)
    ax = fl.plots.plot_rules(model, ax=Figure((10, 3)).add_subplot())
    displays = [
        model._repr_html_(),
        fl.export(model, "latex"),
        model_report(model, (X[:4], Y[:4])),
        model_report(replace(model, observed=None), (X, Y)),
        " ".join(text.get_text() for text in ax.texts),
    ]
    for display in displays:
        assert "3.5 8.571" in " ".join(re.sub(r"<[^>]*>|&", " ", display).split())


@pytest.mark.parametrize(
    "damage", [{"rows": -1}, {"rows": "3"}, {"means": []}, {"means": [1, 2]}, {"means": 3}]
)
def test_damaged_figures_in_a_file_are_refused(damage):
    document = json.loads(json.dumps(storage.to_dict(fl.parse_model(SCORECARD, X, Y))))
    document["rules"][0]["observed"] |= damage
    with pytest.raises(ModelError):
        storage.from_dict(document)


@pytest.mark.parametrize(
    ("algorithm", "task"),
    [("wang_mendel", "regression"), ("eglfp", "regression"), ("ishibuchi", "classification")],
)
def test_whatever_a_fit_returns_is_observed_on_all_its_rows(algorithm, task):
    rows, y = mixed_table(90)
    y, counts = as_task(y, task), np.arange(90) % 3 + 1.0
    by_class = {"yes": 5, "no": 1} if task == "classification" else None
    toolbox = fl.build_toolbox(algorithm, rows, y, task, counts, 0, by_class, evaluations=80)
    front = fl.evolve(toolbox)
    cut = pickle.loads(pickle.dumps(front)).best(max_rules=2)
    for model in (*front, cut, toolbox.decode(toolbox.population(1)[0])):
        assert_observed(model, rows, y, counts)
    for method in ("spea2", "forward"):
        options = {"evaluations": 80} if method == "spea2" else {}
        for member in fl.select_rules(front[-1], rows[:50], y[:50], method, **options):
            assert_observed(member, rows[:50], y[:50])
