"""What the commands share that make a new model from a saved one and a table."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fuzzylab.cli.model_folder import ModelFolder
from fuzzylab.cli.output import MODEL_FILE, new_folder
from fuzzylab.cli.settings import class_weight_from
from fuzzylab.cli.table_options import scoring_table
lazy from fuzzylab.data.dataset import Dataset
lazy from fuzzylab.model.fuzzy_model import FuzzyModel


def add_result_options(parser: ArgumentParser) -> None:
    parser.add_argument("--test", metavar="FILE", help="other rows, whose error is only reported")
    add_result_option(parser)


def add_result_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write model.json here, or name a .json file (default: a new folder)",
    )


def result_folder(arguments: Namespace, stem: str, companions: Iterable[str] = ()) -> ModelFolder:
    out = arguments.out or new_folder(stem)
    target = out if out.suffix.lower() == ".json" and not out.is_dir() else out / MODEL_FILE
    return ModelFolder(target, companions, arguments)


def given_rows(
    model: FuzzyModel, arguments: Namespace, usual_weights: Any = None
) -> tuple[Dataset, Dataset | None]:
    """The rows to work on, and those of `--test`."""

    def read(**source: str | None) -> Dataset:
        table = scoring_table(Namespace(**vars(arguments) | source), model.schema)
        return model.encode(table.X, table.y, class_weight=class_weight)

    class_weight = class_weight_from(arguments, model.task) or usual_weights
    return read(), read(data=arguments.test, sample=None) if arguments.test else None


def tell_losses(before: FuzzyModel, after: FuzzyModel) -> None:
    """What the user had asked of the old model, and the new one lacks."""
    had, has = (sum(rule.conditions in before.kept for rule in m.rules) for m in (before, after))
    if has < had:
        print(f"Of the {had} rules that the fit was asked to keep, {has} are left.")
    if before.interval and not after.interval:
        print("The interval no longer holds; fuzzylab calibrate measures a new one.")
