import time

import numba
import numpy as np
import pytest
from sklearn.model_selection import KFold

import fuzzylab as fl
from fuzzylab.errors import DataError
from fuzzylab.experiments import load_results, run_study, runner
from fuzzylab.experiments.stopwatch import stopwatch
from tests.experiments.conftest import edit, probe, probes


def run(study, out):
    return run_study(study, out, report=False)


def test_a_run_is_the_estimator_on_that_fold(study):
    results = run(study, study.parent / "out")
    table = fl.read_table(study.with_name("table.csv"))
    train, test = list(KFold(2, shuffle=True, random_state=0).split(table.X))[1]
    estimator = fl.FuzzyRegressor("eglfp", evaluations=200)
    estimator.fit(table.X.iloc[train], table.y.iloc[train])
    errors = [
        np.mean((m.predict(table.X.iloc[test]) - table.y.iloc[test]) ** 2) for m in estimator.front_
    ]
    stored = load_results(study.parent / "out")
    members = stored.members.query("algorithm == 'eglfp' and fold == 2")
    assert members["test_mse"].tolist() == pytest.approx(errors)
    assert stored.model("table", "eglfp", fold=2) == estimator.model_
    assert len(stored.logbook("table", "eglfp", fold=2)) == len(estimator.front_.logbook)
    assert stored.members.equals(results.members)
    with pytest.raises(DataError, match="keep_models"):
        stored.model("table", "tree")


@pytest.mark.parametrize(
    ("file", "old", "new", "reused"),
    [
        ("study.toml", "folds = 2", "folds = 2\nanalysis.size = 'labels'", 6),
        ("study.toml", 'name = "mine"', 'name = "renamed"', 6),
        ("study.toml", "folds = 2", "folds = 2\nseeds = 2", 6),
        ("study.toml", "max_depth = 2", "max_depth = 3", 4),
        ("study.toml", "evaluations = 200", "evaluations = 260", 2),
        ("study.toml", "folds = 2", "folds = 2\nsplit_seed = 1", 0),
        ("mine.py", "np.mean", "np.max", 4),
        ("beside.py", "1", "3", 4),
        ("table.csv", "0,0,0", "0,0,1", 0),
    ],
)
def test_a_change_repeats_the_runs_that_it_touches(study, file, old, new, reused):
    run(study, study.parent / "out")
    edit(study.with_name(file), old, new)
    again = run(study, study.parent / "out")
    assert again.reused == reused
    assert again.failures.empty
    assert again.members.equals(run_study(study).members)


def test_another_library_version_repeats_every_run(study, monkeypatch):
    run(study, study.parent / "out")
    monkeypatch.setitem(runner.versions(), "numpy", "0.1")
    assert run(study, study.parent / "out").reused == 0


def test_a_notebook_component_is_known_by_its_code_and_values(tmp_path):
    def reused(body="SCALE * candidate.model.n_labels", scale=1):
        cell = {"__name__": "__main__", "SCALE": scale}
        exec(f"def size(candidate): return {body}", cell)
        options = {"objectives": ["mse", cell["size"]]}
        algorithm = {"algorithm": "eglfp", "evaluations": 100, "options": options}
        results = run({"data": ["diabetes"], "first_folds": 1, "algorithms": [algorithm]}, tmp_path)
        assert results.failures.empty
        return results.reused

    assert [reused(), reused(), reused(scale=2), reused("SCALE + 1.0")] == [0, 1, 0, 0]


def test_a_damaged_run_is_done_again(study):
    first = run(study, study.parent / "out")
    next(study.parent.glob("out/runs/*.json")).write_text('{"kind": "fuzzy')
    again = run(study, study.parent / "out")
    assert again.reused == 5
    assert again.members.equals(first.members)


def test_a_failed_run_is_recorded_and_tried_again(study):
    log = study.with_name("log")
    for _ in range(2):
        results = run(probes(study, probe(act="raise", log=str(log))), study.parent / "out")
    assert results.runs["seed"].tolist() == [0, 2]
    assert results.failures[["seed", "error"]].to_numpy().tolist() == [[1, "KeyError: 'no luck'"]]
    assert log.read_text().split() == ["0", "1", "2", "1"]


def test_selections_start_from_one_stored_model(tmp_path):
    study = {"data": ["diabetes"], "first_folds": 1, "keep_models": "front", "indices": ["rae"]}
    study["algorithms"] = [{"algorithm": "wang_mendel", "max_rules": 12}]
    run(study, tmp_path)
    results = run(study | {"selections": ["forward"]}, tmp_path)
    assert results.reused == 1
    whole = results.model("diabetes", "wang_mendel")
    members = results.members.query("algorithm == 'wang_mendel + forward'")
    assert members["rae"].notna().all()
    assert members["rules"].min() < whole.n_rules
    for row in members.itertuples():
        model = results.model("diabetes", row.algorithm, member=row.member)
        assert model == whole.subset(row.kept_rules)


def test_baselines_take_gaps_categories_and_classes(tmp_path):
    rows = [
        f"{'' if i % 9 == 0 else i},{'rgb'[i % 3]},{'yes' if i % 3 else 'no'}" for i in range(45)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["size,colour,sold", *rows]))
    estimator = "sklearn.linear_model.LogisticRegression"
    results = run_study({"data": [str(tmp_path / "t.csv")], "algorithms": [estimator]})
    assert results.runs["test_accuracy"].tolist() == [1.0] * 5
    assert results.runs["constant_test_accuracy"].tolist() == pytest.approx([2 / 3] * 5)


def test_compiling_is_not_counted(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    with stopwatch() as times:
        clock[0] += 1
        with numba.core.compiler_lock.global_compiler_lock:
            clock[0] += 20
            numba.njit(lambda: 1)()
    assert (times["seconds"], times["compile_seconds"]) == (1, 20)
