"""The report and the notebook displays."""

from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.model.words import number_text
from fuzzylab.report import model_page as reporting
from fuzzylab.report.baselines import baselines
from tests.handmade import KINDS, ODD, TARGET, random_model, random_rows, random_targets
from tests.tables import as_task, mixed_table, numeric_table


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.addresses = set(), "", []
        self.feed(html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += f" {data}"


def assert_names_stay_text(page, model):
    assert not page.tags & {"b", "i", "u", "s", "script"}
    assert all(name in page.text for name in [*model.variables, TARGET])


@pytest.mark.parametrize("kind", KINDS)
def test_the_report_is_self_contained_and_keeps_names_as_text(kind):
    model = random_model(kind)
    X = random_rows(model)
    y = random_targets(model, X).astype("category" if model.schema.classes else float)
    table = fl.Table(X.astype({ODD[3]: "category"}), y, notices=["<i>noted</i>"])
    html = reporting.model_report(model, (X, table.y), table=table, title=ODD[0])
    page = Page(html)
    assert_names_stay_text(page, model)
    pictures = [address for address in page.addresses if not address.startswith("#")]
    assert pictures and all(picture.startswith("data:image/svg+xml") for picture in pictures)
    for picture in pictures:
        drawing = ElementTree.fromstring(b64decode(picture.partition(",")[2]))
        assert not any(element.tag.endswith(("}b", "}script")) for element in drawing.iter())
    assert "No rows were held out" in page.text


def test_the_report_of_a_search_gives_the_held_out_error():
    training, held_out = numeric_table(), numeric_table(seed=1)
    front = fl.evolve(fl.build_toolbox("eglfp", *training), evaluations=200)
    page = Page(reporting.model_report(front.best(), training, held_out, front=front))
    errors = [number_text(front.best().score(*rows)["RMSE"]) for rows in (training, held_out)]
    assert f"RMSE {errors[0]} {errors[1]}" in page.text
    assert "Error against size" in page.text
    assert Page(front._repr_html_()).text.count("best()") == 1


def test_the_report_says_what_it_cut(monkeypatch):
    monkeypatch.setattr(reporting, "_CONDITIONS_EVALUATED", 1)
    model = random_model("mamdani", n_rules=250)
    X = random_rows(model, 600)
    page = Page(reporting.model_report(model, (X, random_targets(model, X))))
    assert "Listed are 200 of 250" in page.text
    assert "a sample of 500 in 600" in page.text


@pytest.mark.parametrize("kind", ["mamdani", "classes"])
def test_notebook_displays_keep_names_as_text(kind):
    model = random_model(kind, n_rules=60)
    X = random_rows(model, 12).set_axis(pd.Index([ODD[0]] * 12))
    for shown, cut in ((model, "first 50 rules"), (model.explain(X), "first 10 of 12 rows")):
        page = Page(shown._repr_html_())
        assert_names_stay_text(page, model)
        assert cut in page.text


STEPS = "Start at 1.\nIF x is high THEN add 4\nx: low up to 0; high from 10"


def test_rules_come_first_with_their_figures_on_both_parts():
    training = pd.DataFrame({"x": [0, 0, 10, 10]}), pd.Series([1.0, 1, 4, 6], name="y")
    held_out = pd.DataFrame({"x": [0, 10, 10, 10]}), pd.Series([0.0, 7, 8, 9], name="y")
    model = fl.parse_model(STEPS, *training).with_interval(*held_out, level=0.5)
    text = Page(reporting.model_report(model, training, held_out)).text
    assert text.index("x is high add 4 2 5 3 8") < text.index("a constant 4.637 4.5")
    assert "all 4 3 all 4 6" in text
    assert "50% interval of y is the prediction ± 3. It holds 75.0% of the held-out" in text
    assert "no independent check" in text
    assert "a constant" not in Page(reporting.model_report(model, training)).text


def test_baselines_read_categories_gaps_and_inputs_that_the_model_ignores():
    (X, y), (X_new, y_new) = mixed_table(400), mixed_table(seed=1)
    y, y_new = y + 5 * X["in1"].isna(), y_new + 5 * X_new["in1"].isna()
    X_new.loc[0, "colour"] = "never seen"
    model = fl.parse_model("Start at 1.", X, y)
    outputs = baselines(model, (X, y), (X_new, y_new)).outputs
    errors = {name: np.median(abs(values[0] - y_new)) for name, values in outputs.items()}
    assert errors["a constant"] == pytest.approx(np.median(abs(y.mean() - y_new)))
    assert max(errors["a linear model"], errors["boosting"]) < 0.5 < 2 < errors["a constant"]


def test_boosting_learns_a_target_in_small_units():
    (X, y), (X_new, y_new) = numeric_table(300), numeric_table(seed=1)
    model = fl.parse_model("Start at 0.", X, y / 1e6)
    outputs = baselines(model, (X, y / 1e6), (X_new, y_new / 1e6)).outputs
    assert np.std(outputs["boosting"][0] * 1e6 - y_new) < 0.2


def test_baselines_keep_every_class_when_they_sample(monkeypatch):
    monkeypatch.setattr("fuzzylab.report.baselines._MOST_ROWS", 110)
    X, y = numeric_table(600)
    y = as_task(y, "classification").mask(X.index < 12, X.index.astype(str))
    found = baselines(
        fl.parse_model("ELSE out is no", X, y, task="classification"), (X, y), (X[:50], y[:50])
    )
    assert "110 of the training rows" in found.account
    for chances in found.outputs.values():
        assert chances.shape == (14, 50) and chances.min() > 0
        np.testing.assert_allclose(chances.sum(axis=0), 1)


@pytest.mark.parametrize("present", [["a", "b"], ["a"]])
def test_a_class_may_be_absent_from_the_held_out_rows(present):
    X = pd.DataFrame({"x": np.arange(60.0)})
    y = pd.Series(np.repeat([*"abc"], 20), name="y")
    model = fl.parse_model(
        "IF x is low THEN y is a\nELSE y is b\nx: low up to 19; high from 20", X, y
    )
    rows = y.isin(present)
    text = Page(reporting.model_report(model, (X, y), (X[rows], y[rows]))).text
    assert "c 0 n/a n/a n/a" in text and "these rules 100.0%" in text and "boosting" in text


def test_what_the_learner_was_told_stands_in_words_without_unused_values():
    X = pd.DataFrame({"x": [0, 0, 10, 10], "z": [1, 2, 3, 4], "c": ["secret", "b"] * 2})
    y = pd.Series([1.0, 1, 4, 6], name="y")
    settings = {
        "monotone": {"x": 1, "z": -1},
        "partitions": {"x": [[0, 0], [10, 10]], "z": [[77123, 77123]]},
        "keep": ["IF x is high", "IF c is secret"],
    }
    record = {"settings": settings, "edited": True}
    html = reporting.model_report(fl.parse_model(STEPS, X, y).annotated({}, record), (X, y))
    for words in (
        "As x rises and all else stays, the prediction of y never falls.",
        "never rises. No rule uses it.",
        "x were given, and may have been moved since. They now are: low up to 0; high from 10.",
        "only their effect learnt: IF x is high",
        "edited since",
    ):
        assert words in Page(html).text
    assert "secret" not in html and "77123" not in html
