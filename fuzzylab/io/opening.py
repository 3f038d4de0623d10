"""From a path to its layout, whichever format the file has."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from fuzzylab.io.declared import declared_layout, is_declared
from fuzzylab.io.delimited import delimited_layout
from fuzzylab.io.layout import Layout
from fuzzylab.io.options import Options
from fuzzylab.io.source import Source


def open_layout(
    path: str | os.PathLike[str], options: Options, expected: Collection[str] = ()
) -> Layout:
    """Read a file and its header. `expected` are names that help to find the header."""
    source = Source(Path(path).expanduser(), options)
    if is_declared(source):
        return declared_layout(source)
    if source.is_workbook:
        options = replace(options, separator=",", decimal=None)
    layout = delimited_layout(source, options, expected)
    layout.decimal = options.decimal
    layout.notices[:0] = source.notices
    return layout
