"""A genome on a sample: its loss, and steps of Levenberg-Marquardt on all its numbers together."""

import numpy as np
from scipy.linalg import lapack

from fuzzylab_plugins.compact import stepping
from fuzzylab_plugins.compact.constraints import FAINT
from fuzzylab_plugins.compact.firing import differentiate, fire
from fuzzylab_plugins.compact.genome import Genome, padded, ramp_lines
from fuzzylab_plugins.compact.losses import Softmax
from fuzzylab_plugins.compact.sampling import Sample

_DEAD = 1e-4  # an effect this small has been stopped at zero
_FIRST_DAMPING, _LEAST_DAMPING = 0.02, 1e-3
_MOST_FAILURES = 3
_TOLERANCE = 2.0  # the least gain worth a step, for each thousand rows
_HOPE = 2.0  # all further steps may gain this many times what the next one promises,
_PATIENCE = 8.0  # and this many times what the last one gained
_LONGEST_STEP = 5.0  # of a score, past which the loss is far from quadratic


class Fit:
    """The genome's structure, with `values` that move. An effect keeps the sign of its lift.

    Attributes:
        loss: the deviance plus the priors; infinite if a rule is not true.
        untrue: for each term, whether it is to blame for that.
    """

    def __init__(self, sample: Sample, genome: Genome) -> None:
        self.sample, self.genome = sample, genome
        self.lines, self.rules = ramp_lines(genome.cuts), padded(genome.rules)
        self.terms = np.array(genome.effects.nonzero()).T.copy()
        n, n_ramps = sample.n_rows, len(self.lines)
        self.degrees = np.array([sample.values(cut) for cut in genome.cuts], np.float32).reshape(
            -1, n
        )
        self.x = self.degrees[:n_ramps].copy()
        self.firing = np.empty((genome.n_rules, n), np.float32)
        self.scores = np.empty((genome.effects.shape[1], n), np.float32)
        self.untrue = np.empty(len(self.terms), np.bool_)
        effects = genome.effects[genome.effects != 0]
        self.values = np.concatenate([genome.ends[:n_ramps].ravel(), genome.start, effects])
        self.first = len(self.values) - len(effects)
        self.fixed = sample.lines.are_fixed([cut.line for cut in genome.cuts])
        self.frozen, self.kept = self.fixed.copy(), sample.lines.are_kept(genome)[self.terms[:, 0]]
        self.signs = np.sign(effects) * (sample.margin >= 0)
        self._priors = n_ramps, len(effects), sample.loss.ridge
        self.jacobian = np.empty((len(self.values) + 1, n), np.float32)
        self._linearised: np.ndarray | None = None
        self.loss = self._loss(self.values)

    def _loss(self, values: np.ndarray) -> float:
        sample = self.sample
        if not fire(
            self.x, len(self.lines), self.rules, self.terms, values, sample.centred, sample.margin,
            self.degrees, self.firing, self.scores, self.untrue,
        ):  # fmt: skip
            self.untrue &= ~self.kept
            if self.untrue.any():
                return np.inf
        deviance, self._state = sample.loss.measure(self.scores)
        return deviance + stepping.prior(values, *self._priors)

    def linearise(self) -> None:
        """Bring `jacobian` and its `products` up to the present values."""
        if self._linearised is self.values:
            return
        self.directions, self.residual = self.sample.loss.linearised(self._state)
        differentiate(
            len(self.lines), self.rules, self.terms, self.values, self.degrees, self.firing,
            self.directions, self.residual, self.jacobian,
        )  # fmt: skip
        self.products, self._linearised = self._products(self.jacobian), self.values

    def _products(self, lines: np.ndarray) -> np.ndarray:
        products = lines @ lines.T
        if (curvatures := self.curvatures()) is not None:
            true = np.r_[curvatures.sum(axis=1), (self.firing**2 @ curvatures.T)[*self.terms.T]]
            own = np.arange(len(lines) - 1 - len(true), len(lines) - 1)
            products[own, own] = np.maximum(products[own, own], true)
        return products

    def curvatures(self, moves: np.ndarray | None = None) -> np.ndarray | None:
        """As `Softmax.curvatures`; None where the directions tell it all."""
        loss = self.sample.loss
        return loss.curvatures(self._state, moves) if isinstance(loss, Softmax) else None

    def solve(self, damping: float, rounds: int = 3) -> tuple[np.ndarray, np.ndarray, float]:
        """The damped step that keeps within bounds, its Cholesky factor, and the gain to expect."""
        return self._solve(self.products, self.values, self.lines, damping, rounds)

    def _solve(
        self,
        products: np.ndarray,
        values: np.ndarray,
        lines: np.ndarray,
        damping: float,
        rounds: int,
    ) -> tuple[np.ndarray, np.ndarray, float]:
        count = len(values)
        system, pull = np.empty((count, count)), np.empty(count)
        stepping.assemble(
            products, values, len(lines), *self._priors[1:], damping, self.frozen, system, pull
        )
        gradient, held = pull.copy(), np.zeros(3 * len(lines) + len(self.terms), np.bool_)
        bounds = lines, self.sample.lines.limits, self.signs, values
        # At first, only the bounds that the gradient leans on.
        stepping.hold(*bounds, pull / system.diagonal(), 1e-3, held, system, pull)
        for left in range(rounds - 1, -1, -1):
            factor, step, failed = lapack.dposv(system.T, pull, lower=True)
            while failed:  # by the rounding of the products
                system.flat[:: count + 1] *= 1.001
                factor, step, failed = lapack.dposv(system.T, pull, lower=True)
            if not (left and stepping.hold(*bounds, step, 1.0, held, system, pull)):
                break
        return step, factor, float(step @ gradient)

    def settle(self) -> None:
        """A step of the effects alone. It is cheap, and after an edit it does most of the work."""
        first = 2 * len(self.lines)
        values, lines = self.values[first:], self.jacobian[first:]
        directions, residual = self.sample.loss.linearised(self._state)
        differentiate(
            0,
            self.rules,
            self.terms,
            values,
            self.degrees,
            self.firing,
            directions,
            residual,
            lines,
        )
        step = np.zeros(len(self.values))
        step[first:] = self._solve(self._products(lines), values, self.lines[:0], 0.0, 3)[0]
        if not self._advance(step):
            self._loss(self.values)

    def tune(self, steps: int, bound: float = np.inf) -> None:
        """Lower the loss, and give up once it has no hope of coming under `bound`."""
        damping, failures, length = _FIRST_DAMPING, 0, 1.0
        evidence = min(self.sample.bulk, self.sample.loss.evidence(self.loss))
        tolerance = _TOLERANCE * max(1.0, evidence / 1000)
        for done in range(steps):
            self.linearise()
            step, _, expected = self.solve(damping)
            before = self.loss
            if expected < tolerance or (not failures and before - _HOPE * expected > bound):
                break
            n_frozen = self.frozen.sum()
            if not (length := self._advance(step)):
                damping *= 1 if self.frozen.sum() > n_frozen else 10
                if (failures := failures + 1) == _MOST_FAILURES:
                    break
                continue
            damping, failures = max(damping * (0.25 if length == 1 else 3), _LEAST_DAMPING), 0
            gain = before - self.loss
            if gain < tolerance or (done and self.loss - _PATIENCE * gain > bound):
                break
        if not length:
            self._loss(self.values)

    def _advance(self, step: np.ndarray) -> float:
        """Take the step, or a part of it, if that lowers the loss. Returns the part.

        Where even a part would make a rule untrue, that rule's ramps are frozen.
        """
        step = step / max(1.0, abs(step[2 * len(self.lines) :]).max() / _LONGEST_STEP)
        for length in (1.0, 0.4):
            trial = self._moved(length * step)
            if (loss := self._loss(trial)) < self.loss:
                self.loss, self.values = loss, trial
                return length
        if loss == np.inf:
            cuts = self.rules[self.terms[self.untrue, 0]] >> 1
            self.frozen[cuts[cuts >= 0]] = True
        return 0.0

    def _moved(self, step: np.ndarray) -> np.ndarray:
        values = self.values + step
        if self.sample.lines.known:
            held = np.flatnonzero(self.fixed.repeat(2))
            values[held] = self.values[held]
            least = np.maximum(values[self.first :] * self.signs, FAINT) * self.signs
            values[self.first :] = np.where(self.kept, least, values[self.first :])
        stepping.separate(self.lines, values, self.sample.lines.limits)
        effects = values[self.first :]
        effects *= (effects * self.signs > _DEAD) | (self.signs == 0)
        return values

    def tuned(self) -> Genome:
        """The genome with the present values. It is tidy unless an effect has gone to zero."""
        genome, count = self.genome, 2 * len(self.lines)
        ends, effects = genome.ends.copy(), np.zeros_like(genome.effects)
        ends.reshape(-1)[:count] = self.values[:count]
        effects[*self.terms.T] = self.values[self.first :]
        return Genome(genome.cuts, ends, genome.rules, effects, self.values[count : self.first])
