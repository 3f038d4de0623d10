"""Selections that keep a line of descent for each number of rules."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import moocore
import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab_plugins.compact.encoding import checked


def best_of_each_size(
    individuals: Sequence[fl.Individual], k: int, *, encoding: Any
) -> list[fl.Individual]:
    """Selection of survivors: the best for each number of rules, then the second best, and so on.

    They come back in the order of the first objective. Repeats only fill places that are left.
    """
    checked(encoding, "best_of_each_size")
    by_size = defaultdict(list)
    distinct = {individual.fitness.wvalues: individual for individual in individuals}
    for values in sorted(distinct, reverse=True):
        by_size[distinct[values].genome.n_rules].append(values)
    places = []
    for rivals in by_size.values():
        if len(rivals) > 2 and len(rivals[0]) > 2:  # further objectives rank by dominance first
            ranks = moocore.pareto_rank(np.array(rivals), maximise=True)
            rivals = [rivals[index] for index in ranks.argsort(kind="stable")]
        places += [(-place, values) for place, values in enumerate(rivals)]
    chosen = sorted([values for _, values in sorted(places, reverse=True)[:k]], reverse=True)
    return [distinct[values] for values in islice(cycle(chosen), k)]


def favour_best(
    population: Sequence[fl.Individual], k: int, *, rng: np.random.Generator, focus: float = 0.5
) -> list[fl.Individual]:
    """Selection of parents: the first with the chance `focus`, else the next, and so on."""
    check_number("focus", focus, 0.001, 1)
    return [population[rank] for rank in ((rng.geometric(focus, k) - 1) % len(population)).tolist()]
