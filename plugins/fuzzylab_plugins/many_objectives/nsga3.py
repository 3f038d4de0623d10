"""The selection of NSGA-III (Deb and Jain, IEEE Trans. Evolutionary Computation 18(4), 2014)."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice

import moocore
import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.many_objectives.directions import FAINT, costs_of, directions, spans


def nsga3(
    individuals: Sequence[fl.Individual], k: int, *, rng: np.random.Generator
) -> list[fl.Individual]:
    """Selection of survivors by Pareto rank, then from the least crowded of k directions.

    Repeats of a fitness come last, as in `nsga2`.
    """
    latest = {individual.fitness.wvalues: at for at, individual in enumerate(individuals)}
    allowed = [at for at in latest.values() if fl.Search.within_limit(individuals[at])]
    penalised = sorted(set(latest.values()) - set(allowed))
    penalised.sort(key=lambda at: individuals[at].fitness.wvalues, reverse=True)
    if allowed and k:
        order = best_first(costs_of([individuals[at] for at in allowed]), k, rng)
        allowed = [allowed[at] for at in order.tolist()]
    repeats = sorted(set(range(len(individuals))) - set(latest.values()))
    return [individuals[at] for at in islice(cycle(allowed + penalised + repeats), k)]


def best_first(costs: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """The positions of the k survivors, or of all the points if they are fewer."""
    if costs.shape[1] == 1:
        return costs[:, 0].argsort(kind="stable")[:k]
    ranks = moocore.pareto_rank(costs)
    pool = np.flatnonzero(ranks <= np.sort(ranks)[:k][-1])
    costs, ranks = costs[pool], ranks[pool]
    points = normalised(costs, ranks == ranks.min())
    niches, distances = nearest_lines(points, directions(max(k, costs.shape[1]), costs.shape[1]))
    # Drawing from the emptiest niche, again and again, is sorting by one's turn in one's niche.
    is_later = _turns(niches, np.lexsort((distances, ranks, niches))) > 0
    turns = _turns(niches, np.lexsort((rng.random(len(pool)), is_later, ranks, niches)))
    return pool[np.lexsort((rng.random(len(pool)), turns, ranks))[:k]]


def normalised(costs: np.ndarray, is_best: np.ndarray) -> np.ndarray:
    """From the ideal point, in units that put the extreme points on the plane where sums are 1.

    Where they span no such plane, the units are the ranges of the first front.
    """
    points = (costs - costs.min(axis=0)) / spans(costs[is_best], costs)
    front, n_objectives = points[is_best], costs.shape[1]
    along_axes = (front[:, None] / np.maximum(np.eye(n_objectives), FAINT)).max(axis=2)
    with suppress(np.linalg.LinAlgError):
        plane = np.linalg.solve(front[along_axes.argmin(axis=0)], np.ones(n_objectives))
        if plane.min() > FAINT and plane.max() < 1 / FAINT:
            return points * plane
    return points


def nearest_lines(points: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point: the nearest of these lines from the origin, and its squared distance."""
    units = lines / np.linalg.norm(lines, axis=1, keepdims=True)
    nearest = (points @ units.T).argmax(axis=1)
    lengths = (points * units[nearest]).sum(axis=1, keepdims=True)
    return nearest, ((points - lengths * units[nearest]) ** 2).sum(axis=1)


def _turns(niches: np.ndarray, order: np.ndarray) -> np.ndarray:
    """How many of its own niche stand before each point, in an order that is by niche first."""
    turns, ordered = np.empty_like(order), niches[order]
    turns[order] = np.arange(len(order)) - ordered.searchsorted(ordered)
    return turns
