"""The report and the notebook displays."""

from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.model.words import number_text
from fuzzylab.report import model_page as reporting
from tests.handmade import KINDS, ODD, TARGET, random_model, random_rows, random_targets
from tests.tables import numeric_table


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
