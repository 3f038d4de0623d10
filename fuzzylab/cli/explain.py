"""`fuzzylab explain`: a saved model's rules, and which of them made each prediction."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

lazy import pandas as pd

from fuzzylab.cli.output import add_model_argument, add_out_option, refuse_to_overwrite, write_out
from fuzzylab.cli.table_options import add_table_options, prediction_inputs
from fuzzylab.errors import SettingError
lazy from fuzzylab.common.escaping import csv_text
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.model.storage import load_model
lazy from fuzzylab.model.words import name_text, percent_text
lazy from fuzzylab.report.explanation import explain_in_parts


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Without DATA, it prints the model's rules."
    add_model_argument(parser)
    add_table_options(parser, training=False)
    parser.add_argument(
        "--rows",
        action="extend",
        type=row_ranges,
        metavar="N,N-N",
        help="only these rows: 1 is the first below the header",
    )
    parser.add_argument(
        "--importance", action="store_true", help="give each input's importance on these rows"
    )
    parser.add_argument(
        "--csv", action="store_true", help="write CSV, with every digit (default: if FILE is .csv)"
    )
    add_out_option(parser, "the explanations")


def row_ranges(text: str) -> list[range]:
    ranges = []
    for part in text.split(","):
        first, dash, last = (word.strip() for word in part.partition("-"))
        last = last if dash else first
        if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
            raise ArgumentTypeError(f"{part!r} is not a row from 1, or a range such as 3-8")
        ranges.append(range(int(first), int(last) + 1))
    return ranges


def run(arguments: Namespace) -> int:
    refuse_to_overwrite(arguments)
    model = load_model(arguments.model)
    as_csv = arguments.csv or bool(arguments.out and arguments.out.suffix.lower() == ".csv")
    needs_rows = as_csv or arguments.rows or arguments.importance
    if arguments.data is None and arguments.sample is None and not needs_rows:
        write_out(arguments, f"{model}\n")
        return 0
    X = _chosen_rows(prediction_inputs(arguments, model.schema, model.variables), arguments.rows)
    describe = _importance if arguments.importance else _explanations
    write_out(arguments, describe(model, X, as_csv))
    return 0


def _chosen_rows(X: pd.DataFrame, ranges: list[range] | None) -> pd.DataFrame:
    numbered = X.set_axis(range(1, len(X) + 1))
    if not ranges:
        return numbered
    last = max(numbers[-1] for numbers in ranges)
    if last > len(X):
        raise SettingError(f"--rows names row {last:,}, but the table has {len(X):,}.")
    return numbered.loc[[number for numbers in ranges for number in numbers]]


def _importance(model: FuzzyModel, X: pd.DataFrame, as_csv: bool) -> str:

    shares = model.importance(X)
    if as_csv:
        return csv_text(shares.rename_axis("input").reset_index())
    lines = [f"{percent_text(share, 1):>6}  {name_text(name)}\n" for name, share in shares.items()]
    return "".join(lines) or "The model uses no input.\n"


def _explanations(model: FuzzyModel, X: pd.DataFrame, as_csv: bool) -> Iterator[str]:

    for position, part in enumerate(explain_in_parts(model, X)):
        if as_csv:
            yield csv_text(part.to_frame(), header=not position)
        else:
            yield f"\n{part}\n" if position else f"{part}\n"
