"""A model from rules written as text."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzylab.common.limits import MAX_LABELS
from fuzzylab.common.tasks import CLASSIFICATION, TASKS
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.encoding import encode
from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError, check_choice, check_number
from fuzzylab.language import syntax
from fuzzylab.language.drafting import drafted_schema
from fuzzylab.language.resolving import (
    Resolver,
    check_categorical,
    closed_partition,
    numeric_column,
    threshold_of,
    widened,
    with_fills,
    with_ranges,
)
from fuzzylab.model.consequents import CLASS_SHARE, odds_factors
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.partition import Partition
from fuzzylab.model.words import number_text


def parse_model(
    text: str,
    X: Any = None,
    y: Any = None,
    *,
    partitions: Mapping[str, Partition | int] | None = None,
    task: str | None = None,
) -> FuzzyModel:
    """Build a model from text in the form that `str(model)` has.

    Numbers are taken as written. To change a learnt model and keep its precision, use its `edit`.

    Args:
        X, y: a table that gives the columns, their ranges, what fills a gap, and the ELSE rule
            if the text has none. The rules are observed on it. Without it, all comes from the text.
        partitions: labels that the text does not define, by column: a `Partition`, or with a
            table a number of evenly spaced labels.
        task: "classification" makes classes of a target that looks numeric.
    """
    written, given = syntax.read_text(text), dict(partitions or {})
    check_choice("task", task, (None, *TASKS))
    if task is None and _speaks_of_classes(written):
        task = CLASSIFICATION
    combination, baseline, data = written.combination("mean"), [], None
    if X is not None and y is not None:
        data = encode(X, y, task)
        schema, baseline = data.schema, data.baseline.tolist()
        given = _by_value(data, written) | given
    elif X is not None or y is not None:
        raise ModelError("Pass both X and y, or neither.")
    elif written.otherwise is None:
        line = "Start at ..." if written.adds_up else "ELSE ..."
        raise ModelError(f"Add a line {line!r} for rows where no rule fires, or pass X and y.")
    else:
        schema = drafted_schema(written, given, task, combination)

    check_categorical(schema, written.categorical)
    schema = with_fills(with_ranges(schema, written.ranges), written.fills, drafted=X is None)
    resolver = Resolver(schema, _partitions(schema, written, given), combination)
    rules = [resolver.rule(rule) for rule in written.rules]
    for rule, source in zip(rules, written.rules, strict=True):
        resolver.check(rule, source.line)
    if written.otherwise:
        default, else_weight = resolver.otherwise(written.otherwise)[1:3]
    else:
        default, else_weight = resolver.default_for(baseline), 0.0
    conditions = {condition for rule in rules for condition in rule.conditions}
    model = FuzzyModel(
        widened(schema, resolver.partitions, conditions),
        rules,
        default,
        resolver.partitions,
        written.manner.get("t_norm", "min"),
        combination,
        else_weight,
        threshold=threshold_of(schema, written.threshold),
    )
    return model if data is None else model.observed_on(data)


def _speaks_of_classes(written: syntax.WrittenModel) -> bool:
    is_said = bool(written.classes) or written.manner.get("combination") == "winner"
    return is_said or any(
        CLASS_SHARE.fullmatch(phrase) or (written.adds_up and odds_factors(phrase))
        for rule in written.lines
        for _, phrase in rule.outcomes
    )


def _by_value(data: Dataset, written: syntax.WrittenModel) -> dict[str, Partition | int]:
    """Labels for the numeric inputs with two values, where the text gives them none."""
    asked = {clause.column for rule in written.rules for clause in rule.conditions}
    partitions: dict[str, Partition | int] = {}
    for position, column in enumerate(data.schema.inputs):
        if column.name in asked - written.partitions.keys() and not column.categories:
            ends, values = (column.low, column.high), data.as_rows.column(position)
            if not ((column.low < values) & (values < column.high)).any():
                names = [number_text(end, column.span) for end in ends]
                partitions[column.name] = Partition(ends, names)
    return partitions


def _partitions(
    schema: Schema, written: syntax.WrittenModel, given: Mapping[str, Partition | int]
) -> dict[str, Partition]:
    partitions = {}
    for name, labels in given.items():
        column = numeric_column(schema, name)
        if name in written.partitions:
            raise ModelError(f"The labels of {name!r} are both in the text and in partitions.")
        if not isinstance(labels, Partition):
            check_number(f"The number of labels of {name!r}", labels, 2, MAX_LABELS, whole=True)
            labels = Partition(np.linspace(column.low, column.high, labels))
        partitions[name] = labels
    for name, (line, names, cores) in written.partitions.items():
        with syntax.on_line(line):
            column = numeric_column(schema, name)
            partitions[name] = closed_partition(cores, names, column.low, column.high)
    return partitions
