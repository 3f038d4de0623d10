"""Scoring and tuning genomes on one set of rows."""

from dataclasses import dataclass
from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.compact import tuning_kernels as kernels
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.scales import InputScales, Poles

_LANES = 32  # rows are padded to a multiple, so that vector loops have no remainder
_N_PROBES = 512
_MOST_REMEMBERED = 2000

P = dict(
    wp=3.0,
    widp=2.0,
    adm=2.0,
    tol=0.3,
    shift=0.5,
    sq=3,
    pat=6.0,
    damp=0.003,
    steps=10,
    c_cut=4.0,
    c_rule=2.0,
    c_lit=1.0,
    c_mass=1.0,
    c_in=1.0,
    jit=0.2,
    hk=30.0,
    he=3.0,
    draws=32,
    bases=3,
    keep=4,
    sd=2e-4,
    focus=0.35,
    add=0.2,
    split=0.15,
    edit=0.35,
    drop=0.1,
    rep=0.2,
    tour=2,
    rsteps=2,
    w0=0.1,
    rows=4000,
    margin=5.0,
    cs=1.0,
    eps=0.01,
    gain=0.0,
)


class Linearised(NamedTuple):
    """Arrays that the kernels fill, each with the rows last. `lines[0]` is the residual."""

    degrees: np.ndarray
    firing: np.ndarray
    slopes: np.ndarray
    lines: np.ndarray
    owners: np.ndarray
    jacobian: np.ndarray


@dataclass(frozen=True)
class Style:
    """What the user asks of a fit."""

    size_charge: float
    rule_weights: bool


class Fitting:
    """Rows in the search's units. A genome's score is its deviance on them, plus its charges."""

    def __init__(
        self,
        data: fl.Dataset,
        scales: InputScales,
        poles: Poles,
        style: Style,
        rng: np.random.Generator,
    ) -> None:
        self.data, self.scales, self.style = data, scales, style
        self.is_classes, self.n_poles = bool(data.schema.classes), len(poles)
        n_outputs = len(data.schema.outputs)  # each output of a row is fitted as a row of its own
        count = data.n_rows * n_outputs
        output, row = np.divmod(np.arange(count + -count % _LANES) % count, data.n_rows)
        weights = data.weights * data.weights.sum() / (data.weights @ data.weights)
        self.n_rows = weights.sum() * n_outputs  # as many equal rows would tell as much
        self.x = scales.to_search(data.values).take(row, axis=1)
        if self.is_classes:
            y, by_row = data.baseline, data.targets[:, row]
        else:
            y = poles.to_search(data.targets)[output, row]
            by_row = poles.to_search(poles.points.T).T[:, output]
        roots = np.sqrt(weights[row])
        roots[count:] = 0
        settings = np.array(
            [
                self.n_rows,
                self.is_classes,
                P["wp"] if style.rule_weights else 1e4,
                P["widp"],
                P["adm"] if self.n_poles > 2 else 0.01,
                P["tol"] * max(1, self.n_rows / 1000),
                P["shift"],
                P["sq"],
                P["eps"],
                P["pat"],
                P["damp"],
            ],
            float,
        )
        self.settings = settings
        self.truth = *(np.array(a, np.float32, order="C") for a in (y, roots, by_row)), settings
        self.unit = float(poles.spreads[0] ** 2) if n_outputs == 1 else 1.0
        self.probes = self._probes(rng)
        self.cut_charges = [P["c_cut"]] * data.n_inputs
        for v, groups in scales.groups.items():
            self.cut_charges[v] = max(P["c_cut"] / 2, 1.5 * float(groups.max()))
        self._scores: dict[bytes, float] = {}

    def _probes(self, rng: np.random.Generator) -> np.ndarray:
        """Rows near the training rows, which show the gaps that unseen rows would fall into."""
        probes = self.x.take(rng.integers(self.data.n_rows, size=_N_PROBES), axis=1)
        numeric = ~self.scales.is_categorical
        probes[numeric] += P["jit"] * rng.standard_normal((numeric.sum(), _N_PROBES), np.float32)
        return probes

    def workspace(self, genome: Genome) -> Linearised:
        n_cuts, n_rules, n = len(genome.cuts), genome.n_rules, self.x.shape[1]
        n_lines = 2 * n_cuts + n_rules * min(self.n_poles, kernels.MOST_MIXED) + kernels.SPARE_LINES
        return Linearised(
            np.empty((n_cuts, n), np.float32),
            np.empty((n_rules, n), np.float32),
            np.empty((self.n_poles, n), np.float32),
            np.empty((5, n), np.float32),
            np.empty((n_lines, 2), np.int64),
            np.empty((n_lines, n), np.float32),
        )

    def fire(self, genome: Genome) -> Linearised:
        work = self.workspace(genome)
        kernels.fire(self.x, genome.cuts, genome.ends, genome.rules, work.degrees, work.firing)
        return work

    def deviance(self, masses: np.ndarray, work: Linearised) -> float:
        return kernels.measure(*self.truth, masses, work.firing, work.slopes, work.lines)

    def polish(self, genome: Genome, steps: int, bound: float = np.inf) -> float:
        """Tune the genome in place. Returns its deviance, with the priors' charge."""
        parts = genome.cuts, genome.ends, genome.rules, genome.masses
        return kernels.tune(
            self.x, *self.truth, self.scales.limits, *parts, *self.workspace(genome), steps, bound
        )

    def tune(self, genome: Genome, steps: int, bound: float = np.inf) -> float:
        """Tune the genome in place and return its score; or infinity, once that must pass `bound`."""
        charge = self.size_charge(genome)
        deviance = self.polish(genome, steps, bound - charge)
        if deviance + charge > bound:
            return np.inf
        if not genome.n_rules and self.is_classes:  # the class frequencies need no sharpening
            shares = self.data.baseline[self.data.baseline > 0]
            deviance = -2 * self.n_rows * float(shares @ np.log(shares))
        if len(self._scores) > _MOST_REMEMBERED:
            self._scores = {}
        score = self._scores[genome.tobytes()] = (
            deviance + charge + self._gap_charge(genome, deviance)
        )
        return score

    def score(self, genome: Genome) -> float:
        known = self._scores.get(genome.tobytes())
        return self.tune(genome, steps=0) if known is None else known

    def as_error(self, score: float) -> float:
        """A score as a mean squared error, or as a mean log loss."""
        mean = score / self.n_rows
        return mean / 2 if self.is_classes else self.unit * exp(min(mean, 50.0))

    def size_charge(self, genome: Genome) -> float:
        """The deviance that a genome of this size gains by chance, and loses on unseen rows."""
        columns = genome.cuts[:, 0].tolist()
        n_used = len(set(columns))
        charge = (
            sum([self.cut_charges[v] for v in columns])
            + P["c_rule"] * genome.n_rules
            + P["c_lit"] * np.count_nonzero(genome.rules >= 0)
            + P["c_in"] * 2 * (n_used * log(len(self.x)) - lgamma(n_used + 1))
        )
        if self.n_poles > 2:
            charge += P["c_mass"] * (np.count_nonzero(genome.masses) - genome.n_rules)
        charge *= self.style.size_charge
        if self.is_classes:
            return charge
        return charge / max(1 - charge / (2 * self.n_rows), 0.1)  # the variance is estimated too

    def literal_charge(self, column: int, used: set[int]) -> float:
        """What a new cut on this input adds to the size charge."""
        novelty = 0.0 if column in used else P["c_in"] * 2 * log(len(self.x) / (len(used) + 1))
        return self.style.size_charge * (self.cut_charges[column] + novelty)

    def _gap_charge(self, genome: Genome, deviance: float) -> float:
        """An unseen row that no rule reaches gets the mean, which can ruin an accurate model."""
        if not genome.n_rules:
            return 0.0
        parts = genome.cuts, genome.ends, genome.rules, genome.masses
        missed = P["hk"] * kernels.uncovered(self.probes, *parts, P["he"] * P["eps"])
        if self.is_classes:
            return missed
        return self.n_rows * log(1 + missed / self.n_rows * exp(-deviance / self.n_rows))
