import copy
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from fuzzylab.cli import main
from fuzzylab.experiments import check_study, run_study
from fuzzylab.experiments.checking import compare, read_stored, record_path
from tests.experiments.conftest import edit, write_study


def experiment(*arguments):
    return main(["experiment", *map(str, arguments), "--jobs", "1"])


@pytest.mark.parametrize(
    ("file", "old", "new", "passed", "kinds", "words"),
    [
        ("study.toml", "folds", "# a remark\nfolds", True, set(), "all 6 runs"),
        ("mine.py", "import os", "import os  # a remark", True, set(), "all 6 runs"),
        ("beside.py", "1", "4", False, {"numbers"}, "mine on table, fold"),
        ("table.csv", "0,0,0", "0,0,9", False, {"data", "numbers"}, "table has other rows"),
        ("study.toml", "depth = 2", "depth = 3", False, {"settings", "numbers"}, "was 2, is 3"),
        ("study.toml", "folds", "seeds = 2\nfolds", False, {"settings", "numbers"}, "not stored"),
    ],
)
def test_a_check_names_what_differs(study, file, old, new, passed, kinds, words):
    run_study(study).record(record_path(study))
    edit(study.with_name(file), old, new)
    check = check_study(study)
    assert (check.passed, check.differences.keys()) == (passed, kinds)
    assert words in str(check)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_study(write_study(tmp_path_factory.mktemp("study")))


@pytest.mark.parametrize(
    ("changes", "factor", "passed"),
    [
        ({"versions"}, 1, True),
        ({"versions", "machine"}, 1, True),
        ({"path"}, 1, False),
        ({"path"}, 1.000001, False),
        ({"path", "versions"}, 1.05, True),
        ({"path", "machine"}, 1.05, True),
        ({"path", "machine"}, 5, False),
        ({"path", "machine"}, 1.2, False),
        ({"path", "machine"}, 1 / 1.2, False),
        ({"machine"}, 1.001, False),
    ],
)
def test_the_tolerance_is_for_other_platforms_alone(results, changes, factor, passed):
    stored = copy.deepcopy(results.summary())
    if "versions" in changes:
        stored["versions"]["numpy"] = "1.0"
    if "machine" in changes:
        stored["machine"]["processor"] = "another"
    for run in stored["runs"]:
        run["test_error"] *= factor
        run["hash"] += "?" * ("path" in changes)
    check = compare(stored, results, tolerance=0.1)
    assert check.passed == passed
    assert check.differences.keys() >= changes - {"path"}


RECORDED = sorted((Path(__file__).parents[2] / "examples").rglob("*.results.json"))


def on_another_machine(path, factors):
    """The verdict when each run's errors are multiplied by `factors(position)`."""
    stored, fresh = read_stored(path), read_stored(path)
    fresh["machine"]["processor"] = "another"
    for position, run in enumerate(fresh["runs"]):
        run["hash"] += "?"
        for name in ("lowest_train_error", "test_error"):
            run[name] *= factors(position)
    return compare(stored, SimpleNamespace(summary=lambda: fresh, failures=()), tolerance=0.3)


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: f"{path.parent.name}-{path.name}")
class TestEachRecordedStudyOnAnotherMachine:
    def test_it_passes_when_errors_move_a_little_both_ways(self, path):
        assert on_another_machine(path, lambda position: (0.9, 1, 1.1)[position % 3])

    def test_it_fails_when_every_error_is_a_fifth_higher(self, path):
        check = on_another_machine(path, lambda position: 1.2)
        assert not check
        assert "all runs: lowest_train_error is 1.2 times the stored one" in str(check)

    @pytest.mark.parametrize("factor", [2, 0.5, 1e6])
    def test_it_fails_when_one_error_doubles(self, path, factor):
        runs = read_stored(path)["runs"]
        worst = max(runs, key=lambda run: run["test_error"] / run["constant_error"])
        check = on_another_machine(path, lambda at: factor if runs[at] is worst else 1)
        assert not check
        assert "one run may move by" in check.differences["numbers"][-1]

    def test_it_holds_no_trace_of_the_source(self, path):
        for algorithm in read_stored(path)["algorithms"].values():
            assert algorithm.keys() == {"learner", "selection", "settings"}


def test_results_stored_with_hashes_of_the_source_are_still_checked(results):
    stored = copy.deepcopy(results.summary())
    stored["algorithms"]["eglfp"]["source"] = {"fuzzylab": "6b1f8186d4c65efc"}
    assert compare(stored, results, tolerance=0.1)


def test_the_command_records_and_checks_a_folder(study, capsys, monkeypatch):
    monkeypatch.chdir(study.parent)
    assert experiment(study, "--check") == 2
    assert "no stored results" in capsys.readouterr().err
    assert experiment(study.parent, "--record") == 0
    files = sorted(study.parent.rglob("*"))
    assert experiment(study.parent, "--check") == 0
    assert sorted(study.parent.rglob("*")) == files

    stored = json.loads(record_path(study).read_text())
    stored["runs"][0]["test_error"] += 0.001
    record_path(study).write_text(json.dumps(stored))
    assert experiment(study, "--check") == 1
    assert "eglfp on table, fold 1, seed 0: test_error was" in capsys.readouterr().out


def test_a_check_against_an_output_folder_does_not_trust_its_runs(study, capsys):
    out = study.with_name("out")
    run_study(study, out, report=False)
    assert experiment(study, "--check", "--out", out) == 0
    assert "6 runs, 0 already stored" in capsys.readouterr().out
