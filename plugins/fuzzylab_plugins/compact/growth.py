"""First guesses: rule bases that are grown greedily."""

from math import log
from typing import Any

import numpy as np

from fuzzylab_plugins.compact import moves
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.lines import CATEGORIES, NUMBER, Cut

_STEPS = 3
_MOST_SETBACKS = 4
_REFINEMENTS = 8  # once no rule can be added
_PROGRESS = 0.001  # a row, for each further edit of a batch: such steps are slow
_MOST_SPLITS = 400


def stages(encoding: Any, genome: Genome) -> list[Genome]:
    """The genomes on the way from this one, as the best rule is added or refined each time."""
    scorer, grown, setbacks = encoding.search, [genome], 0
    least, left = scorer(genome), _REFINEMENTS
    progress = _PROGRESS * (encoding.batch - 1) * scorer.sample.bulk
    for _ in range(3 * encoding.max_rules):
        is_full = genome.n_rules >= encoding.max_rules
        if (left := left - is_full) < 0 or setbacks == _MOST_SETBACKS:
            break
        edited = moves.extend(genome, encoding, encoding.rng, may_replace=is_full or not setbacks)
        rival = genome if edited.n_rules <= genome.n_rules else None
        child = encoding.tuned(edited, _STEPS, rival) or genome
        # A new rule need not pay for itself at once, but it must not spoil the fit.
        if rival or scorer.record(child).loss < scorer.record(genome).loss:
            genome = child
        setbacks = 0 if scorer(genome) < least - progress else setbacks + 1
        least = min(least, scorer(genome))
        grown.append(genome)
    return grown


def hidden_pair(encoding: Any, best: Genome) -> Genome | None:
    """One rule on the two inputs whose product tells most of what `best` misses, if beyond chance.

    Such inputs may tell nothing one at a time, and then no single literal leads to them.
    """
    sample, survey = encoding.search.sample, encoding.search.survey(best)
    kinds = sample.lines.kinds
    shares = [0.25, 0.5, 0.75] if 3 * len(kinds) <= _MOST_SPLITS else [0.5]
    splits = [
        (line, middle)
        for line, x in enumerate(sample.x[:_MOST_SPLITS])
        for middle in (np.quantile(x, shares) if kinds[line] == NUMBER else [x.mean()])
    ]
    signs = np.array([sample.x[line] > middle for line, middle in splits], np.float32)
    signs -= signs.mean(axis=1, keepdims=True)
    errors = survey.fit.directions[: len(best.start)] * survey.residual
    lane = int((errors**2).sum(axis=1).argmax())
    weighted = signs * errors[lane]
    links = weighted @ signs.T / np.sqrt(weighted**2 @ (signs**2).T + 1e-9)
    inputs = sample.lines.inputs[[line for line, _ in splits]]
    links *= inputs[:, None] < inputs
    pair = np.unravel_index(abs(links).argmax(), links.shape)
    has_room = encoding.max_conditions > 1 and encoding.max_rules > len(encoding.known.kept)
    if not has_room or links[pair] ** 2 < 4 * log(len(splits)) + 6:
        return None
    draft, literals = encoding.empty.draft(), []
    for line, middle in (splits[at] for at in pair):
        kind = kinds.item(line)
        members = np.arange(sample.lines.sizes[line] * (kind == CATEGORIES)) > middle
        ends = (middle - 0.05, middle + 0.05) if kind == NUMBER else (0, 1)
        is_low = kind == NUMBER and np.mean(sample.x[line] > middle) > 0.6
        literals.append(draft.add_cut(Cut(kind, line, members.tobytes()), ends) ^ int(is_low))
        links[pair] *= -1 if is_low else 1
    draft.add_rule(literals, 0.5 * np.sign(links[pair]) * np.eye(best.effects.shape[1])[lane])
    return encoding.search.tuned(encoding.tidy(draft), _STEPS)
