"""How many bits apart two individuals are, whatever their genomes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel

_BITS_A_NUMBER = 30


@kernel
def gray_distances(genes: Array, low: float, scales: Array, unmatched: int) -> Array:
    """The bits in which lines 0 and 1 differ as Gray codes, then lines 2 and 3, and so on.

    A gene's code is (gene - low) x its scale. NaN differs from a number in `unmatched` bits.
    """
    distances = np.zeros(len(genes) // 2, np.int64)
    for pair in range(len(distances)):
        count = 0
        for j in range(len(scales)):
            one, other = genes[2 * pair, j], genes[2 * pair + 1, j]
            if np.isnan(one) or np.isnan(other):
                count += unmatched * (np.isnan(one) != np.isnan(other))
                continue
            bits = _code(one, low, scales[j]) ^ _code(other, low, scales[j])
            bits ^= bits >> 1
            while bits:  # LLVM makes one instruction of this loop
                bits &= bits - 1
                count += 1
        distances[pair] = count
    return distances


@kernel(inline="always")
def _code(gene: float, low: float, scale: float) -> int:
    return int(min(max((gene - low) * scale + 0.5, 0.0), 2.0**60))


class DeclaredBits:
    """For an encoding whose `gene_bits` says how many bits each gene has, on [0, 1]."""

    def __init__(self, gene_bits: Any) -> None:
        self.tops, self.n_bits = 2.0 ** np.asarray(gene_bits) - 1, int(np.sum(gene_bits))

    def __call__(self, paired: Sequence[fl.Individual]) -> np.ndarray:
        genes = np.concatenate([individual.genome for individual in paired], dtype=float)
        return gray_distances(genes.reshape(len(paired), len(self.tops)), 0.0, self.tops, 0)


class InferredBits:
    """Whole numbers count as they are, and others as 30 bits of the first population's range.

    A number differs from NaN, or from the end of a shorter genome, in half of those bits. Where
    genomes are no arrays of numbers, the objectives stand in for them.
    """

    def __init__(self, population: Sequence[fl.Individual]) -> None:
        known = np.concatenate([_genes(individual) for individual in population])
        self.are_whole = known.dtype.kind != "f"
        known = known[np.isfinite(known)].astype(float)
        self.low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
        self.scale = 1.0 if self.are_whole else (2**_BITS_A_NUMBER - 1) / (high - self.low or 1.0)

    def __call__(self, paired: Sequence[fl.Individual]) -> np.ndarray:
        lines = [_genes(individual) for individual in paired]
        genes = np.full((len(lines), max(map(len, lines))), np.nan)
        for line, own in zip(genes, lines, strict=True):
            line[: len(own)] = own
        unmatched = 1 if self.are_whole else _BITS_A_NUMBER // 2
        return gray_distances(genes, self.low, np.full(genes.shape[1], self.scale), unmatched)


def _genes(individual: fl.Individual) -> np.ndarray:
    genome = individual.genome
    if isinstance(genome, list) and all(isinstance(gene, int | float) for gene in genome):
        genome = np.array(genome)
    if isinstance(genome, np.ndarray) and genome.dtype.kind in "biuf":
        return genome.ravel()
    return np.arcsinh(individual.fitness.wvalues)  # so that a penalty does not dwarf the rest
