"""Exports in the program that EXPORT_ORACLE names (`tox -e duckdb,postgresql,libreoffice`)."""

import os
import re
import shutil
import tempfile
from functools import cache, partial
from html import escape
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab_plugins.export.standalone.walk import result_names
from fuzzylab_plugins.export.standalone.xlsx import letters
from tests.plugins.export import running
from tests.plugins.export.cases import learnt_models
from tests.plugins.export.standalone_cases import CASES, assert_predicts, with_gaps

ORACLE = os.environ.get("EXPORT_ORACLE")
pytestmark = pytest.mark.skipif(not ORACLE, reason="run by tox -e duckdb,postgresql,libreoffice")

LEARNT = [
    *(("compact", "classification"), ("compact", "regression"), ("tsk", "regression")),
    *(("anfis", "regression"), ("chi", "classification"), ("furia", "classification")),
]
NAMES = [*CASES, *LEARNT]


@cache
def case(name):
    if name in CASES:
        return CASES[name]()
    return with_gaps(max(learnt_models(*name), key=lambda model: (model.n_rules, str(model))))


@pytest.fixture(scope="module")
def postgresql():
    """A server of our own, which listens on a socket in its folder and on no port."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([*map(str, debian), os.environ["PATH"]])
    initdb = shutil.which("initdb", path=os.environ.get("POSTGRESQL_BIN", path))
    assert initdb, "Install PostgreSQL, or set POSTGRESQL_BIN to the folder with initdb."
    programs = Path(initdb).resolve().parent
    owner = "nobody" if os.geteuid() == 0 else None  # the server refuses to be root
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        run = partial(running.run, user=owner, cwd=folder)
        run([initdb, "-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale"])
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        run([*control, "-o", f"-k {folder} -p 5432 -c listen_addresses=''", "start"])
        psql = [programs / "psql", "-h", folder, "-p", "5432", "-U", "tester", "-d", "postgres"]
        psql += ["-XAqt", "-v", "ON_ERROR_STOP=1"]
        try:
            yield lambda name: running.in_postgresql(psql, *case(name))
        finally:
            run([*control, "-m", "immediate", "stop"])


@pytest.fixture(scope="module")
def duckdb():
    import duckdb

    def results(name):
        model, X = case(name)
        with duckdb.connect() as database:
            database.execute(running.table_script(X))
            return database.execute(fl.export(model, "sql")).fetchall()

    return results


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    files = {name: f"{number}.xlsx" for number, name in enumerate(NAMES)}
    for name, file in files.items():
        _fill(*case(name), folder / file)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done"]
    running.run([*command, *files.values()], cwd=folder)

    def results(name):
        model, _ = case(name)
        sheet = openpyxl.load_workbook(folder / "done" / files[name], data_only=True)["data"]
        start, width = model.n_variables, len(result_names(model))
        return [row[start : start + width] for row in [*sheet.values][1:]]

    return results


def _fill(model, X, path):
    """Put the inputs into the very file: a library would write it anew, and with fewer digits."""

    def cell(place, value):
        if isinstance(value, str):
            text = escape(value).replace("_x", "_x005F_x")
            return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        if isinstance(value, bool):
            return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
        return "" if pd.isna(value) else f'<c r="{place}"><v>{value}</v></c>'

    def filled(start):
        row = int(start[1])
        values = [rows[row - 2][name] for name in model.variables] if row > 1 else []
        return start[0] + "".join(cell(f"{letters(at)}{row}", v) for at, v in enumerate(values))

    rows = running.records(X)
    with ZipFile(BytesIO(fl.export(model, "excel", rows=len(X)))) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            text, is_data = old.read(name).decode(), name.endswith("sheet1.xml")
            new.writestr(name, re.sub(r'<row r="(\d+)">', filled, text) if is_data else text)


@pytest.mark.parametrize("name", NAMES, ids=str)
def test_it_predicts_as_the_model_does(name, request):
    assert_predicts(*case(name), request.getfixturevalue(ORACLE)(name))


@pytest.mark.skipif(ORACLE != "duckdb", reason="DuckDB alone reads a table in many threads")
def test_rows_keep_their_order_in_a_large_table():
    import duckdb

    model, X = with_gaps(case("wide sets")[0], 400_000)
    with duckdb.connect(config={"threads": 4}) as database:
        database.register("frame", X)
        database.execute("CREATE TABLE data AS FROM frame")
        assert_predicts(model, X, database.execute(fl.export(model, "sql")).fetchall())
