"""From a genome to rules in the data's units."""

from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

import fuzzylab as fl
from fuzzylab.model.packed import PackedRules, pack
from fuzzylab_plugins.compact.fitting import P
from fuzzylab_plugins.compact.genome import Genome

if TYPE_CHECKING:
    from fuzzylab_plugins.compact.encoding import ShortRuleBase

_PURIFICATIONS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)


class DecodedRules:
    """A genome as a `RuleBase`. The work is put off, as the default objectives need none of it."""

    def __init__(self, genome: Genome, encoding: "ShortRuleBase") -> None:
        self.genome, self.encoding, self.n_rules = genome, encoding, genome.n_rules

    @property
    def n_conditions(self) -> int:
        columns = self.genome.cuts[:, 0].tolist()
        return sum(len({columns[c >> 1] for c in r if c >= 0}) for r in self.genome.rules.tolist())

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return self._packed.infer(data.as_rows)[0]

    def to_model(self) -> fl.FuzzyModel:
        """The rule that decides most comes first, and each has the share of rows that it covers."""
        census, packed = self.encoding.census, self._packed
        rules, partitions, else_weight = self._parts
        firing = packed.firing(census.as_rows)
        influence = packed.weights * (1 / (firing @ packed.weights + else_weight) @ firing)
        shares = np.count_nonzero(firing, axis=0) / census.n_rows
        return fl.FuzzyModel(
            census.schema,
            [rules[r]._replace(share=shares[r]) for r in np.argsort(-influence, kind="stable")],
            census.baseline.tolist(),
            partitions,
            t_norm="product",
            else_weight=else_weight,
        )

    @cached_property
    def _packed(self) -> PackedRules:
        census, (rules, partitions, else_weight) = self.encoding.census, self._parts
        return pack(
            census.schema, rules, partitions, census.baseline.tolist(), else_weight, product=True
        )

    @cached_property
    def _parts(self) -> tuple[list[fl.Rule], dict[str, fl.Partition], float]:
        if not self.n_rules:
            return [], {}, P["eps"]
        schema, draft, masses = self.encoding.census.schema, self.genome.draft(), self.genome.masses
        weighted = self.encoding.search.style.rule_weights
        if schema.classes and weighted:
            masses = self._calibrated_masses()
        weights = masses.sum(axis=1)
        consequents = masses / weights[:, None] @ self.encoding.poles.points
        if not schema.classes:
            consequents = consequents.clip(*schema.bounds[len(schema.inputs) :, :2].T)
        if not weighted:
            weights = np.ones(self.n_rules)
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
                draft.rules, consequents.tolist(), (weights / weights.max()).tolist(), strict=True
            )
        ]
        numeric = set(columns) - set(self.encoding.scales.groups)
        partitions = {schema.inputs[v].name: self._partition(v) for v in numeric}
        return rules, partitions, P["eps"] / weights.max()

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

    def _calibrated_masses(self) -> np.ndarray:
        """Take from each rule some of what all classes share, as suits the log loss best.

        That changes no predicted class, and undoes the timidity that the sharpened loss leaves.
        """
        fitting, masses = self.encoding.search, self.genome.masses
        data = fitting.data
        shared = masses.min(axis=1) * (np.ptp(masses, axis=1) > 0)
        if not shared.any():
            return masses
        firing = fitting.fire(self.genome).firing[:, : data.n_rows]
        right = np.einsum("ri,ri->i", firing, masses[:, data.y]) + P["eps"] * data.baseline[data.y]
        total = masses.sum(axis=1) @ firing + P["eps"]
        taken = np.outer(_PURIFICATIONS, shared @ firing)
        chances = (right - taken) / (total - masses.shape[1] * taken)
        best = (np.log(chances + 0.01) @ data.weights).argmax()
        return masses - _PURIFICATIONS[best] * shared[:, None]
