"""Crossover and mutations of strong partitions."""

from typing import Any

import numpy as np
from numpy.random import Generator

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.eglfp import genes


def cpcx(
    first: fl.Individual, second: fl.Individual, *, encoding: Any, rng: Generator
) -> tuple[fl.Individual, fl.Individual]:
    """Crossover of partitions: each child keeps one parent's labels, moved towards the other's."""
    one, other = _copy(first, encoding), _copy(second, encoding)
    draws = rng.random(genes.crossing_draws(one, other))
    n_drawn = genes.cross(one, second.genome, encoding.numeric, draws)
    genes.cross(other, first.genome, encoding.numeric, draws[n_drawn:])
    return first.with_genome(one), second.with_genome(other)


def cam(individual: fl.Individual, *, encoding: Any, rng: Generator) -> tuple[fl.Individual]:
    """Mutation of partitions: moves one edge of one label inside its variation interval."""
    genome = _copy(individual, encoding)
    genes.shift(genome, encoding.numeric, rng.random(genes.CAM_DRAWS))
    return (individual.with_genome(genome),)


def granularity(
    individual: fl.Individual, *, encoding: Any, rng: Generator
) -> tuple[fl.Individual]:
    """Mutation of partitions: a fusion or a fission, with equal chances."""
    return _regranulated(individual, encoding, rng, genes.FUSION | genes.FISSION)


def fusion(individual: fl.Individual, *, encoding: Any, rng: Generator) -> tuple[fl.Individual]:
    """Mutation of partitions: joins two labels, which can drop an input."""
    return _regranulated(individual, encoding, rng, genes.FUSION)


def fission(individual: fl.Individual, *, encoding: Any, rng: Generator) -> tuple[fl.Individual]:
    """Mutation of partitions: splits a label, which can bring an input back."""
    return _regranulated(individual, encoding, rng, genes.FISSION)


def _regranulated(
    individual: fl.Individual, encoding: Any, rng: Generator, allowed: int
) -> tuple[fl.Individual]:
    genome = _copy(individual, encoding)
    draws = rng.random(genes.GRANULARITY_DRAWS)
    genes.regranulate(genome, encoding.numeric, encoding.n_inputs, allowed, draws)
    return (individual.with_genome(genome),)


def _copy(individual: fl.Individual, encoding: Any) -> np.ndarray:
    """The kernels check no index, so another encoding's genome must not reach them."""
    genome = individual.genome
    if not hasattr(encoding, "numeric") or getattr(genome, "shape", None) != encoding.shape:
        raise SettingError("This operator works on the encoding 'strong_partitions' alone.")
    return genome.copy()
