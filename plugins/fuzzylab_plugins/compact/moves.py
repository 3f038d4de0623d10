"""Changes to a genome's structure, guided by its residual.

A new literal is found in two stages. Many draws are screened by their correlation with the
residual. The few best are then judged by what they would gain if all else were tuned again,
which the Gauss-Newton model tells without any tuning.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzylab_plugins.compact.charges import PER_LITERAL
from fuzzylab_plugins.compact.fitting import normal_equations
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.screening import DRAW_FIELDS, NEW_CUT, NOTHING, screen
from fuzzylab_plugins.compact.solving import promise

_STEM_ALONE = -3
_STEMS, _SHORTLIST = 3, 4
_DAMPING = 2e-4
_LEAST_WEIGHT = 0.1
_SETTLING_STEPS = 2
_SPLIT_SHARE = 0.43  # of growth
_GROW, _EDIT, _DROP = 0.35, 0.35, 0.1  # shares of all moves; the rest replace a rule


class _Stem(NamedTuple):
    """Literals to extend by one, the rule that they came from, and the masses to try them with."""

    literals: list[int]
    rule: int
    masses: np.ndarray


class _Finding(NamedTuple):
    stem: _Stem
    literals: list[int]
    amount: float  # of the stem's masses, by the linear model


class _Move:
    """A genome, linearised on the search's rows, and a draft of its child."""

    def __init__(self, genome: Genome, encoding: Any, rng: np.random.Generator) -> None:
        self.genome, self.encoding, self.rng = genome, encoding, rng
        self.fitting, self.draft = encoding.search.fitting, genome.draft()
        self.work = work = self.fitting.fire(genome)
        self.fitting.deviance(genome.masses, work)
        self.count = self.fitting.linearise(genome, work)
        self.residual = work.lines[0]

    def below(self, n: int) -> int:
        return int(self.rng.random() * n)

    def firing(self, literals: list[int]) -> np.ndarray:
        degrees = self.work.degrees
        firing = np.ones(degrees.shape[1], np.float32)
        for literal in literals:
            firing *= 1 - degrees[literal >> 1] if literal & 1 else degrees[literal >> 1]
        return firing

    def stem_for_a_new_rule(self, literals: list[int], rule: int) -> _Stem:
        """With all its mass on a pole that would help a badly fitted row."""
        masses = np.zeros(self.fitting.n_poles)
        if len(masses) == 2:
            masses[self.below(2)] = 1
        else:
            rows = self.rng.integers(len(self.residual), size=12)
            row = rows[np.abs(self.residual * self.firing(literals))[rows].argmax()]
            masses[(self.work.slopes[:, row] * self.residual[row]).argmax()] = 1
        return _Stem(literals, rule, masses)

    def best(self, stems: list[_Stem], *, alone: bool, replacing: int = -1) -> _Finding | None:
        """The most promising extension of a stem, or with `alone` also a stem as it is."""
        genome, fitting, encoding, work = self.genome, self.fitting, self.encoding, self.work
        each = _SHORTLIST + 1
        found, ends = np.empty((len(stems), each, 4), np.int64), np.empty((len(stems), each, 2))
        columns = work.jacobian[self.count : self.count + each * len(stems)].reshape(
            len(stems), each, -1
        )
        draws = self.rng.random((len(stems), encoding.n_draws, DRAW_FIELDS))
        for s, stem in enumerate(stems):
            literals = np.array(stem.literals, np.int64)
            screen(
                fitting.x,
                fitting.scales.limits,
                fitting.scales.is_categorical,
                encoding.favoured,
                genome.cuts,
                genome.ends,
                work.degrees,
                work.slopes,
                literals,
                stem.masses,
                self.residual,
                draws[s],
                encoding.max_conditions,
                encoding.max_labels - 1,
                found[s],
                ends[s],
                columns[s],
            )
            found[s, -1, 0] = _STEM_ALONE if alone and stem.literals else NOTHING
        outlook = np.empty((2, each * len(stems)))
        normal = normal_equations(work, self.count + each * len(stems))
        if replacing >= 0:  # the masses of that rule are held still
            first = 2 * len(genome.cuts)
            held = first + np.flatnonzero(work.owners[first : self.count, 0] == replacing)
            normal[held, held] = 1e20
        promise(normal, self.count, _DAMPING, outlook)
        return self._choose(
            stems, found.reshape(-1, 4).tolist(), ends.reshape(-1, 2), *outlook.tolist()
        )

    def _choose(
        self,
        stems: list[_Stem],
        found: list[list[int]],
        ends: np.ndarray,
        gains: list[float],
        amounts: list[float],
    ) -> _Finding | None:
        draft, each = self.draft, len(found) // len(stems)
        used = {column for column, _ in draft.cuts}
        choice, most = None, -np.inf
        for c, (cut, column, _, side) in enumerate(found):
            if cut == NOTHING:
                continue
            literals, gain = stems[c // each].literals, gains[c]
            if cut == NEW_CUT:
                gain -= self.encoding.search.charges.for_new_cut(column, used)
                cut = len(draft.cuts)
            if cut != _STEM_ALONE:
                literals = [*literals, 2 * cut + side]
            gain -= PER_LITERAL * len(literals)
            if gain > most and sorted(literals) not in draft.rules:
                choice, most = (c, literals), gain
        if choice is None:
            return None
        c, literals = choice
        cut, column, categories, _ = found[c]
        if cut == NEW_CUT:
            draft.add_cut(column, ends[c].tolist(), categories)
        return _Finding(stems[c // each], literals, amounts[c])


def add_rule(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """A new rule of little weight: one literal, or one more than a part of another rule."""
    move = _Move(genome, encoding, rng)
    stems = [move.stem_for_a_new_rule(_related_literals(move), -1) for _ in range(_STEMS)]
    if finding := move.best(stems, alone=True):
        weight = min(max(0.3 * finding.amount, _LEAST_WEIGHT), 1.0)
        move.draft.add_rule(finding.literals, weight * finding.stem.masses)
    return encoding.tidy(move.draft)


def _related_literals(move: _Move) -> list[int]:
    rules, chance = move.draft.rules, move.rng.random()
    if not rules or chance < 0.25:
        return []
    if chance < 0.35:
        return [move.below(2 * len(move.draft.cuts))]
    literals = list(rules[move.below(len(rules))])
    if chance < 0.65:
        del literals[move.below(len(literals))]
    elif chance < 0.8:
        literals[move.below(len(literals))] ^= 1
    return literals


def split_rule(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """A rule becomes two, one for each side of a cut. Until it is tuned, nothing changes."""
    move = _Move(genome, encoding, rng)
    draft = move.draft
    rules = [move.below(genome.n_rules) for _ in range(_STEMS)] if genome.n_rules else []
    stems = [move.stem_for_a_new_rule(draft.rules[r], r) for r in rules]
    if finding := move.best(stems or [move.stem_for_a_new_rule([], -1)] * _STEMS, alone=False):
        *shared, last = finding.literals
        if rules:
            masses = draft.masses[finding.stem.rule]
            draft.drop_rule(finding.stem.rule)
        else:
            masses = finding.stem.masses
        draft.add_rule([*shared, last], masses)
        draft.add_rule([*shared, last ^ 1], masses)
    return encoding.tidy(draft)


def edit_rule(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """One rule gains a literal, loses one or swaps one."""
    move = _Move(genome, encoding, rng)
    r = move.below(genome.n_rules)
    literals, masses = move.draft.rules[r], move.draft.masses[r]
    # The residual as it would be without the rule.
    move.residual += move.work.firing[r] * (masses.astype(np.float32) @ move.work.slopes)
    omitted = rng.permutation(len(literals) + 1)[:_STEMS].tolist()
    stems = [_Stem(literals[:c] + literals[c + 1 :], r, masses) for c in omitted]
    if finding := move.best(stems, alone=True, replacing=r):
        move.draft.drop_rule(r)
        move.draft.add_rule(finding.literals, masses * min(max(finding.amount, 0.5), 2.0))
    return encoding.tidy(move.draft)


def drop_rule(genome: Genome, encoding: Any, rng: np.random.Generator, among: int = 2) -> Genome:
    """Of a few rules drawn at random, the one that is missed least goes."""
    fitting, draft = encoding.search.fitting, genome.draft()
    work = fitting.fire(genome)

    def deviance_without(r: int) -> float:
        masses = genome.masses.copy()
        masses[r] = 0
        return fitting.deviance(masses, work)

    draft.drop_rule(min(rng.permutation(genome.n_rules)[:among].tolist(), key=deviance_without))
    return encoding.tidy(draft)


def replace_rule(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """Drop a rule, let the others settle, and grow again."""
    smaller = drop_rule(genome, encoding, rng)
    encoding.search.polish(smaller, _SETTLING_STEPS)
    return grow(smaller, encoding, rng)


def grow(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """Add or split a rule."""
    splits = rng.random() < _SPLIT_SHARE or not genome.n_rules
    return within_limit((split_rule if splits else add_rule)(genome, encoding, rng), encoding, rng)


def any_move(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    chance = rng.random()
    if not genome.n_rules or chance < _GROW:
        return grow(genome, encoding, rng)
    if genome.n_rules == 1 or chance < _GROW + _EDIT:
        return edit_rule(genome, encoding, rng)
    return (drop_rule if chance > 1 - _DROP else replace_rule)(genome, encoding, rng)


def within_limit(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """Rules past the limit are given time to settle before the least useful go."""
    while genome.n_rules > encoding.max_rules:
        encoding.search.polish(genome, _SETTLING_STEPS + 1)
        genome = drop_rule(genome, encoding, rng, among=8)
    return genome
