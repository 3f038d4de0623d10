"""The deviance of scores, lanes x rows, and its local form as least squares.

`measure` gives the deviance, and what `linearised` needs of the scores. That gives `directions`,
lanes x rows, and a residual a row, such that a small change of the scores changes the deviance as
it would Σ (residual - directions · change)².
"""

from math import asinh, exp, log
from typing import Any

import numpy as np

_EXACT = 1e-7  # of the variance: float32 cannot tell smaller errors apart
_SURE = 1e-6
_HOPELESS = 80  # log odds against a row's class; float32 holds their exponential


class Squares:
    """N log(MSE) of scores that are clipped to the targets' ranges.

    With several outputs a row stands for one of them, which `lanes` marks. Each line of `factors`
    adds as many lanes again, whose scores are multiplied by it.
    """

    def __init__(
        self, targets: np.ndarray, weights: np.ndarray, lanes: np.ndarray, ranges: np.ndarray,
        factors: np.ndarray,
    ) -> None:  # fmt: skip
        self.lanes = np.concatenate([lanes, *(factors[:, None] * lanes)])
        self.targets = (targets * lanes).sum(axis=0)
        self.low, self.high = ranges.T.astype(np.float32) @ lanes
        self.roots, self.n_rows = np.sqrt(weights), float(weights.sum())
        self.least = max(_EXACT, len(weights) ** -3.0)  # a few rows cannot vouch for less
        self.ridge = 1.0  # on effects in standard deviations
        self.start = (lanes * targets) @ weights / (lanes @ weights)

    def measure(self, scores: np.ndarray) -> tuple[float, Any]:
        mixed = scores[0] if len(scores) == 1 else np.einsum("ki,ki->i", scores, self.lanes)
        clipped = np.minimum(np.maximum(mixed, self.low), self.high)
        errors = (self.targets - clipped) * self.roots
        variance = float(errors @ errors) / self.n_rows + self.least
        return self.n_rows * log(variance), (mixed, clipped, errors, variance**-0.5)

    def linearised(self, state: Any) -> tuple[np.ndarray, np.ndarray]:
        mixed, clipped, errors, precision = state
        slopes = np.where(mixed == clipped, self.roots * precision, 0)
        return slopes[None] if len(self.lanes) == 1 else self.lanes * slopes, errors * precision

    def evidence(self, deviance: float) -> float:
        """The rows that still count, when a fit has this deviance. A sure class hardly does."""
        return self.n_rows

    def damped(self, step: float) -> float:
        """The change of an effect to try, where the local form asks for this step."""
        return step

    def as_deviance(self, squares: float) -> float:
        """What so much more of the squared residuals would add."""
        return self.n_rows * log(1 + squares / self.n_rows)

    def mean_error(self, deviance: float) -> float:
        return exp(min(deviance / self.n_rows, 50))


class _LogLoss:
    def __init__(self, targets: np.ndarray, weights: np.ndarray) -> None:
        self.targets, self.weights, self.n_rows = targets, weights, float(weights.sum())
        self.ridge = 0.25  # on effects in log odds
        self.rates = (targets @ weights / self.n_rows).astype(float).clip(1e-9, 1 - 1e-9)

    def evidence(self, deviance: float) -> float:
        return min(self.n_rows, 2 * deviance)

    def damped(self, step: float) -> float:
        return asinh(step)  # for a rare class, the step is the factor and not its logarithm

    def as_deviance(self, squares: float) -> float:
        return squares

    def mean_error(self, deviance: float) -> float:
        return min(deviance / (2 * self.n_rows), 1e6)


class Logistic(_LogLoss):
    """Two classes: the one lane is the log odds of the rarer."""

    def __init__(self, targets: np.ndarray, weights: np.ndarray) -> None:
        super().__init__(targets, weights)
        self.signs, self.start = 2 * targets[0] - 1, np.log(self.rates / (1 - self.rates))

    def measure(self, scores: np.ndarray) -> tuple[float, Any]:
        against = np.exp((scores[0] * -self.signs).clip(-30, _HOPELESS))
        return 2 * float(self.weights @ np.log(1 + against)), against

    def linearised(self, against: Any) -> tuple[np.ndarray, np.ndarray]:
        hit = 1 / (1 + against)
        missed = self.weights * against * hit
        roots = np.sqrt(missed * (hit + _SURE))
        return roots[None], self.signs * missed / roots


class Softmax(_LogLoss):
    """More classes. To save work, a row has one direction: its class against its rivals."""

    def __init__(self, targets: np.ndarray, weights: np.ndarray) -> None:
        super().__init__(targets, weights)
        self.start = np.log(self.rates)
        self.own = targets.argmax(axis=0) * len(weights) + np.arange(len(weights))

    def measure(self, scores: np.ndarray) -> tuple[float, Any]:
        rivals = scores - scores.take(self.own)
        np.exp(rivals.clip(-30, _HOPELESS, out=rivals), out=rivals)
        rivals.put(self.own, 0)
        against = rivals.sum(axis=0)
        return 2 * float(self.weights @ np.log(1 + against)), (rivals, against)

    def linearised(self, state: Any) -> tuple[np.ndarray, np.ndarray]:
        shares, against = state[0] / state[1], state[1]
        missed = against / (1 + against)
        # Several rivals also curve the loss among themselves, and this stands in for that.
        spread = 1 - np.einsum("ki,ki->i", shares, shares)
        roots = np.sqrt(self.weights * missed * (1 - missed + missed * spread + 10 * _SURE))
        shares *= -roots
        shares.put(self.own, roots)
        return shares, self.weights * missed / roots

    def curvatures(self, state: Any, moves: np.ndarray | None = None) -> np.ndarray:
        """The true curvature in each row, along each line of `moves`, or else along each lane.

        The directions miss nearly all of it for a class that is expected in rows of other classes.
        """
        chances = state[0].copy()
        chances.put(self.own, 1)
        chances /= 1 + state[1]
        if moves is None:
            return self.weights * chances * (1 - chances)
        moves = moves.astype(np.float32)
        return self.weights * (moves**2 @ chances - (moves @ chances) ** 2)


type Loss = Squares | Logistic | Softmax
