"""How good a front is. A front is an array with a row a point and every column minimised."""

import moocore
import numpy as np
from numpy.typing import ArrayLike


def coverage(covering: ArrayLike, covered: ArrayLike) -> float:
    """The share of the points of `covered` that some point of `covering` dominates."""
    ours = np.asarray(covering, float)[:, None, :]
    theirs = np.asarray(covered, float)[None, :, :]
    dominates = (ours <= theirs).all(axis=2) & (ours < theirs).any(axis=2)
    return float(dominates.any(axis=0).mean())


def hypervolume(front: ArrayLike, reference: ArrayLike) -> float:
    """The share of the box from the origin to `reference` that the front dominates."""
    corner = np.asarray(reference, float)
    if not (corner > 0).all():
        return 0.0
    return float(moocore.hypervolume(np.asarray(front, float) / corner, ref=np.ones(len(corner))))


def non_dominated(points: ArrayLike) -> np.ndarray:
    """The distinct points that no other dominates, in order of the first column."""
    return np.unique(moocore.filter_dominated(np.asarray(points, float)), axis=0)


def representatives(errors: ArrayLike, sizes: ArrayLike) -> dict[str, int]:
    """The positions of a front's most accurate, median and most interpretable members."""
    errors, sizes = np.asarray(errors, float), np.asarray(sizes, float)
    by_error = np.lexsort((sizes, errors))
    return {
        "most accurate": int(by_error[0]),
        "median": int(by_error[(len(by_error) - 1) // 2]),
        "most interpretable": int(np.lexsort((errors, sizes))[0]),
    }
