"""`fuzzylab calibrate`: a threshold or an interval for a saved model."""

from argparse import ArgumentParser, Namespace

from fuzzylab.cli.decisions import add_decision_options, decided
from fuzzylab.cli.output import add_model_argument
from fuzzylab.cli.reworking import add_result_option, result_folder
from fuzzylab.cli.table_options import add_table_options, scoring_table
from fuzzylab.errors import SettingError
lazy from fuzzylab.language.text import decision_texts
lazy from fuzzylab.model.storage import load_model


def add_arguments(parser: ArgumentParser) -> None:
    add_model_argument(parser)
    add_table_options(parser, training=False)
    add_decision_options(parser)
    add_result_option(parser)


def run(arguments: Namespace) -> int:
    if arguments.threshold is None and arguments.interval is None and not arguments.cost:
        raise SettingError("Name a --threshold, a --cost or an --interval.")
    folder, model = result_folder(arguments, "fuzzylab-calibrated"), load_model(arguments.model)
    table = scoring_table(arguments, model.schema) if arguments.threshold is None else None
    model, account = decided(model, arguments, table and (table.X, table.y))
    folder.save(model, {})
    lines = [*decision_texts(model), account, f"Saved {folder.model_file}."]
    print(*filter(None, lines), sep="\n")
    return 0
