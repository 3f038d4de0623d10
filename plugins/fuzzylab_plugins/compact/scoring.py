"""The score of a genome on a sample: the deviance to expect on unseen rows."""

from typing import NamedTuple

import numpy as np

from fuzzylab_plugins.compact.charges import Charges
from fuzzylab_plugins.compact.fitting import Fit
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.sampling import Sample
from fuzzylab_plugins.compact.survey import Survey

_BYTES_KEPT = 30e6
_LEAST_GAIN = 0.3
_SHARE_OF_OPTIMISM = 0.9  # of its rival's, that a child is assumed to have until it is tuned


class Record(NamedTuple):
    """What is kept of a survey.

    Attributes:
        firmness: for each of a fit's values, the deviance that moving it by 1 would add.
        shares: each rule's mean firing.
    """

    score: float
    optimism: float
    loss: float
    firmness: np.ndarray
    shares: np.ndarray


class Scorer:
    """Scores and tunes genomes on one sample. It keeps every score, and the latest surveys."""

    def __init__(self, sample: Sample, size_charge: float, max_labels: int) -> None:
        self.sample, self.charges = sample, Charges(sample, size_charge, max_labels)
        self._records: dict[bytes, Record] = {}
        self._surveys: dict[bytes, Survey] = {}

    def __call__(self, genome: Genome) -> float:
        """Infinite if a rule is not true."""
        return self.record(genome).score

    def record(self, genome: Genome) -> Record:
        """It changes nothing that a search reads, so threads may call it."""
        key = genome.tobytes()
        if key not in self._records:
            fit = Fit(self.sample, genome)
            if fit.loss == np.inf:
                return Record(np.inf, 0.0, np.inf, np.zeros(0), np.zeros(0))
            self._note(Survey(fit, genome))
        return self._records[key]

    def survey(self, genome: Genome) -> Survey:
        """Of the genome, without any effect that is not true."""
        survey = self._surveys.pop(genome.tobytes(), None)
        if survey is None:
            fit = self.true_fit(genome)
            survey = Survey(fit, fit.genome)
        return self._keep(survey)

    def true_fit(self, genome: Genome) -> Fit:
        fit = Fit(self.sample, genome)
        if fit.loss < np.inf:
            return fit
        draft = genome.draft()
        for rule, lane in fit.terms[fit.untrue].tolist():
            draft.effects[rule][lane] = 0
        return self.true_fit(draft.tidied(self.sample.lines))

    def tuned(self, genome: Genome, steps: int, rival: Genome | None = None) -> Genome | None:
        """The genome, tuned and with true rules alone; None unless it then beats `rival`."""
        fit, to_beat, bound = self.true_fit(genome), np.inf, np.inf
        if rival is not None:
            to_beat, optimism, *_ = self.record(rival)
            bound = to_beat - _SHARE_OF_OPTIMISM * optimism - self.charges(fit.genome)
        fit.settle()
        fit.tune(steps, bound)
        if fit.loss >= bound:
            return None
        tuned = fit.tuned()
        if fit.values[fit.first :].all():
            self._keep(Survey(fit, tuned))
        else:
            tuned = self.survey(tuned.draft().tidied(self.sample.lines)).genome
        return tuned if self(tuned) < to_beat - _LEAST_GAIN else None

    def _keep(self, survey: Survey) -> Survey:
        self._surveys[survey.genome.tobytes()] = survey
        while len(self._surveys) > max(1, _BYTES_KEPT / (2 * survey.basis.nbytes + 50_000)):
            del self._surveys[next(iter(self._surveys))]
        self._note(survey)
        return survey

    def _note(self, survey: Survey) -> None:
        fit, key = survey.fit, survey.genome.tobytes()
        if key not in self._records:
            score = fit.loss + survey.optimism + self.charges(survey.genome)
            firmness, shares = fit.products.diagonal()[:-1].copy(), fit.firing @ fit.sample.shares
            self._records[key] = Record(score, survey.optimism, fit.loss, firmness, shares)
