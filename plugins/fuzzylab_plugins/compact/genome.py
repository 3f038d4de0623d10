"""Short rules over shared cuts, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzylab_plugins.compact.bounds import separate


@dataclass(eq=False, slots=True)
class Genome:
    """A rule base. A cut is a ramp between two labels of an input, or a set of its categories.

    Attributes:
        cuts: a line a cut, sorted: its input, and its categories as bits (0 for a ramp).
        ends: where each ramp starts and stops, in robust ranges from the input's median.
        rules: a line of sorted literals a rule, padded with -1. Literal 2s is "above cut s" or
            "in its set", and 2s + 1 is the opposite.
        masses: rules x poles. A line adds up to the rule's weight, and mixes its consequent.
    """

    cuts: np.ndarray
    ends: np.ndarray
    rules: np.ndarray
    masses: np.ndarray

    @property
    def n_rules(self) -> int:
        return len(self.rules)

    def copy(self) -> Genome:
        return Genome(self.cuts.copy(), self.ends.copy(), self.rules.copy(), self.masses.copy())

    def tobytes(self) -> bytes:
        return b"".join([a.tobytes() for a in (self.cuts, self.ends, self.rules, self.masses)])

    def draft(self) -> Draft:
        rules = [[literal for literal in rule if literal >= 0] for rule in self.rules.tolist()]
        return Draft(self.cuts.tolist(), self.ends.tolist(), rules, list(self.masses.copy()))


def without_rules(n_poles: int) -> Genome:
    whole = np.int64
    return Genome(
        np.zeros((0, 2), whole), np.zeros((0, 2)), np.zeros((0, 1), whole), np.zeros((0, n_poles))
    )


@dataclass(slots=True)
class Draft:
    """A genome's parts as lists, free to edit in any order. `encoding.tidy` makes it a genome."""

    cuts: list[Any]
    ends: list[Any]
    rules: list[list[int]]
    masses: list[np.ndarray]

    def add_cut(self, column: int, ends: Sequence[float], categories: int = 0) -> int:
        """Returns the literal of the new cut's rising side."""
        self.cuts.append([column, categories])
        self.ends.append(list(ends))
        return 2 * len(self.cuts) - 2

    def add_rule(self, literals: list[int], masses: np.ndarray) -> None:
        self.rules.append(literals)
        self.masses.append(masses)

    def drop_rule(self, position: int) -> None:
        del self.rules[position], self.masses[position]

    def tidied(self, limits: np.ndarray, n_poles: int) -> Genome:
        """Sorted, with twins merged, and without idle literals, impossible rules or unused cuts."""
        cuts, ends = self.cuts, self.ends
        order = sorted(range(len(cuts)), key=lambda s: (cuts[s], ends[s][0] + ends[s][1]))
        in_order = [cuts[s] for s in order]
        renamed = _renaming(order, len(cuts))
        merged: dict[tuple[int, ...], np.ndarray] = {}
        for rule, masses in zip(self.rules, self.masses, strict=True):
            if key := _essential(sorted([renamed[literal] for literal in rule]), in_order):
                merged[key] = merged[key] + masses if key in merged else masses
        if not merged:
            return without_rules(n_poles)
        used = sorted({literal >> 1 for rule in merged for literal in rule})
        renamed, width = _renaming(used, len(cuts)), max(map(len, merged))
        genome = Genome(
            np.array([in_order[s] for s in used], np.int64),
            np.array([ends[order[s]] for s in used], float),
            np.array([[renamed[c] for c in r] + [-1] * (width - len(r)) for r in merged], np.int64),
            np.array(list(merged.values()), float),
        )
        separate(genome.cuts, genome.ends, limits)
        return genome


def _renaming(kept: list[int], n_cuts: int) -> list[int]:
    """Each literal's new number, once the cuts are those in `kept`."""
    renamed = [-1] * (2 * n_cuts)
    for new, old in enumerate(kept):
        renamed[2 * old], renamed[2 * old + 1] = 2 * new, 2 * new + 1
    return renamed


def _essential(literals: list[int], cuts: list[Any]) -> tuple[int, ...]:
    """Of sorted literals, the tightest bounds on each input; none if they exclude each other."""
    kept: list[int] = []
    last = -1
    for literal in literals:
        column, categories = cuts[literal >> 1]
        if column == last:
            if categories or kept[-1] & literal & 1:
                continue
            if kept[-1] & 1 or kept[-1] == literal ^ 1:
                return ()
            if not literal & 1:
                kept.pop()
        kept.append(literal)
        last = column
    return tuple(kept)
