"""The columns of a model that is written without a table: what its text implies."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import inf, isfinite, isnan
from typing import Any

from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.data.columns import default_names
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError
from fuzzylab.language.resolving import Reader, closed_partition
from fuzzylab.language.syntax import (
    FLAG_CLASSES,
    NUMBER_CLASSES,
    SOLE_OUTPUT,
    WrittenModel,
    on_line,
)
from fuzzylab.model import lookup
from fuzzylab.model.conditions import ONE_OF, Missing, excluded_by
from fuzzylab.model.consequents import class_percentages, odds_factors
from fuzzylab.model.domain import Domain, number
from fuzzylab.model.partition import Partition
from fuzzylab.model.phrases import NEGATION, listed, unmasked
from fuzzylab.model.words import word_text

_PLACEHOLDER = re.compile(r"x(0|[1-9][0-9]{0,3})")
_UNNAMED = ("any",)  # for a categorical column that is only asked for gaps

type Phrases = dict[str, int]  # each with its first line


def drafted_schema(
    written: WrittenModel, given: Mapping[str, object], task: str | None, combination: str
) -> Schema:
    """A numeric column spans its fuzzy sets. A column without any has the categories named."""
    partitions = _partitions(written, given)
    asked: dict[str, Phrases] = {name: {} for name in partitions}
    said: dict[str, Phrases] = {}
    named = [c.column for rule in written.lines for c in rule.outcomes if c.column != SOLE_OUTPUT]
    sole = [*named, *written.ranges, "y"][0]
    for rule in written.lines:
        for phrases, clauses in ((asked, rule.conditions), (said, rule.outcomes)):
            for name, phrase in clauses:
                phrases.setdefault(name or sole, {}).setdefault(phrase, rule.line)
    for name in said:
        if asked.pop(name, None):
            raise ModelError(f"{name!r} stands both before and after THEN.")
    draft = _Draft(partitions, asked, written)
    outputs = [draft.output(name, phrases, task) for name, phrases in said.items()]
    outputs = [_with_typed_classes(output, written.classes) for output in outputs]
    if len(outputs) > 1 and any(output.categories for output in outputs):
        raise ModelError(
            f"Several outputs must all be numeric, unlike {', '.join(map(repr, said))}."
        )
    if lookup.part("combination", combination).adds_up:
        outputs = [replace(output, open_ended=not output.categories) for output in outputs]
    names = [name for name in dict.fromkeys([*asked, *draft.computed_with]) if name not in said]
    inputs = tuple(draft.input(name, asked.get(name, {})) for name in names)
    if names and all(map(_PLACEHOLDER.fullmatch, names)):  # so that an array matches by position
        names = default_names(max(int(name[1:]) for name in names) + 1)
    return Schema(tuple(names), inputs, tuple(outputs))


def with_forgotten_inputs(schema: Schema, written: WrittenModel) -> Schema:
    """A model file keeps only the names of unused inputs, so the text must imply the rest."""
    forgotten = set(schema.names) - schema.index.keys()
    asked: dict[str, Phrases] = {}
    for rule in written.rules:
        for name, phrase in rule.conditions:
            if name in forgotten:
                asked.setdefault(name, {}).setdefault(phrase, rule.line)
    if not asked:
        return schema
    draft = _Draft(_partitions(written, {}), asked, written)
    return replace(
        schema, inputs=(*schema.inputs, *map(draft.input, asked, asked.values(), strict=True))
    )


def _partitions(written: WrittenModel, given: Mapping[str, object]) -> dict[str, Partition]:
    partitions = {}
    for name, partition in given.items():
        if not isinstance(partition, Partition):
            raise ModelError(f"Without X and y, {name!r} needs a Partition.")
        partitions[name] = partition
    for name, (line, words, cores) in written.partitions.items():
        with on_line(line):
            edges = _spanning(name, [edge for core in cores for edge in core if not isnan(edge)])
            partitions[name] = closed_partition(cores, words, edges.low, edges.high)
    return partitions


class _Draft:
    """Reads each phrase as if its column were numeric, and sees what kind of part comes of it."""

    def __init__(
        self,
        partitions: Mapping[str, Partition],
        inputs: Iterable[str],
        written: WrittenModel,
    ) -> None:
        self.marked, self.spans = written.among, written.spans
        self.partitions, self.computed_with = partitions, dict[str, None]()
        self._schema = Schema(tuple(inputs), tuple(_spanning(name, []) for name in inputs), ())

    def input(self, name: str, phrases: Phrases) -> Column:
        is_marked = name in self.marked or any(map(_marks_categories, phrases))
        if is_marked and name not in self.partitions:
            return self._categorical(name, phrases)
        parts = list(self._parts("condition", name, phrases))
        own = [part for part in parts if part.is_own_set]
        is_factor = name in self.computed_with and len(parts) == len(phrases)
        if own or name in self.partitions or is_factor:
            corners = [corner for part in own for corner in part.corners(self._domain(name))]
            implied = [*filter(isfinite, corners), *self._edges(name)]
            column = _spanning(name, self.spans.get(name, implied))
            is_closed = name not in self.computed_with and all(part.clips for part in parts)
            return replace(column, open_ended=not is_closed)
        if len(parts) == len(phrases):
            return replace(_spanning(name, []), open_ended=True)
        # Without a mark, forgotten labels would go unnoticed.
        word = next(phrase for phrase in phrases if not Missing.parse(phrase, self._domain(name)))
        raise ModelError(
            f"{name!r} has no labels. Give it some; or if it holds categories, pass X and y, "
            f"or write 'is one of {{{word_text(unmasked(word))}}}' in one rule."
        )

    def output(self, name: str, phrases: Phrases, task: str | None) -> Column:
        parts = [] if task == CLASSIFICATION else list(self._parts("consequent", name, phrases))
        # Among other words, what looks like a formula is a class that has an input's name.
        is_numeric = len(parts) == len(phrases) or any(not part.inputs for part in parts)
        if task == CLASSIFICATION or not (task or is_numeric or name in self.partitions):
            kinds = lookup.parts("consequent").values()
            classes = {word for phrase in phrases for word in _classes_in(phrase, kinds)}
            return Column.of_categories(name, tuple(sorted(classes)))
        self.computed_with |= {read: None for part in parts for read in part.inputs}
        values = [entry for part in parts for entry in part.stored()[0] if isinstance(entry, float)]
        return _spanning(name, self._edges(name) or values)

    def _categorical(self, name: str, phrases: Phrases) -> Column:
        words = [phrase for phrase in phrases if not Missing.parse(phrase, self._domain(name))]
        sets = filter(None, map(ONE_OF.fullmatch, words))
        categories = {unmasked(word) for found in sets for word in listed(found[1])}
        categories.update(self.marked.get(name, ()))
        for phrase in words:
            if NEGATION.fullmatch(phrase):
                raise ModelError(
                    f"Without X, the other categories of {name!r} are unknown to 'not'."
                )
            if not (ONE_OF.fullmatch(phrase) or unmasked(phrase) in categories):
                categories.update(excluded_by(phrase) or [unmasked(phrase)])
        return Column.of_categories(name, tuple(sorted(categories)) or _UNNAMED)

    def _parts(self, kind: str, name: str, phrases: Phrases) -> Iterator[Any]:
        reader, domain = Reader(kind), self._domain(name)
        for phrase, line in phrases.items():
            with on_line(line):
                part = reader.find(phrase, domain)
                part = part.checked(domain) if part and kind == "condition" else part
            if part:
                yield part

    def _domain(self, name: str) -> Domain:
        return Domain(_spanning(name, self._edges(name)), self.partitions.get(name), self._schema)

    def _edges(self, name: str) -> list[float]:
        return self.partitions[name].cores.ravel().tolist() if name in self.partitions else []


def _classes_in(phrase: str, kinds: Iterable[Any]) -> list[str]:
    named = [word for kind in kinds for word in kind.classes_in(phrase)]
    return named or [word for word, _ in odds_factors(phrase) or class_percentages(phrase)]


def _with_typed_classes(output: Column, said: str) -> Column:
    """Classes are text, unless a line says otherwise."""
    if not (output.categories and said in (NUMBER_CLASSES, FLAG_CLASSES)):
        return output
    values = set()
    for word in output.categories:
        try:
            value = json.loads(word.lower())
        except ValueError, RecursionError:
            value = None
        kinds = (bool,) if said == FLAG_CLASSES else (int, float)
        if type(value) not in kinds or str(value) != word or not abs(value) < inf:
            raise ModelError(f"{output.name!r} holds {said}, and {word!r:.40} is not one.")
        values.add(value)
    return Column.of_categories(output.name, tuple(sorted(values)))


def _marks_categories(phrase: str) -> bool:
    return bool(ONE_OF.fullmatch(phrase) or excluded_by(phrase))


def _spanning(name: str, values: list[float]) -> Column:
    checked = [number(value, f"A value of {name!r}") for value in values] or [-1.0, 1.0]
    low, high = min(checked), max(checked)
    return Column(name, low, high, (low + high) / 2)
