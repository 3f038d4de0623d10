import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.errors import FuzzylabError, SettingError
from fuzzylab.experiments import load_study, run_study
from tests.experiments.conftest import edit

TREE = "sklearn.tree.DecisionTreeRegressor"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("folds = 2", "fold = 2", "'fold' is not known here. Did you mean 'folds'"),
        ("folds = 2", "folds = ", "not a TOML file.*line 4"),
        ("folds = 2", "folds = 1", "folds must be a whole number"),
        ("folds = 2", "folds = 61", "data set 1: its 60 rows cannot be split"),
        ("folds = 2", "folds = 2\ntest_share = 0.3", "not both"),
        ("folds = 2", "seeds = [1, 1]", "seed 1 occurs twice"),
        ("folds = 2", "seeds = 'three'", "seeds"),
        ("folds = 2", "indices = ['raee']", "indices: .*Did you mean 'rae'"),
        ("folds = 2", "selections = ['forwards']", "selection 1: .*Did you mean 'forward'"),
        ("folds = 2", "analysis.control = 'nobody'", "analysis: control='nobody'"),
        ("folds = 2", "analysis.error = 'f_score'", "Choose from: mse"),
        ("folds = 2", "analysis.compare = 'selections'", "every algorithm must have all"),
        ('["table.csv"]', '["tables.csv"]', "data set 1: .*tables.csv"),
        ('["table.csv"]', '"table.csv"', "data must be a list"),
        ('["table.csv"]', "[]", "at least one entry in 'data'"),
        ('"table.csv"', '"table.csv", "table.csv"', "'table' occurs twice"),
        ('"table.csv"', '{ path = "table.csv", target = "z" }', "'z'"),
        ('"table.csv"', '{ path = "table.csv", sample = "iris" }', "exactly one"),
        ('"table.csv"', '{ generate = "friedman1", options = { nose = 1 } }', "nose"),
        ('"table.csv"', '"iris"', "algorithm 3: .*classification"),
        ('"table.csv"', '"concrete"', "FUZZYLAB_DATA"),
        ('algorithm = "eglfp"', 'algorithm = "eglpf"', "algorithm 1: .*Did you mean 'eglfp'"),
        ('"power_error"', '"powr_error"', "algorithm 2: .*Did you mean 'power_error'"),
        ("objectives =", "objective =", "algorithm 2: .*objective"),
        ("evaluations = 200", "evaluations = 0.5", "evaluations must be a whole number"),
        ('name = "mine"', "", "'eglfp' occurs twice"),
        ("max_depth = 2", "max_dept = 2", "algorithm 3: .*max_dept"),
        ("max_depth = 2", "max_depth = -2", "algorithm 3: .*max_depth"),
        ("sklearn.tree.Decision", "sklearn.tre.Decision", "algorithm 3: .*unusable"),
        ('"mine.py"', '"yours.py"', "yours.py is not a Python file"),
    ],
)
def test_a_mistake_is_one_line_before_any_run(study, monkeypatch, old, new, message):
    monkeypatch.delenv("FUZZYLAB_DATA", raising=False)
    edit(study, old, new)
    with pytest.raises(FuzzylabError, match=f"study.toml: .*{message}") as raised:
        run_study(study, study.parent / "out")
    assert "\n" not in str(raised.value)
    assert not study.with_name("out").exists()


def test_a_broken_plugin_is_named_with_its_line(study):
    study.with_name("mine.py").write_text("x = 1\n1 / 0\n")
    with pytest.raises(FuzzylabError, match=r"mine\.py, line 2 failed: ZeroDivisionError"):
        load_study(study)


def test_a_users_own_part_is_tried_first_too():
    def study_of(objective):
        entry = {"algorithm": "wang_mendel", "options": {"objectives": [objective]}}
        return {"data": ["diabetes"], "algorithms": [entry], "test_share": 0.5}

    def needing(n_rows):
        def objective(candidate):
            if candidate.data.n_rows < n_rows:
                raise SettingError("Too few rows.")
            return 1.0

        return objective

    with pytest.raises(SettingError, match="on diabetes: Too few rows"):
        load_study(study_of(needing(1000)))
    assert run_study(study_of(needing(200))).failures.empty
    crashed = run_study(study_of(lambda candidate: 1 / 0))
    assert "ZeroDivisionError" in crashed.failures["error"].item()


def test_a_local_plugin_does_not_outlast_its_study(study):
    load_study(study)
    assert "power_error" not in fl.registry.names("objective")


@pytest.mark.parametrize(
    ("splitting", "n_folds", "rows_a_class"),
    [({"folds": 5, "repeats": 2}, 10, 10), ({"test_share": 0.3, "repeats": 20}, 20, 15)],
)
def test_classes_are_split_evenly(splitting, n_folds, rows_a_class):
    estimator = "sklearn.tree.DecisionTreeClassifier"
    folds = load_study({"data": ["iris"], "algorithms": [estimator], **splitting}).data[0].folds
    assert len({fold.digest for fold in folds}) == n_folds
    for fold in folds:
        counts = fold.split().y_test.value_counts()
        assert counts.tolist() == pytest.approx([rows_a_class] * 3, abs=1)
        assert (101 in fold.test) == (142 in fold.test)  # these two rows are equal
        assert sorted([*fold.train, *fold.test]) == list(range(150))


@pytest.fixture
def keel(tmp_path):
    """Ten folds, so that the tenth would sort second by name; the first tests one row."""
    folder = tmp_path / "regression" / "toy"
    folder.mkdir(parents=True)
    header = "@relation toy\n@attribute x real\n@attribute c {p, q}\n@attribute y real\n@data\n"

    def write(name, rows):
        lines = [f"{row}, {'pq'[row % 2]}, {2 * row}" for row in rows]
        (folder / name).write_text(header + "\n".join(lines))

    write("toy.dat", range(1, 20))
    for k in range(10):
        write(f"toy-10-{k + 1}tra.dat", [row for row in range(1, 20) if row % 10 != k])
        write(f"toy-10-{k + 1}tst.dat", [row for row in range(1, 20) if row % 10 == k])
    return tmp_path


def test_a_folder_gives_its_own_folds_in_order(keel):
    folds = load_study({"data": ["toy"], "algorithms": [TREE]}, keel).data[0].folds
    tested = [fold.split().X_test["x"].tolist() for fold in folds]
    assert tested == [[10], *([k, k + 10] for k in range(1, 10))]
    assert folds[0].split().X_test["c"].tolist() == ["p"]


def test_another_number_of_folds_splits_the_whole_table(keel, monkeypatch):
    monkeypatch.setenv("FUZZYLAB_DATA", str(keel))
    data = load_study({"data": ["toy"], "algorithms": [TREE], "folds": 3}).data[0]
    assert [len(fold.test) for fold in data.folds] == [7, 6, 6]


def test_a_missing_fold_is_named(keel):
    next(keel.rglob("toy-10-4tst.dat")).unlink()
    with pytest.raises(FuzzylabError, match=r"toy-10-4tst\.dat"):
        load_study({"data": ["toy"], "algorithms": [TREE]}, keel)


def test_tables_in_memory_and_generated_problems():
    X = np.arange(40.0).reshape(20, 2)
    data = [{"X": X, "y": X[:, 0]}, {"name": "frame", "X": pd.DataFrame(X), "y": X[:, 0].tolist()}]
    data.append({"generate": "friedman1", "rows": 30, "options": {"noise": 1}})
    results = run_study({"data": data, "algorithms": [TREE], "folds": 2})
    assert results.runs["data"].unique().tolist() == ["data", "frame", "friedman1"]
    assert results.failures.empty


@pytest.mark.parametrize(
    "mistake",
    [
        {"algorithms": [{"algorithm": "eglfp", "options": {"max_labels": "five"}}]},
        {"algorithms": [{"algorithm": "eglfp_fast", "options": {"sample_size": -1}}]},
        {"algorithms": [{"algorithm": "eglfp", "options": {"objectives": ["f_score", "rules"]}}]},
        {"algorithms": ["wang_mendel"], "indices": ["f_score"]},
        {"algorithms": ["rule_subset"]},
    ],
)
def test_a_setting_that_every_run_would_refuse_stops_the_study_before_it_starts(mistake):
    with pytest.raises(SettingError, match=r"algorithm 1.* on diabetes"):
        load_study({"data": ["diabetes"], **mistake})
