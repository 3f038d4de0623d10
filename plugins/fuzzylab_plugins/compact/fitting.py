"""One set of rows in the search's units, and how well a genome fits them."""

from math import exp

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.compact import losses
from fuzzylab_plugins.compact.firing import fire
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.jacobian import differentiate
from fuzzylab_plugins.compact.neighbours import Neighbours
from fuzzylab_plugins.compact.scales import InputScales, Poles
from fuzzylab_plugins.compact.vectors import LANES, Workspace, workspace


class Fitting:
    """Rows to fit. Each output of a row counts as a row of its own.

    Attributes:
        x: inputs x rows, padded with rows of no weight.
        n_rows: as many rows of equal weight would tell as much.
        entropy: for classes, the deviance of their frequencies.
    """

    def __init__(
        self,
        data: fl.Dataset,
        scales: InputScales,
        poles: Poles,
        neighbours: Neighbours | None = None,
    ) -> None:
        self.data, self.scales, self.poles = data, scales, poles
        self.is_classes, self.n_poles = bool(data.schema.classes), len(poles)
        n_outputs = len(data.schema.outputs)
        x, classes, weights = scales.to_search(data.values), data.y, data.weights
        if neighbours:
            x, classes = np.hstack([x, neighbours.x]), np.hstack([classes, neighbours.y])
            weights = np.hstack([weights, neighbours.weights])
        weights = weights * data.weights.sum() / (data.weights @ data.weights)
        count = len(weights) * n_outputs
        output, row = np.divmod(np.arange(count + -count % LANES) % count, len(weights))
        self.n_rows = float(weights.sum() * n_outputs)
        self.x = x.take(row, axis=1)
        if self.is_classes:
            y, by_row = data.baseline, np.arange(self.n_poles)[:, None] == classes[row]
            totals = np.bincount(classes, weights, self.n_poles)[data.baseline > 0]
            self.entropy = max(-2 * float(totals @ np.log(y[y > 0])), 1e-9)
        else:
            y, by_row = poles.to_search(data.targets)[output, row], poles.standard[:, output]
        roots = np.sqrt(weights[row])
        roots[count:] = 0
        self._truth = [np.array(part, np.float32, order="C") for part in (y, roots, by_row)]
        self._unit = float(poles.spreads[0] ** 2) if n_outputs == 1 else 1.0

    def fire(self, genome: Genome) -> Workspace:
        work = workspace(len(genome.cuts), genome.n_rules, self.n_poles, self.x.shape[1])
        fire(self.x, genome.cuts, genome.ends, genome.rules, work.degrees, work.firing)
        return work

    def deviance(self, masses: np.ndarray, work: Workspace) -> float:
        """Of rules that have been fired. It leaves the residual and the slopes in `work`."""
        arrays = masses, work.firing, work.slopes, work.lines
        if self.is_classes:
            return losses.log_loss(*self._truth, *arrays)
        return losses.squared_error(*self._truth, self.n_rows, *arrays)

    def linearise(self, genome: Genome, work: Workspace, admission: float = np.inf) -> int:
        """After `deviance`, fill the Jacobian. Returns its number of lines."""
        return differentiate(
            genome.cuts, genome.ends, genome.rules, genome.masses, *work, admission
        )

    def as_error(self, deviance: float) -> float:
        """A deviance as a mean squared error, or as a mean log loss."""
        mean = deviance / self.n_rows
        return mean / 2 if self.is_classes else self._unit * exp(min(mean, 50.0))


def normal_equations(work: Workspace, count: int) -> np.ndarray:
    """The products of the Jacobian's first lines with each other and, last, with the residual."""
    lines = work.jacobian[: count + 1]
    lines[count] = work.lines[0]
    return (lines @ lines.T).astype(float)
