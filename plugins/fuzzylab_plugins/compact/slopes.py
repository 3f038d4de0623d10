"""Which terms each rule's formula has: stepwise regression, while the ramps may adapt."""

from typing import Any

import numpy as np

from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.survey import Survey

_MOST_STEPS = 16
_OPTIMISM = 2.0  # what one more number gains by chance
_DEPENDENT = 1e-7  # a term with less of its own than this share repeats others


def revised(genome: Genome, encoding: Any) -> Genome:
    """With the terms that pay, and without the others. A rule without conditions may join."""
    survey, charges = encoding.search.survey(genome), encoding.search.charges
    genome, firing, n_starts = survey.genome, survey.fit.firing, len(genome.start)
    draft, n_lanes = genome.draft(), genome.effects.shape[1]
    if () not in genome.rules and genome.n_rules < encoding.max_rules:
        draft.add_rule([], np.zeros(n_lanes))
        firing = np.vstack([firing, np.ones(firing.shape[1], firing.dtype)])
    values = np.r_[genome.start, *draft.effects]
    table = _Table(_normal_equations(survey, firing, values), values != 0)
    rules, lanes = np.divmod(np.arange(len(values)) - n_starts, n_lanes)
    is_slope = (rules >= 0) & (lanes >= n_starts)
    formulas = np.where(is_slope, rules * n_starts + lanes % n_starts, -1)
    prices = _OPTIMISM + charges.per_effect + charges.per_literal * is_slope
    prices[:n_starts] = -np.inf
    if [] in draft.rules:  # the start is its intercept
        prices[(rules == draft.rules.index([])) & ~is_slope] = np.inf
    is_new = rules == genome.n_rules
    for _ in range(_MOST_STEPS):
        opening = (charges.per_rule + charges.per_literal) * (table.active[is_new].sum() == 0)
        if not table.step(prices + opening * is_new, formulas, encoding.max_terms):
            break
    if (table.active == (values != 0)).all():
        return genome
    draft.start, effects = np.split(table.solution(), [n_starts])
    draft.effects = [*effects.reshape(-1, n_lanes)]
    return encoding.tidy(draft)


def _normal_equations(survey: Survey, firing: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Of the starts and every possible term, with the right side as a last line and column."""
    fit, n_starts = survey.fit, len(survey.genome.start)
    lines = np.empty((len(values) + 1, firing.shape[1]))
    lines[:n_starts] = fit.directions[:n_starts]
    terms = lines[n_starts:-1].reshape(len(firing), *fit.directions.shape)
    np.multiply(firing[:, None], fit.directions, out=terms)
    lines[-1] = fit.residual + values @ lines[:-1]
    # The first lines of the basis span the moves of the ramps.
    by_ramps = lines @ survey.basis[: 2 * len(fit.lines)].T
    products = lines @ lines.T - by_ramps @ by_ramps.T
    own = np.arange(len(values))
    products[own, own] += np.where(own < n_starts, 1e-3, fit.sample.loss.ridge)
    return products


class _Table:
    """Normal equations under the sweep operator: a swept line belongs to a term that is in."""

    def __init__(self, products: np.ndarray, active: np.ndarray) -> None:
        self.products, self.active = products, np.zeros(len(active), bool)
        self.floors = _DEPENDENT * products.diagonal()[:-1]
        for term in np.flatnonzero(active).tolist():
            if products[term, term] > self.floors[term]:
                self.sweep(term)

    def sweep(self, term: int) -> None:
        """Take the term in, or out if it is in."""
        products, line = self.products, self.products[term].copy()
        products -= np.outer(line, line / line[term])
        products[term] = products[:, term] = line / abs(line[term])
        products[term, term] = -1 / line[term]
        self.active[term] ^= True

    def worths(self) -> np.ndarray:
        """What each term would gain if it came in, or lose if it went out."""
        pivots = self.products.diagonal()[:-1]
        is_sound = self.active | (pivots > self.floors)
        return is_sound * self.products[-1, :-1] ** 2 / (abs(pivots) + 1e-300)

    def solution(self) -> np.ndarray:
        return self.products[-1, :-1] * self.active

    def step(self, prices: np.ndarray, formulas: np.ndarray, most: int) -> bool:
        """The change that gains most, if any does. In a full formula, one term ousts another."""
        sizes = np.bincount(formulas + 1, self.active & (formulas >= 0))
        is_crowded = (sizes[formulas + 1] >= most) & ~self.active
        gains = np.where(self.active, -1, 1) * (self.worths() - prices)
        for term in np.flatnonzero(is_crowded & (gains > 0)).tolist():
            gains[term] = self._exchange(term, formulas)[0]
        if gains[best := int(gains.argmax())] <= 0.1:
            return False
        leaving = [self._exchange(best, formulas)[1]] if is_crowded[best] else []
        for term in [best, *leaving]:
            self.sweep(term)
        return True

    def _exchange(self, term: int, formulas: np.ndarray) -> tuple[float, int]:
        """The gain if the term comes in and the least useful of its formula then leaves."""
        rivals, products = np.flatnonzero(self.active & (formulas == formulas[term])), self.products
        links, pivot, along = products[term, rivals], products[term, term], products[-1, term]
        values = products[-1, rivals] - links * along / pivot
        losses = values**2 / (links**2 / pivot - products[rivals, rivals])
        return along**2 / pivot - losses.min(), int(rivals[losses.argmin()])
