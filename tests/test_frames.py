"""One table gives one model, whichever library, types or file it comes in."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.data.encoding import encode
from fuzzylab.data.reading import read_inputs
from fuzzylab.errors import DataError, Notice

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")


def table(seed=0, gaps=0.1, n=120):
    """Columns as lists, with None for a gap; and a target that needs them all."""
    rng = np.random.default_rng(seed)
    columns = {
        "size": rng.integers(400, size=n) / 8,
        "count": rng.integers(6, size=n),
        "flag": rng.random(n) < 0.4,
        "colour": rng.choice(["red", "grün", "not known"], n),
    }
    y = columns["size"] / 9 + columns["count"] + 4 * columns["flag"]
    y += 5 * (columns["colour"] == "red") + rng.normal(0, 0.1, n)
    return {k: np.where(rng.random(n) < gaps, None, v).tolist() for k, v in columns.items()}, y


def typed(**types):
    return lambda columns: pd.DataFrame(columns).astype(types)


def as_bytes(columns):
    return pd.DataFrame(columns | {"colour": [c and c.encode() for c in columns["colour"]]})


def as_text(columns):
    return pd.DataFrame({k: ["" if c is None else f" {c}" for c in v] for k, v in columns.items()})


def with_dictionary(columns):
    return pa.table(columns | {"colour": pa.array(columns["colour"]).dictionary_encode()})


FORMS = {
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "narrow": typed(size="float32", count="UInt8", flag="boolean", colour="string"),
    "categories": typed(flag="category", colour="category"),
    "bytes": as_bytes,
    "text": as_text,
    "pandas on arrow": lambda columns: with_dictionary(columns).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "polars": pl.DataFrame,
    "polars, lazy": pl.LazyFrame,
    "polars, narrow": lambda columns: pl.DataFrame(columns).cast(
        {"size": pl.Decimal(9, 3), "count": pl.Int8, "colour": pl.Categorical}
    ),
    "arrow": pa.table,
    "arrow, dictionary": with_dictionary,
    "arrow, batch": pa.record_batch,
}


@given(st.integers(0, 99), st.sampled_from([0, 0.15]))
def test_every_form_of_a_table_is_read_alike(seed, gaps):
    columns, y = table(seed, gaps)
    expected = encode(pd.DataFrame(columns), y)
    for name, form in FORMS.items():
        found = encode(form(columns), y)
        assert found.schema == expected.schema, name
        np.testing.assert_array_equal(found.table, expected.table, name)
        np.testing.assert_array_equal(found.gaps, expected.gaps, name)


@pytest.fixture(scope="module")
def fitted():
    columns, y = table()
    estimator = fl.FuzzyRegressor().fit(pd.DataFrame(columns), y)
    assert len(estimator.model_.variables) == 4
    return columns, y, estimator


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_model_and_predictions(fitted, form):
    columns, y, estimator = fitted
    assert fl.FuzzyRegressor().fit(form(columns), y).model_ == estimator.model_
    for predictor in (estimator, estimator.model_):
        expected = predictor.predict(pd.DataFrame(columns))
        np.testing.assert_array_equal(predictor.predict(form(columns)), expected)


def test_a_file_gives_what_its_frame_gives(fitted, tmp_path):
    columns, y, estimator = fitted
    pd.DataFrame(columns).assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    read = fl.read_table(tmp_path / "t.csv")
    assert str(fl.FuzzyRegressor().fit(read.X, read.y).model_) == str(estimator.model_)


@pytest.mark.parametrize("form", [pl.Series, pa.array, lambda y: pa.chunked_array([y])])
def test_a_target_may_come_from_any_library(fitted, form):
    columns, y, _ = fitted
    estimator = fl.FuzzyClassifier().fit(pl.DataFrame(columns), form(np.where(y > 8, 7, 3)))
    assert estimator.classes_.tolist() == [3, 7]


SPELLINGS = [[False, True], [0, 1], [0.0, 1.0], ["0", "1"], ["FALSE", "true"], [b"0", b"1"]]


@pytest.mark.parametrize("trained", SPELLINGS, ids=str)
@pytest.mark.parametrize("dtype", [None, "category"])
def test_a_flag_is_the_same_however_it_is_spelled(trained, dtype):
    X = pd.DataFrame({"c": pd.Series(trained * 30, dtype=dtype)})
    model = fl.FuzzyRegressor().fit(X, [10.0, 90.0] * 30).model_
    for asked in SPELLINGS:
        assert model.predict(pd.DataFrame({"c": asked})) == pytest.approx([10, 90], abs=1), asked


def test_a_category_survives_a_narrower_float():
    X = pd.DataFrame({"dose": pd.Categorical([0.1, 0.7, 0.3] * 20)})
    model = fl.FuzzyRegressor().fit(X, [10.0, 90.0, 10.0] * 20).model_
    assert model.predict(X.astype("float32"))[:3] == pytest.approx([10, 90, 10], abs=1)


def test_masked_cells_and_named_fields_survive():
    values = np.random.default_rng(0).random((50, 2))
    data = encode(np.ma.masked_greater(values, 0.8), values[:, 0])
    np.testing.assert_array_equal(data.gaps, values.T > 0.8)
    records = np.rec.fromarrays(values.T, names="a,b")
    assert fl.FuzzyRegressor().fit(records, values[:, 1]).model_.variables == ("b",)


def test_numbered_columns_in_another_order_are_refused():
    X = pd.DataFrame(np.random.default_rng(0).random((50, 2)))
    estimator = fl.FuzzyRegressor().fit(X[[1, 0]], X[1].to_numpy())
    for predictor in (estimator, estimator.model_):
        with pytest.raises(DataError, match="order that they had"):
            predictor.predict(X)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1,5", "2,5", "$3,5"], "numbers"),
        (["01", "02", "10"], "categories"),
        (["2", "3", "5more"], "categories"),
        (["31 Jan 2024", "1 Feb 2024", "?"], "left out"),
    ],
)
def test_text_in_a_frame_is_judged_as_in_a_file(cells, kind):
    inputs = encode(pd.DataFrame({"c": cells * 4}), np.arange(12.0)).schema.inputs
    assert kind == (("categories" if inputs[0].categories else "numbers") if inputs else "left out")


@pytest.mark.parametrize(
    ("change", "told"),
    [({"colour": "pink"}, "'pink', which the model has not"), ({"size": 5e3}, "5000, far outside")],
)
def test_what_the_model_never_saw_is_told(fitted, change, told):
    X, estimator = pd.DataFrame(fitted[0]), fitted[2]
    with warnings.catch_warnings(action="error"):
        estimator.predict(X.assign(size=55))
    with pytest.warns(Notice, match=told) as seen:
        estimator.predict(X.assign(**change))
    assert [notice.filename for notice in seen] == [__file__]


def test_a_far_value_is_found_in_a_large_array():
    X = np.random.default_rng(0).random((5000, 3))
    model = fl.FuzzyRegressor().fit(X[:99], X[:99, 1]).model_
    for row in (77, 4999):
        with pytest.warns(Notice, match="'x1' has -7"):
            model.predict(np.where((np.arange(5000) == row)[:, None], [0.5, -7, 99], X))


def test_a_model_keeps_no_value_of_an_unused_column(tmp_path):
    x = np.random.default_rng(0).random(400)
    X = pd.DataFrame({"who": [f"p{n % 90}@example.org" for n in range(400)], "x": x})
    X["pay"] = np.resize([31415, 92653, 58979], 400)
    model = fl.FuzzyRegressor().fit(X, x).model_
    model.save(tmp_path / "m.json")
    loaded = fl.load_model(tmp_path / "m.json")
    exports = [fl.export(model, form) for form in ("fll", "fis", "latex")]
    for text in [(tmp_path / "m.json").read_text("utf-8"), *exports]:
        assert not any(value in text for value in ("example.org", "31415", "92653", "58979"))
    assert (loaded, fl.export(loaded, "fis")) == (model, exports[1])
    edited = loaded.edit(f"{loaded}\nIF pay is about 9e4 (from 7e4 to 1e5) THEN subtract 5")
    assert (edited.predict(X) < loaded.predict(X)).tolist() == (X["pay"] == 92653).tolist()


def test_a_model_remembers_how_its_file_was_read(tmp_path, capsys):
    rows = [f"{1 + n % 9}.000;{n % 7},5 kg;{(n % 9) + (n % 7) * 3},5" for n in range(200)]
    path = tmp_path / "t.csv"
    path.write_text("\n".join(["pay;load;y", *rows, "-999;-;13,5"]), "utf-8")
    options = ["--missing=-999", "--missing=-", "--numeric", "load"]
    main(["fit", str(path), *options, "--out", str(tmp_path / "m")])
    path.write_text("pay;load\n2.000;6,5 kg\n-999;-\n", "utf-8")
    capsys.readouterr()
    main(["predict", str(tmp_path / "m"), str(path)])
    found, model = (
        np.array(capsys.readouterr().out.split()[1:], float),
        fl.load_model(tmp_path / "m"),
    )
    np.testing.assert_allclose(found, model.predict([[2000, 6.5], [None, None]]))
    np.testing.assert_allclose(
        found, model.predict(pd.DataFrame({"Pay": [2e3, -999], "load": ["6.5 kg", "-"]}))
    )
    assert found[0] == pytest.approx(19.5, abs=1)


@given(st.lists(st.sampled_from(["1.5,red", ",", "?,NA", '"",""', "2,", " , "]), min_size=1))
def test_predict_writes_a_row_for_each_row_read(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("rows")
    fl.parse_model("Start at 1.\nIF a is missing THEN add 2").save(folder / "m.json")
    (folder / "t.csv").write_text("\n".join(["a,b", *rows]), "utf-8")
    main(["predict", *(str(folder / name) for name in ("m.json", "t.csv")), "--out", f"{folder}/p"])
    assert pd.read_csv(folder / "p")["prediction"].tolist() == [
        1 + 2 * (r[0] not in "12") for r in rows
    ]


def test_the_text_says_what_a_gap_counts_as_and_is_read_back():
    X = pd.DataFrame({"count": [1.0, 2, 3, 4, 5, 6, 9, np.nan]})
    rules = "IF count is high THEN y is 9\nELSE y is 1\ncount: low up to 2; high from 6"
    model, line = (
        fl.parse_model(rules, X, pd.Series(range(8), name="y")),
        "A gap in count counts as 4.",
    )
    assert line in str(model).splitlines()
    edited = model.edit(str(model).replace(line, "A gap in count counts as 5."))
    np.testing.assert_array_equal(edited.predict(X), model.predict(X.fillna({"count": 5})))


@pytest.mark.parametrize("words", [("AaBb", "aabb"), ("3.1", "3.10"), ("01", "1"), ("NA", "EU")])
def test_categories_that_look_alike_stay_apart_in_the_text(words):
    X = pd.DataFrame({"c": pd.Categorical([*words, None, "other"] * 20)})
    model = fl.FuzzyRegressor().fit(X, 10.0 * (X.c == words[0]) + 4 * X.c.isna()).model_
    assert fl.parse_model(str(model)).predict(X) == pytest.approx(model.predict(X), abs=0.01)


def test_another_spelling_of_a_category_is_told():
    model = fl.parse_model("IF c is one of {Red} THEN y is 1\nELSE y is 0")
    with pytest.warns(fl.errors.Notice, match="'RED', read as 'Red'"):
        assert model.predict(pd.DataFrame({"c": ["RED"]})) == pytest.approx([1])


def test_a_column_added_to_a_table_is_judged_and_read_alike_in_fit_and_predict(tmp_path):
    rows = [f"{1 + n % 7},{'mf'[n % 2]},{9 + 5 * (n % 2)}" for n in range(80)]
    (path := tmp_path / "t.csv").write_text("\n".join(["x,sex,y", *rows]))
    table = fl.read_table(path, missing="0")
    X = table.X.assign(sex=(table.X.sex == "m").astype(int), id=range(1, 81))
    estimator = fl.FuzzyRegressor().fit(X, table.y)
    assert estimator.score(X, table.y) > 0.99
    assert "id" not in estimator.model_.schema.index


@pytest.mark.parametrize(
    "convert",
    [lambda y: y.astype("S"), lambda y: y.astype("T"), lambda y: pd.array(y == "p", "boolean")],
)
def test_classes_of_other_types(convert):
    X, y = np.arange(40.0)[:, None], convert(np.repeat(["n", "p"], 20))
    estimator = fl.FuzzyClassifier().fit(X, y)
    assert repr(estimator.classes_.tolist()) in ("['n', 'p']", "[False, True]")
    assert estimator.score(X, y) > 0.9


@pytest.mark.parametrize("gap", ["", np.nan])
def test_a_gap_among_classes_is_no_class(gap):
    with pytest.raises(fl.errors.DataError, match=r"missing .* row 3"):
        fl.FuzzyClassifier().fit(np.arange(30.0)[:, None], ["a", "b", gap] * 10)


def test_what_a_frame_carries_beside_its_inputs_is_harmless():
    X = pd.DataFrame({"x": np.arange(60.0)}).sample(frac=0.8, random_state=0)
    model = fl.FuzzyRegressor().fit(pa.Table.from_pandas(X), X.x).model_
    assert model.schema.names == ("x",)
    wide = pl.DataFrame({"x": pl.Series([5], dtype=pl.Int128), "nested": [{"a": 1}]})
    masked = np.ma.array([(5.0,), (9.0,)], [("x", float)], mask=[(False,), (True,)])
    expected = model.predict([[5.0], [np.nan]]).tolist()
    assert (model.predict(wide)[0], model.predict(masked).tolist()) == (expected[0], expected)


def test_the_report_shows_no_value_of_an_unused_column(tmp_path):
    rows = [f"{n % 9},p{n % 2}@secret.org,{77123 + n % 5} kg,{n % 9}" for n in range(180)]
    (path := tmp_path / "t.csv").write_text("\n".join(["x,mail,load,y", *rows]))
    arguments = ["fit", str(path), "--numeric", "load", "--max-rules", "1", "--out", str(tmp_path)]
    assert main(arguments) == 0
    saved = "".join((tmp_path / name).read_text("utf-8") for name in ("model.json", "report.html"))
    assert not [word for word in ("secret", "77123", '"kg"') if word in saved]


def test_empty_rows_at_the_top_of_a_file_without_names_are_rows(tmp_path):
    model = fl.parse_model(
        "IF x0 is high AND x1 is high THEN y is 1\nELSE y is 0"
        + "".join(f"\nx{n}: low up to 0; high from 1" for n in range(2))
    )
    (path := tmp_path / "t.csv").write_text(",\n1,1\n0,1\n")
    assert len(read_inputs(path, model.schema)) == 3
