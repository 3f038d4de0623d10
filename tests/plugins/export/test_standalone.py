"""The exports that run alone, in SQLite, Python and C. The oracles run the same cases elsewhere."""

import re
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError
from tests.handmade import random_model
from tests.plugins.export import running
from tests.plugins.export.standalone_cases import CASES, assert_predicts, with_gaps
from tests.tables import as_task, mixed_table

FORMATS = ("sql", "python", "c", "excel")


@cache
def case(name):
    return CASES[name]()


@pytest.mark.parametrize("runner", [running.in_sqlite, running.in_python])
@pytest.mark.parametrize("name", CASES)
def test_it_predicts_as_the_model_does(name, runner):
    assert_predicts(*case(name), runner(*case(name)))


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_c_compiles_without_a_warning_and_predicts_as_the_model_does(tmp_path):
    cases = {name: case(name) for name in CASES if name != "numbers as text"}
    for name, rows in running.in_c(cases, tmp_path).items():
        assert_predicts(*cases[name], rows)


def test_a_fitted_model_runs_on_its_own_table():
    X, y = mixed_table(120)
    model = fl.FuzzyClassifier(random_state=0).fit(X, as_task(y, "classification")).model_
    assert model.n_rules
    for runner in (running.in_sqlite, running.in_python):
        assert_predicts(model, X, runner(model, X))


def test_the_module_needs_no_library(tmp_path):
    model, _ = case("a threshold")
    (tmp_path / "m.py").write_text(fl.export(model, "python"), encoding="utf-8")
    code = "import m; print(m.predict({'x': 0.25}), m.predict_proba({'x': 0.25}))"
    printed = running.run([sys.executable, "-SE", "-c", code], cwd=tmp_path).stdout
    assert printed == "True [0.75, 0.25]\n"


@pytest.mark.parametrize("name", ["an interval", "intervals"])
def test_the_functions_of_the_module_have_the_shapes_of_the_model_s(name):
    model, X = case(name)
    module = running.as_module(model)
    for function in ("predict", "predict_interval"):
        found = [*map(module[function], running.records(X))]
        np.testing.assert_allclose(found, getattr(model, function)(X), 0, 1e-9)
    with pytest.raises(KeyError):
        module["predict"]({})


def test_sql_reads_another_table_and_hands_on_its_keys():
    query = fl.export(case("a threshold")[0], "sql", table='main.a "b', keys=["id", "x"])
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute('CREATE TABLE "a ""b" AS SELECT 7 AS id, 0.5 AS x')
        found = database.execute(query)
        names = [entry[0] for entry in found.description]
        assert names == ["id", "x", "prediction", "probability_False", "probability_True"]
        assert found.fetchall() == [(7, 0.5, 1, 0.5, 0.5)]
        database.execute('ALTER TABLE "a ""b" DROP COLUMN x')
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            database.execute(query)


def test_the_workbook_has_a_formula_for_each_rule_and_keeps_names_as_text():
    model = random_model("odds")
    book = openpyxl.load_workbook(BytesIO(fl.export(model, "excel", rows=3)))
    titles, first, *others = book["data"].rows
    names = [cell.value for cell in titles]
    assert names[:5] == [*model.variables, "prediction"]
    assert [n for n in names if n.startswith("rule_")] == [f"rule_{n}" for n in range(1, 8)]
    assert len(others) == 2
    assert {cell.data_type for cell in first[4:]} == {"f"}
    texts = [*titles, *book["words"]["A"], *book["notes"]["A"]]
    assert {cell.data_type for cell in texts} == {"s"}


@pytest.mark.parametrize("format", FORMATS)
def test_an_unused_column_leaves_no_trace(format):
    model = random_model("runs", names=("a", "b", "c", "secret"))
    rules = [r for r in model.rules if all(c.column != "secret" for c in r.conditions)]
    content = fl.export(replace(model, rules=rules), format)
    if format == "excel":
        with ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist())).decode()
    assert not re.search(r"secret|=2\+2", content)


@pytest.mark.parametrize("format", FORMATS)
def test_a_part_that_has_no_formula_is_refused_by_name(format):
    with pytest.raises(ModelError, match="combination 'centre_of_gravity'"):
        fl.export(random_model("gravity"), format)

    class Wider(fl.Gaussian):
        pass

    model = fl.parse_model("IF x is near 0 (sd 1) THEN y is 1\nELSE y is 0")
    with pytest.raises(ModelError, match="Wider"):
        fl.export(replace(model, rules=[fl.Rule((Wider("x", 0.0, 1.0),), 1.0)]), format)


def test_what_a_format_cannot_hold_is_refused():
    model = random_model("runs")
    with pytest.raises(ModelError, match=r"SQL .* 1,600"):
        fl.export(replace(model, rules=model.rules * 230), "sql")
    with pytest.raises(ModelError, match=r"Excel .* columns"):
        fl.export(replace(model, rules=model.rules * 2340), "excel")
    alike = random_model("runs", names=("a", "A", "b", "c"))
    with pytest.raises(ModelError, match="letter case"):
        fl.export(alike, "sql")
    assert_predicts(*with_gaps(alike), running.in_python(*with_gaps(alike)))
    with pytest.raises(ModelError, match="NUL"):
        fl.export(random_model("runs", names=("a\0", "b", "c", "d")), "sql")


@pytest.mark.parametrize(
    ("format", "name", "value"),
    [("sql", "table", ""), ("sql", "keys", 3), ("c", "prefix", "a b"), ("excel", "rows", 0)],
)
def test_a_wrong_setting_is_named(format, name, value):
    with pytest.raises(SettingError, match=name):
        fl.export(random_model("sum"), format, **{name: value})


@pytest.mark.parametrize("format", ["fll", "fis", "sql", "python", "c"])
def test_a_threshold_is_stated(format):
    text = fl.export(case("a threshold")[0], format)
    assert 'Predict "True" if its probability is at least 0.25, else "False".' in text
    assert "first largest" not in text
