"""DEAP's selections, given what each takes for granted."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any

import moocore
import numpy as np
from deap import tools

from fuzzylab.search.deap_parts import refuse
from fuzzylab.search.evaluator import Evaluator, within_limit
from fuzzylab.search.individual import Individual
from fuzzylab.search.variation import best_first

_WHEELS = ("selRoulette", "selStochasticUniversalSampling")
_WITHOUT_REPEATS = ("selBest", "selNSGA2", "selNSGA3", "selNSGA3WithMemory", "selSPEA2")
_ROUND = 4  # selTournamentDCD draws so many at a time


class Selection:
    """Exactly k individuals, for any k and any size of population."""

    def __init__(self, name: str, role: str, operator: Any, evaluator: Evaluator) -> None:
        self.__name__, self.role, self.operator = name, role, operator
        if name == "selWorst":
            refuse(name, role, "it prefers the worst individuals")
        if name == "selRandom" and role == "select":
            refuse(name, role, "it would lose the best individuals. It can be parents")
        if name in _WHEELS and evaluator.weights[0] < 0:
            first = next(iter(evaluator.objectives))
            reason = f"it favours high values, and {first!r} is minimised. Use selTournament"
            refuse(name, role, reason)

    def __call__(
        self, individuals: Sequence[Individual], k: int, *more: Any, **settings: Any
    ) -> list[Individual]:
        name = self.__name__
        # The penalty for too many rules would swamp every sum and distance.
        allowed = [i for i in individuals if not i.fitness.valid or within_limit(i)]
        if not (allowed and k):
            return list(islice(cycle(best_first(individuals, k)), k))

        def choose(pool: list[Individual], count: int) -> list[Individual]:
            return self.operator(pool, count, *more, **settings)

        if name in _WHEELS:
            values = [individual.fitness.values[0] for individual in allowed]
            if min(values) < 0:
                refuse(name, self.role, "the first objective is negative, so it is no chance")
            return choose(allowed, k) if any(values) else tools.selRandom(allowed, k)
        if name == "selTournamentDCD":
            return _in_rounds(choose, allowed, k)
        if name == "selDoubleTournament" and not hasattr(allowed[0].genome, "__len__"):
            refuse(name, self.role, "it compares the lengths of genomes, and these have none")
        if name.startswith("selNSGA3"):
            self._check_points(len(allowed[0].fitness.weights), more, settings)
        if name not in _WITHOUT_REPEATS:
            return choose(allowed, k)
        chosen = choose(allowed, min(k, len(allowed)))
        if self.role == "select":
            chosen += best_first([i for i in individuals if not within_limit(i)], k)
        return list(islice(cycle(chosen), k))

    def _check_points(self, n_objectives: int, more: Sequence[Any], settings: Any) -> None:
        operator = self.operator
        if isinstance(operator, partial):
            settings = operator.keywords | settings
        points = settings.get("ref_points", more[0] if more else getattr(operator, "ref_points", 0))
        if n_objectives == 1:
            refuse(self.__name__, self.role, "it needs at least two objectives")
        if np.shape(points)[1:] != (n_objectives,):
            reason = f"its ref_points need a column for each of the {n_objectives} objectives"
            refuse(self.__name__, self.role, reason)


def _in_rounds(choose: Any, individuals: list[Individual], k: int) -> list[Individual]:
    """Only DEAP's own NSGA-II leaves the crowding distances that this tournament reads."""
    for front in tools.sortNondominated(individuals, len(individuals)):
        tools.emo.assignCrowdingDist(front)
    pool = individuals if len(individuals) >= _ROUND else individuals * _ROUND
    chosen: list[Individual] = []
    while len(chosen) < k:
        chosen += choose(pool, len(pool) - len(pool) % _ROUND)
    return chosen[:k]


def by_front(individuals: list[Individual]) -> list[Individual]:
    """Best first, as `parents` expects survivors. Most of DEAP's selections keep no order."""
    costs = -np.array([individual.fitness.wvalues for individual in individuals])
    ranks = costs[:, 0] if costs.shape[1] == 1 else moocore.pareto_rank(costs)
    return [individuals[index] for index in ranks.argsort(kind="stable")]
