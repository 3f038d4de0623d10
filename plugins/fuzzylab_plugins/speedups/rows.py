"""How many rows to take, and drawing them at random."""

from numbers import Integral, Real

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError

REFRESH_ROWS = 20_000
_SMALL_TABLE = 750  # up to here a sample saves less time than its refreshes take
_DEFAULT_SHARE, _FEWEST_BY_DEFAULT, _MOST_BY_DEFAULT = 0.05, 300, 4_000
_FEWEST_OF_A_CLASS = 20


def row_count(name: str, size: float | None, n_rows: int) -> int:
    """The rows that a setting asks for: a whole number is a count, and a fraction a share."""
    if size is None:
        wanted = min(max(round(n_rows * _DEFAULT_SHARE), _FEWEST_BY_DEFAULT), _MOST_BY_DEFAULT)
        return n_rows if n_rows <= _SMALL_TABLE else wanted
    if isinstance(size, Real) and not isinstance(size, bool):
        if isinstance(size, Integral) and size >= 1:
            return min(int(size), n_rows)
        if 0 < size <= 1:
            return max(round(n_rows * size), 1)
    raise SettingError(
        f"{name} must be a whole number of rows from 1, or a share above 0 and up to 1.0, "
        f"not {size!r:.40}."
    )


class RandomRows:
    """Draws rows without replacement, in a time that does not grow with the table."""

    def __init__(self, data: fl.Dataset, rng: np.random.Generator) -> None:
        self.n_rows, self.rng = data.n_rows, rng
        members = (np.flatnonzero(data.y == code) for code in range(len(data.schema.classes)))
        self.classes = [rows for rows in members if len(rows)]

    def draw(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """About `count` rows in the table's order, and how many rows each stands for.

        Each class is drawn on its own, so that a rare one is never missed.
        """
        if not self.classes:
            rows = np.sort(self._positions(self.n_rows, count))
            return rows, np.full(len(rows), self.n_rows / len(rows))
        drawn, stands_for = [], []
        for members in self.classes:
            quota = max(round(count * len(members) / self.n_rows), _FEWEST_OF_A_CLASS)
            drawn.append(members[self._positions(len(members), quota)])
            stands_for += [len(members) / len(drawn[-1])] * len(drawn[-1])
        rows, order = np.unique(np.concatenate(drawn), return_index=True)
        return rows, np.array(stands_for)[order]

    def _positions(self, total: int, count: int) -> np.ndarray:
        if count >= total:
            return np.arange(total)
        return self.rng.choice(total, count, replace=False, shuffle=False)
