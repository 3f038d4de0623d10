"""The start that makes each class's mean chance its rate."""

import numpy as np

_MOST_STEPS = 30
_CLOSE = 1e-6  # of a class's rate


def softmax(scores: np.ndarray) -> np.ndarray:
    """Classes x rows."""
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


def offsets(chances: np.ndarray, weights: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """What to add to each class's score, by Newton's method. The commonest class keeps its own."""
    shares, shifts = weights / weights.sum(dtype=float), np.zeros(len(rates))
    moves = (np.arange(len(rates)) != rates.argmax()) & (rates > 0)
    for _ in range(_MOST_STEPS):
        means = chances @ shares
        if (abs(means - rates) <= _CLOSE * rates)[moves].all():
            break
        own = chances[moves]
        curvature = np.diag(means[moves] * (1 + 1e-9) + 1e-300) - (own * shares) @ own.T
        step = np.zeros(len(rates))
        step[moves] = np.linalg.solve(curvature, (rates - means)[moves])
        step /= max(1.0, abs(step).max())
        shifts += step
        chances = chances * np.exp(step)[:, None]
        chances /= chances.sum(axis=0)
    return shifts
