"""FH-GBML's generations. Python's cost for each individual is paid only for parts that need it."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab_plugins.gbml.encoding import TriangleRuleSets, required
from fuzzylab_plugins.gbml.rule_set import percent_won

_MICHIGAN = fl.Part("operator", "michigan_step")
_PERFECT = 100 - 1e-9
_CELLS_A_TASK = 2_000_000  # genes x rows that repay the handing to another thread


class Pittsburgh:
    """Children replace all but the best rule set, until one set wins every row.

    An operator that has the method `batch` varies a whole generation in one call.

    Args:
        michigan: a second mutation, after `mate` and `mutate`.
        michigan_rate: the chance that a child undergoes it.
    """

    def __init__(
        self,
        encoding: Any,
        evaluator: Any,
        rng: np.random.Generator,
        *,
        michigan: Any = _MICHIGAN,
        michigan_rate: float = 0.5,
    ) -> None:
        check_number("michigan_rate", michigan_rate, 0, 1)
        self.encoding, self.evaluator, self.rng = required(encoding, "pittsburgh"), evaluator, rng
        self.michigan, self.michigan_rate = michigan, michigan_rate if michigan else 0.0

    def __call__(
        self, population: list[fl.Individual], search: fl.Search
    ) -> Iterator[list[fl.Individual]]:
        size, toolbox = len(population), search.toolbox
        is_tuned = hasattr(toolbox, "tune")
        steps = [
            (search.mate, None if is_tuned else _batch_of(toolbox.mate), search.crossover_rate, 2),
            (
                search.mutate,
                None if is_tuned else _batch_of(toolbox.mutate),
                search.mutation_rate,
                1,
            ),
            (self.michigan, _batch_of(self.michigan), self.michigan_rate, 1),
        ]
        while True:
            population = _ordered(population, size, search)
            yield population
            if search.rescored:
                population = _ordered(population, size, search)
            if self._is_perfect(population[0]):
                return
            n_children = min(max(1, size - 1), search.remaining)
            brood = _Brood(search.parents(population, n_children + n_children % 2), self.encoding)
            for operator, batch, rate, n_parents in steps:
                groups = np.flatnonzero(self.rng.random(len(brood.members) // n_parents) < rate)
                brood.vary(operator, batch, groups * n_parents + np.arange(n_parents)[:, None])
            population = [*self._scored(brood, n_children, search), population[0]]

    @property
    def _counts_wins_alone(self) -> bool:
        return list(self.evaluator.objectives.values()) == [percent_won]

    def _is_perfect(self, best: fl.Individual) -> bool:
        on_all_rows = self.encoding.rows is self.encoding.all_rows
        return self._counts_wins_alone and on_all_rows and best.fitness.wvalues[0] >= _PERFECT

    def _scored(self, brood: _Brood, n: int, search: fl.Search) -> list[fl.Individual]:
        """In one call, where that gives just what the toolbox's `evaluate` would."""
        encoding, genomes = self.encoding, brood.genomes[:n]
        children = list(map(fl.Individual.with_genome, brood.members[:n], genomes, strict=True))
        if not (
            self._counts_wins_alone
            and _registered(search.toolbox.evaluate) == self.evaluator.evaluate
            and self.evaluator.limit >= encoding.shape[0]
        ):
            return search.score(children)
        n_tasks = min(n, 1 + genomes.size * len(encoding.rows.weights) // _CELLS_A_TASK)
        outcomes = search.toolbox.map(encoding.contest, np.array_split(genomes, n_tasks))
        scores = np.concatenate([encoding.percent_won(outcome) for outcome in outcomes])
        for child, score in zip(children, scores.tolist(), strict=True):
            child.fitness.wvalues = (score,)
        search.remaining -= n
        return children


class _Brood:
    """Children in the making: a stack of genomes, and the individual that each descends from."""

    def __init__(self, parents: list[fl.Individual], encoding: TriangleRuleSets) -> None:
        self.members, self.encoding = parents, encoding
        self.genomes = np.array([parent.genome for parent in parents])

    def vary(self, operator: Any, batch: Callable[..., Any] | None, places: np.ndarray) -> None:
        """`places` is the operator's arguments x its calls."""
        if batch and places.size:
            self.genomes[places] = batch(*self.genomes[places])
            return
        for own in places.T.tolist():
            parents = [self.members[p].with_genome(self.genomes[p].copy()) for p in own]
            for place, child in zip(own, operator(*parents), strict=True):
                self.encoding.check(np.asarray(child.genome)[None])
                self.members[place], self.genomes[place] = child, child.genome


def _ordered(population: list[fl.Individual], size: int, search: fl.Search) -> list[fl.Individual]:
    """Sorting by plain tuples first leaves `select` few of DEAP's slow comparisons."""
    ranked = sorted(population, key=attrgetter("fitness.wvalues"), reverse=True)
    return search.select(ranked, min(size, len(ranked)))


def _registered(function: Any) -> Any:
    """What a toolbox was given, unless it was given arguments too."""
    is_bare = not (getattr(function, "args", ()) or getattr(function, "keywords", {}))
    return getattr(function, "func", function) if is_bare else None


def _batch_of(operator: Any) -> Any:
    return getattr(_registered(operator), "batch", None)
