"""From a path to its layout, whichever format the file has."""

import os
import warnings
from collections.abc import Collection
from pathlib import Path

from fuzzylab.errors import Notice
from fuzzylab.io.declared import declared_layout
from fuzzylab.io.delimited import delimited_layout
from fuzzylab.io.layout import Layout
from fuzzylab.io.options import Options
from fuzzylab.io.source import Source


def open_layout(
    path: str | os.PathLike[str], options: Options, expected: Collection[str] = (), usual: str = ","
) -> Layout:
    """Read a file's header. The `expected` names and the `usual` separator help to find it."""
    source = Source(Path(path).expanduser(), options)
    layout = declared_layout(source) or delimited_layout(source, options, expected, usual)
    if not layout.declared:
        layout.decimal = options.decimal
    layout.missing, layout.is_decimal_given = options.missing, bool(layout.decimal)
    layout.notices[:0] = source.notices
    return layout


def announce(layout: Layout) -> None:
    """Raise each notice as a warning at the user's own call."""
    for notice in layout.notices:
        warnings.warn(f"{layout.path.name}: {notice}", Notice, stacklevel=3)
