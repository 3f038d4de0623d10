"""Short rules over shared cuts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fuzzylab_plugins.compact.lines import NUMBER, Cut, Lines
from fuzzylab_plugins.compact.stepping import separate


@dataclass(frozen=True, eq=False)
class Genome:
    """A rule base, which is never changed: edit a `draft` of it.

    Attributes:
        cuts: sorted, so the ramps come first, and those of one input in rising order.
        ends: cuts x 2: where each starts and stops to rise, in the units of `Lines`.
        rules: the sorted literals of each. Literal 2s is "above cut s" or "in its set", and
            2s + 1 is the opposite.
        effects: rules x lanes; most are 0 where there are many classes.
        start: the score of each lane before any rule. The lanes of slopes have none.
    """

    cuts: tuple[Cut, ...]
    ends: np.ndarray
    rules: tuple[tuple[int, ...], ...]
    effects: np.ndarray
    start: np.ndarray

    @property
    def n_rules(self) -> int:
        return len(self.rules)

    def copy(self) -> Genome:
        return self

    def tobytes(self) -> bytes:
        return self._key

    @cached_property
    def _key(self) -> bytes:
        numbers = [part.tobytes() for part in (self.ends, self.effects, self.start)]
        return b"".join([repr(([cut[1:] for cut in self.cuts], self.rules)).encode(), *numbers])

    def draft(self) -> Draft:
        rules = list(map(list, self.rules))
        return Draft(list(self.cuts), self.ends.tolist(), rules, [*self.effects.copy()], self.start)


def without_rules(start: np.ndarray, lines: Lines) -> Genome:
    effects = np.zeros((0, lines.n_lanes(len(start))))
    return Genome((), np.zeros((0, 2)), (), effects, start.astype(float))


def padded(rules: Sequence[Sequence[int]]) -> np.ndarray:
    """A line of literals a rule, filled up with -1."""
    width = max([1, *map(len, rules)])
    lines = [[*rule, *[-1] * (width - len(rule))] for rule in rules]
    return np.array(lines, np.int64).reshape(-1, width)


@dataclass(slots=True)
class Draft:
    """A genome's parts as lists, free to edit in any order. `encoding.tidy` makes it a genome."""

    cuts: list[Cut]
    ends: list[Any]
    rules: list[list[int]]
    effects: list[np.ndarray]
    start: np.ndarray

    def add_cut(self, cut: Cut, ends: Sequence[float] = (0.0, 1.0)) -> int:
        """Returns the literal of the cut's rising side. A flag or a set is never there twice."""
        is_opposite = cut.members[:1] == b"\1"  # a set and the other categories are one cut
        if is_opposite:
            cut = cut._replace(members=(~np.frombuffer(cut.members, np.bool_)).tobytes())
        if cut.kind == NUMBER or cut not in self.cuts:
            self.cuts.append(cut)
            self.ends.append(list(ends))
            return 2 * len(self.cuts) - 2 + is_opposite
        return 2 * self.cuts.index(cut) + is_opposite

    def add_rule(self, literals: Sequence[int], effects: np.ndarray) -> None:
        self.rules.append(list(literals))
        self.effects.append(effects)

    def drop_rule(self, position: int) -> None:
        del self.rules[position], self.effects[position]

    def tidied(self, lines: Lines) -> Genome:
        """Sorted, with twins merged, and without idle literals, idle rules or unused cuts."""
        if lines.known:
            lines.known.impose(self)
        cuts, ends, start, n_starts = self.cuts, self.ends, self.start, len(self.start)
        order = sorted(range(len(cuts)), key=lambda s: (cuts[s], ends[s][0] + ends[s][1]))
        in_order = [cuts[s] for s in order]
        renamed = _renaming(order, len(cuts))
        merged: dict[tuple[int, ...], np.ndarray] = {}
        for rule, effects in zip(self.rules, self.effects, strict=True):
            key = _essential(sorted([renamed[literal] for literal in rule]), in_order)
            if not rule:  # only its slopes need a rule
                start, effects = start + effects[:n_starts], np.r_[0 * start, effects[n_starts:]]
            if key or not rule:
                merged[key] = merged[key] + effects if key in merged else effects
        may_merge = not (lines.known and lines.known.kept)
        for key in [key for key in merged if len(key) == 1 and key[0] & 1 and may_merge]:
            other = merged.get((key[0] ^ 1,))  # the two sides of a cut say one thing
            is_plain = other is not None and not other[n_starts:].any()
            if is_plain and ((other != 0) == (merged[key] != 0)).all():
                start = start + merged[key][:n_starts]
                merged[key[0] ^ 1,] = other - merged.pop(key)
        all_effects = np.array([*merged.values()], float).reshape(-1, lines.n_lanes(n_starts))
        is_live = all_effects.any(axis=1)
        rules = [rule for rule, lives in zip(merged, is_live.tolist(), strict=True) if lives]
        used = sorted({literal >> 1 for rule in rules for literal in rule})
        renamed = _renaming(used, len(cuts))
        kept = tuple([in_order[s] for s in used])
        kept_ends = np.array([ends[order[s]] for s in used], float).reshape(-1, 2)
        separate(ramp_lines(kept), kept_ends.reshape(-1), lines.limits)
        renumbered = tuple([tuple([renamed[literal] for literal in rule]) for rule in rules])
        return Genome(kept, kept_ends, renumbered, all_effects[is_live], start)


def ramp_lines(cuts: Sequence[Cut]) -> np.ndarray:
    return np.array([cut.line for cut in cuts if cut.kind == NUMBER], np.int64)


def _renaming(kept: list[int], n_cuts: int) -> list[int]:
    """Each literal's new number, once the cuts are those in `kept`."""
    renamed = [-1] * (2 * n_cuts)
    for new, old in enumerate(kept):
        renamed[2 * old], renamed[2 * old + 1] = 2 * new, 2 * new + 1
    return renamed


def _essential(literals: list[int], cuts: list[Cut]) -> tuple[int, ...]:
    """Of sorted literals, the tightest bounds on each line; none if they exclude each other."""
    kept: list[int] = []
    last = -1
    for literal in literals:
        cut = cuts[literal >> 1]
        if cut.line == last:
            if cut.members or kept[-1] & literal & 1:
                continue
            if kept[-1] & 1 or kept[-1] == literal ^ 1:
                return ()
            if not literal & 1:
                kept.pop()
        kept.append(literal)
        last = cut.line
    return tuple(kept)
