import copy
import json

import pytest

from fuzzylab.cli import main
from fuzzylab.experiments import check_study, run_study
from fuzzylab.experiments.checking import compare, record_path
from tests.experiments.conftest import edit, write_study


def experiment(*arguments):
    return main(["experiment", *map(str, arguments), "--jobs", "1"])


@pytest.mark.parametrize(
    ("file", "old", "new", "passed", "kinds", "words"),
    [
        ("study.toml", "folds", "# a remark\nfolds", True, set(), "all 6 runs"),
        ("mine.py", "import os", "import os  # a remark", True, {"source"}, "mine.py has changed"),
        ("beside.py", "1", "4", False, {"source", "numbers"}, "mine on table, fold"),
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
        ({"versions", "machine", "source"}, 1, True),
        ({"path"}, 1, False),
        ({"path"}, 1.000001, False),
        ({"path", "versions"}, 1.05, True),
        ({"path", "machine"}, 1.05, True),
        ({"path", "machine"}, 5, False),
        ({"path", "machine", "source"}, 1.05, False),
        ({"machine"}, 1.001, False),
    ],
)
def test_the_tolerance_is_for_other_platforms_alone(results, changes, factor, passed):
    stored = copy.deepcopy(results.summary())
    if "versions" in changes:
        stored["versions"]["numpy"] = "1.0"
    if "machine" in changes:
        stored["machine"]["processor"] = "another"
    if "source" in changes:
        stored["algorithms"]["eglfp"]["source"]["fuzzylab"] = "older"
    for run in stored["runs"]:
        run["test_error"] *= factor
        run["hash"] += "?" * ("path" in changes)
    check = compare(stored, results, tolerance=0.1)
    assert check.passed == passed
    assert check.differences.keys() >= changes - {"path"}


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
