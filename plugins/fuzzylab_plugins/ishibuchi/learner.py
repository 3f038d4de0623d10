"""Ishibuchi's rule learner."""

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab.limits import MAX_RULES
from fuzzylab_plugins.ishibuchi.cells import touched_cells
from fuzzylab_plugins.ishibuchi.certainty import Grading
from fuzzylab_plugins.ishibuchi.short_rules import Miner, beta_of

_CELLS_A_RULE = 2  # some cells give no rule, so this many are read before giving up


class Ishibuchi:
    """A rule for each cell that the rows touch; on a large grid, the best short rules."""

    def __init__(
        self,
        max_rules: int | None = None,
        *,
        rule_weight: str = "certainty",
        voting: str = "winner",
        balance: bool = True,
        max_cells: int = 2000,
        max_conditions: int = 3,
        rules_per_class: int = 50,
    ) -> None:
        check_number("max_cells", max_cells, 0, MAX_RULES, whole=True)
        self.grading = Grading(rule_weight, voting, balance)
        self.max_rules, self.max_cells = max_rules, int(max_cells)
        self.max_conditions, self.rules_per_class = max_conditions, rules_per_class

    def __call__(self, data: fl.Dataset, grid: fl.Grid) -> fl.GridRules:
        weights = self.grading.row_weights(data)
        limit = min(self.max_cells, _CELLS_A_RULE * (self.max_rules or MAX_RULES))
        cells = touched_cells(data, grid, weights, limit) if limit else None
        if cells is not None:
            return self.grading.rules(data, grid, *cells)
        if limit < self.max_cells:
            raise TooManyRules(limit + len(grid.used))
        miner = Miner(data, grid, weights, power=1)
        found = miner.search(self.max_conditions, max(self.rules_per_class, 100))
        labels = miner.labels(found.conditions[miner.best(found, self.rules_per_class)])
        return self.grading.rules(data, grid, labels, beta_of(data, grid, labels, weights))
