"""What new rules are built on."""

from typing import NamedTuple

import numpy as np

from fuzzylab_plugins.compact.survey import Survey

N_PROBES = 16
NOBODY = -1
_MOST_FROM_NOTHING = 6


class Probe(NamedTuple):
    """Literals to build on, the effects' proportions, and the rule that it may replace."""

    base: tuple[int, ...]
    lanes: np.ndarray
    owner: int = NOBODY


def draw_probes(survey: Survey, rng: np.random.Generator, may_add: bool) -> list[Probe]:
    """Nothing, a rule, a rule with a literal dropped or flipped, or a single literal."""
    genome, lanes = survey.genome, _by_need(survey, rng)
    units = np.eye(len(lanes))
    if not genome.n_rules:
        return [Probe((), units[lane]) for lane in lanes[:N_PROBES]]
    own = genome.effects / np.linalg.norm(genome.effects, axis=1, keepdims=True)
    probes: dict[tuple[tuple[int, ...], int], Probe]
    probes = {((), lane): Probe((), units[lane]) for lane in lanes[: _MOST_FROM_NOTHING * may_add]}
    for turn, (kind, which, where) in enumerate(rng.random((3 * N_PROBES, 3)).tolist()):
        r, lane = int(which * genome.n_rules), lanes[turn % len(lanes)]
        rule = genome.rules[r]
        at = int(where * len(rule))
        if kind < 0.8 or not (may_add and rule):
            base = rule if kind < 0.35 else rule[:at] + rule[at + 1 :]
            probes[base, NOBODY - r] = Probe(base, own[r], r)
        else:
            flipped = (*rule[:at], rule[at] ^ 1, *rule[at + 1 :])
            base = flipped if kind < 0.9 else (rule[at] ^ (kind < 0.95),)
            probes[base, lane] = Probe(base, units[lane])
        if len(probes) == N_PROBES:
            break
    return list(probes.values())


def _by_need(survey: Survey, rng: np.random.Generator) -> list[int]:
    """The lanes in a random order that favours those with large residuals."""
    directions = survey.fit.directions
    if len(directions) == 1:
        return [0]
    need = directions**2 @ survey.residual**2
    if (n_starts := len(survey.genome.start)) < len(need):  # a slope that serves may serve again
        need = 0.1 + np.count_nonzero(survey.genome.effects, axis=0)
        need[:n_starts] = need.sum()
    return np.argsort(rng.exponential(size=len(need)) / (need + 1e-30)).tolist()
