"""A fit, linearised once: for its optimism, and for all edits that are tried on it."""

from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import blas, lapack

from fuzzylab_plugins.compact.fitting import Fit
from fuzzylab_plugins.compact.genome import Genome

_DAMPING = 0.03  # keeps the ramps where the linear form holds
_MOST_LEVERAGE = 0.6  # past it, that form says little of what leaving the row out would do
_PER_LEVERAGE = 10.0  # so the rest is charged: a row that is fitted exactly has no residual to tell


class Survey:
    """It takes over the fit's Jacobian, so the fit cannot be tuned further.

    Attributes:
        inverse: of the Cholesky factor of the normal equations.
        basis: the Jacobian's lines, made orthonormal by `inverse`.
        residual: what one more step would leave.
        optimism: the deviance that leaving out each row in turn would add.
        tried: the edits that have been proposed.
    """

    def __init__(self, fit: Fit, genome: Genome) -> None:
        self.fit, self.genome, self.tried = fit, genome, set[object]()
        fit.linearise()
        fit.frozen[:] = fit.fixed
        step, factor, _ = fit.solve(_DAMPING, rounds=1)
        lines = fit.jacobian[:-1]
        self.inverse = lapack.dtrtri(factor, lower=True)[0] * _lower_triangle(len(step))
        self.residual = fit.residual - step.astype(np.float32) @ lines
        self.basis = blas.strmm(
            1.0, self.inverse, lines.T, side=1, lower=1, trans_a=1, overwrite_b=1
        ).T
        leverage = np.einsum("ai,ai->i", self.basis, self.basis) / fit.sample.trials
        left_out = self.residual / (1 - np.minimum(leverage, _MOST_LEVERAGE))
        excess = (left_out - self.residual) @ (left_out + self.residual)
        beyond = float(np.maximum(leverage - _MOST_LEVERAGE, 0).sum())
        self.optimism = fit.sample.loss.as_deviance(float(excess)) + _PER_LEVERAGE * beyond

    @cached_property
    def scalings(self) -> np.ndarray:
        """For each rule, in the coordinates of `basis`: the share by which its effects grow."""
        fit, effects = self.fit, self.genome.effects
        along = np.zeros((len(effects), len(fit.values)))
        shares = effects / (effects**2).sum(axis=1, keepdims=True)
        along[fit.terms[:, 0], np.arange(fit.first, len(fit.values))] = shares[*fit.terms.T]
        return along @ self.inverse.T

    @cached_property
    def uses(self) -> np.ndarray:
        """What dropping each rule would cost, if only the other effects adapted."""
        fit, first = self.fit, 2 * len(self.fit.lines)
        products = fit.products[first:-1, first:-1].astype(float)
        products.flat[:: len(products) + 1] += fit.sample.loss.ridge + 1e-5 * products.diagonal()
        variances = np.linalg.inv(products).diagonal()[fit.first - first :]
        return np.bincount(fit.terms[:, 0], fit.values[fit.first :] ** 2 / variances)


@lru_cache(64)
def _lower_triangle(size: int) -> np.ndarray:
    return np.tri(size, dtype=bool)
