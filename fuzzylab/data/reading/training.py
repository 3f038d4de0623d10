"""Reading a table to learn from."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from fuzzylab.data.reading.table import Table


def read_table(path: Any, target: Any = None, *, encoding: str = "utf-8-sig", **_: Any) -> Table:
    """Read a CSV, KEEL or ARFF file."""
    text = Path(path).read_text(encoding=encoding)
    parts = re.split(r"(?im)^@data\s*$", text, maxsplit=1)
    if len(parts) == 2:
        found = re.findall(r"(?im)^@attribute\s+('[^']*'|[^\s{]+)\s*(\{?)", parts[0])
        frame = pd.read_csv(
            io.StringIO(parts[1]),
            names=[name.strip("'") for name, _ in found],
            dtype={name.strip("'"): str for name, brace in found if brace},
            skipinitialspace=True,
            quotechar="'",
            comment="%",
            na_values=["?", "<null>"],
        )
    else:
        frame = pd.read_csv(io.StringIO(text), sep=";" if ";" in text[:200] else ",")
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].str.strip().astype("category")
    target = target or frame.columns[-1]
    kept = frame.dropna(subset=target).reset_index(drop=True)
    return Table(kept.drop(columns=target), kept[target], len(frame) - len(kept))
