"""Arrays along the rows: float32, with the rows last, so that the kernels' loops vectorise."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

SUMS = {"reassoc", "contract", "nsz", "arcp"}  # the fastmath flags that keep NaN and infinity
ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-6)
LANES = 32  # rows are padded to a multiple, so that vector loops have no remainder
MOST_MIXED = 8  # poles in one rule
SPARE_LINES = 32  # of the Jacobian, for the residual and the candidates of a move


class Workspace(NamedTuple):
    """What the kernels fill for one genome.

    Attributes:
        degrees, firing: the rising side of each cut, and the firing of each rule.
        slopes: how the fit moves with the mass that fires for each pole.
        lines: the residual, and then scratch space.
        owners: the rule and pole of each line of the Jacobian that belongs to a mass.
    """

    degrees: np.ndarray
    firing: np.ndarray
    slopes: np.ndarray
    lines: np.ndarray
    owners: np.ndarray
    jacobian: np.ndarray


def workspace(n_cuts: int, n_rules: int, n_poles: int, n_rows: int) -> Workspace:
    """Empty arrays, cut from one block that starts on a cache line."""
    n_lines = 2 * n_cuts + n_rules * min(n_poles, MOST_MIXED) + SPARE_LINES
    a, b, c, d, e = accumulate((n_cuts, n_rules, n_poles, 5, n_lines))
    flat = np.empty(e * n_rows + 16, np.float32)
    skip = -(flat.ctypes.data // 4) % 16
    block = flat[skip : skip + e * n_rows].reshape(e, n_rows)
    owners = np.empty((n_lines, 2), np.int64)
    return Workspace(block[:a], block[a:b], block[b:c], block[c:d], owners, block[d:])
