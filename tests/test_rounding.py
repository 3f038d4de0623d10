"""Only all prints as all, and only none as none."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.cli import summary
from fuzzylab.experiments.tables import format_value
from fuzzylab.model.words import percent_text, score_text
from fuzzylab.report.cells import fine_percents, percents
from fuzzylab.reporting import model_report

SHARES = [0, 1e-9, 0.004, 0.5, 0.996, 0.99996, 0.1 + 0.2 + 0.7 - 1e-16, 1, -0.0001, 1.2]


def test_percentages():
    whole = ["0%", "<1%", "<1%", "50%", ">99%", ">99%", "100%", "100%", "-<1%", "120%"]
    fine = ["0.0%", "<0.1%", "0.4%", "50.0%", "99.6%", ">99.9%", "100.0%", "100.0%", "-<0.1%"]
    assert [*map(percent_text, SHARES)] == [*percents(np.array(SHARES))] == whole
    assert fine_percents(np.array(SHARES[:-1])) == fine


@pytest.mark.parametrize("text_of", [score_text, format_value])
def test_scores(text_of):
    scores = [0.99996, 99.9999, 1.0, 100.0, 0.12345, 1.00001]
    assert [*map(text_of, scores)] == ["0.99996", "99.9999", "1", "100", "0.1235", "1"]


@pytest.mark.parametrize(("factor", "chance"), [(249, "99.6%"), (1e20, ">99.99%")])
def test_an_explanation_is_not_surer_than_the_model(factor, chance):
    model = fl.parse_model(
        f"Start at a (50%), b (50%).\nIF x is about 0 to 1 (from -1 to 2) THEN odds of b x {factor}"
    )
    text = str(model.explain(pd.DataFrame({"x": [0.5]})))
    assert f"with probability {chance}" in text
    assert "100.0%" not in text


def test_one_miss_in_many_rows_shows_in_the_summary_and_the_report():
    model = fl.parse_model("IF x is about 0 to 1 (from -1 to 2) THEN y is a\nELSE y is b")
    X = pd.DataFrame({"x": [0.5] * 49_999 + [9]})
    rows = X, pd.Series(["a"] * 50_000)
    printed = summary.of_model(model, rows)
    assert "(>99% fire a rule)" in printed
    assert "accuracy 0.99998" in printed
    assert ["a", "50000", "1.000", "0.99998", "0.99999"] in map(str.split, printed.splitlines())
    assert model_report(model, rows).count("&gt;99.9%") == 3


def test_a_share_of_nearly_all_rows_reads_back():
    model = fl.parse_model("IF x is about 0 to 1 (from -1 to 2) THEN y is 1\nELSE y is 0")
    text = str(replace(model, rules=[model.rules[0]._replace(share=0.996)]))
    assert "[>99% of rows]" in text
    assert fl.parse_model(text).rules[0].consequent == (1,)
