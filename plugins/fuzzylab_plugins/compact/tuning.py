"""Levenberg-Marquardt on a genome's masses and ramp ends."""

import numpy as np

from fuzzylab_plugins.compact.bounds import advance, separate
from fuzzylab_plugins.compact.firing import fire
from fuzzylab_plugins.compact.fitting import Fitting, normal_equations
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.priors import add_priors, prior_charge
from fuzzylab_plugins.compact.solving import bounded_step
from fuzzylab_plugins.compact.vectors import Workspace

# The strengths of the priors on weights, widths and consequents.
_FOR_NUMBERS, _FOR_CLASSES = (8.0, 2.0, 0.3), (3.0, 4.0, 0.0)
_EVEN_WEIGHTS = 1e4  # the weight prior that holds every weight at 1
_FIRST_DAMPING, _LEAST_DAMPING = 0.006, 1e-5
_MOST_FAILURES = 2
_ADMISSION = 2.0  # the gain that a pole must promise to join a rule, where there are over two
_TOLERANCE = 0.5  # the least gain worth a step, for each thousand rows
_LENGTHS = (1.0, 0.4)  # parts of a step to try, before it is solved again
_HOPE = 1.75  # all further steps may gain this many times what the next one promises,
_PATIENCE = 8.0  # and this many times what the last one gained


class Tuner:
    """Lowers the deviance on some rows, plus the charge of the priors."""

    def __init__(self, fitting: Fitting, rule_weights: bool) -> None:
        self.fitting = fitting
        strengths = np.array(_FOR_CLASSES if fitting.is_classes else _FOR_NUMBERS)
        if not rule_weights:
            strengths[0] = _EVEN_WEIGHTS
        self.priors = fitting.poles.standard, strengths
        self.admission = _ADMISSION if fitting.n_poles > 2 else 0.01
        self.tolerance = _TOLERANCE * max(1, fitting.n_rows / 1000)

    def __call__(self, genome: Genome, steps: int, bound: float = np.inf) -> float:
        """Tune the genome in place, and give up once it has no hope of coming under `bound`."""
        fitting, cuts, limits = self.fitting, genome.cuts, self.fitting.scales.limits
        work = fitting.fire(genome)
        loss = self._loss(cuts, genome.ends, genome.masses, work)
        ends, masses = np.empty_like(genome.ends), np.empty_like(genome.masses)
        damping, failures = _FIRST_DAMPING, 0
        for done in range(steps if genome.n_rules else 0):
            now = cuts, genome.ends, genome.masses
            if not failures:
                count = fitting.linearise(genome, work, self.admission)
                normal, step = normal_equations(work, count), np.empty(count + 1)
                add_priors(*now, *self.priors, work.owners, normal)
            expected = bounded_step(*now, limits, work.owners, normal, damping, step)
            if not failures and loss - _HOPE * abs(expected) > bound:
                break
            for length in _LENGTHS:
                advance(*now[1:], work.owners, step[:count], length, ends, masses)
                separate(cuts, ends, limits)
                fire(fitting.x, cuts, ends, genome.rules, work.degrees, work.firing)
                trial = self._loss(cuts, ends, masses, work)
                if trial < loss:
                    break
                damping *= 3
            if trial < loss:
                gain, loss, failures = loss - trial, trial, 0
                genome.ends, ends, genome.masses, masses = ends, genome.ends, masses, genome.masses
                damping = max(damping / 4, _LEAST_DAMPING)
                if gain < self.tolerance or (done and loss - _PATIENCE * gain > bound):
                    break
            else:
                damping, failures = damping * 3, failures + 1
                if failures == _MOST_FAILURES:
                    break
        return loss

    def _loss(
        self, cuts: np.ndarray, ends: np.ndarray, masses: np.ndarray, work: Workspace
    ) -> float:
        return self.fitting.deviance(masses, work) + prior_charge(cuts, ends, masses, *self.priors)
