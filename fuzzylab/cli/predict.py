"""`fuzzylab predict`: a saved model on new rows."""

from argparse import ArgumentParser, Namespace

lazy import pandas as pd

from fuzzylab.cli.output import add_model_argument, add_out_option, refuse_to_overwrite, write_out
from fuzzylab.cli.table_options import add_table_options, prediction_inputs
from fuzzylab.errors import SettingError
lazy from fuzzylab.common.escaping import csv_text
lazy from fuzzylab.model.storage import load_model


def add_arguments(parser: ArgumentParser) -> None:
    add_model_argument(parser)
    add_table_options(parser, training=False)
    parser.add_argument("--probabilities", action="store_true", help="add a column a class")
    add_out_option(parser, "the CSV")


def run(arguments: Namespace) -> int:
    if arguments.out and arguments.out.suffix.lower() in (".xlsx", ".xls"):
        raise SettingError("Predictions are written as CSV, so name a file that ends in .csv.")
    refuse_to_overwrite(arguments)
    model = load_model(arguments.model)
    X = prediction_inputs(arguments, model.schema, model.variables)
    outputs = model.schema.outputs
    names = [f"prediction_{o.name}" for o in outputs] if len(outputs) > 1 else ["prediction"]
    frame = pd.DataFrame(model.predict(X), columns=names)
    if model.interval:
        ends = [name.replace("prediction", end, 1) for name in names for end in ("low", "high")]
        frame[ends] = model.predict_interval(X).reshape(len(X), len(ends))
    if arguments.probabilities:
        frame[[f"probability_{label}" for label in model.schema.classes]] = model.predict_proba(X)
    write_out(arguments, csv_text(frame))
    return 0
