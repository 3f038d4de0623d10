"""What a command leaves behind when its console, its disk or its folder is against it."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.common import files
from tests.tables import numeric_table

X, y = numeric_table()
TABLE = X.set_axis(["Δt", *X.columns[1:]], axis=1).assign(kind=(y > y.quantile(0.7)))
TABLE["kind"] = TABLE["kind"].map({True: "水", False: "año"})
FIT = "fit data.csv --algorithm ishibuchi --out m"
PRUNE = "prune m data.csv --evaluations 60"
STUDY = """
data = ["{}"]
test_share = 0.5
algorithms = [{{ estimator = "sklearn.tree.DecisionTreeClassifier", name = "{}" }}]
"""


def run(line):
    return main(line.split())


def contents(folder):
    found = (path for path in Path(folder).rglob("*") if path.parent.name != "runs")
    return {
        path.relative_to(folder).as_posix(): path.is_dir() or path.read_bytes() for path in found
    }


@pytest.fixture(autouse=True)
def fitted(tmp_path, monkeypatch):
    home = tmp_path / "Mis años 水"
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    TABLE.to_csv("data.csv", index=False)
    assert run(FIT) == 0


class Failing(io.StringIO):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def write(self, _):
        raise OSError(self.code, os.strerror(self.code))


@pytest.mark.parametrize("code_page", ["cp1252", "cp437", "ascii"])
def test_a_code_page_escapes_messages_and_spares_data(monkeypatch, code_page):
    def printed(line, status=0):
        stream = io.TextIOWrapper(io.BytesIO(), code_page)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr" if status else "stdout", stream)
            assert run(line) == status
        return stream.buffer.getvalue()

    assert rb"\u0394t" in printed(FIT)
    assert rb"\u6c34" in printed(PRUNE)
    assert rb"\u6c34.csv" in printed("fit 水.csv", 2)
    assert set(pd.read_csv(io.BytesIO(printed("predict m data.csv")))["prediction"]) == {
        "水",
        "año",
    }


@pytest.mark.parametrize(
    ("code", "status"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 2)]
)
def test_files_are_written_whatever_becomes_of_the_output(monkeypatch, code, status):
    monkeypatch.setattr(sys, "stdout", Failing(code))
    monkeypatch.setattr(sys, "stderr", Failing(code))
    Path("study.toml").write_text(STUDY.format("data.csv", "tree"))
    for line, file in [
        (f"{FIT}2", "m2/report.html"),
        (f"{PRUNE} --plots --out p", "p/front.svg"),
        ("experiment study.toml --jobs 1 --record", "study.results.json"),
    ]:
        assert (run(line), Path(file).exists()) == (status, True)
    assert run("explain m data.csv") == status


def test_a_real_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "fuzzylab", "explain", "m"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def hold_open(monkeypatch, name, attempts=100):
    """As on Windows, where an open file can be neither moved nor replaced."""
    refusals, replace = iter(range(attempts)), os.replace

    def unless_open(source, target):
        places = [Path(path) for path in (source, target)]
        if any(p.name == name and p.exists() for p in places) and next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", unless_open)


@pytest.mark.parametrize("name", ["model.json", "report.html"])
def test_an_open_file_leaves_the_whole_folder_as_it_was(monkeypatch, capsys, name):
    before = contents("m")
    hold_open(monkeypatch, name)
    assert run(f"{FIT} --seed 1") == 2
    assert f"{name}: Access is denied; if another program" in capsys.readouterr().err
    assert contents("m") == before


def test_a_file_that_is_open_for_a_moment_is_replaced(monkeypatch):
    hold_open(monkeypatch, "report.html", attempts=2)
    assert run(f"{FIT} --seed 1") == 0
    assert fl.load_model("m").provenance["seed"] == 1
    assert set(contents("m")) == {"model.json", "report.html"}


def test_a_full_disk_leaves_the_old_folder_and_makes_no_new_one(monkeypatch):
    def small_disk(descriptor):
        if os.fstat(descriptor).st_size > len(before["m/report.html"]) / 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(".")
    monkeypatch.setattr(os, "fsync", small_disk)
    assert (run(f"{FIT} --seed 1"), run(f"{FIT}2/deeper")) == (2, 2)
    assert contents(".") == before


def test_what_described_the_replaced_model_goes_and_nothing_else():
    run(f"{FIT}2")
    Path("m2/notes.txt").write_text("mine")
    run(f"{PRUNE} --plots --out m2")
    assert set(contents("m2")) == {"model.json", "front.svg", "relevance.svg", "notes.txt"}
    Path("m2/front.svg").write_text("<svg>mine</svg>")
    run(f"{FIT}2")
    assert set(contents("m2")) == {"model.json", "front.svg", "report.html", "notes.txt"}


def test_a_studys_outputs_are_replaced_together(monkeypatch):
    line = "experiment study.toml --jobs 1 --out s"
    Path("study.toml").write_text(STUDY.format("data.csv", "first"))
    assert run(line) == 0
    before = contents("s")
    Path("study.toml").write_text(STUDY.format("data.csv", "second"))
    hold_open(monkeypatch, "report.html")
    assert (run(line), contents("s")) == (2, before)


@pytest.mark.parametrize(
    ("line", "source"),
    [
        (f"{PRUNE} --test t.json --out t.json", "t.json"),
        (f"{PRUNE} --test p/front.svg --plots --out p", "p/front.svg"),
        ("fit m/report.html --out m", "m/report.html"),
        ("fit p/model.json --out p/../p", "p/model.json"),
        ("export m --format fll --out m/model.json", "unused.csv"),
        ("experiment study.toml --jobs 1 --out .", "tables/runs.csv"),
    ],
)
def test_no_output_replaces_an_input(capsys, line, source):
    files.write_atomically(source, Path("data.csv").read_bytes())
    Path("study.toml").write_text(STUDY.format(source, "tree"))
    before = contents(".") | {"runs": True}
    assert run(line) == 2
    assert "would replace the" in capsys.readouterr().err
    assert contents(".") | {"runs": True} == before


def test_balanced_classes_are_recorded_and_said(capsys):
    assert "class_weight" not in fl.load_model("m").provenance
    TABLE.groupby("kind").head(30).to_csv("even.csv", index=False)
    for line in (FIT, f"{PRUNE} --out p", FIT.replace("data", "even")):
        assert run(f"{line} --balanced") == 0
        assert "The classes were balanced" in capsys.readouterr().out
        assert fl.load_model(line.split()[-1]).provenance["class_weight"] == "balanced"
    assert b"The classes were balanced" in Path("m/report.html").read_bytes()
    run(f"{PRUNE} --out unweighted")
    assert fl.load_model("unweighted").provenance["class_weight"] == "balanced"
    for given, recorded in [("balanced", "balanced"), ({"水": 5}, {"año": 1, "水": 5})]:
        estimator = fl.FuzzyClassifier("ishibuchi", class_weight=given).fit(X, TABLE["kind"])
        assert estimator.model_.provenance["class_weight"] == recorded
