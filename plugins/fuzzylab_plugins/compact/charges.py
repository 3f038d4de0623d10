"""What a genome pays for its choices, as a deviance: what the search could gain by chance.

Its effects and ramp ends pay through their optimism instead.
"""

from collections import Counter
from math import log

import numpy as np

from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.lines import NUMBER, Cut
from fuzzylab_plugins.compact.losses import Squares
from fuzzylab_plugins.compact.sampling import Sample
from fuzzylab_plugins.compact.screening import set_price

_FEW_ROWS = 10.0  # on tables about this small, full charges would leave no rule at all
_PER_RULE, _ANY_RULE = 1.5, 3.0
_USEFUL_SHARE = 1 / 5  # of the inputs: past it, one more is no surprise
_READING = 0.0005  # a row: where chance gains next to nothing, a part must still be worth reading
_FIRST_RAMP = 2.0  # for numbers, where a rule on noise would else often pay for itself
_EASY_RAMPS = 4  # five labels have plain names
_AMPLE_SIDE, _PER_LACKING = 15, 2.0  # a set's observations, and the charge for each that it lacks
_CROWDING = 0.02  # a row, for each label past those
_IMPOSSIBLE = 1e9


class Charges:
    """For the choice of the inputs, of a rule's further literals and slopes, and of sets."""

    def __init__(self, sample: Sample, scale: float, max_labels: int) -> None:
        self.lines, self.max_labels, n_rows = sample.lines, max_labels, sample.loss.n_rows
        self.scale, reading = scale * n_rows / (n_rows + _FEW_ROWS), scale * _READING * sample.bulk
        joint = 2 * self.scale * log(len(self.lines))
        self.per_literal, self.per_effect = joint + reading / 2, reading / 2
        self.per_rule = _PER_RULE * self.scale + reading - joint  # its first literal is no joint
        self.sample, self.ample = sample, min(_AMPLE_SIDE, sample.in_table.sum() / 10)
        self.per_lacking, self._sets = _PER_LACKING * self.scale, dict[Cut, float]()
        self.per_first_ramp = _FIRST_RAMP * self.scale * isinstance(sample.loss, Squares)
        self.fixed = list(self.lines.known.ramps) if self.lines.known else []
        self.per_choice = 2 * self.scale
        self.per_crowding = 10 * self.scale + scale * _CROWDING * sample.bulk

    def __call__(self, genome: Genome) -> float:
        ramps = Counter([cut.line for cut in genome.cuts if cut.kind == NUMBER])
        for line in self.fixed:  # its ramps were not chosen
            del ramps[line]
        return (
            sum([self._for_ramp(before) for n in ramps.values() for before in range(n)])
            + sum([self._for_set(cut) for cut in genome.cuts if cut.members])
            + sum(map(self._for_input, range(len({cut.line for cut in genome.cuts}))))
            + self.per_rule * genome.n_rules
            + self.per_literal * sum([len(rule) or 1 for rule in genome.rules])
            + self.per_literal * int(np.count_nonzero(genome.effects[:, len(genome.start) :]))
            + self.per_effect * int(np.count_nonzero(genome.effects))
        )

    def for_new_cuts(self, genome: Genome) -> np.ndarray:
        """For each line, the price of one more cut on it, before the choice of a set's members."""
        used = Counter([cut[:2] for cut in genome.cuts])
        prices = np.full(len(self.lines), self._for_input(len(used)))
        prices[self.lines.kinds == NUMBER] += self.per_first_ramp
        for (kind, line), count in used.items():
            prices[line] = (
                self._for_ramp(count) if kind == NUMBER and line not in self.fixed else 0.0
            )
        return prices

    def _for_input(self, before: int) -> float:
        odds = (len(self.lines) - before) / (before + 1) * _USEFUL_SHARE / (1 - _USEFUL_SHARE)
        return self.scale * (2 * log(max(1.0, odds)) + _ANY_RULE * (before == 0))

    def _for_ramp(self, before: int) -> float:
        if before + 2 > self.max_labels:
            return _IMPOSSIBLE
        return self.per_crowding * (before >= _EASY_RAMPS) if before else self.per_first_ramp

    def _for_set(self, cut: Cut) -> float:
        if cut not in self._sets:
            sides = np.bincount(self.sample.values(cut) > 0, self.sample.in_table, 2)
            sizes = len(cut.members), cut.members.count(1), sides.min()
            self._sets[cut] = set_price(*sizes, self.per_choice, self.ample, self.per_lacking)
        return self._sets[cut]
