import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.common.limits import MAX_CATEGORIES, MAX_CLASSES
from fuzzylab.io.samples import load_sample


def column(*cells, name="a", separator=","):
    """A file with these cells in its first column, and a target."""
    rows = [f'"{cell}"{separator}{n % 2}' for n, cell in enumerate(cells)]
    return "\n".join([f"{name}{separator}y", *rows])


def values(series):
    return [None if pd.isna(value) else value for value in series]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.5", 1234.5),
        ("1 234.5", 1234.5),
        ("1'234", 1234),
        ("12,34,567", 1234567),
        ("−3", -3),
        ("٣٫٥", 3.5),
        ("(3.5)", -3.5),
        ("3-", -3),
        ("１２．５", 12.5),
        ("-$1,200.50", -1200.5),
        ("12 €", 12),
        ("007.5", 7.5),
        *((gap, None) for gap in ("", "?", "NA", "n/a", "<null>", "NaN", "None", "#N/A")),
    ],
)
def test_spellings_of_a_number(read, cell, value):
    assert values(read(column("0.5", cell, "2")).X.a) == [0.5, value, 2]


def test_thousands_points_beside_decimal_commas(read):
    text = column("1.234,5", "1.234", "1\u00a0000,25", separator=";")
    assert read(text).X.a.tolist() == [1234.5, 1234, 1000.25]


@pytest.mark.parametrize(("cell", "separator"), [("1.234", ";"), ("1,234", ";"), ("1,234", ",")])
def test_an_ambiguous_mark_is_never_guessed(read, refusal, cell, separator):
    text = column("850", cell, separator=separator)
    assert f"line 3, column 'a': '{cell}' could have decimals or thousands" in refusal(text)
    assert read(text, decimal=cell[1]).X.a[1] == 1.234
    assert read(text, decimal=".,".replace(cell[1], "")).X.a[1] == 1234


def test_an_ambiguous_mark_far_down_is_never_guessed(refusal):
    assert "line 2002" in refusal(column(*range(2000), "1.234", separator=";"))


@pytest.mark.parametrize(("other", "value"), [("0,5", 1234), ("0.5", 1.234)])
def test_another_column_settles_the_mark(read, other, value):
    assert read(f"a;y\n1.234;{other}\n2.345;{other}\n").X.a[0] == value


@pytest.mark.parametrize("stray", ["broken", "2,5", "12 kg", "10²", "True", "-", "inf", "1e999"])
@pytest.mark.parametrize("rows", [3, 1500])
def test_a_stray_cell_among_numbers_is_named(refusal, stray, rows):
    assert f"line {rows + 2}, column 'a'" in refusal(column(*np.arange(rows) + 0.5, stray))


def test_a_stray_word_among_a_few_whole_numbers_is_named(refusal):
    assert "line 42, column 'a': 'two'" in refusal(column(*[1, 2] * 20, "two"))


def test_the_remedies_for_a_stray_word_work(read):
    text = column("1.5", "broken", "-999.0", "2")
    assert values(read(text, missing=["broken", -999]).X.a) == [1.5, None, None, 2]
    assert read(text, categorical="a").X.a.tolist() == ["1.5", "broken", "-999.0", "2"]


def test_levels_with_a_recurring_word_are_categories_with_a_notice(read):
    table = read(column(*["2", "3", "5more"] * 4))
    assert list(table.X.a.cat.categories) == ["2", "3", "5more"]
    assert "'5more'" in table.notices[0]


@pytest.mark.parametrize("unit", [" kg", "%"])
def test_a_unit_is_removed_only_on_request(read, refusal, unit):
    text = column(*(f"{n}.5{unit}" for n in range(4)))
    assert "--numeric 'a'" in refusal(text)
    assert read(text, numeric="a").X.a.tolist() == [0.5, 1.5, 2.5, 3.5]
    assert "line 6" in refusal(text + "\n7 lb,1", numeric="a")


@pytest.mark.parametrize("repeats", [1, 1000])
def test_codes_keep_their_zeros(read, repeats):
    text = column(*["10", "1"] * repeats, "01")
    assert list(read(text).X.a.cat.categories) == ["01", "1", "10"]
    assert list(read(text, "a").y.cat.categories) == ["01", "1", "10"]
    assert read(text, numeric="a").X.a.iloc[-1] == 1


def test_na_is_a_gap_among_words_unless_it_is_marked(read):
    text = column("red", "NA", "None", "?")
    assert values(read(text).X.a) == ["red", None, "None", None]
    assert "'NA'" in read(text).notices[0]
    assert values(read(text, categorical=["a"]).X.a) == ["red", "NA", "None", None]


def test_a_rare_spelling_joins_the_usual_one(read):
    text = column(*["red"] * 40, "Red", "Red", "red.", "blue")
    assert read(text).X.a.tolist() == ["red"] * 43 + ["blue"]
    assert "'Red', read as 'red'" in read(text).notices[0]
    assert read(text, categorical="a").X.a.nunique() == 4


@pytest.mark.parametrize("counts", [(9, 9, 9), (40, 20, 1), (36, 4, 4)])
def test_common_spellings_are_different_values(read, counts):
    cells = np.repeat(["AaBb", "AABB", "aabb"], counts)
    assert read(column(*cells)).X.a.tolist() == read(column(*cells), "a").y.tolist() == [*cells]


@pytest.mark.parametrize(
    ("header", "first", "inputs"),
    [("", 1, 2), ("", 0, 2), ("Obs", 1, 2), ("Sr. No.", 1, 2), ("", 1990, 3), ("day", 1, 3)],
)
def test_a_first_column_that_numbers_the_rows_is_left_out(read, header, first, inputs):
    rows = [f"{first + n},{n % 7}.5,{n % 3}.5,{n // 10}" for n in range(30)]
    assert read("\n".join([f"{header},a,b,y"] * bool(header) + rows)).X.shape == (30, inputs)


def test_boolean_inputs_are_named_as_in_python(read):
    assert read(column("TRUE", "FALSE", "true")).X.a.tolist() == ["True", "False", "True"]


@pytest.mark.parametrize(
    "date",
    [
        "4-Mar",
        "Mar 4",
        "2024-W09",
        "2024Q1",
        "20240304T120000",
        "2024-01-31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31 Jan 2024",
        "January 31, 2024",
        "31-Jan-24",
        "31. März 2024",
        "2024-01",
        "2024-01-31T08:30:00Z",
        "1/31/2024 8:30 PM",
        "08:30",
        "2024年1月31日",
    ],
)
def test_dates_are_left_out(read, refusal, date):
    text = column(date, date, date)
    assert read(text).left_out == {"a": "dates or times"}
    assert "holds dates" in refusal(text, "a")
    assert read(text, categorical="a").X.a[0] == date


@pytest.mark.parametrize("cell", ["10-19", "mar", "1.2.3", "1/2"])
def test_words_that_resemble_dates_are_kept(read, cell):
    assert read(column(cell, cell, "other")).X.a[0] == cell


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("who", [f"P{n}" for n in range(12)], "row identifiers"),
        ("who", [f"P{n}" for n in range(6000)], "row identifiers"),
        ("code", [f"{n:04}" for n in range(12)], "row identifiers"),
        ("PassengerId", [7, 3, 9], "row identifiers"),
        ("Unnamed: 0", [0, 1, 2], "row identifiers"),
        ("Order date", [45300, 45301, 45300], "dates or times"),
        ("notes", ["", "", ""], "no values"),
        ("year", [2001, 2002, 2003], None),
        ("acid", [1, 2, 3], None),
        ("shop_id", [1, 2, 1], None),
    ],
)
def test_columns_that_teach_nothing_are_left_out_with_a_notice(read, name, cells, reason):
    table = read(column(*cells, name=name))
    assert table.left_out.get(name) == reason
    assert (name in table.X) == (reason is None) == (not table.notices)


def test_rows_without_a_target_are_skipped_and_counted(read):
    table = read("a,b,y\n1,x,5\n2,only here,\n3,z,?\n\n4,z,6\n")
    assert table.X.to_dict() == {"a": {0: 1, 1: 4}, "b": {0: "x", 1: "z"}}
    assert list(table.X.b.cat.categories) == ["x", "z"]
    assert (table.skipped, table.notices) == (2, ["2 rows were skipped for having no 'y'."])


def test_a_line_is_named_rightly_after_skipped_rows(refusal):
    assert "line 8" in refusal('a,b,y\n1,"x\ny",\n\n,,\n2.5,x,1\n3.5,x,1\noops,x,1\n4,x,1\n')


def test_choosing_targets_and_dropping_columns(read, refusal):
    text = "Size,b,c\n1,2,3\n4,5,7\n"
    assert read(text, "size").y.name == "Size"
    assert list(read(text, ["c", "b"]).y) == ["c", "b"]
    assert read(text, ["c"]).y.shape == (2, 1)
    assert read(text, drop="c").y.name == "b"
    assert "Did you mean 'Size'?" in refusal(text, "sise")


def test_the_task_says_how_to_read_the_target(read, refusal):
    text = "a,y\n1,3\n2,7\n3,NA\n4,3.0\n"
    assert read(text, task="classification").y.tolist() == ["3", "7", "3"]
    assert "line 2, column 'y': 'no'" in refusal("a,y\n1,no\n", task="regression")


def test_limits_on_categories_and_classes(refusal):
    assert "limit is 1,000" in refusal(column(*[f"c{n}" for n in range(MAX_CATEGORIES + 1)] * 3))
    assert "limit is 500" in refusal(column(*[f"c{n}" for n in range(MAX_CLASSES + 1)] * 3), "a")


def test_the_description_has_a_line_for_each_column(read):
    assert read("id,a,b,y\n1,1.5,x,0\n2,,\x1b[0m,1\n").describe().splitlines() == [
        "a   numbers from 1.5 to 1.5, 1 missing",
        r"b   2 categories ('\x1b[0m', x)",
        "y   target: numbers from 0 to 1",
        "id  left out: row identifiers",
    ]


def test_a_table_can_be_edited(read):
    table = read("a,y\n1.5,2.5\n3.5,4.5\n")
    table.X.loc[0, "a"] = 9
    assert table.X.a.tolist() == [9, 3.5]


def test_samples_have_original_units_and_class_names():
    assert load_sample("diabetes").X.age.max() == 79
    assert set(load_sample("breast-cancer").y) == {"benign", "malignant"}
    assert load_sample("wine").X.shape == (178, 13)
    table = load_sample("iris", "petal width (cm)", drop="sepal width (cm)")
    assert list(table.X) == ["sepal length (cm)", "petal length (cm)", "species"]


@pytest.mark.parametrize(
    ("others", "is_gap"),
    [("EU APAC", False), ("YES NO", True), ("GOOD BAD", True), ("red blue", True)],
)
def test_na_is_a_value_only_among_short_codes(tmp_path, others, is_gap):
    rows = [f"{word},{word}" for word in [*others.split(), "NA"] * 4]
    (path := tmp_path / "t.csv").write_text("\n".join(["c,y", *rows]))
    table = fl.read_table(path)
    assert (table.skipped, "NA" in set(table.X["c"])) == (4 * is_gap, not is_gap)
