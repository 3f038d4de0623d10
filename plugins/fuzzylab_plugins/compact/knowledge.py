"""What the user knows before the search, checked against the table: directions, labels, rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import ModelError, SettingError, check_choice, choices
from fuzzylab.kit import number_text, word_text

_USUAL_PEAKS = 0.1, 0.5, 0.9  # quantiles, for a kept rule on an input that was given no labels
_CONDITIONS = re.compile(
    r'(\s*(?:\d+[.)]\s*)?if (?:"(?:[^"\\]|\\.)*"|(?!\sthen\s|\s#)[^"])*+)(?:\s#.*)?', re.I
)


class Knowledge(NamedTuple):
    """All by the input's position.

    Attributes:
        directions: 1 where the prediction may only rise, and -1 where it may only fall.
        kept: for the conditions of each kept rule, the signs that the user expects of its effects.
        schema: the table's, with each range grown to reach its labels.
    """

    directions: dict[int, int]
    partitions: dict[int, fl.Partition]
    kept: dict[tuple[fl.Condition, ...], tuple[float, ...]]
    schema: Any

    @classmethod
    def of(cls, data: fl.Dataset, monotone: Any, partitions: Any, keep: Any) -> Knowledge:
        directions = _by_position("monotone", monotone, data)
        for v, direction in directions.items():
            column = data.schema.inputs[v]
            check_choice(f"The direction of {column.name!r}", direction, (1, -1, 0))
            if column.categories not in ((), ("False", "True")):
                raise SettingError(f"{column.name!r} holds categories, which have no order.")
        directions = {v: int(direction) for v, direction in directions.items() if direction}
        if directions and len(data.schema.classes) > 2:
            raise SettingError("monotone is for numbers, or for the chance of one of two classes.")
        given = _by_position("partitions", partitions, data)
        labels = {v: _partition(data.schema.inputs[v], own) for v, own in given.items()}
        if any(len(own) < 2 for own in labels.values()):
            raise SettingError("Each of partitions needs at least two labels.")
        kept = {}
        if keep:
            model = _kept_rules(data, labels, keep)
            for name, own in model.partitions.items():
                if labels.setdefault(data.schema.index[name], own) != own:
                    raise SettingError(f"{name!r} has other labels in keep than in partitions.")
            kept = {rule.conditions: tuple(np.sign(rule.consequent)) for rule in model.rules}
            if len(kept) < model.n_rules:
                raise SettingError("keep has two rules with the same conditions.")
        inputs = list(data.schema.inputs)
        for v, own in labels.items():
            low, high = min(inputs[v].low, own.cores.min()), max(inputs[v].high, own.cores.max())
            inputs[v] = replace(inputs[v], low=float(low), high=float(high))
        schema = replace(data.schema, inputs=tuple(inputs)) if labels else data.schema
        return cls(directions, labels, kept, schema)


def _by_position(setting: str, given: Any, data: fl.Dataset) -> dict[int, Any]:
    """A column that the table has but nothing can be learnt from, as in a small fold, is passed."""
    if not isinstance(given, Mapping | None):
        raise SettingError(f"{setting} must be a dict by column name, not {given!r:.60}.")
    for name in given or ():
        if name not in data.schema.names:
            hint = choices(str(name), data.schema.names)
            raise SettingError(f"{setting} names the unknown input {name!r}. {hint}")
    return {data.schema.index[n]: own for n, own in (given or {}).items() if n in data.schema.index}


def _partition(column: Any, given: Any) -> fl.Partition:
    if column.categories:
        raise SettingError(f"{column.name!r} holds categories, so it cannot have a partition.")
    if isinstance(given, fl.Partition):
        return given
    try:
        if isinstance(given, Mapping):
            words = sorted(given, key=given.__getitem__)
            return fl.Partition([given[word] for word in words], words)
        if isinstance(given, int):
            return fl.Partition(np.linspace(column.low, column.high, max(given, 0)))
        return fl.Partition(given)
    except (ModelError, TypeError) as error:
        raise SettingError(f"The labels of {column.name!r}: {error}") from None


def _kept_rules(data: fl.Dataset, labels: dict[int, fl.Partition], keep: Any) -> fl.FuzzyModel:
    """The rules, as an edit of a model that has the labels. Without THEN, effects are zero."""
    texts = [keep] if isinstance(keep, str) else keep
    if not (isinstance(texts, Sequence) and all(isinstance(text, str) for text in texts)):
        raise SettingError(f"keep must be rules in words, or a list of them, not {keep!r:.60}.")
    schema, nothing = data.schema, (0.0,) * data.schema.n_scores
    usual = {v: _usual_labels(data, v) for v, c in enumerate(schema.inputs) if not c.categories}
    by_name = {schema.inputs[v].name: own for v, own in (usual | labels).items()}
    holders = [fl.Rule((fl.Labels(name, 0, 0),), nothing) for name in by_name]
    model = fl.FuzzyModel(schema, holders, nothing, by_name, "product", "sum")
    no_effect = " AND ".join(f"add 0 to {word_text(output.name)}" for output in schema.outputs)
    if schema.classes:
        no_effect = f"odds of {word_text(schema.classes[0])} x 1"
    lines = "\n".join(texts).splitlines()
    lines = [_with_effect(line, no_effect) for line in lines]
    try:
        return model.edit("\n".join(lines))
    except ModelError as error:
        raise SettingError(f"keep: {error}") from None


def _with_effect(line: str, effect: str) -> str:
    """A rule that has no THEN gets this one, before any comment."""
    found = _CONDITIONS.fullmatch(line)
    return f"{found[1]} THEN {effect}" if found else line


def _usual_labels(data: fl.Dataset, v: int) -> fl.Partition:
    column, values = data.schema.inputs[v], data.values[v]
    ends = column.low, column.high
    if np.isin(values, ends).all():
        return fl.Partition(ends, [number_text(end, column.span) for end in ends])
    peaks = np.quantile(values, _USUAL_PEAKS, method="nearest")
    peaks = np.array([float(number_text(peak, column.span)) for peak in peaks]).clip(*ends)
    return fl.Partition(peaks if (np.diff(peaks) > 0).all() else np.linspace(*ends, 3))
