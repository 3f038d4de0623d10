"""What a condition or a consequent may know of the column that it speaks of."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from fuzzylab.common.limits import MAX_MAGNITUDE
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import ModelError
from fuzzylab.model.partition import Partition

_LARGEST = MAX_MAGNITUDE * 1e3  # a fuzzy set may reach past the data


def number(value: Any, what: str) -> float:
    """`value` as a float, if a model may hold it."""
    is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not (is_number and abs(value) <= _LARGEST):
        raise ModelError(f"{what} must be a finite number, not {value!r:.40}.")
    return float(value)


class Domain(NamedTuple):
    """A column, its partition if it has one, and the schema that it belongs to."""

    column: Column
    partition: Partition | None
    schema: Schema

    @property
    def words(self) -> tuple[Any, ...]:
        """The column's labels, categories or classes."""
        return self.column.categories if self.partition is None else self.partition.names

    @property
    def labels(self) -> Partition:
        """The partition, for a part that cannot do without."""
        if self.partition is None:
            raise ModelError(f"{self.column.name!r} has no partition.")
        return self.partition

    def label(self, position: Any) -> int:
        """`position`, if the partition has a label there."""
        count, is_whole = len(self.labels), type(position) is int or isinstance(position, Integral)
        if not (is_whole and 0 <= position < count):
            raise ModelError(f"{self.column.name!r} has labels 0 to {count - 1}, not {position!r}.")
        return int(position)

    @property
    def extent(self) -> tuple[float, float]:
        """Where the outer labels of an output end."""
        cores = self.labels.cores
        return min(self.column.low, cores.item(0)), max(self.column.high, cores.item(-1))

    def centroid(self, label: int) -> float:
        """A label's centre of gravity, within `extent`."""
        a, b, c, d = np.clip(self.labels.corners(label, label), *self.extent).tolist()
        areas = (b - a) / 2, c - b, (d - c) / 2
        centres = b - (b - a) / 3, (b + c) / 2, c + (d - c) / 3
        return float(np.average(centres, weights=areas)) if d > a else a


class Domains(dict[str, Domain]):
    """The domain of each input and output, by name."""

    def __init__(self, schema: Schema, partitions: Mapping[str, Partition]) -> None:
        self.schema, self.partitions = schema, partitions
        self.outputs = [Domain(c, partitions.get(c.name), schema) for c in schema.outputs]
        self.update({domain.column.name: domain for domain in self.outputs})

    def __missing__(self, name: str) -> Domain:
        domain = self[name] = Domain(self.schema[name], self.partitions.get(name), self.schema)
        return domain
