"""CSV to one array a column, through pandas."""

import io
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

_WIDEST_BYTES = 96
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def text_type(cells: Collection[str]) -> str:
    """The type for a column of text that starts with these cells.

    Bytes of a fixed width need no Python object a cell, and keep the spelling of a code such as
    01, which pandas' own category type does not.
    """
    longest = max((len(cell.encode()) for cell in cells), default=0)
    width = 8 * (longest // 4 + 1)
    return f"S{width}" if width <= _WIDEST_BYTES else "object"


@dataclass
class Parser:
    """Columns in `texts` are kept as text of that type, and the others are tried as numbers."""

    width: int
    texts: dict[int, str]
    mark: str
    gaps: Collection[str]
    trusted_kinds: str
    skips_spaces: bool

    def parse(self, source: Path | bytes, skipped_lines: int, separator: str) -> list[np.ndarray]:
        """pandas pads short rows in silence, so the caller must check the number of fields."""
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(source) if isinstance(source, bytes) else source,
                sep=separator,
                decimal=self.mark,
                header=None,
                skiprows=skipped_lines,
                dtype=self.texts or None,
                skipinitialspace=self.skips_spaces,
                keep_default_na=False,
                na_values={n: self.gaps for n in range(self.width) if n not in self.texts},
                compression=None,
            )
        if frame.shape[1] != self.width:
            raise pd.errors.ParserError
        columns = [np.asarray(column, self.texts.get(n)) for n, column in frame.items()]
        misjudged = [
            position
            for position, values in enumerate(columns)
            if _may_be_cut(values)
            or (position not in self.texts and values.dtype.kind not in self.trusted_kinds)
        ]
        if not misjudged:
            return columns
        self.texts.update(dict.fromkeys(misjudged, "object"))
        return self.parse(source, skipped_lines, separator)


def _may_be_cut(values: np.ndarray) -> bool:
    return values.dtype.kind == "S" and bool(values.view(np.uint8)[:: -values.itemsize].any())


def factorized(values: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """A code for each cell of a text column, and the text of each code, in order of appearance."""
    if values.dtype.kind != "S":
        codes, texts = pd.factorize(values)
        return codes, texts.tolist()
    words = values.view(np.uint64).reshape(len(values), -1).T
    first, *others = [words[0], *(word for word in words[1:] if word.any())]
    hashes = first
    for word in others:
        hashes = (hashes ^ (hashes >> np.uint64(29))) * _MIXER + word
    codes, found = pd.factorize(hashes, size_hint=1024)
    if not others:
        return codes, [text.decode() for text in found.view("S8").tolist()]
    examples = np.empty(len(found), np.intp)
    examples[codes] = np.arange(len(codes))
    if any((word[examples][codes] != word).any() for word in others):  # two texts share a hash
        return factorized(np.array([text.decode() for text in values.tolist()], object))
    return codes, [text.decode() for text in values[examples].tolist()]
