from pathlib import Path

import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from tests.handmade import random_model


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = random_model("winner")
    model.save("model.json")
    return model


def test_it_prints_the_format_named(model, capsys):
    assert main(["export", "model.json", "--format", "fll"]) == 0
    assert capsys.readouterr().out == fl.export(model, "fll")


def test_the_ending_of_the_file_names_the_format(model):
    assert main(["export", "model.json", "--out", "rules.TEX"]) == 0
    assert Path("rules.TEX").read_text(encoding="utf-8") == fl.export(model, "latex")


@pytest.mark.parametrize(
    ("ending", "format"), [("sql", "sql"), ("py", "python"), ("c", "c"), ("xlsx", "excel")]
)
def test_it_writes_a_program(model, ending, format):
    assert main(["export", "model.json", "--out", f"m.{ending}"]) == 0
    content = fl.export(model, format)
    assert Path(f"m.{ending}").read_bytes() == (content if format == "excel" else content.encode())


def test_it_passes_settings(model, capsys):
    settings = ["--set", "table=loans", "--set", "keys=id"]
    assert main(["export", "model.json", "--format", "sql", *settings]) == 0
    assert capsys.readouterr().out == fl.export(model, "sql", table="loans", keys="id")


def test_bytes_go_to_a_pipe_but_never_to_a_terminal(model, capsysbinary, monkeypatch):
    assert main(["export", "model.json", "--format", "excel"]) == 0
    assert capsysbinary.readouterr().out == fl.export(model, "excel")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert main(["export", "model.json", "--format", "excel"]) == 2
    out, err = capsysbinary.readouterr()
    assert not out
    assert b"--out" in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--out", "out.txt"], "Name a --format"),
        (["--format", "fl"], "Did you mean 'fll'"),
        (["--out", "out.fis"], "single winner"),
        (["--format", "fll", "--out", "model.json"], "would replace the model"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(model, capsys, words, message):
    assert main(["export", "model.json", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["model.json"]
