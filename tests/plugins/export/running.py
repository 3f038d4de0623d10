"""Running an export on a frame. Each runner gives a list of results for each row."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pandas as pd

import fuzzylab as fl

_SQL_TYPES = {"boolean": "BOOLEAN", "integer": "BIGINT", "floating": "DOUBLE PRECISION"}

run = partial(subprocess.run, check=True, stdout=subprocess.PIPE, encoding="utf-8", timeout=300)


def records(X):
    return X.to_dict("records") if X.shape[1] else [{}] * len(X)


def table_script(X, keeps_nan=True):
    """SQL that makes the table `data`. Every other NaN stays one, if the database has them."""

    def literal(value, row):
        if value is None or (pd.isna(value) and not (keeps_nan and row % 2)):
            return "NULL"
        if isinstance(value, int):
            return str(value)
        return "'" + str(value).replace("'", "''") + "'"

    X = X.assign(spare=0)
    columns = ", ".join(
        f'"{name.replace('"', '""')}" {_SQL_TYPES.get(pd.api.types.infer_dtype(X[name]), "TEXT")}'
        for name in X
    )
    rows = (", ".join(literal(v, n) for v in row.values()) for n, row in enumerate(records(X)))
    return f"CREATE TEMP TABLE data ({columns}); INSERT INTO data VALUES ({'), ('.join(rows)});"


def in_sqlite(model, X):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(table_script(X, keeps_nan=False))
        return database.execute(fl.export(model, "sql")).fetchall()


def as_module(model):
    exec(fl.export(model, "python"), module := {})
    return module


def in_python(model, X):
    results = as_module(model)["results"]
    return [list(results(row).values()) for row in records(X)]


def in_c(cases, folder):
    """All models in one program, as the compiler takes long to start."""

    def literal(value, is_text):
        if pd.isna(value):
            return "NULL" if is_text else "NAN"
        escaped = "".join(f"\\x{byte:x}" for byte in str(value).encode())
        return f'"{escaped}"' if is_text else float(value).hex()

    sources, calls = ["#include <stdio.h>"], []
    for n, (model, X) in enumerate(cases.values()):
        sources.append(text := fl.export(model, "c", prefix=f"m{n}"))
        struct = text.partition(f"}} m{n}_row;")[2].partition(f"}} m{n}_result;")[0]
        kinds = {name: bool(model.schema[name].categories) for name in model.variables}
        rows = [", ".join(literal(row[v], kinds[v]) for v in kinds) or "0" for row in records(X)]
        prints = "".join(
            f'for (const char *s = r.{field}; *s; s++) printf("%02x", *s & 255); printf(" ");'
            if "char" in kind
            else f'printf("%.17g ", (double)r.{field});'
            for kind, field in re.findall(r"^    ([a-z ]+[ *])(\w+);", struct, re.M)
        )
        calls.append(
            f"static const m{n}_row rows{n}[] = {{{{{'}, {'.join(rows)}}}}};\n"
            f"for (int i = 0; i < {len(X)}; i++) "
            f'{{ m{n}_result r = m{n}_predict(rows{n} + i); {prints} puts(""); }}'
        )
    source = "\n".join([*sources, "int main(void) {", *calls, "}\n"])
    (folder / "all.c").write_text(source, encoding="utf-8")
    flags = "-std=c99 -pedantic -Wall -Wextra -Werror".split()  # noqa: SIM905
    run(["gcc", *flags, "all.c", "-o", "all", "-lm"], cwd=folder)
    lines, found = iter(run([folder / "all"]).stdout.splitlines()), {}
    for name, (model, X) in cases.items():
        is_text = any(isinstance(label, str) for label in model.schema.classes)
        rows = [next(lines).split() for _ in range(len(X))]
        found[name] = [
            [bytes.fromhex(first).decode() if is_text else float(first), *map(float, others)]
            for first, *others in rows
        ]
    return found


def in_postgresql(psql, model, X):
    script = f"{table_script(X)}\nSELECT row_to_json(q) FROM (\n{fl.export(model, 'sql')}) AS q;"
    return [[*json.loads(line).values()] for line in run(psql, input=script).stdout.splitlines()]
