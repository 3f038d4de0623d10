"""What a genome gains by chance on the training rows, and so loses on unseen ones.

Charges are deviances, as in Akaike's criterion.
"""

from math import exp, lgamma, log

import numpy as np

from fuzzylab_plugins.compact.firing import fire
from fuzzylab_plugins.compact.fitting import Fitting
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.losses import ELSE_WEIGHT

_PER_RAMP, _PER_CATEGORY, _PER_RULE, _PER_MASS = 4.0, 1.5, 2.0, 2.0
PER_LITERAL = 1.0
_PER_INPUT = 2.0
_CLASS_FACTOR = 0.8  # their loss is bounded, so it gains less by chance
_FEW_ROWS = 10.0  # on tables about this small, full charges would leave no rule at all
_N_PROBES = 512
_PROBE_SPREAD = 0.2  # in robust ranges
_FAINT = 3 * ELSE_WEIGHT
_GAP_ROWS = 30.0  # if no probe were covered, as many rows would count as missed


class Charges:
    """For a genome's size, and for gaps between its rules."""

    def __init__(self, fitting: Fitting, scale: float, rng: np.random.Generator) -> None:
        self.fitting, self.n_inputs = fitting, len(fitting.x)
        self.scale = scale * fitting.n_rows / (fitting.n_rows + _FEW_ROWS)
        self.per_cut = [_PER_RAMP] * self.n_inputs
        for v, groups in fitting.scales.groups.items():
            self.per_cut[v] = max(_PER_RAMP / 2, _PER_CATEGORY * float(groups.max()))
        # Rows near the training rows show the gaps that unseen rows would fall into.
        self.probes = fitting.x.take(rng.integers(fitting.data.n_rows, size=_N_PROBES), axis=1)
        numeric = ~fitting.scales.is_categorical
        noise = rng.standard_normal((numeric.sum(), _N_PROBES), np.float32)
        self.probes[numeric] += _PROBE_SPREAD * noise

    def for_size(self, genome: Genome) -> float:
        """Each part has a price, and so has the choice of the used inputs among all."""
        columns = genome.cuts[:, 0].tolist()
        n_used = len(set(columns))
        charge = (
            sum([self.per_cut[v] for v in columns])
            + _PER_RULE * genome.n_rules
            + PER_LITERAL * int(np.count_nonzero(genome.rules >= 0))
            + _PER_INPUT * (n_used * log(self.n_inputs) - lgamma(n_used + 1))
        )
        if self.fitting.n_poles > 2:
            charge += _PER_MASS * (int(np.count_nonzero(genome.masses)) - genome.n_rules)
        charge *= self.scale
        if self.fitting.is_classes:
            return _CLASS_FACTOR * charge
        return charge / max(1 - charge / (2 * self.fitting.n_rows), 0.1)  # the variance is a guess

    def for_new_cut(self, column: int, used: set[int]) -> float:
        novelty = 0.0 if column in used else _PER_INPUT * log(self.n_inputs / (len(used) + 1))
        return self.scale * (self.per_cut[column] + novelty)

    def for_gaps(self, genome: Genome, deviance: float) -> float:
        """An unseen row that no rule reaches gets the mean, which can ruin an accurate model."""
        if not genome.n_rules:
            return 0.0
        degrees = np.empty((len(genome.cuts), _N_PROBES), np.float32)
        firing = np.empty((genome.n_rules, _N_PROBES), np.float32)
        fire(self.probes, genome.cuts, genome.ends, genome.rules, degrees, firing)
        bare = _FAINT / (_FAINT + genome.masses.sum(axis=1) @ firing)
        missed, n_rows = _GAP_ROWS * float(bare @ bare) / _N_PROBES, self.fitting.n_rows
        if self.fitting.is_classes:
            return missed
        return n_rows * log(1 + missed / n_rows * exp(-deviance / n_rows))
