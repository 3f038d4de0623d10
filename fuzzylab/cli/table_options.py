"""The options that name a table and say how to read it, shared by the commands."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection
from dataclasses import fields
from typing import Any

lazy import pandas as pd

from fuzzylab.errors import DataError, SettingError
lazy from fuzzylab.cells.judging import identifies_rows
lazy from fuzzylab.data.columns import as_cells
lazy from fuzzylab.data.reading import read_inputs, read_labelled
lazy from fuzzylab.data.schema import Schema
lazy from fuzzylab.io.options import Options
lazy from fuzzylab.io.samples import load_sample
lazy from fuzzylab.io.table import Table
lazy from fuzzylab.io.training import read_table

_COLUMN_CHOICES = ("target", "categorical", "drop")


def add_table_options(parser: ArgumentParser, training: bool) -> None:
    """Add DATA and the reading options; for `training`, also the choice of columns."""
    parser.add_argument("data", nargs="?", metavar="DATA", help="a CSV, KEEL, ARFF or Excel file")
    parser.add_argument(
        "--sample", metavar="NAME", help="instead of DATA: diabetes, iris, wine or breast-cancer"
    )
    group = parser.add_argument_group("columns", "Repeat an option to name several.")

    def repeatable(flag: str, text: str, metavar: str = "COLUMN") -> None:
        group.add_argument(flag, action="append", metavar=metavar, help=text)

    if training:
        repeatable("--target", "the column to predict (default: the declared one, or the last)")
        repeatable("--drop", "leave this column out")
        repeatable("--categorical", "read this column as categories, exactly as written")
    repeatable("--numeric", "read this column as numbers, even with leading zeros or a unit")
    repeatable("--missing", "one more text that marks a gap, such as -999", "TEXT")

    group = parser.add_argument_group("how the file is written", "Most files need none of these.")
    group.add_argument("--encoding", help="such as cp1252 or utf-16 (default: utf-8)")
    group.add_argument("--separator", metavar="SIGN", help="such as ';', tab or space")
    group.add_argument("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument("--header", action=BooleanOptionalAction, help="whether columns have names")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook (default: its first table)")
    group.add_argument(
        "--skip-lines",
        action="extend",
        type=line_numbers,
        metavar="N,N",
        help="lines to ignore: 1 is the first, -1 the last",
    )


def line_numbers(text: str) -> list[int]:
    return [int(part) for part in text.split(",")]


def training_table(arguments: Namespace) -> Table:
    """The table to learn from. Notices are raised as warnings."""

    choices = {name: getattr(arguments, name) or [] for name in _COLUMN_CHOICES}
    targets = choices.pop("target")
    target = targets[0] if len(targets) == 1 else targets or None
    if _wants_sample(arguments):
        return load_sample(arguments.sample, target, **choices)
    task = getattr(arguments, "task", None)
    table = read_table(arguments.data, target, task=task, **choices, **_options(arguments))
    if not (target or task) and table.y.ndim == 1 and identifies_rows(as_cells(table.y)[0]):
        raise DataError(
            f"{arguments.data}: the target {table.y.name!r} differs in most rows, as names do. "
            "Name the column to predict with --target."
        )
    return table


def scoring_table(arguments: Namespace, schema: Schema) -> Table:
    """Inputs and target, read as a model knows them. Notices are raised as warnings."""

    if _wants_sample(arguments):
        targets = [column.name for column in schema.outputs]
        return load_sample(arguments.sample, targets[0] if len(targets) == 1 else targets)
    return read_labelled(arguments.data, schema, **_options(arguments))


def prediction_inputs(
    arguments: Namespace, schema: Schema, needed: Collection[str] | None = None
) -> pd.DataFrame:
    """A row of inputs for each row of the file. Notices are raised as warnings."""

    if _wants_sample(arguments):
        return scoring_table(arguments, schema).X
    return read_inputs(arguments.data, schema, needed, **_options(arguments))


def _options(arguments: Namespace) -> dict[str, Any]:

    given = {option.name: getattr(arguments, option.name) for option in fields(Options)}
    return {name: value for name, value in given.items() if value is not None}


def _wants_sample(arguments: Namespace) -> bool:
    if (arguments.data is None) == (arguments.sample is None):
        raise SettingError("Name either a DATA file or a --sample, such as --sample iris.")
    if arguments.sample is not None and (unused := list(_options(arguments))):
        raise SettingError(f"--{unused[0].replace('_', '-')} applies to a file, not to a --sample.")
    return arguments.sample is not None
