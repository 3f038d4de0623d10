"""What every threshold on one class's chance would catch, and how true the chances are."""

from typing import NamedTuple

import numpy as np

_Z = 1.96  # of a 95% interval


class Sweep(NamedTuple):
    """As the threshold falls past each distinct chance: the rows rightly and wrongly caught."""

    hits: np.ndarray
    false_alarms: np.ndarray

    @classmethod
    def of(cls, chances: np.ndarray, is_actual: np.ndarray) -> Sweep:
        order = np.argsort(-chances)
        ends = np.append(np.flatnonzero(np.diff(chances[order])), len(order) - 1)
        hits = is_actual[order].cumsum()[ends]
        return cls(hits, ends + 1 - hits)

    @property
    def recall(self) -> np.ndarray:
        return self.hits / self.hits[-1]

    @property
    def precision(self) -> np.ndarray:
        return self.hits / (self.hits + self.false_alarms)

    @property
    def roc(self) -> tuple[np.ndarray, np.ndarray]:
        """The rate of false alarms and the recall, from (0, 0)."""
        return np.append(0, self.false_alarms / self.false_alarms[-1]), np.append(0, self.recall)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(*self.roc[::-1]))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def sweeps(chances: np.ndarray, actual: np.ndarray) -> dict[int, Sweep]:
    """From classes x rows: each class against the rest, if the rows hold both."""
    present = np.unique(actual).tolist()
    return {code: Sweep.of(chances[code], actual == code) for code in present if present[1:]}


def mean_auc(chances: np.ndarray, actual: np.ndarray) -> float:
    """Over the classes that occur; NaN if only one does."""
    areas = [sweep.auc for sweep in sweeps(chances, actual).values()]
    return float(np.mean(areas)) if areas else np.nan


def calibration(chances: np.ndarray, came_true: np.ndarray, n_groups: int) -> np.ndarray:
    """For groups of like chances: the mean chance, the share come true, and Wilson's interval.

    The groups are of about one size, but equal chances are never parted.
    """
    cuts = np.quantile(chances, np.arange(1, n_groups) / n_groups, method="lower")
    groups = np.unique(np.searchsorted(cuts, chances), return_inverse=True)[1]
    n = np.bincount(groups)
    said, seen = np.bincount(groups, chances) / n, np.bincount(groups, came_true) / n
    centre, reach = seen + _Z**2 / (2 * n), _Z * np.sqrt((seen * (1 - seen) + _Z**2 / (4 * n)) / n)
    low, high = (centre + np.outer((-1, 1), reach)) / (1 + _Z**2 / n)
    return np.array([said, seen, np.minimum(low, seen), np.maximum(high, seen)])
