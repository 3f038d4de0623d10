from pathlib import Path

import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from tests.pruning.models import random_case, squared_error


@pytest.fixture
def saved(tmp_path, monkeypatch):
    def save(kind="numbers"):
        model, X, y = random_case(kind, n_rules=30)
        model.save("whole/model.json")
        X.join(y).to_csv("rows.csv", index=False)
        X.join(y)[:20].to_csv("other.csv", index=False)
        return model, X, y

    monkeypatch.chdir(tmp_path)
    return save


def prune(words):
    return main(["prune", "whole", "rows.csv", *words.split()])


def test_it_saves_the_pick_and_says_why_its_rules_stayed(saved, capsys):
    model, X, y = saved()
    assert prune("--evaluations 300 --max-rules 4 --test other.csv --plots") == 0
    pruned = fl.load_model("fuzzylab-pruned/model.json")
    assert pruned == fl.select_rules(model, X, y, evaluations=300, max_rules=4).best()
    lines = capsys.readouterr().out.splitlines()
    chosen = next(line for line in lines if line.endswith("<- chosen")).split()
    expected = pruned.n_rules, squared_error(pruned, X, y), squared_error(pruned, X[:20], y[:20])
    assert list(map(float, chosen[:3])) == pytest.approx(expected, rel=1e-3)
    _, was, value, _, without = map(float, lines[lines.index("Why each rule stayed:") + 2].split())
    assert model.rules[int(was) - 1] == pruned.rules[0]
    assert value == pytest.approx(fl.relevance(model, X)[int(was) - 1], rel=1e-3)
    rest = pruned.subset(range(1, pruned.n_rules))
    assert without == pytest.approx(squared_error(rest, X, y), rel=1e-3)
    assert {path.name for path in Path("fuzzylab-pruned").glob("*.svg")} == {
        "front.svg",
        "relevance.svg",
    }


@pytest.mark.parametrize("kind", ["winner", "two outputs"])
def test_a_method_with_settings_into_a_named_file(saved, kind):
    model, X, y = saved(kind)
    assert prune("--method forward --measure ols --set tolerance=0.5 --out small.json --plots") == 0
    expected = fl.select_rules(model, X, y, "forward", measure="ols", tolerance=0.5)
    assert fl.load_model("small.json") == expected.best()
    assert Path("small-front.svg").exists()


@pytest.mark.parametrize("words", ["--measure ols", "--set measure=ols"])
@pytest.mark.parametrize("method", ["spea2 --evaluations 100", "forward"])
def test_the_selectors_measure_is_the_one_shown(saved, capsys, method, words):
    model, X, y = saved()
    assert prune(f"--method {method} {words} --refit --out small.json") == 0
    lines = capsys.readouterr().out.splitlines()
    header, first = (line.split() for line in lines[lines.index("Why each rule stayed:") + 1 :][:2])
    expected = fl.relevance(model, X, y, "ols")[int(first[1]) - 1]
    assert (header[2], float(first[2])) == ("ols", pytest.approx(expected, rel=1e-3))
    assert fl.load_model("small.json").provenance["settings"]["refit"] is True


def test_balanced_weighs_the_classes_alike(saved):
    model, X, y = saved("votes")
    assert prune("--balanced --evaluations 100 --out small.json") == 0
    expected = fl.select_rules(model, X, y, class_weight="balanced", evaluations=100)
    assert fl.load_model("small.json").scores == expected.best().scores


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--out whole", "would replace the model"),
        ("--out rows.csv", "rows.csv"),
        ("--method foward", "Did you mean 'forward'"),
        ("--method gap --evaluations 9", "no setting 'evaluations'"),
        ("--balanced", "is for classification"),
        ("--test absent.csv", "absent.csv"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(saved, capsys, words, cause):
    saved()
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert prune(words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before
