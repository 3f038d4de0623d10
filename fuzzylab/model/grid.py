"""Partitions and rules as arrays: the quick form of a linguistic model, for use in a search."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzylab.common.limits import MAX_LABELS
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError, SettingError, check_number, choices
from fuzzylab.model import lookup
from fuzzylab.model.condition import Condition
from fuzzylab.model.conditions import Labels, OneOf
from fuzzylab.model.fuzzy_model import FuzzyModel, Inference
from fuzzylab.model.grid_kernels import count_labels, in_units, label_centroids, pack_grid
from fuzzylab.model.kernels import SHAPE_FIELDS
from fuzzylab.model.packed import PackedRules
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Rule

ANY = -1  # in place of a label: the rule ignores this input
_INT32, _INT64 = np.dtype(np.int32), np.dtype(np.int64)


class Grid:
    """A strong partition for each of `schema.variables`.

    Attributes:
        cores: variables x most labels x (left, right), on [0, 1], NaN past a variable's labels.
            An input with one label is unused. A categorical input with more is used, and then
            has one crisp label a category.
        counts: the number of labels of each variable.
        used: the positions of the used inputs.
        n_input_labels: the number of labels of all used inputs.
    """

    __slots__ = ("_given", "cores", "counts", "n_input_labels", "schema", "used")

    def __init__(
        self, schema: Schema, cores: np.ndarray, given: Mapping[str, Partition] | None = None
    ) -> None:
        bounds, shape = schema.bounds, cores.shape
        if len(shape) != 3 or shape[0] != len(bounds) or shape[2] != 2 or not cores.size:
            expected = f"({len(bounds)}, labels, 2)"
            raise ModelError(f"A grid's cores need the shape {expected}, not {shape}.")
        self.schema, self.cores, self._given = schema, cores, given
        counts, used = np.empty(shape[0], _INT64), np.empty(shape[0], _INT64)
        n_used, self.n_input_labels = count_labels(cores, bounds, len(schema.inputs), counts, used)
        self.counts, self.used = counts, used[:n_used]

    @classmethod
    def uniform(
        cls,
        schema: Schema,
        labels: int | Mapping[str, int],
        partitions: Mapping[str, Any] | None = None,
        default_labels: int = 5,
    ) -> Grid:
        """Evenly spaced triangles, except on the columns that have a partition of their own.

        `labels` is one count, or counts by column; other columns then get `default_labels`.
        """
        if not isinstance(partitions, Mapping | None):
            raise SettingError(
                f"partitions must map column names to partitions, not be {partitions!r:.40}."
            )
        by_name = dict(labels) if isinstance(labels, Mapping) else {}
        given = {
            name: p if isinstance(p, Partition) else Partition(p)
            for name, p in (partitions or {}).items()
        }
        numeric = [v.name for v in schema.variables if not v.categories]
        for name in (*by_name, *given):
            left_out = name in schema.names and name not in schema.index
            if name not in numeric and not left_out:
                raise SettingError(f"No numeric column is named {name!r}. {choices(name, numeric)}")
        per_variable = []
        for v in schema.variables:
            count = by_name.get(v.name, default_labels if isinstance(labels, Mapping) else labels)
            check_number("labels", count, 2, MAX_LABELS, whole=True)
            if v.name in given and v.span > 0:
                per_variable.append((given[v.name].cores - v.low) / v.span)
            else:
                per_variable.append(np.linspace(0, 1, count).repeat(2).reshape(-1, 2))
        cores = np.full((len(per_variable), max(map(len, per_variable)), 2), np.nan)
        for line, genes in zip(cores, per_variable, strict=True):
            line[: len(genes)] = genes
        return cls(schema, cores, given)

    def partition(self, variable: int) -> Partition:
        """A numeric variable's partition, in the data's units."""
        column = self.schema.variables[variable]
        if self._given and column.name in self._given:
            return self._given[column.name]
        if column.span == 0:
            return Partition([column.low])
        edges = self.cores[variable, : self.counts[variable]].ravel().tolist()
        return Partition(np.reshape([in_units(e, column.low, column.high) for e in edges], (-1, 2)))

    def positions(self, data: Dataset, variable: int) -> np.ndarray:
        """Each row's value counted in labels, t; label k has membership max(0, 1 - |t - k|)."""
        if self.schema.variables[variable].categories:
            return data.table[variable]
        return self.partition(variable).position(data.table[variable])

    def condition(self, variable: int, label: int) -> Condition:
        column = self.schema.variables[variable]
        if column.categories:
            return OneOf(column.name, (column.categories[label],))
        return Labels(column.name, label, label)


class GridRules:
    """Rules over the labels of a `Grid`: what a fast rule learner returns.

    Args:
        data: the rows learnt from, which give the ELSE rule.
        labels: int64, rules x used inputs: a label, or `ANY`.
        consequents: rules x scores, in the data's units; or
        output_labels: int64, rules x outputs, for Mamdani rules.
        source_rows: the rows of `data` that proposed the rules, where the learner knows them.
    """

    def __init__(
        self,
        grid: Grid,
        data: Dataset,
        labels: np.ndarray,
        *,
        consequents: np.ndarray | None = None,
        output_labels: np.ndarray | None = None,
        weights: np.ndarray | None = None,
        t_norm: str = "min",
        combination: str = "mean",
        source_rows: np.ndarray | None = None,
    ) -> None:
        n_rules, n_scores = len(labels), len(data.baseline)
        given = consequents if output_labels is None else output_labels
        if (
            labels.shape != (n_rules, len(grid.used))
            or given is None
            or given.shape != (n_rules, n_scores)
            or (output_labels is not None and data.schema.classes)
            or (weights is not None and weights.shape != (n_rules,))
        ):
            raise ModelError(
                f"{n_rules} grid rules need {len(grid.used)} labels, {n_scores} consequents "
                "and one weight each."
            )
        self.grid, self.labels, self.output_labels = grid, labels, output_labels
        self.n_rules, self.source_rows = n_rules, source_rows
        self.t_norm, self.combination = t_norm, combination
        cores, counts, used, bounds = grid.cores, grid.counts, grid.used, grid.schema.bounds
        if output_labels is not None:
            given = np.empty((n_rules, n_scores))
            label_centroids(cores, counts, bounds, output_labels, given)
        if weights is None:
            weights = np.empty(n_rules)
            weights.fill(1.0)  # quicker than np.ones, and this runs for every candidate
        shapes = np.empty((grid.n_input_labels, SHAPE_FIELDS))
        antecedents = np.zeros((n_rules, len(used) or 1), _INT32)
        longest = pack_grid(cores, counts, used, bounds, labels, shapes, antecedents)
        if longest < len(used):  # short rules on a wide table need few of the columns
            antecedents = antecedents[:, : longest or 1].copy()
        self._packed = PackedRules(
            shapes,
            antecedents,
            given,
            weights,
            data.baseline,
            0.0,
            t_norm == "product",
            combination == "winner",
        )
        is_packed = t_norm in ("min", "product") and combination in ("mean", "winner")
        self.inference: Inference = self._packed if is_packed else self.to_model().inference

    @property
    def n_conditions(self) -> int:
        return int(np.count_nonzero(self.labels != ANY))

    @property
    def n_variables(self) -> int:
        return len(self._variables())

    @property
    def n_labels(self) -> int:
        outputs = self.grid.counts[len(self.grid.schema.inputs) :]
        mamdani = self.output_labels is not None and self.n_rules > 0
        spans = np.array([output.span > 0 for output in self.grid.schema.outputs])
        n_output_labels = np.where(spans, outputs, 1).sum() if mamdani else 0
        return int(self.grid.counts[self._variables()].sum() + n_output_labels)

    def outputs(self, data: Dataset) -> np.ndarray:
        return self.inference.infer(data.as_rows)[0]

    def firing(self, data: Dataset) -> np.ndarray:
        return self.inference.firing(data.as_rows)

    def to_model(self) -> FuzzyModel:
        grid, schema = self.grid, self.grid.schema
        options = [[grid.condition(v, k) for k in range(grid.counts[v])] for v in grid.used]
        conditions = [
            tuple([option[k] for option, k in zip(options, labels, strict=True) if k != ANY])
            for labels in self.labels.tolist()
        ]
        partitioned = [v for v in self._variables() if not schema.variables[v].categories]
        output_labels: Any = [None] * self.n_rules
        if self.output_labels is not None:
            partitioned += range(len(schema.inputs), len(schema.variables))
            varies = [output.span > 0 for output in schema.outputs]  # a constant has one label
            output_labels = (self.output_labels * varies).tolist()
        consequents, weights = self._packed.consequents.tolist(), self._packed.weights.tolist()
        combination = lookup.part("combination", self.combination)()
        return FuzzyModel(
            schema,
            list(
                map(Rule, conditions, map(tuple, consequents), weights, output_labels, strict=True)
            ),
            combination.default_for(self._packed.default.tolist(), bool(schema.classes)),
            {schema.variables[v].name: grid.partition(v) for v in partitioned},
            self.t_norm,
            self.combination,
        )

    def _variables(self) -> np.ndarray:
        return self.grid.used[(self.labels != ANY).any(axis=0)]
