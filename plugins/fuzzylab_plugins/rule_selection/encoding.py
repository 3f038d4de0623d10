"""A genome with one bit for each rule of a pool."""

from functools import cached_property
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import PluginError, check_choice
from fuzzylab.kit import by_rank, encoded_for, measured, pooled_model
from fuzzylab_plugins.rule_selection.greedy import greedy_orders
from fuzzylab_plugins.rule_selection.pool import Pool, Subset
from fuzzylab_plugins.rule_selection.sampling import SEARCH_ROWS, check_rows

_POOL = fl.Part("rule_learner", None)
_PARTITIONING = fl.Part("encoding", "uniform_partitions")
_MEASURE = fl.Part("relevance", None)


class RuleSubsets:
    """Subsets of the rules of `model`, or of those that the rule learner `pool` makes once.

    The first population has the whole pool if `max_rules` allows it, prefixes of rankings, and
    random subsets.

    Args:
        partitioning: an encoding; `pool` learns on the partitions of its first genome.
        greedy: rank by adding the best rule each time, and by dropping the worst.
        measure: also rank by this relevance measure.
        refit: fit the consequents of each subset anew; by default, only where rules add up.
        search_rows: as for the sampler `fixed`; the firing on its rows is stored.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        model: fl.FuzzyModel | None = None,
        pool: Any = _POOL,
        partitioning: Any = _PARTITIONING,
        greedy: bool = True,
        measure: Any = _MEASURE,
        refit: bool | None = None,
        search_rows: int | None = SEARCH_ROWS,
    ) -> None:
        check_rows(search_rows)
        check_choice("greedy", greedy, (True, False))
        model = pooled_model(model, pool, data, partitioning)
        self.model, self.rng, self.greedy = model, rng, greedy
        self.pool = Pool(model, encoded_for(model, data, None), refit, search_rows)
        self.relevance = None if measure is None else measured(measure, model, data)
        self.size = model.n_rules
        self.most = min(self.size, max_rules or self.size)

    def population(self, n: int) -> list[np.ndarray]:
        chosen = [np.arange(self.size)] if self.most == self.size else []
        for order in self._rankings:
            count = 3 * n // (4 * len(self._rankings))
            chosen += [order[:length] for length in _spread(min(len(order), self.most), count)]
        while len(chosen) < n:
            length = min(self.most, int((self.most + 1) ** self.rng.random()))
            chosen.append(self.rng.choice(self.size, length, replace=False))
        genomes = np.zeros((n, self.size), bool)
        for genome, positions in zip(genomes, chosen, strict=False):
            genome[positions] = True
        return [genome.copy() for genome in genomes]

    def decode(self, genome: np.ndarray) -> Subset:
        if getattr(genome, "shape", None) != (self.size,):
            raise PluginError(f"A genome must be an array of {self.size} bits, one a rule.")
        return self.pool.subset(genome.nonzero()[0])

    def is_valid(self, genome: np.ndarray) -> bool:
        is_bits = getattr(genome, "shape", None) == (self.size,) and genome.dtype == bool
        return bool(is_bits and np.count_nonzero(genome) <= self.most)

    def repair(self, genome: np.ndarray, parent: np.ndarray) -> None:
        """Bring a child within 1 to `max_rules` rules, sparing those that its parent lacks."""
        count = np.count_nonzero(genome)
        if count > self.most:
            kept = genome.nonzero()[0]
            order = (self.rng.random(count) - parent[kept]).argsort()
            genome[kept[order[: count - self.most]]] = False
        elif count == 0 and self.size:
            genome[self.rng.integers(self.size)] = True

    @cached_property
    def _rankings(self) -> list[np.ndarray]:
        greedy = greedy_orders(self.pool, self.most) if self.greedy else []
        return greedy + ([] if self.relevance is None else [by_rank(self.relevance)])


def _spread(longest: int, count: int) -> list[int]:
    """Up to `count` lengths from `longest` down to 1, closer together among the short ones."""
    count = min(count, longest)
    steps = np.linspace(1, 0, count) ** 2 * (longest - count)
    return (steps.round().astype(int) + np.arange(count, 0, -1)).tolist()
