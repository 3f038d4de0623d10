"""FARC-HD's labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import fuzzylab as fl

_Uniform: Any = fl.registry.get("encoding", "uniform_partitions")


class IntegerPartitions(_Uniform):
    """Evenly spaced triangles; whole numbers that span at most `labels` values get a label each."""

    def __init__(
        self,
        data: fl.Dataset,
        *,
        labels: int | Mapping[str, int] = 5,
        partitions: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(data, labels=labels, partitions=partitions)
        by_value = {}
        for column, values, count in zip(
            data.schema.inputs, data.values, self.grid.counts, strict=False
        ):
            if column.categories or not 0 < column.span < count:
                continue
            known = (
                values if data.gaps is None else values[~data.gaps[data.schema.index[column.name]]]
            )
            if not (known % 1).any():
                peaks = np.arange(column.low, column.high + 1) + 0.0
                by_value[column.name] = fl.Partition(peaks, [f"{peak:.0f}" for peak in peaks])
        if by_value:
            super().__init__(data, labels=labels, partitions=by_value | dict(partitions or {}))
