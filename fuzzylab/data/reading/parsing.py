"""CSV bytes to a frame through pandas, in blocks that fit the cache and share the cores."""

import io
import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

FLOATS, FEW_TEXTS, MANY_TEXTS = "float64", "category", "object"

_BLOCK_BYTES = 4_000_000
_BLOCK_BYTES_A_COLUMN = 50_000  # each block costs pandas some time for each column
_MOST_THREADS = 4

Columns = list[Any]  # an array or a Categorical for each column


@dataclass
class Parser:
    """`types` has one of FLOATS, FEW_TEXTS and MANY_TEXTS for each column."""

    types: list[str]
    mark: str
    gaps: Collection[str]

    def parse(self, content: bytes, start: int, separator: str, *, split: bool) -> Columns:
        """The columns. One of FLOATS that has more than plain numbers comes back as text.

        pandas pads short rows in silence, so the caller must check the number of fields.
        With `split`, a line break inside quotes may raise a ParserError.
        """
        size = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * len(self.types))
        marks = range(start + size, len(content), size) if split else ()
        cuts = {start, len(content), *(content.find(b"\n", n) + 1 or len(content) for n in marks)}
        blocks = [memoryview(content)[a:b] for a, b in pairwise(sorted(cuts))]
        with ThreadPoolExecutor(min(_cores(), _MOST_THREADS)) as pool:
            each = pool.map if len(blocks) > 1 else map
            parts = list(each(lambda block: self._block(block, separator), blocks))
            mixed = [
                position
                for position, kind in enumerate(self.types)
                if kind == FLOATS and any(part[position].dtype.kind not in "iuf" for part in parts)
            ]
            if not mixed:
                return list(each(_joined, zip(*parts, strict=True)))
        for position in mixed:
            self.types[position] = MANY_TEXTS
        return self.parse(content, start, separator, split=split)

    def _block(self, block: memoryview, separator: str) -> Columns:
        # A first row of our own fixes the width, and keeps pandas from making 1 of the code 01.
        first_row = separator.join("0" if kind == FLOATS else "x" for kind in self.types)
        text = b"".join((first_row.encode(), b"\n", block))
        types = dict(enumerate(self.types))

        def read(types: dict[int, str]) -> Columns:
            frame = pd.read_csv(
                io.BytesIO(text),
                sep=separator,
                decimal=self.mark,
                header=None,
                dtype=types,
                skipinitialspace=True,
                keep_default_na=False,
                na_values={n: self.gaps for n, kind in enumerate(self.types) if kind == FLOATS},
                low_memory=False,
            )
            return [column.values[1:] for _, column in frame.items()]

        try:
            return read(types)
        except pd.errors.ParserError:
            raise
        except ValueError:  # the message does not say which column has more than numbers
            return read({position: kind for position, kind in types.items() if kind != FLOATS})


def _joined(parts: tuple[Any, ...]) -> Any:
    if isinstance(parts[0], pd.Categorical):
        return union_categoricals(parts)
    return np.concatenate(parts, dtype=float if parts[0].dtype.kind in "iuf" else object)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
