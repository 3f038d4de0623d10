"""First guesses: rule bases that are grown greedily, a rule at a time."""

from itertools import product
from typing import Any

import numpy as np

from fuzzylab_plugins.compact import moves
from fuzzylab_plugins.compact.genome import Draft, Genome, without_rules
from fuzzylab_plugins.compact.links import strongest_pair

_STEPS = 6
_MOST_SETBACKS = 4
_QUICK_MOVES = 20


def stages(encoding: Any) -> list[Genome]:
    """Grown from nothing; and from a grid on two inputs, if that fits better than as many rules."""
    grown = _grown(without_rules(len(encoding.poles)), encoding)[1:]
    grid, score = _grid(encoding), encoding.search.score
    if grid and score(grid) < min(map(score, grown[:3])):
        grown += _grown(grid, encoding)
    return grown


def quick_fit(encoding: Any) -> Genome:
    """The best stage, after a short climb."""
    scorer = encoding.search
    best = min(stages(encoding), key=scorer.score)
    for _ in range(_QUICK_MOVES):
        child, bound = moves.any_move(best, encoding, encoding.rng), scorer.score(best)
        if scorer.tune(child, _STEPS, bound) < bound:
            best = child
    return best


def _grown(start: Genome, encoding: Any) -> list[Genome]:
    genomes, scores = [start], [np.inf]
    while genomes[-1].n_rules < encoding.max_rules and len(genomes) <= 2 * encoding.max_rules:
        genomes.append(moves.grow(genomes[-1], encoding, encoding.rng))
        scores.append(encoding.search.tune(genomes[-1], _STEPS))
        if min(scores) < min(scores[-_MOST_SETBACKS:]):
            break
    return genomes


def _grid(encoding: Any) -> Genome | None:
    """Four tuned rules: each side of one input with each side of another."""
    fitting = encoding.search.fitting
    pair = encoding.max_rules >= 4 and encoding.max_conditions >= 2 and strongest_pair(fitting)
    if not pair:
        return None
    draft = Draft([], [], [], [])
    for v in pair:
        centre = float(fitting.x[v].mean())
        lower_groups = (2 << int(centre)) - 1 if fitting.scales.is_categorical[v] else 0
        draft.add_cut(v, (centre - 0.3, centre + 0.3), lower_groups)
    for literals in product((0, 1), (2, 3)):
        draft.add_rule(list(literals), np.full(fitting.n_poles, 1 / fitting.n_poles))
    genome = encoding.tidy(draft)
    encoding.search.tune(genome, 2 * _STEPS)
    return genome
