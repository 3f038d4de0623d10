"""Breeding and scoring a generation in one call, where the parts can and none was replaced."""

from collections.abc import Sequence
from functools import partial
from math import isfinite
from typing import Any

import numpy as np

from fuzzylab.errors import PluginError
from fuzzylab.search.evaluator import Evaluator, penalties
from fuzzylab.search.individual import Individual


def _is_as_composed(toolbox: Any, role: str) -> bool:
    return getattr(toolbox, role) is toolbox.run.composed.get(role)


def can_mate(toolbox: Any) -> bool:
    run = toolbox.run
    is_plain = _is_as_composed(toolbox, "mate") and not run.has("tune")
    return is_plain and hasattr(run.part("mate"), "many")


def mate(toolbox: Any, parents: Sequence[Individual]) -> list[Individual]:
    genomes = toolbox.run.part("mate").many([parent.genome for parent in parents])
    if len(genomes) != len(parents):
        raise PluginError(f"mate's `many` must give {len(parents)} genomes, not {len(genomes)}.")
    return list(map(Individual.with_genome, parents, genomes, strict=True))


def can_score(toolbox: Any) -> bool:
    evaluator = toolbox.run.evaluator
    return (
        hasattr(evaluator.encoding, "decode_many")
        and evaluator.learner is None
        and all(hasattr(objective, "many") for objective in evaluator.objectives.values())
        and _is_as_composed(toolbox, "evaluate")
        and _is_as_composed(toolbox, "map")
    )


def score(toolbox: Any, individuals: Sequence[Individual]) -> None:
    """A batch for each of the run's threads."""
    genomes = [individual.genome for individual in individuals]
    size = -(-len(genomes) // getattr(toolbox.map.func, "n_threads", 1))
    shares = [genomes[first : first + size] for first in range(0, len(genomes), size)]
    scored = toolbox.map(partial(_weighted_values, toolbox.run.evaluator), shares)
    values = [own for share in scored for own in share]
    for individual, own in zip(individuals, values, strict=True):
        individual.fitness.wvalues = own


def _weighted_values(evaluator: Evaluator, genomes: Sequence[Any]) -> list[tuple[float, ...]]:
    batch, lines = evaluator.encoding.decode_many(genomes), []
    too_large = [(at, n) for at, n in enumerate(batch.n_rules.tolist()) if n > evaluator.limit]
    for (name, objective), weight in zip(
        evaluator.objectives.items(), evaluator.weights, strict=True
    ):
        values: Any = objective.many(batch, evaluator.sample)  # type: ignore[attr-defined]
        line = np.multiply(values, weight).ravel().tolist()
        if len(line) != len(genomes) or not isfinite(sum(line)):
            raise PluginError(f"`many` of {name!r} must give a finite number for each genome.")
        for at, n_rules in too_large:
            line[at] = weight * penalties((weight,), n_rules)[0]
        lines.append(line)
    return list(zip(*lines, strict=True))
