"""FH-GBML's variation. Each operator is written for stacks of genomes, sets x rules x inputs."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab_plugins.gbml.encoding import required


class _OnStacks:
    """`batch` takes a stack for each parent, and gives new ones. A genome is a stack of one."""

    batch: Any

    def _children(self, *parents: fl.Individual) -> tuple[fl.Individual, ...]:
        stacks = self.batch(*[parent.genome[None] for parent in parents])
        return tuple([p.with_genome(stack[0]) for p, stack in zip(parents, stacks, strict=True)])


class SwapRules(_OnStacks):
    """Crossover of rule sets: the parents swap each whole rule with an even chance."""

    def __init__(self, encoding: Any, rng: np.random.Generator) -> None:
        required(encoding, "swap_rules")
        self.rng = rng

    def __call__(self, first: fl.Individual, second: fl.Individual) -> tuple[fl.Individual, ...]:
        return self._children(first, second)

    def batch(self, firsts: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        change = (seconds - firsts) * (self.rng.random((*firsts.shape[:2], 1)) < 0.5)
        return firsts + change, seconds - change


class RedrawConditions(_OnStacks):
    """Mutation of rule sets: a condition becomes any of its input's, or "don't care".

    Args:
        redraw_rate: the chance for each condition; by default 1 over the number of inputs.
    """

    def __init__(
        self, encoding: Any, rng: np.random.Generator, *, redraw_rate: float | None = None
    ) -> None:
        self.n_genes, self.rng = required(encoding, "redraw_conditions").n_genes, rng
        self.rate = 1 / len(self.n_genes) if redraw_rate is None else redraw_rate
        check_number("redraw_rate", self.rate, 0, 1)

    def __call__(self, individual: fl.Individual) -> tuple[fl.Individual, ...]:
        return self._children(individual)

    def batch(self, genomes: np.ndarray) -> tuple[np.ndarray]:
        children = genomes.copy()
        places = np.flatnonzero(self.rng.random(children.size) < self.rate)
        n_genes = self.n_genes[places % len(self.n_genes)]
        children.reshape(-1)[places] = self.rng.random(len(places)) * n_genes
        return (children,)


class MichiganStep(_OnStacks):
    """Mutation of rule sets: the rules that win fewest rows give way to new ones.

    Half of those are made from rows that the set gets wrong, and half are bred from its rules.

    Args:
        replaced_share: of a set's rules; at least one is replaced.
        rule_crossover_rate: the chance that a bred rule mixes the conditions of two.
        redraw_rate: the chance that each of its conditions is then drawn anew.
    """

    def __init__(
        self,
        encoding: Any,
        rng: np.random.Generator,
        *,
        replaced_share: float = 0.2,
        rule_crossover_rate: float = 0.9,
        redraw_rate: float | None = None,
    ) -> None:
        self.encoding, self.rng = required(encoding, "michigan_step"), rng
        check_number("replaced_share", replaced_share, 0, 1)
        check_number("rule_crossover_rate", rule_crossover_rate, 0, 1)
        self.n_new = max(1, round(replaced_share * encoding.shape[0]))
        self.crossover_rate = rule_crossover_rate
        self.redraw = RedrawConditions(encoding, rng, redraw_rate=redraw_rate)

    def __call__(self, individual: fl.Individual) -> tuple[fl.Individual, ...]:
        return self._children(individual)

    def batch(self, genomes: np.ndarray) -> tuple[np.ndarray]:
        outcome = self.encoding.contest(genomes, (self.n_new + 1) // 2)
        new, is_made = self._bred(genomes, outcome.wins), outcome.missed >= 0
        if self.n_new % 2:  # a coin decides where the odd rule comes from
            is_made[:, -1] &= self.rng.random(len(genomes)) < 0.5
        new[is_made.nonzero()] = self.encoding.rules_from(outcome.missed[is_made])
        children, worst = genomes.copy(), outcome.wins.argsort(axis=1, kind="stable")
        children[np.arange(len(genomes))[:, None], worst[:, : self.n_new]] = new
        return (children,)

    def _bred(self, genomes: np.ndarray, wins: np.ndarray) -> np.ndarray:
        """Sets x new rules x inputs, by tournaments of two, uniform crossover and mutation."""
        sets, shape = np.arange(len(genomes))[:, None], (len(genomes), self.n_new)
        one, other = self.rng.integers(genomes.shape[1], size=(2, 2, *shape))
        first, second = genomes[sets, np.where(wins[sets, one] >= wins[sets, other], one, other)]
        is_crossed = self.rng.random((*shape, 1)) < self.crossover_rate
        mixed = np.where(is_crossed & (self.rng.random(first.shape) < 0.5), second, first)
        return self.redraw.batch(mixed)[0]
