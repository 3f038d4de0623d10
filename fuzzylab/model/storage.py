"""The model file: versioned JSON, data alone. docs/models.md describes it."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any

from fuzzylab.common.files import write_atomically
from fuzzylab.common.limits import MAX_CATEGORIES, MAX_COLUMNS, MAX_MODEL_BYTES
from fuzzylab.common.reading import Reading, is_separator
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError
from fuzzylab.model import lookup
from fuzzylab.model.domain import number
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.intervals import Interval
from fuzzylab.model.migrations import VERSION, migrated
from fuzzylab.model.observed import Observed
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Rule

FORMAT = "fuzzylab-model"


def save_model(model: FuzzyModel, path: str | os.PathLike[str]) -> None:
    text = _laid_out(to_dict(model))
    if len(text) > MAX_MODEL_BYTES:
        raise ModelError(f"The model passes the {MAX_MODEL_BYTES:,} bytes that a file may have.")
    write_atomically(path, text)


def load_model(path: str | os.PathLike[str]) -> FuzzyModel:
    """Read a model that `FuzzyModel.save` wrote, or a folder's model.json. It runs no code."""
    path = Path(path, "model.json") if Path(path).is_dir() else path
    with Path(path).open("rb") as file:
        too_large = os.fstat(file.fileno()).st_size > MAX_MODEL_BYTES
        content = b"" if too_large else file.read()
    if too_large:
        raise ModelError(f"{path} is larger than the {MAX_MODEL_BYTES:,} bytes a model may have.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{path} is damaged or not a model file: {error}.") from error
    try:
        return from_dict(document)
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error


def to_dict(model: FuzzyModel) -> dict[str, Any]:
    """The model as plain JSON values. Equal conditions share one dict."""
    records = _records("condition", model.conditions) | _records("consequent", model.varying)
    # Whoever gets the file must learn nothing of a column that the model does not use.
    schema = model.schema.with_only(model.variables)
    return {
        "format": FORMAT,
        "version": VERSION,
        "columns": list(model.schema.names),
        "reading": schema.reading._asdict(),
        "inputs": [asdict(column) for column in schema.inputs],
        "outputs": [asdict(column) for column in model.schema.outputs],
        "partitions": [
            {"column": name, "names": partition.names, "cores": partition.cores.tolist()}
            for name, partition in model.partitions.items()
        ],
        "t_norm": model.t_norm,
        "combination": model.combination,
        "rules": [
            _rule_entry(rule, records, model.kept.get(rule.conditions)) for rule in model.rules
        ],
        "else": {"then": model.default, "weight": model.else_weight},
        **({"observed": model.observed._asdict()} if model.observed else {}),
        **({} if model.threshold is None else {"threshold": model.threshold}),
        **({"interval": model.interval._asdict()} if model.interval else {}),
        "scores": dict(model.scores),
        "provenance": dict(model.provenance),
    }


def from_dict(document: Any) -> FuzzyModel:
    """The inverse of `to_dict`. It trusts nothing in `document`."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelError("This is not a fuzzylab model.")
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        raise ModelError(
            f"The model has format version {version!r:.20}, and this fuzzylab reads versions 1 to "
            f"{VERSION}. If the file is newer, upgrade fuzzylab."
        )
    try:
        document, parts = migrated(document), _Parts()
        schema = _schema(document)
        rules = [parts.rule(entry) for entry in _list(document["rules"])]
        pairs = zip(rules, document["rules"], strict=True)
        return FuzzyModel(
            schema,
            rules,
            document["else"]["then"],
            {p["column"]: Partition(p["cores"], p["names"]) for p in document["partitions"]},
            document["t_norm"],
            document["combination"],
            document["else"]["weight"],
            {name: float(score) for name, score in document["scores"].items()},
            dict(document["provenance"].items()),
            _observed(document),
            kept={rule.conditions: entry["kept"] for rule, entry in pairs if "kept" in entry},
            threshold=document.get("threshold"),
            interval=Interval(**document["interval"]) if "interval" in document else None,
        )
    except lookup.UnknownPart:
        raise
    except KeyError as error:
        raise ModelError(f"The model is damaged: it lacks {error}.") from error
    except (TypeError, AttributeError, OverflowError, ValueError, RecursionError) as error:
        raise ModelError(f"The model is damaged: {' '.join(str(error).split())}") from error


def _laid_out(document: dict[str, Any]) -> str:
    """JSON with one rule or column a line, so that it reads and diffs well."""

    def entry(key: str, value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lines = ",\n".join(f"  {json.dumps(item)}" for item in value)
            return f' "{key}": [\n{lines}\n ]'
        return f' "{key}": {json.dumps(value)}'

    return "{\n" + ",\n".join(entry(*item) for item in document.items()) + "\n}\n"


def _records(kind: str, parts: Sequence[Any]) -> dict[int, dict[str, Any]]:
    names = lookup.names_of(kind, parts)
    return {id(part): {"kind": names[type(part)]} | part.record() for part in parts}


def _rule_entry(rule: Rule, records: dict[int, dict[str, Any]], kept: Any) -> dict[str, Any]:
    entry = {
        "if": [records[id(condition)] for condition in rule.conditions],
        "then": [records.get(id(value), value) for value in rule.consequent],
    }
    extras: dict[str, Any] = {"weight": rule.weight, "labels": rule.labels, "share": rule.share}
    extras |= {"observed": rule.observed and rule.observed._asdict(), "kept": kept}
    return entry | {key: value for key, value in extras.items() if value is not None}


class _Parts:
    """Makes the parts of rules from their records. Equal conditions are made once."""

    def __init__(self) -> None:
        self._class = cache(lookup.part)
        self._conditions: dict[str, Any] = {}

    def rule(self, entry: dict[str, Any]) -> Rule:
        conditions = tuple(map(self._condition, _list(entry["if"])))
        then = [
            self._part("consequent", value) if isinstance(value, dict) else value
            for value in _list(entry["then"])
        ]
        known = entry.get("labels"), entry.get("share"), _observed(entry)
        return Rule(conditions, then, entry["weight"], *known)

    def _condition(self, record: dict[str, Any]) -> Any:
        key = repr(record)
        if key not in self._conditions:
            self._conditions[key] = self._part("condition", record)
        return self._conditions[key]

    def _part(self, kind: str, record: dict[str, Any]) -> Any:
        fields = dict(record.items())
        return self._class(kind, fields.pop("kind")).from_record(fields)


def _observed(entry: dict[str, Any]) -> Observed | None:
    found = entry.get("observed")
    return None if found is None else Observed(found["rows"], _list(found["means"]))


def _schema(document: dict[str, Any]) -> Schema:
    names = _list(document["columns"])
    inputs = tuple(_column(entry, (str,)) for entry in _list(document["inputs"]))
    outputs = tuple(_column(entry, (str, int, float)) for entry in _list(document["outputs"]))
    every = (*names, *(output.name for output in outputs))
    if not all(isinstance(name, str) for name in every) or len(set(every)) < len(every):
        raise ModelError("Column names must be distinct text.")
    if len(names) > MAX_COLUMNS or len({c.name for c in inputs} & set(names)) < len(inputs):
        raise ModelError(f"Each input must be one of at most {MAX_COLUMNS:,} columns.")
    if not outputs or (len(outputs) > 1 and any(output.categories for output in outputs)):
        raise ModelError("There must be numeric outputs, or one column of classes.")
    return Schema(names, inputs, outputs, _reading(document["reading"]))


def _reading(entry: dict[str, Any]) -> Reading:
    units = dict(map(_list, _list(entry["units"])))
    reading = Reading.of(_list(entry["missing"]), entry["decimal"], entry["separator"], units)
    are_texts = all(isinstance(text, str) for text in (*reading.missing, *units, *units.values()))
    if not (are_texts and reading.decimal in (None, ".", ",") and is_separator(reading.separator)):
        raise ModelError("Its account of how the training file was written is not sound.")
    return reading


def _column(entry: dict[str, Any], category_types: tuple[type, ...]) -> Column:
    name, categories = entry["name"], _list(entry["categories"])
    low, high, fill = (number(entry[key], f"{key} of {name!r}") for key in ("low", "high", "fill"))
    column = Column(name, low, high, fill, categories, entry["open_ended"], entry["had_gaps"])
    if not (isinstance(column.open_ended, bool) and isinstance(column.had_gaps, bool)):
        raise ModelError(f"open_ended and had_gaps of {name!r} must be true or false.")
    if not low <= fill <= high:
        raise ModelError(f"Column {name!r} must have low <= fill <= high.")
    if categories and not (
        all(isinstance(category, category_types) for category in categories)
        and all(isfinite(category) for category in categories if isinstance(category, float))
        and len(set(categories)) == len(categories) <= MAX_CATEGORIES
        and replace(column, had_gaps=False) == Column.of_categories(name, categories, int(fill))
    ):
        raise ModelError(f"The categories of {name!r} do not fit their codes.")
    return column


def _list(value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise ModelError(f"Expected a list, not {value!r:.40}.")
    return tuple(value)
