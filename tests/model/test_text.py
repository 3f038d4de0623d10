import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.data.schema import Column, Schema
from fuzzylab.language import text
from fuzzylab.model.words import percent_text
from tests.handmade import ODD, random_model


@pytest.mark.parametrize("name", [*ODD, "Cement (kg/m3)", "time to failure", "a, b", "水泥"])
def test_a_clear_name_is_printed_as_it_is(name):
    assert text.name_text(name) == name


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("R and D", '"R and D"'),
        (" x", '" x"'),
        ("", '""'),
        ('5" año', r'"5\" año"'),
        ("a\nb\x1b[0m\u2028", r'"a\nb\u001b[0m\u2028"'),
    ],
)
def test_an_ambiguous_name_is_quoted_on_one_line(name, printed):
    assert text.name_text(name) == printed


@pytest.mark.parametrize(
    ("value", "detail", "printed"),
    [(52.3456, 0, "52.35"), (-0.0, 0, "0"), (1e9 + 0.26, 1, "1000000000.26"), (2e-9, 0, "2e-09")],
)
def test_numbers_keep_the_digits_that_matter(value, detail, printed):
    assert text.number_text(value, detail) == printed


def test_a_rule_that_fires_somewhere_never_shows_zero_percent():
    assert [percent_text(share) for share in (0, 0.001, 0.126)] == ["0%", "<1%", "13%"]


def test_many_rare_classes_are_all_named():
    classes = tuple(f"c{code}" for code in range(400))
    schema = Schema((), (), (Column.of_categories("y", classes),))
    printed = str(fl.FuzzyModel(schema, [], np.full(400, 1 / 400)))
    assert printed.count("(0.25%)") == 400
    assert fl.parse_model(printed).default == pytest.approx([1 / 400] * 400)


def test_the_text_says_how_rules_combine():
    assert str(random_model("winner")).endswith("by product, and rules by single winner.")
