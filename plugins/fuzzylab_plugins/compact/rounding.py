"""A genome's numbers in the data's units, with no more digits than the rows can tell apart."""

from dataclasses import replace
from math import exp, floor, log, log10
from typing import Any, NamedTuple

import numpy as np

from fuzzylab_plugins.compact.fitting import Fit
from fuzzylab_plugins.compact.genome import Genome, ramp_lines

_DIGITS = 2, 4  # of an effect; four are printed
_PARTS_OF_A_RAMP = 5, 1000  # the coarsest and the finest steps for its ends


class Numbers(NamedTuple):
    """`edges` has the two ends of each ramp. `fit` is that of these very numbers."""

    edges: np.ndarray
    effects: np.ndarray
    fit: Fit


def rounded(genome: Genome, firmness: np.ndarray, encoding: Any) -> Numbers:
    """Where rounding would make a rule untrue, it keeps more digits."""
    scorer, lines, targets = encoding.final, encoding.lines, encoding.targets
    of_ends = ramp_lines(genome.cuts).repeat(2)
    centres, spans = lines.centres[of_ends], lines.spans[of_ends]
    low, high = encoding.data.schema.bounds[of_ends, :2].T
    exact = (centres + spans * genome.ends.ravel()[: len(of_ends)]).clip(low, high)
    is_fixed = lines.are_fixed(of_ends)
    units = np.outer(
        1 / np.r_[1, lines.spans[lines.factors]], targets.spreads[targets.scores]
    ).ravel()
    # A step of this size costs a third of what chance does, or as much of a 2,000th of the loss.
    leeway = 2 * np.sqrt(max(1.0, scorer.sample.bulk / 2000) / (firmness.astype(float) + 1e-12))
    rules, lanes = genome.effects.nonzero()
    for care in (1.0, 0.1):
        slack = care * leeway[: len(exact)] * spans
        is_whole = lines.is_whole[of_ends] & (
            abs(exact.round() - exact) < np.minimum(2 * slack, care)
        )
        edges = np.where(is_whole, exact.round(), _edges(exact, of_ends, slack, care)).clip(
            low, high
        )
        effects = genome.effects * units
        steps = care * leeway[len(leeway) - len(rules) :] * units[lanes]
        pairs = zip(effects[rules, lanes].tolist(), steps.tolist(), strict=True)
        effects[rules, lanes] = [(_odds if targets.classes else _number)(*pair) for pair in pairs]
        ends = genome.ends.copy()
        own = ends.reshape(-1)[: len(edges)]
        own[:] = np.where(is_fixed, own, (edges - centres) / spans)
        are_apart = (np.diff(edges) >= 0) | (np.diff(of_ends) > 0) | is_fixed[1:]
        if (ends[:, 0] < ends[:, 1]).all() and are_apart.all():
            fit = Fit(scorer.sample, replace(genome, ends=ends, effects=effects / units))
            if fit.loss < np.inf:
                return Numbers(edges, effects, fit)
    return Numbers(exact, genome.effects * units, Fit(scorer.sample, genome))


def _edges(exact: np.ndarray, lines: np.ndarray, steps: np.ndarray, care: float) -> np.ndarray:
    widths = np.diff(exact)[::2].repeat(2)
    steps = steps.clip(widths / _PARTS_OF_A_RAMP[1], care * widths / _PARTS_OF_A_RAMP[0])
    is_near = (lines[1:] == lines[:-1]) & (np.diff(exact) < steps[1:] + steps[:-1])
    for e in np.flatnonzero(is_near).tolist():  # on one grid, neighbours cannot cross
        steps[e] = steps[e + 1] = min(steps[e], steps[e + 1])
    places = -np.floor(np.log10(steps.clip(1e-300))).astype(int)
    return np.array(list(map(round, exact.tolist(), places.tolist(), strict=True)), float)


def _number(value: float, step: float) -> float:
    digits = floor(log10(abs(value))) - floor(log10(step)) + 1
    return float(f"{value:.{min(max(digits, _DIGITS[0]), _DIGITS[1])}g}")


def _odds(effect: float, step: float) -> float:
    """The factor is what prints, so that is what is rounded."""
    factor = exp(effect)
    return log(_number(factor, factor * min(step, abs(effect) / 5))) or effect
