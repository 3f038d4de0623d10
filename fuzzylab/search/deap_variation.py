"""DEAP's crossovers and mutations, on the lists of genes that they were written for."""

from collections.abc import MutableSequence
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from fuzzylab.search.deap_parts import refuse
from fuzzylab.search.individual import Individual

_SWAPS = ("cxOnePoint", "cxTwoPoint", "cxTwoPoints", "cxUniform")  # each gene keeps its place
_FOR_PERMUTATIONS = ("cxOrdered", "cxPartialyMatched", "cxUniformPartialyMatched")


class _Genes(list[Any]):
    strategy: Any


class Variation:
    """Changes its arguments, as in DEAP, or refuses a genome that the operator would spoil."""

    def __init__(self, name: str, role: str, operator: Any, encoding: Any) -> None:
        self.__name__, self.role, self.operator, self.encoding = name, role, operator, encoding

    def __call__(self, *arguments: Any, **settings: Any) -> tuple[Individual, ...]:
        count = 2 if self.role == "mate" else 1
        individuals, more = arguments[:count], arguments[count:]
        genes = list(map(self._genes, individuals))
        are_numbers = all(isinstance(gene, Real) for line in genes for gene in line)
        try:
            children = self.operator(*genes, *more, **settings)
        except (TypeError, ValueError, IndexError, ArithmeticError) as error:
            if not are_numbers:
                self._refuse("it needs genes that are single numbers")
            self._refuse(f"it fails on these {len(genes[0])} genes ({error})")
        for individual, child in zip(individuals, children, strict=True):
            keeps_form = len(child) == len(individual) and (are_numbers or self.__name__ in _SWAPS)
            self._write(individual, child)
            # A plain number out of bounds is left to `decode`, which may clip or penalise it.
            if not (keeps_form or self.encoding.is_valid(individual.genome)):
                self._refuse("it makes genomes that the encoding does not accept")
        return individuals

    def _genes(self, individual: Individual) -> _Genes:
        name, genome = self.__name__, individual.genome
        if isinstance(genome, np.ndarray):
            genes = _Genes(genome.tolist() if genome.ndim == 1 else map(np.copy, genome))
        elif isinstance(genome, MutableSequence):
            genes = _Genes(genome)
        else:
            self._refuse(f"it needs a list or an array of genes, not a {type(genome).__name__}")
        if name in _FOR_PERMUTATIONS and not (
            all(type(gene) is int for gene in genes) and sorted(genes) == [*range(len(genes))]
        ):
            self._refuse("it needs a genome that is a permutation of 0, 1, 2, ...")
        if name == "mutFlipBit" and not all(np.ndim(g) == 0 and g in (0, 1) for g in genes):
            self._refuse("it needs genes that are bits")
        if name.startswith(("cxES", "mutES")):
            genes.strategy = getattr(individual, "strategy", getattr(genome, "strategy", None))
            if genes.strategy is None:
                self._refuse("it needs a genome with the attribute strategy")
        return genes

    def _write(self, individual: Individual, genes: list[Any]) -> None:
        genome = individual.genome
        if not isinstance(genome, np.ndarray):
            del genome[:]
            genome.extend(genes)
            return
        if genome.ndim > 1 and any(np.shape(gene) != genome.shape[1:] for gene in genes):
            self._refuse("it needs genes that are single numbers")
        exact = np.reshape(genes, (len(genes), *genome.shape[1:]))
        individual.genome = exact.astype(genome.dtype)
        if genome.dtype.kind in "biu" and not np.array_equal(exact, individual.genome):
            self._refuse(f"it makes numbers that genes of type {genome.dtype} cannot hold")

    def _refuse(self, reason: str) -> NoReturn:
        refuse(self.__name__, f"{self.role} for {type(self.encoding).__name__}", reason)
