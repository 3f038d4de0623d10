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
from fuzzylab_plugins.compact.lines import Cut

_FINAL_STEPS = _LARGEST_PRUNED = 20
_REFINEMENTS = {1: 1, 2: 4, 3: 24, 4: 4, 5: 2}  # last edits of the smallest models, by their size


def guided_edit(
    individual: fl.Individual, *, encoding: Any, rng: np.random.Generator
) -> tuple[fl.Individual]:
    """Mutation: add, refine, drop or replace a rule, or regroup a set, guided by the residual."""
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
            if host.n_rules >= encoding.max_rules:
                draft.drop_rule(int(rng.integers(host.n_rules)))
            draft.add_rule(literals, given.effects[r] / 4)
            break
    return encoding.tidy(draft)


def _adopt(draft: Draft, cut: Cut, ends: list[float], max_ramps: int) -> int:
    """The draft's nearest cut if that overlaps the given one, or there is no room; else a copy."""
    own = [s for s, other in enumerate(draft.cuts) if other == cut]
    if own:
        nearest = min(own, key=lambda s: abs(sum(draft.ends[s]) - sum(ends)))
        start, stop = draft.ends[nearest]
        if len(own) >= max_ramps or (start < ends[1] and ends[0] < stop):
            return 2 * nearest
    return draft.add_cut(cut, ends)


class LevenbergMarquardt:
    """Tuning of a child's ramps and effects together.

    A child that will not beat the best of its size is abandoned early, and refused.
    """

    def __init__(self, encoding: Any, *, tuning_steps: int = 8) -> None:
        check_number("tuning_steps", tuning_steps, 0, whole=True)
        self.encoding, self.steps = checked(encoding, "levenberg_marquardt"), tuning_steps
        self.rivals: dict[int, Genome] = {}
        self.champions: dict[int, Genome] = {}

    def __call__(self, child: fl.Individual, parent: fl.Individual) -> fl.Individual:
        if child.genome.tobytes() == parent.genome.tobytes():
            return parent
        rival = self.rivals.get(child.genome.n_rules)
        if len(child.fitness.weights) > 2:  # it may yet win on a further objective
            rival = None
        tuned = self.encoding.tuned(child.genome, self.steps, rival)
        return parent if tuned is None else child.with_genome(tuned)

    def observe(self, population: Sequence[fl.Individual]) -> None:
        """Freeze the genome to beat at each size."""
        for individual in population:
            self._challenge(individual.genome)
        self.rivals = {i.genome.n_rules: self.champions[i.genome.n_rules] for i in population}

    def _challenge(self, genome: Genome | None) -> None:
        if genome is not None:
            rival = self.champions.get(genome.n_rules, genome)
            self.champions[genome.n_rules] = min(rival, genome, key=self.encoding.search)

    def _refine(self, genome: Genome) -> None:
        """Edits that keep its size, each made on the best of this one line of descent."""
        encoding = self.encoding
        for turn in range(_REFINEMENTS.get(genome.n_rules, 0)):
            if turn % 3 == 1 and genome.n_rules > 1:
                edited = moves.renew_rule(genome, encoding, encoding.rng)
            else:
                edited = moves.extend(genome, encoding, encoding.rng, may_add=False)
            tuned = encoding.tuned(edited, self.steps, genome)
            self._challenge(tuned)
            if tuned and tuned.n_rules == genome.n_rules:
                genome = min(genome, tuned, key=encoding.search)

    def _prune_champions(self) -> None:
        """The search dwells on the best sizes, so smaller ones gain from what those have found."""
        encoding, champions, rng = self.encoding, self.champions, self.encoding.rng
        largest = max(champions, default=0)
        if encoding.batch > 1:  # too many sizes to visit them all
            largest = min([size for size in champions if size >= _LARGEST_PRUNED], default=largest)
        for size in range(largest, 1, -1):
            grown, pruned = champions.get(size - 1), None
            if size in champions:
                fewer = moves.drop_rule(champions[size], encoding, rng, focus=1.0)
                rival = None if size - 1 in _REFINEMENTS else grown
                self._challenge(pruned := encoding.tuned(fewer, self.steps, rival))
            # The better of the two is often a dead end.
            for genome in filter(None, (grown, pruned)):
                self._refine(genome)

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
        self.rivals, self.champions = {}, {}
        finalists, final = [*individuals, *added], self.encoding.final
        if final is self.encoding.search:
            return finalists
        if all(individual.fitness.valid for individual in finalists):
            finalists = non_dominated(finalists)
        steps = self.encoding.affordable(_FINAL_STEPS)
        genomes = [final.tuned(individual.genome, steps) for individual in finalists]
        self.encoding.finalists = {genome.tobytes() for genome in genomes if genome}
        return [individuals[0].with_genome(genome) for genome in genomes]
