"""The number that the search lowers."""

import numpy as np

from fuzzylab_plugins.compact.charges import Charges
from fuzzylab_plugins.compact.fitting import Fitting
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.tuning import Tuner

_MOST_REMEMBERED = 2000
_TAIL_POWER, _MOST_FOR_TAILS = 0.75, 2.0


class Scorer:
    """A genome's score is its deviance on some rows, plus its priors' charge and its `Charges`."""

    def __init__(
        self, fitting: Fitting, size_charge: float, rule_weights: bool, rng: np.random.Generator
    ) -> None:
        self.fitting, self.charges = fitting, Charges(fitting, size_charge, rng)
        self.polish = Tuner(fitting, rule_weights)
        self._scores: dict[bytes, float] = {}

    def tune(self, genome: Genome, steps: int, bound: float = np.inf) -> float:
        """Tune the genome in place. Returns its score; or infinity, once that must pass `bound`."""
        fitting, charge = self.fitting, self.charges.for_size(genome)
        loss = self.polish(genome, steps, bound - charge)
        if not genome.n_rules and fitting.is_classes:  # the class frequencies need no sharpening
            loss = fitting.entropy
        if loss + charge > bound:
            return np.inf
        if len(self._scores) > _MOST_REMEMBERED:
            self._scores = {}
        score = loss + charge + self.charges.for_gaps(genome, loss)
        self._scores[genome.tobytes()] = score
        return score

    def allow_for_tails(self, genome: Genome) -> None:
        """Raise the charges if this fit's residuals have heavy tails, which rules would chase."""
        fitting, work = self.fitting, self.fitting.fire(genome)
        fitting.deviance(genome.masses, work)
        squares = np.square(work.lines[0, : fitting.data.targets.size], dtype=float) + 1e-12
        kurtosis = np.mean(squares**2) / np.mean(squares) ** 2
        self.charges.scale *= float(np.clip((kurtosis / 3) ** _TAIL_POWER, 1, _MOST_FOR_TAILS))
        self._scores = {}

    def score(self, genome: Genome) -> float:
        known = self._scores.get(genome.tobytes())
        return self.tune(genome, steps=0) if known is None else known
