"""Mutation, crossover and tuning of short rule bases."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab.kit import non_dominated
from fuzzylab_plugins.compact import moves
from fuzzylab_plugins.compact.encoding import ShortRuleBase, checked
from fuzzylab_plugins.compact.genome import Draft, Genome

_PRUNING_CHOICES = (None, 3, 3)  # drop the least useful rule of all, or of a few at random
_LEAST_GAIN = 0.5  # in deviance


def guided_edit(
    individual: fl.Individual, *, encoding: Any, rng: np.random.Generator
) -> tuple[fl.Individual]:
    """Mutation: add, split, edit, drop or replace a rule, guided by the residual."""
    genome = moves.any_move(individual.genome, checked(encoding, "guided_edit"), rng)
    return (individual.with_genome(genome),)


def graft(
    first: fl.Individual, second: fl.Individual, *, encoding: Any, rng: np.random.Generator
) -> tuple[fl.Individual, fl.Individual]:
    """Crossover: each child is one parent with a rule of the other, put in its own labels."""
    checked(encoding, "graft")
    return (
        first.with_genome(_grafted(first.genome, second.genome, encoding, rng)),
        second.with_genome(_grafted(second.genome, first.genome, encoding, rng)),
    )


def _grafted(
    host: Genome, donor: Genome, encoding: ShortRuleBase, rng: np.random.Generator
) -> Genome:
    draft, given = host.draft(), donor.draft()
    for r in rng.permutation(donor.n_rules).tolist():
        literals = [
            _adopt(draft, given.cuts[c >> 1], given.ends[c >> 1], encoding.max_labels - 1) + (c & 1)
            for c in given.rules[r]
        ]
        if sorted(literals) not in draft.rules:
            draft.add_rule(literals, given.masses[r] / 4)
            break
    return moves.within_limit(encoding.tidy(draft), encoding, rng)


def _adopt(draft: Draft, cut: list[int], ends: list[float], max_ramps: int) -> int:
    """The draft's nearest cut if that overlaps the given one, or there is no room; else a copy."""
    own = [s for s, other in enumerate(draft.cuts) if other == cut]
    if own:
        nearest = min(own, key=lambda s: abs(sum(draft.ends[s]) - sum(ends)))
        start, stop = draft.ends[nearest]
        if len(own) >= max_ramps or (start < ends[1] and ends[0] < stop):
            return 2 * nearest
    return draft.add_cut(cut[0], ends, cut[1])


class LevenbergMarquardt:
    """Tuning of a child's ramps, weights and consequents together.

    A child that will not beat the best of its size is abandoned early, and refused.
    """

    def __init__(self, encoding: Any, *, tuning_steps: int = 10) -> None:
        check_number("tuning_steps", tuning_steps, 0, whole=True)
        self.encoding, self.steps = checked(encoding, "levenberg_marquardt"), tuning_steps
        self.bounds: dict[int, float] = {}
        self.champions: dict[int, Genome] = {}

    def __call__(self, child: fl.Individual, parent: fl.Individual) -> fl.Individual:
        scorer, genome = self.encoding.search, child.genome.copy()
        bound = self.bounds.get(genome.n_rules, np.inf) - _LEAST_GAIN
        if len(child.fitness.weights) > 2:  # it may yet win on a further objective
            bound = np.inf
        if scorer.tune(genome, self.steps, bound) > bound:
            return parent
        return child.with_genome(genome)

    def observe(self, population: Sequence[fl.Individual]) -> None:
        """Freeze the score to beat at each size."""
        self.bounds = {}
        for individual in population:
            genome = individual.genome
            score = self.encoding.search.score(genome)
            if score < self.bounds.get(genome.n_rules, np.inf):
                self.bounds[genome.n_rules], self.champions[genome.n_rules] = score, genome

    def _prune_champions(self) -> None:
        """The search dwells on the best sizes, so smaller ones gain from what those have found."""
        encoding, champions = self.encoding, self.champions
        for size in range(max(champions, default=0), 2, -1):
            for among in _PRUNING_CHOICES if size in champions else ():
                pruned = moves.drop_rule(champions[size], encoding, encoding.rng, among or size)
                rival = champions.get(pruned.n_rules)
                bound = encoding.search.score(rival) if rival else np.inf
                if encoding.search.tune(pruned, self.steps, bound) < bound:
                    champions[pruned.n_rules] = pruned

    def finish(self, individuals: Sequence[fl.Individual], evaluator: Any) -> list[fl.Individual]:
        """Add the best that was seen of each size, and tune the front on the final rows."""
        self.observe(individuals)
        self._prune_champions()
        known = {individual.key() for individual in individuals}
        added = [
            individuals[0].with_genome(genome)
            for genome in self.champions.values()
            if genome.tobytes() not in known
        ]
        for individual in added:
            individual.fitness.values = evaluator.evaluate(individual)
        self.bounds, self.champions = {}, {}
        finalists = [*individuals, *added]
        if self.encoding.final is self.encoding.search:
            return finalists
        if all(individual.fitness.valid for individual in finalists):
            finalists = non_dominated(finalists)
        tuned = [individual.with_genome(individual.genome.copy()) for individual in finalists]
        for individual in tuned:
            self.encoding.final.tune(individual.genome, self.steps)
        return tuned
