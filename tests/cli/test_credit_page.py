"""The commands of docs/credit.md, on a generated table of loans."""

import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from fuzzylab.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "credit.md"


def test_five_commands_lead_from_a_file_to_sql(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    loans = pd.DataFrame({"duration": rng.integers(6, 60, 400), "age": rng.integers(19, 75, 400)})
    loans["purpose"] = rng.choice(["car", "house", "o'clock"], 400)
    risk = loans.duration / 90 + 0.3 * (loans.purpose == "o'clock")
    loans.assign(**{"class": np.where(rng.random(400) < risk, "bad", "good")}).to_csv(
        "loans.csv", index=False
    )
    loans.to_csv("applications.csv", index=False)
    lines = PAGE.read_text("utf-8").splitlines()
    commands = [shlex.split(line)[2:] for line in lines if line.startswith("$ fuzzylab")]
    assert len(commands) == 5
    for words in commands:
        assert main(words + ["--resamples", "2"] * (words[0] == "stability")) == 0
    with closing(sqlite3.connect(":memory:")) as database:
        loans.to_sql("data", database)
        found = pd.read_sql(Path("credit.sql").read_text("utf-8"), database)
    expected = pd.read_csv("decisions.csv")
    assert set(expected.prediction) == {"bad", "good"}
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=0, atol=1e-9)
