"""`read_table` against `pandas.read_csv`: python -m tests.benchmarks.reading [NAME...]

The files are written once, to the system's temporary folder. `--prepare` stops after that.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import fuzzylab as fl
from tests.benchmarks.common import best_time, show

ROWS = 1_000_000


def decimals(generator, rows=ROWS, columns=11):
    return pd.DataFrame(generator.normal(size=(rows, columns)).round(4)).add_prefix("v")


def mixed(generator):
    frame = decimals(generator, columns=5)
    return frame.assign(
        v1=frame.v1.mask(generator.random(ROWS) < 0.05),
        count=generator.integers(0, 100_000, ROWS),
        rating=generator.integers(1, 6, ROWS),
        colour=generator.choice(["red", "green", "dark, blue"], ROWS),
        town=generator.choice([f"town {n}" for n in range(200)], ROWS),
        label=generator.choice(["yes", "no"], ROWS),
    )


def with_identifiers(generator):
    moments = pd.date_range("2020-01-01", periods=ROWS, freq="min")
    first = pd.DataFrame({"id": range(ROWS), "key": [f"K{n}" for n in range(ROWS)], "at": moments})
    return first.join(decimals(generator, columns=6))


# name: (the frame, options for writing it, options that pandas needs to read it)
FILES = {
    "decimals": (decimals, {}, {}),
    "17 digits": (lambda g: pd.DataFrame(g.normal(size=(ROWS, 11))).add_prefix("v"), {}, {}),
    "small integers": (
        lambda g: pd.DataFrame(g.integers(0, 99, (ROWS, 11))).add_prefix("v"),
        {},
        {},
    ),
    "mixed": (mixed, {}, {}),
    "identifiers and dates": (with_identifiers, {}, {}),
    "decimal commas, CRLF": (decimals, {"lineterminator": "\r\n"}, {"sep": ";", "decimal": ","}),
    "81 columns, 200,000 rows": (lambda g: decimals(g, 200_000, 81), {}, {}),
}


def prepared(name):
    make, writing, dialect = FILES[name]
    path = Path(tempfile.gettempdir(), "fuzzylab-reading", f"{name}.csv")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".part")
        make(np.random.default_rng(0)).to_csv(draft, index=False, **writing, **dialect)
        draft.replace(path)
    return path


def compare(name):
    path = prepared(name)
    works = (lambda: fl.read_table(path), lambda: pd.read_csv(path, **FILES[name][2]))
    ours, theirs = np.min([[best_time(work, 1) for work in works] for _ in range(7)], axis=0)
    size = path.stat().st_size // 10**6
    return {
        "file": name,
        "MB": size,
        "read_table": ours,
        "read_csv": theirs,
        "ratio": ours / theirs,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    if sys.argv[1:] == ["--prepare"]:
        print(*map(prepared, FILES), sep="\n")
    else:
        show([compare(name) for name in sys.argv[1:] or FILES])
