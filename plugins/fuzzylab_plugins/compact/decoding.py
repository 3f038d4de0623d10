"""From a genome to rules in the data's units."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.rounding import plain_numbers


class DecodedRules:
    """A genome as a `RuleBase`. The work is put off, as the default objectives need none of it."""

    def __init__(self, genome: Genome, encoding: Any) -> None:
        self.genome, self.encoding, self.n_rules = genome, encoding, genome.n_rules

    @property
    def n_conditions(self) -> int:
        columns = self.genome.cuts[:, 0].tolist()
        return sum(len({columns[c >> 1] for c in r if c >= 0}) for r in self.genome.rules.tolist())

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return self._unordered.inference.infer(data.as_rows)[0]

    def to_model(self) -> fl.FuzzyModel:
        """The rule that decides most comes first, with the share of rows that it covers.

        A row counts by the degree to which it meets the conditions.
        """
        model = self._unordered
        rules, weights = model.rules, model.inference.weights
        firing = model.inference.firing(self.encoding.census.as_rows)
        influence = weights * (firing.T / (firing @ weights + model.else_weight)).sum(1)
        shares = firing.mean(axis=0).tolist()
        order = np.argsort(-influence, kind="stable")
        return replace(model, rules=[rules[r]._replace(share=shares[r]) for r in order])

    @cached_property
    def _unordered(self) -> fl.FuzzyModel:
        rules, partitions, else_weight = self._parts
        schema, default = self.encoding.census.schema, self.encoding.poles.centres.tolist()
        return fl.FuzzyModel(schema, rules, default, partitions, "product", "mean", else_weight)

    @cached_property
    def _parts(self) -> tuple[list[fl.Rule], dict[str, fl.Partition], float]:
        if not self.n_rules:
            return [], {}, 0.0
        encoding, draft = self.encoding, self.genome.draft()
        schema = encoding.census.schema
        weights, mixtures, else_weight = plain_numbers(
            self.genome, encoding.final.fitting, encoding.rule_weights
        )
        consequents = mixtures @ encoding.poles.points
        if not schema.classes:
            consequents = consequents.clip(*encoding.poles.ranges.T)
        columns = [column for column, _ in draft.cuts]
        rules = [
            fl.Rule(
                tuple(
                    self._condition(v, list(literals), columns)
                    for v, literals in groupby(rule, lambda literal: columns[literal >> 1])
                ),
                tuple(consequent),
                weight,
            )
            for rule, consequent, weight in zip(
                draft.rules, consequents.tolist(), weights.tolist(), strict=True
            )
        ]
        numeric = set(columns) - set(self.encoding.scales.groups)
        partitions = {schema.inputs[v].name: self._partition(v) for v in numeric}
        return rules, partitions, else_weight

    def _condition(self, v: int, literals: list[int], columns: list[int]) -> Any:
        column, groups = self.encoding.census.schema.inputs[v], self.encoding.scales.groups
        if v in groups:
            inside = (self.genome.cuts[literals[0] >> 1, 1] >> groups[v]) & 1
            codes = np.flatnonzero(inside != literals[0] & 1)
            return fl.OneOf(column.name, tuple(column.categories[code] for code in codes))
        first, last = 0, columns.count(v)
        for literal in literals:
            ramp = (literal >> 1) - columns.index(v)
            first, last = (first, ramp) if literal & 1 else (ramp + 1, last)
        return fl.Labels(column.name, first, last)

    def _partition(self, v: int) -> fl.Partition:
        column, scales = self.encoding.census.schema.inputs[v], self.encoding.scales
        ends = self.genome.ends[self.genome.cuts[:, 0] == v].ravel()
        edges = (scales.centres[v] + scales.spans[v] * ends).clip(column.low, column.high).tolist()
        for e in range(1, len(edges)):  # rounding must neither close a ramp nor cross two
            edges[e] = max(edges[e], np.nextafter(edges[e - 1], np.inf) if e % 2 else edges[e - 1])
        return fl.Partition(np.reshape([column.low, *edges, max(column.high, edges[-1])], (-1, 2)))
