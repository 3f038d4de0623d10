"""The columns of a model that is written without a table: what its text implies."""

import re
from collections.abc import Mapping
from math import isnan

from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.data.columns import default_names
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError
from fuzzylab.language import syntax
from fuzzylab.language.resolving import class_percentages
from fuzzylab.language.syntax import WrittenModel, unmasked
from fuzzylab.model import checks
from fuzzylab.model.partition import Partition
from fuzzylab.model.words import word_text

_PLACEHOLDER = re.compile(r"x(0|[1-9][0-9]{0,3})")


def drafted_schema(
    written: WrittenModel, partitions: Mapping[str, object], task: str | None
) -> Schema:
    """A numeric column spans its fuzzy sets. A column without any has the categories named."""
    numbers = {}
    for name, given in partitions.items():
        if not isinstance(given, Partition):
            raise ModelError(f"Without X and y, {name!r} needs a Partition.")
        numbers[name] = given.cores.ravel().tolist()
    for name, partition in written.partitions.items():
        numbers[name] = [edge for core in partition.cores for edge in core if not isnan(edge)]
    asked: dict[str, list[str]] = {name: [] for name in numbers}
    said: dict[str, list[str]] = {}
    for rule in [*written.rules, *filter(None, [written.otherwise])]:
        for phrases, clauses in ((asked, rule.conditions), (said, rule.outcomes)):
            for name, phrase in clauses:
                phrases.setdefault(name, []).append(phrase)
    for name in said:
        if asked.pop(name, None):
            raise ModelError(f"{name!r} stands both before and after THEN.")
    inputs = tuple(_input(name, phrases, numbers.get(name)) for name, phrases in asked.items())
    outputs = tuple(
        _output(name, phrases, numbers.get(name), task) for name, phrases in said.items()
    )
    if len(outputs) > 1 and any(output.categories for output in outputs):
        raise ModelError(f"Several outputs must all be numeric, unlike {', '.join(said)}.")
    names = list(asked)
    if names and all(map(_PLACEHOLDER.fullmatch, names)):  # so that an array matches by position
        names = default_names(max(int(name[1:]) for name in names) + 1)
    return Schema(tuple(names), inputs, outputs)


def _input(name: str, phrases: list[str], edges: list[float] | None) -> Column:
    trapezoids = filter(None, map(syntax.TRAPEZOID.fullmatch, phrases))
    corners = [float(corner) for found in trapezoids for corner in found.groups() if corner]
    if corners or edges is not None:
        return _spanning(name, corners + (edges or []))
    if not any(map(syntax.ONE_OF.fullmatch, phrases)):  # else forgotten labels would go unnoticed
        raise ModelError(
            f"{name!r} has no labels. Give it some; or if it holds categories, pass X and y, or "
            f"write 'is one of {{{word_text(unmasked(phrases[0]))}}}' in one rule."
        )
    categories: set[str] = set()
    for phrase in phrases:
        if syntax.NEGATION.fullmatch(phrase):
            raise ModelError(f"Without X, the other categories of {name!r} are unknown to 'not'.")
        found = syntax.ONE_OF.fullmatch(phrase)
        categories.update(map(unmasked, syntax.listed(found[1]) if found else [phrase]))
    return Column.of_categories(name, tuple(sorted(categories)))


def _output(name: str, phrases: list[str], edges: list[float] | None, task: str | None) -> Column:
    values = [float(phrase) for phrase in phrases if syntax.VALUE.fullmatch(phrase)]
    if task == CLASSIFICATION or (task is None and edges is None and not values):
        classes = {word for phrase in phrases for word, _ in class_percentages(phrase)}
        return Column.of_categories(name, tuple(sorted(classes)))
    return _spanning(name, edges or values)


def _spanning(name: str, values: list[float]) -> Column:
    checked = [checks.number(value, f"A value of {name!r}") for value in values] or [0.0, 1.0]
    low, high = min(checked), max(checked)
    return Column(name, low, high, (low + high) / 2)
