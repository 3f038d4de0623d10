"""New rules, screened on bins, and judged by what they would gain if all else were tuned again."""

from typing import NamedTuple

import numpy as np

from fuzzylab_plugins.compact import screening
from fuzzylab_plugins.compact.bins import LADDER, Bins
from fuzzylab_plugins.compact.genome import Draft, Genome, padded
from fuzzylab_plugins.compact.lines import CATEGORIES, NUMBER, Cut
from fuzzylab_plugins.compact.probes import N_PROBES, NOBODY, Probe
from fuzzylab_plugins.compact.scoring import Scorer
from fuzzylab_plugins.compact.survey import Survey

_PUSH = 0.5  # half of the screens let a new ramp take up to this share of its neighbours
_MOST_LINES, _MOST_JUDGED = 40, 48


class Proposal(NamedTuple):
    """A new rule, beside all others or in place of one. It may have a side of a new cut too."""

    value: float
    literals: tuple[int, ...]
    effects: np.ndarray
    replaces: int
    cut: Cut | None
    ends: tuple[float, float]
    side: int

    def apply(self, draft: Draft) -> None:
        """Rules keep their positions, so several proposals can be applied in turn."""
        literals = list(self.literals)
        if self.cut:
            literals.append(draft.add_cut(self.cut, self.ends) ^ self.side)
            _make_room(draft, literals[-1] >> 1)
        if self.replaces != NOBODY:
            draft.effects[self.replaces] = 0 * self.effects
        draft.add_rule(literals, self.effects)


def _make_room(draft: Draft, new: int) -> None:
    start, stop = draft.ends[new]
    for s, ends in enumerate(draft.ends):
        if s != new and draft.cuts[s] == draft.cuts[new]:
            if sum(ends) < start + stop:
                ends[1] = max(min(ends[1], start), sum(ends) / 2)
            else:
                ends[0] = min(max(ends[0], stop), sum(ends) / 2)


def _is_there(literals: tuple[int, ...], genome: Genome) -> bool:
    """The opposite of a single literal is the same rule, with another start."""
    return literals in genome.rules or (len(literals) == 1 and (literals[0] ^ 1,) in genome.rules)


class _Candidates(NamedTuple):
    """Each probe alone, and then probes with a literal. Arrays have a line a candidate.

    Attributes:
        found: as `screening.best_literals` fills it.
        explained: by side, the candidate's slope in the coordinates of the survey's basis.
        totals: as `screening.narrowed` fills it.
    """

    probes: np.ndarray
    lines: np.ndarray
    found: np.ndarray
    members: np.ndarray
    explained: np.ndarray
    totals: np.ndarray


class Proposer:
    """Screens one sample. It remembers which lines have promised most, for tables that are wide."""

    def __init__(self, scorer: Scorer, max_conditions: int, rng: np.random.Generator) -> None:
        self.charges, self.sample, self.rng = scorer.charges, scorer.sample, rng
        self.max_conditions, self.bins = max_conditions, Bins(scorer.sample)
        lines, n_rows = self.sample.lines, self.sample.n_rows
        self.promise, self.are_fixed = (
            np.full(len(lines), np.inf),
            lines.are_fixed(range(len(lines))),
        )
        self.most_members = max(1, int(lines.sizes.max()))
        self.sums = np.empty((self.bins.offsets[-1], 2 * N_PROBES), np.float32)
        of_probes = np.zeros((4, N_PROBES, n_rows), np.float32)
        self.slopes, self.lifting, self.firing, self.curvatures = of_probes
        self.moments = np.empty((n_rows, 2 * N_PROBES), np.float32)
        self.columns = np.empty((N_PROBES + _MOST_JUDGED, n_rows), np.float32)

    def __call__(
        self, survey: Survey, probes: list[Probe], may_add: bool, may_replace: bool, count: int = 1
    ) -> list[Proposal]:
        """The best proposals that were not made for this genome before, on different classes."""
        candidates = self._screened(survey, probes)
        values, amounts = self._judged(survey, probes, candidates)
        values[0] -= 0 if may_add else np.inf
        values[1] -= 0 if may_replace else np.inf
        proposals: list[Proposal] = []
        taken: set[object] = set()
        for flat in np.argsort(-values, axis=None)[: 8 * count + 24].tolist():
            swaps, c, side = flat // values[0].size, flat // 2 % values.shape[1], flat % 2
            value, probe = values.item(flat), probes[candidates.probes[c]]
            least = max(0, 0.1 * proposals[0].value) if proposals else -np.inf
            if value <= least or len(proposals) == count:
                break
            literals, cut, ends = self._literals(probe, candidates, c, side)
            replaces, lane = probe.owner if swaps else NOBODY, int(abs(probe.lanes).argmax())
            key = literals, cut and (cut, side, round(sum(ends), 1)), replaces, lane
            claims = {("lane", lane), ("rule", replaces if swaps else -2 - c), cut or c}
            if (
                key in survey.tried
                or claims & taken
                or (not cut and _is_there(literals, survey.genome))
            ):
                continue
            survey.tried.add(key)
            taken |= claims
            effects = self.sample.loss.damped(amounts.item(flat)) * probe.lanes
            proposals.append(Proposal(value, literals, effects, replaces, cut, ends, side))
        return proposals

    def _literals(
        self, probe: Probe, candidates: _Candidates, c: int, side: int
    ) -> tuple[tuple[int, ...], Cut | None, tuple[float, float]]:
        """A candidate's literals on the cuts that there are, and its new cut if it has one."""
        lines, line = self.sample.lines, candidates.lines.item(c)
        position, start, stop, _ = candidates.found[c].tolist()
        if line < 0:
            return probe.base, None, (0.0, 1.0)
        if position != screening.NEW:
            return tuple(sorted({*probe.base, 2 * int(position) + side})), None, (0.0, 1.0)
        kind = lines.kinds.item(line)
        members = candidates.members[c, : lines.sizes[line] * (kind == CATEGORIES)].tobytes()
        return probe.base, Cut(kind, line, members), (start, stop) if kind == NUMBER else (0.0, 1.0)

    def _screened(self, survey: Survey, probes: list[Probe]) -> _Candidates:
        fit, sample, bins, genome = survey.fit, self.sample, self.bins, survey.genome
        filled = probes + probes[:1] * (N_PROBES - len(probes))
        moves = np.array([probe.lanes for probe in filled])
        screening.probe(
            padded([probe.base for probe in filled]), moves, fit.degrees, fit.directions,
            sample.centred, survey.residual, self.slopes, self.lifting, self.firing, self.moments,
        )  # fmt: skip
        if (curvatures := fit.curvatures(moves)) is not None:
            self.curvatures[:] = curvatures * self.firing**2
            self.moments[:, N_PROBES:] = (self.moments[:, N_PROBES:] + self.curvatures.T) / 2
        chosen = self._lines(genome)
        screening.histograms(bins.of_rows, bins.offsets, chosen, self.moments, self.sums)
        gains, found = np.empty((len(chosen), N_PROBES)), np.empty((len(chosen), N_PROBES, 4))
        push = _PUSH * max(0.0, 1 - 2 * self.rng.random())
        prices, ramps, ends = self.charges.for_new_cuts(genome), fit.lines, genome.ends
        if fixed := sample.lines.known and sample.lines.known.ramps:  # on offer, and no others
            ramps = np.r_[ramps, np.repeat(list(fixed), list(map(len, fixed.values())))]
            ends = np.vstack([ends[: len(fit.lines)], *fixed.values()])
        screening.best_literals(
            self.sums, bins.offsets, bins.knots, bins.means, LADDER, sample.lines.kinds, chosen,
            ramps, ends, push, prices - screening.NONE * self.are_fixed,
            self.charges.per_choice, self.charges.ample, self.charges.per_lacking, gains, found,
        )  # fmt: skip
        if fixed:
            places, owners = np.nonzero(
                self.are_fixed[chosen, None] & (found[..., 0] >= len(fit.lines))
            )
            found[places, owners, 0], found[places, owners, 3] = (
                screening.NEW,
                prices[chosen[places]],
            )
            gains[places, owners] -= prices[chosen[places]]
        self.promise[chosen] = gains.max(axis=1)
        gains = np.where(self._has_room(genome, probes)[chosen], gains[:, : len(probes)], -np.inf)
        gains[gains.argmax(axis=0), range(len(probes))] += -screening.NONE / 2  # each has a turn
        order = np.argsort(-gains, axis=None)[:_MOST_JUDGED]
        places, owners = np.divmod(order[gains.take(order) > screening.NONE / 4], len(probes))
        of_probe = np.concatenate([np.arange(len(probes)), owners])
        of_line = np.concatenate([np.full(len(probes), -1), chosen[places]])
        found = np.concatenate([np.zeros((len(probes), 4)), found[places, owners]])
        members = np.zeros((len(found), self.most_members), np.bool_)
        columns, totals = self.columns[: len(found)], np.zeros((4, len(found), 2))
        screening.narrowed(
            sample.x, bins.of_rows, sample.lines.kinds, self.sums, bins.offsets, of_line, of_probe,
            found, self.charges.per_choice, self.slopes, self.lifting, self.firing,
            survey.residual, self.curvatures, members, columns, totals,
        )  # fmt: skip
        explained = np.empty((len(found), 2, len(survey.basis)))
        explained[:, 0] = rising = columns @ survey.basis.T
        explained[:, 1] = rising[of_probe] - rising
        return _Candidates(of_probe, of_line, found, members, explained, totals)

    def _has_room(self, genome: Genome, probes: list[Probe]) -> np.ndarray:
        """Lines x probes. An input has one condition in a rule, which only ramps can share."""
        lines = self.sample.lines
        has_room = np.empty((len(lines), len(probes)), bool)
        for p, probe in enumerate(probes):
            used = {genome.cuts[literal >> 1][:2] for literal in probe.base}
            has_room[:, p] = len(used) < self.max_conditions
            for kind, line in used:
                has_room[lines.twins[line], p] = False
                has_room[line, p] = kind == NUMBER
        return has_room

    def _judged(
        self, survey: Survey, probes: list[Probe], candidates: _Candidates
    ) -> tuple[np.ndarray, np.ndarray]:
        """Gain less charges, and the best effect.

        Both are (beside all rules, in its owner's place) x candidates x side.
        """
        charges, genome, ridge = self.charges, survey.genome, self.sample.loss.ridge
        of_probe, of_line, found, _, explained, (square, along, noise, lifts) = candidates
        rest = square - np.einsum("csa,csa->cs", explained, explained)
        rest = np.maximum(rest, 1e-5 * square) + ridge
        sizes = np.array([len(probe.base) for probe in probes])[of_probe] + (of_line >= 0)
        is_new_ramp = (found[:, 0] == screening.NEW) & (self.sample.lines.kinds[of_line] == NUMBER)
        by_chance = np.where(is_new_ramp, 4, 2)[:, None] * noise / (square + ridge)
        prices = np.where(sizes > 0, found[:, 3] + charges.per_literal * sizes, np.inf)
        values, amounts = np.empty((2, 2, *rest.shape))
        amounts[:] = along / rest
        values[:] = amounts[0] * along - by_chance - prices[:, None]
        values[0] -= charges.per_rule + charges.per_effect
        owners = np.array([probe.owner for probe in probes])[of_probe]
        if genome.n_rules:
            scalings = survey.scalings[owners]
            overlap = np.einsum("csa,ca->cs", explained, scalings)
            left = 1 - amounts[0] * overlap  # of the owner's effects, once the new rule is there
            variance = np.einsum("ca,ca->c", scalings, scalings)[:, None] + overlap**2 / rest
            amounts[1] += overlap * left / (rest * variance)
            refunds = charges.per_literal * np.array([*map(len, genome.rules)]) + 2
            values[1] += refunds[owners, None] - left**2 / variance
        values[1, owners == NOBODY] = -np.inf
        values[np.sign(amounts) * lifts < self.sample.margin + 0.1] = -np.inf
        if known := self.sample.lines.known:
            values[1, np.r_[known.are_kept(genome), True][owners]] = -np.inf
            bases = [[(genome.cuts[c >> 1].line, c & 1) for c in probe.base] for probe in probes]
            of_base = np.array(list(map(known.needed, bases)))[of_probe, None]
            signs = amounts * np.array([probe.lanes.sum() for probe in probes])[of_probe, None]
            of_literal = np.outer(known.directions[of_line], (1, -1))
            values[~((signs * of_base >= 0) & (signs * of_literal >= 0))] = -np.inf
        return values, amounts

    def _lines(self, genome: Genome) -> np.ndarray:
        """All lines; or on a wide table those in use, the most promising, and some others."""
        count = len(self.promise)
        if count <= _MOST_LINES or self.promise.max() == np.inf:
            return np.arange(count)
        promising = np.argsort(-self.promise)[: _MOST_LINES // 3].tolist()
        drawn = self.rng.integers(count, size=_MOST_LINES // 3).tolist()
        return np.array(sorted({*(cut.line for cut in genome.cuts), *promising, *drawn}))
