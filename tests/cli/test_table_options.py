import pandas as pd
import pytest

from fuzzylab.cli import main

FIT = ["fit", "cars.csv", "--algorithm", "wang_mendel"]


@pytest.fixture(autouse=True)
def cars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {"mass": range(60), "mpg": [*range(59), None]}
    names = [f"car {row % 45}" for row in range(60)]
    pd.DataFrame(columns).assign(name=names).to_csv("cars.csv", index=False)


def test_fit_says_which_columns_and_rows_it_left_out(capsys):
    assert main([*FIT, "--target", "mpg"]) == 0
    output = capsys.readouterr()
    assert "name  left out: row identifiers" in output.out
    assert "1 row was skipped" in output.err


def test_names_are_not_the_default_target(capsys):
    assert main(FIT) == 2
    assert "the target 'name' differs in most rows" in capsys.readouterr().err
