"""The rows that the search fits, and how they are drawn from a large table."""

from functools import cached_property

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.compact.independence import trials, with_heavy_rows
from fuzzylab_plugins.compact.lines import CATEGORIES, Cut, Lines
from fuzzylab_plugins.compact.losses import Logistic, Loss, Softmax, Squares
from fuzzylab_plugins.compact.targets import Targets

_RARE = 8.0  # a squared residual of this many times the usual makes a row more likely to be drawn


class Drawer:
    """Priority sampling. It favours heavy rows and rare targets, and reweights to stay unbiased."""

    def __init__(self, data: fl.Dataset, targets: Targets, rng: np.random.Generator) -> None:
        self.data, self.targets, self.rng = data, targets, rng
        surprise = targets.surprise(data, data.baseline[:, None])
        self.appeal = data.weights * np.maximum(1, surprise / _RARE)

    def favour_misses(self, outputs: np.ndarray) -> None:
        """From now on, also favour the rows that these outputs get wrong."""
        residuals = np.sqrt(self.targets.surprise(self.data, outputs))
        self.appeal = self.appeal + self.data.weights * residuals / (residuals.mean() or 1.0)

    def draw(self, most: int) -> tuple[np.ndarray, np.ndarray]:
        """At most so many rows, and for each the inverse of its chance to be drawn."""
        if np.count_nonzero(self.appeal) <= most:
            rows = np.flatnonzero(self.appeal)
            return rows, np.ones(len(rows))
        priorities = self.appeal / (1 - self.rng.random(len(self.appeal)))
        runner_up, rows = np.split(np.argpartition(priorities, -most - 1)[-most - 1 :], [1])
        rows.sort()
        return rows, np.maximum(1, priorities[runner_up] / self.appeal[rows])


class Sample:
    """Rows, weighted so that a parameter gains about one unit of deviance by chance.

    Attributes:
        x: lines x rows.
        shares: the rows' weights, adding up to 1.
        trials: the independent observations that each row stands for.
        centred: lanes x rows: each row's part in a rule's lift.
        in_table: the same, with those of the rows that were not drawn.
        margin: the lift that a rule needs, in its standard errors. A formula needs none.
        bulk: about how many rows' worth of evidence it holds.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rows: np.ndarray,
        factors: np.ndarray,
        lines: Lines,
        targets: Targets,
    ) -> None:
        self.lines, self.is_whole = lines, len(rows) == np.count_nonzero(data.weights)
        counts, weights = data.counts[rows], data.weights[rows] * factors
        part = data.take(rows, factors)
        found = with_heavy_rows(trials(part, counts), counts)
        y, x = targets.read(part), lines.read(part)
        centred = (y - targets.means[:, None]) * (counts * factors / np.mean(counts * factors))
        squares = ((y - np.average(y, axis=1, weights=weights)[:, None]) ** 2).sum(axis=0) + 1e-12
        weights *= (weights @ squares) / (weights**2 / found @ squares)
        n_outputs = 1 if targets.classes else len(y)
        self.x, y, self.centred, weights, self.trials = (
            np.tile(each, n_outputs).astype(np.float32) for each in (x, y, centred, weights, found)
        )
        self.shares = weights / weights.sum()
        self.loss: Loss
        if targets.classes:
            self.loss = (Logistic if len(y) == 1 else Softmax)(y, weights)
        else:
            lanes = np.eye(n_outputs, dtype=np.float32).repeat(len(rows), axis=1)
            ranges = targets.standard(targets.ranges)[targets.scores]
            self.loss = Squares(y, weights, lanes, ranges, self.x[lines.factors])
            self.centred = np.tile(self.centred, (1 + len(lines.factors), 1))
        constant = np.zeros_like(self.centred)
        constant[: len(y)] = self.loss.start[:, None]
        self.bulk = min(self.loss.evidence(self.loss.measure(constant)[0]), self.n_rows)
        self.in_table = np.tile(found * factors / n_outputs, n_outputs)
        self.margin = (0.01 if self.is_whole else 2.0) * n_outputs**0.5
        if len(lines.factors):
            self.margin = -np.inf

    @property
    def n_rows(self) -> int:
        return self.x.shape[1]

    @cached_property
    def codes(self) -> dict[int, np.ndarray]:
        lines = np.flatnonzero(self.lines.kinds == CATEGORIES).tolist()
        return {line: self.x[line].astype(np.intp) for line in lines}

    def values(self, cut: Cut) -> np.ndarray:
        """What a cut's ramp reads: its line, or for a set 1 where a row is in it."""
        if not cut.members:
            return self.x[cut.line]
        return np.frombuffer(cut.members, np.bool_).astype(np.float32).take(self.codes[cut.line])
