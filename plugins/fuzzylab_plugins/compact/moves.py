"""Edits of a rule base, each guided by its residual."""

from typing import Any

import numpy as np

from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.probes import NOBODY, draw_probes

_DROPPING, _REGROUPING, _ADDING = 0.15, 0.15, 0.5  # the chance of each kind of move


def any_move(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    if rng.random() * encoding.batch > 2:  # a batch of edits costs as much as several
        return genome
    genome = encoding.search.survey(genome).genome
    if genome.n_rules > 1 and rng.random() < _DROPPING:
        return drop_rule(genome, encoding, rng)
    if rng.random() < _REGROUPING and (regrouped := regroup(genome, encoding, rng)):
        return regrouped
    return extend(genome, encoding, rng, may_add=rng.random() < _ADDING or not genome.n_rules)


def extend(
    genome: Genome, encoding: Any, rng: np.random.Generator,
    may_add: bool = True, may_replace: bool = True,
) -> Genome:  # fmt: skip
    """With the best new rule, or with the best change to a rule's conditions."""
    survey = encoding.search.survey(genome)
    draft, room = survey.genome.draft(), encoding.max_rules - survey.genome.n_rules
    may_add = may_add and room > 0
    probes = draw_probes(survey, rng, may_add)
    for proposal in encoding.proposer(survey, probes, may_add, may_replace, encoding.batch):
        room -= proposal.replaces == NOBODY
        if room >= 0 or proposal.replaces != NOBODY:
            proposal.apply(draft)
    return encoding.tidy(draft)


def drop_rule(
    genome: Genome, encoding: Any, rng: np.random.Generator, focus: float = 0.4
) -> Genome:
    """Without the least useful rule with the chance `focus`, else the next, and so on."""
    survey = encoding.search.survey(genome)
    uses = np.where(encoding.lines.are_kept(survey.genome), np.inf, survey.uses)
    draft, order = survey.genome.draft(), np.argsort(uses)
    draft.drop_rule(order[(rng.geometric(focus) - 1) % len(order)])
    return encoding.tidy(draft)


def renew_rule(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome:
    """Without a rule, and with the best new one once the others have made up for it."""
    fewer = encoding.search.tuned(drop_rule(genome, encoding, rng), 2)
    return extend(fewer, encoding, rng, may_replace=False)


def regroup(genome: Genome, encoding: Any, rng: np.random.Generator) -> Genome | None:
    """Each category that gains by it moves into or out of a rule's set, in one rule an input."""
    kept = encoding.lines.are_kept(genome)
    places = [
        (r, at)
        for r, rule in enumerate(genome.rules)
        for at, literal in enumerate(rule)
        if len(genome.cuts[literal >> 1].members) > 2 and not kept[r]
    ]
    survey, draft, changed = encoding.search.survey(genome), genome.draft(), set()
    sample = encoding.search.sample
    for r, at in rng.permutation(places).tolist():
        rule = genome.rules[r]
        cut = genome.cuts[rule[at] >> 1]
        if cut.line in changed:
            continue
        slope = genome.effects[r].astype(np.float32) @ survey.fit.directions
        for literal in rule[:at] + rule[at + 1 :]:
            slope *= abs((literal & 1) - survey.fit.degrees[literal >> 1])
        codes, size = sample.codes[cut.line], len(cut.members)
        along, square = (np.bincount(codes, slope * by, size) for by in (survey.residual, slope))
        inside = np.frombuffer(cut.members, np.bool_) ^ bool(rule[at] & 1)
        own_side = np.where(inside, inside.sum(), size - inside.sum())
        price = encoding.search.charges.per_choice * np.log(own_side / (size - own_side + 1))
        # The other values adapt, so a move costs less than all of `square`.
        moves = np.where(inside, -2, 2) * along - square * rng.uniform(0.6, 1.0) > price
        if moves.any() and np.ptp((inside ^ moves).astype(int)):
            draft.rules[r][at] = draft.add_cut(cut._replace(members=(inside ^ moves).tobytes()))
            changed.add(cut.line)
    return encoding.tidy(draft) if changed else None


def spread_effects(genome: Genome, encoding: Any) -> Genome | None:
    """Each rule gains an effect on a further class or on further outputs, and loses an idle one."""
    survey, sample = encoding.search.survey(genome), encoding.search.sample
    fit, effects, rules = survey.fit, genome.effects.copy(), np.arange(genome.n_rules)
    squared = fit.firing**2
    along = fit.firing @ (fit.directions * survey.residual).T
    square = squared @ (fit.directions**2).T
    if (curvatures := fit.curvatures()) is not None:
        square = np.maximum(square, squared @ curvatures.T)
    square += sample.loss.ridge
    lifts = fit.firing @ sample.centred.T / np.sqrt(squared @ (sample.centred**2).T + 1e-30)
    is_open = (effects == 0) & (np.sign(along) * lifts > sample.margin + 0.1)
    gains, uses = np.where(is_open, along**2 / square, 0), np.full(effects.shape, np.inf)
    variances = (survey.inverse[:, fit.first :] ** 2).sum(axis=0)
    uses[*fit.terms.T] = fit.values[fit.first :] ** 2 / variances
    price, counts = encoding.search.charges.per_effect + 2, np.count_nonzero(effects, axis=1)
    is_full, worst = counts >= encoding.max_effects, uses.argmin(axis=1)
    rival = np.where(is_full, gains.max(axis=1) / 2, 0)
    leaves = (counts > 1) & (uses[rules, worst] < np.maximum(price, rival))
    joins = (gains > price / 2) & (~is_full | leaves)[:, None]
    if encoding.targets.classes:
        joins &= gains.argmax(axis=1)[:, None] == np.arange(gains.shape[1])
    effects[rules[leaves], worst[leaves]] = 0
    effects[joins] = 0.2 * (along / square)[joins].clip(-3, 3)
    if not (leaves.any() or joins.any()):
        return None
    return Genome(genome.cuts, genome.ends, genome.rules, effects, genome.start)
