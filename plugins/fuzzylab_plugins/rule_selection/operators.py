"""Crossover and mutation of genomes that have one bit a rule."""

from typing import Any

import numpy as np
from numpy.random import Generator

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number


def hux(
    first: fl.Individual, second: fl.Individual, *, encoding: Any, rng: Generator
) -> tuple[fl.Individual, fl.Individual]:
    """Crossover of bits: the parents swap a random half of those in which they differ."""
    one, other = _bits(first), _bits(second)
    differing = (one != other).nonzero()[0]
    rng.shuffle(differing)
    swapped = differing[: len(differing) // 2]
    one[swapped], other[swapped] = other[swapped], one[swapped]
    return _child(first, one, encoding), _child(second, other, encoding)


def bit_flip(
    individual: fl.Individual, *, encoding: Any, rng: Generator, flips: float = 2.0
) -> tuple[fl.Individual]:
    """Mutation of bits: flips at least one, and `flips` on average.

    Clearing a bit is as likely as setting one, so a small subset of a large pool can still shrink.
    """
    if type(flips) is not float or not 1 <= flips <= 1000:
        check_number("flips", flips, 1, 1000)
    bits = _bits(individual)
    kept = bits.nonzero()[0].tolist()
    dropped = (~bits).nonzero()[0]
    n_dropped = len(dropped)
    while kept or n_dropped:
        side, place, again = rng.random(3).tolist()
        if kept and (side < 0.5 or not n_dropped):
            bits[kept.pop(int(place * len(kept)))] = False
        else:
            chosen, n_dropped = int(place * n_dropped), n_dropped - 1
            bits[dropped[chosen]], dropped[chosen] = True, dropped[n_dropped]
        if again * flips < 1:
            break
    return (_child(individual, bits, encoding),)


def _bits(individual: fl.Individual) -> np.ndarray:
    genome = individual.genome
    if not isinstance(genome, np.ndarray) or genome.dtype != bool or genome.ndim != 1:
        raise SettingError("This operator needs a genome of bits, as 'rule_subset' has.")
    return genome.copy()


def _child(parent: fl.Individual, bits: np.ndarray, encoding: Any) -> fl.Individual:
    if hasattr(encoding, "repair"):
        encoding.repair(bits, parent.genome)
    return parent.with_genome(bits)
