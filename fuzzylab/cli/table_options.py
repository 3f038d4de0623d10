"""The options that name a table and say how to read it, shared by the commands."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fuzzylab.data.reading import Table


def add_table_options(parser: ArgumentParser, training: bool) -> None:
    """Add DATA and the reading options; for `training`, also the choice of columns."""
    parser.add_argument("data", nargs="?", metavar="DATA")
    parser.add_argument("--sample")
    if training:
        parser.add_argument("--target")


def training_table(arguments: Namespace) -> "Table":
    """The table to learn from."""
    from fuzzylab.data import reading

    if arguments.sample:
        return reading.load_sample(arguments.sample)
    return reading.read_table(arguments.data, arguments.target)
