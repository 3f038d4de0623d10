"""An objective and a relevance measure."""

import numpy as np

import fuzzylab as fl


def tail_error(candidate: fl.Candidate, *, quantile: float = 0.95) -> float:
    """The absolute error that all but the worst rows stay under."""
    return float(np.quantile(np.abs(candidate.outputs - candidate.data.targets), quantile))


def support(P: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each rule's mean share of the firing."""
    return P.mean(axis=0)
