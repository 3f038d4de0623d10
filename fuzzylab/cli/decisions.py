"""The options that give a model a threshold or an interval, from rows that it has not seen."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

lazy import numpy as np

from fuzzylab.errors import DataError, SettingError, choices
lazy from fuzzylab.data.schema import Schema
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.model.scoring import confusion
lazy from fuzzylab.model.words import number_text
lazy from fuzzylab.posthoc.thresholds import cheapest_threshold


def add_decision_options(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--threshold",
        type=float,
        metavar="CHANCE",
        help="of two classes, predict the second in sorted order from this chance up",
    )
    add(
        "--cost",
        type=_cost,
        action="append",
        metavar="CLASS=COST",
        help="what it costs to mistake a row of this class (default: 1); chooses the threshold",
    )
    add(
        "--interval",
        type=float,
        metavar="LEVEL",
        help="predict a range that holds this share of new rows, such as 0.9",
    )


def _cost(text: str) -> tuple[str, float]:
    name, equals, amount = text.rpartition("=")
    try:
        if equals and 0 < float(amount) < 1e100:
            return name.strip(), float(amount)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a class and a positive cost, such as bad=5")


def check_decisions(arguments: Namespace, schema: Schema, rows: Any) -> None:
    """Try the options on a constant model, so that a mistake shows before the search."""
    default = np.full(schema.n_scores, 1 / schema.n_scores)
    decided(FuzzyModel(schema, (), default), arguments, rows)


def decided(model: FuzzyModel, arguments: Namespace, rows: Any) -> tuple[FuzzyModel, str]:
    """The model with what the options ask for, and a sentence on it. `rows` are (X, y) or None."""
    if arguments.threshold is not None:
        return model.with_threshold(arguments.threshold), ""
    if arguments.interval is None and not arguments.cost:
        return model, ""
    if rows is None:
        raise SettingError("--cost and --interval need held-out rows, so --holdout cannot be 0.")
    if arguments.cost:
        return _by_cost(model.with_threshold(0.5), dict(arguments.cost), rows)
    return model.with_interval(rows[0], rows[1], arguments.interval), ""


def _by_cost(model: FuzzyModel, given: dict[str, float], rows: Any) -> tuple[FuzzyModel, str]:
    names, data = list(map(str, model.schema.classes)), model.encode(*rows)
    for name in given.keys() - set(names):
        raise SettingError(f"--cost names the unknown class {name!r}. {choices(name, names)}")
    if len(np.unique(data.y)) < 2:
        raise DataError("Choosing a threshold needs held-out rows of both classes.")
    costs = np.array([given.get(name, 1.0) for name in names])
    chosen = model.with_threshold(cheapest_threshold(model.outputs(data)[1], data.y == 1, costs))
    before, after = (
        number_text(costs @ np.fliplr(confusion(one, data)).diagonal() / data.n_rows)
        for one in (model, chosen)
    )
    return chosen, (
        f"The threshold was chosen on {data.n_rows:,} rows, where mistakes cost {after} a row, "
        f"against {before} at 50%. Figures at the threshold are a little too good on those rows."
    )
