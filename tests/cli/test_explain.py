import csv

import numpy as np
import pandas as pd
import pytest

from fuzzylab.cli import main
from fuzzylab.report import explanation
from tests.handmade import ODD, random_model, random_rows


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(explanation, "_ROWS_A_PART", (2, 2))
    model = random_model("runs")
    model.save("model.json")
    random_rows(model, 9).to_csv("rows.csv", index=False)
    return model


def test_without_rows_it_prints_the_model(model, capsys):
    assert main(["explain", "model.json"]) == 0
    assert capsys.readouterr().out == f"{model}\n"


def test_rows_are_chosen_and_numbered_from_one(model, capsys):
    assert main(["explain", "model.json", "rows.csv", "--rows", "1,8-9"]) == 0
    rows = random_rows(model, 9).set_axis(range(1, 10)).loc[[1, 8, 9]]
    assert capsys.readouterr().out == f"{model.explain(rows)}\n"


def test_the_csv_adds_up_and_its_negative_numbers_stay_numbers(model):
    assert main(["explain", "model.json", "rows.csv", "--out", "why.csv"]) == 0
    frame = pd.read_csv("why.csv")
    assert (frame["contribution"] < 0).any()
    totals = frame.groupby("row")["contribution"].sum()
    np.testing.assert_allclose(totals, model.predict(random_rows(model, 9)))


def test_no_cell_of_the_csv_is_a_formula(model, capsys):
    assert main(["explain", "model.json", "rows.csv", "--importance", "--csv"]) == 0
    names = [line[0] for line in csv.reader(capsys.readouterr().out.splitlines())]
    assert set(names) == {"input", ODD[0], "'=1+1", *ODD[2:]}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rows.csv", "--rows", "10"], "the table has 9"),
        (["--importance"], "Name either a DATA file"),
        (["rows.csv", "--out", "rows.csv"], "would replace the data"),
    ],
)
def test_a_mistake_is_one_line(model, capsys, words, message):
    assert main(["explain", "model.json", *words]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
