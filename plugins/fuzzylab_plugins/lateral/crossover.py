"""The crossover of shifted labels: PCBLX on the shifts, and HUX on the rules' bits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError
from fuzzylab_plugins.lateral.encoding import ShiftedLabels


class PcblxHux:
    """Crossover: half of the unlike bits swap, and each shift is drawn around its parent's."""

    def __init__(self, encoding: Any, rng: np.random.Generator) -> None:
        if not isinstance(encoding, ShiftedLabels):
            raise SettingError("This operator works on the encoding 'shifted_labels' alone.")
        self.encoding, self.rng = encoding, rng

    def __call__(self, first: fl.Individual, second: fl.Individual) -> tuple[fl.Individual, ...]:
        one, other = self.many([first.genome, second.genome])
        return first.with_genome(one), second.with_genome(other)

    def many(self, genomes: Sequence[np.ndarray]) -> np.ndarray:
        children = self.encoding.stacked(genomes)
        cross(children, self.encoding.n_rules, self.rng.random(children.shape))
        self.encoding.repair(children)
        return children


@kernel
def cross(genomes: Array, n_bits: int, draws: Array) -> None:
    """Cross lines 0 and 1 in place, then 2 and 3, and so on. `draws` are uniform, one a gene."""
    for one in range(0, len(genomes) - 1, 2):
        other, unlike = one + 1, 0
        for j in range(n_bits):
            unlike += genomes[one, j] != genomes[other, j]
        wanted = unlike // 2
        for j in range(n_bits):
            if genomes[one, j] != genomes[other, j]:
                if draws[one, j] * unlike < wanted:  # every half is as likely
                    genomes[one, j], genomes[other, j] = genomes[other, j], genomes[one, j]
                    wanted -= 1
                unlike -= 1
        for j in range(n_bits, genomes.shape[1]):
            reach = abs(genomes[one, j] - genomes[other, j])
            for child in range(one, one + 2):
                low, high = max(genomes[child, j] - reach, 0.0), min(genomes[child, j] + reach, 1.0)
                genomes[child, j] = low + draws[child, j] * (high - low)
