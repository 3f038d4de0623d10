"""What was observed on the rows of a rule, and when it stops being true."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError
from fuzzylab.model.condition import Condition
from fuzzylab.model.domain import number
from fuzzylab.model.partition import Partition


class Observed(NamedTuple):
    """Rows, each counted by its sample weight and by how well it matches the rule.

    Attributes:
        means: their mean of each output, or their share of each class; empty without rows.
    """

    rows: float
    means: tuple[float, ...]

    def checked(self, schema: Schema) -> Self:
        rows = number(self.rows, "A number of rows")
        means = tuple([number(mean, "An observed mean") for mean in self.means])
        if rows < 0 or len(means) != schema.n_scores * (rows > 0):
            raise ModelError(f"Observed rows must be 0, or more and have {schema.n_scores} means.")
        if schema.classes and not all(0 <= share <= 1 for share in means):
            raise ModelError(f"Observed class shares must lie from 0 to 1, not be {means}.")
        return type(self)(rows, means)


class Basis(NamedTuple):
    """All that decided which rows a model's rules matched.

    `dataclasses.replace` hands it to the changed model, which so learns what is still true.
    """

    schema: Schema
    partitions: Mapping[str, Partition]
    t_norm: str
    rules: Sequence[Any]

    def still_true(self, changed: Basis) -> list[Any]:
        """The rules of `changed`, without the figures of those that may match other rows now."""
        asked = {id(rule.observed): rule.conditions for rule in self.rules}
        alike = {c.name for c in changed.schema.inputs if self._reads_alike(changed, c.name)}
        is_alike = len(alike) == len(changed.schema.inputs)
        has_same_outputs = _layout(self.schema.outputs) == _layout(changed.schema.outputs)

        def holds(observed: Observed, conditions: Sequence[Condition]) -> bool:
            before = asked.get(id(observed))
            return (
                before is not None
                and (conditions == before or _same_members(conditions, before))
                and (self.t_norm == changed.t_norm or len(before) < 2)
                and (is_alike or all(condition.column in alike for condition in before))
            )

        return [
            rule
            if rule.observed is None or (has_same_outputs and holds(rule.observed, rule.conditions))
            else rule._replace(share=None, observed=None)
            for rule in changed.rules
        ]

    def _reads_alike(self, changed: Basis, name: str) -> bool:
        if name not in self.schema.index:
            return False
        old, new = self.schema[name], changed.schema[name]
        before, after = self.partitions.get(name), changed.partitions.get(name)
        return (
            (old.fill, old.categories) == (new.fill, new.categories)
            and new.low <= old.low <= old.high <= new.high
            and (before is None or after is None or np.array_equal(before.cores, after.cores))
        )


def is_laid_out_alike(first: Schema, second: Schema) -> bool:
    """Whether rows that were encoded for one mean the same to the other."""
    return _layout(first.inputs + first.outputs) == _layout(second.inputs + second.outputs)


def _layout(columns: Sequence[Any]) -> list[Any]:
    return [(column.name, column.categories) for column in columns]


def _same_members(given: Any, before: Sequence[Condition]) -> bool:
    return len(given) == len(before) and all(condition in given for condition in before)
