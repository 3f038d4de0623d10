"""Least-squares consequents for a subset of rules."""

import numpy as np
from scipy import linalg, sparse

import fuzzylab as fl
from fuzzylab.kit import UNDERFLOW, PackedRules

# A pull towards the old consequent, in rows. It holds a rule that the data say little about.
_PULL = 0.01


def refitted(rules: PackedRules, firing: sparse.csc_array, data: fl.Dataset) -> np.ndarray:
    """The consequents (rules x outputs) of least weighted squared error. ELSE stays as it is."""
    if not len(rules.weights):
        return rules.consequents
    totals = firing @ rules.weights
    roots = np.sqrt(data.weights)
    covered = totals > UNDERFLOW
    scales = np.divide(roots, totals + rules.else_weight, out=np.zeros(len(roots)), where=covered)
    P = firing.copy()
    P.data *= scales[P.indices] * rules.weights.repeat(np.diff(P.indptr))
    residuals = (data.targets.T - rules.default) * roots[:, None]
    residuals -= P @ (rules.consequents - rules.default)
    if P.shape[0] * P.shape[1] < min(20 * P.nnz, 4e6):
        P = P.toarray()  # BLAS beats a sparse product
    products = P.T @ P + _PULL * np.eye(P.shape[1])
    factor = linalg.cho_factor(products, check_finite=False)
    return rules.consequents + linalg.cho_solve(factor, P.T @ residuals, check_finite=False)
