"""The base of every kind of condition."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from fuzzylab.model.domain import Domain
from fuzzylab.model.worded import Worded

type Corners = tuple[float, float, float, float]

EVERYWHERE: Corners = (-np.inf, -np.inf, np.inf, np.inf)
_STEPS = 401
_FAINT = 0.02


@dataclass(frozen=True)
class Condition(Worded):
    """`column is ...`. A kind is a frozen dataclass with a `form` and a `degree`.

    Attributes:
        categorical: whether it is for categories; None for any column.
        sees_gaps: whether a gap reaches `degree` as NaN.
        clips: whether, in a model written without a table, its input ends at its corners.
    """

    column: str

    categorical: ClassVar[bool | None] = False
    sees_gaps: ClassVar[bool] = False
    clips: ClassVar[bool] = False

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        """How true it is of each value, from 0 to 1; for an interval set, (lower, upper).

        Values are clipped to the column's range, and gaps filled. A category is its position, and
        a new one is -1.
        """
        raise NotImplementedError("it has no method `degree`")

    @classmethod
    def about(cls, domain: Domain, **parameters: Any) -> Self:
        return cls(domain.column.name, **parameters)

    @property
    def is_own_set(self) -> bool:
        """Whether it is a fuzzy set that the reader must learn beside the labels."""
        return self.categorical is False and not self.uses_partition

    def corners(self, domain: Domain) -> Corners:
        """A trapezoid much like it, for indices and ranges. An open end is infinite."""
        if domain.column.categories:
            return EVERYWHERE
        numbers = np.array([v for v in self.parameters.values() if isinstance(v, float)])
        # Its own numbers are places and widths, so these points find it outside the range too.
        near = numbers[:, None, None] + numbers[:, None] * np.linspace(-4, 4, 33)
        x = np.union1d(np.linspace(domain.column.low, domain.column.high, _STEPS), near)
        degrees = self._middle(x, domain)
        support, core = (x[degrees >= level * degrees.max()] for level in (_FAINT, 1 - _FAINT))
        a, b = (-np.inf, -np.inf) if core[0] == x[0] else (support.item(0), core.item(0))
        c, d = (np.inf, np.inf) if core[-1] == x[-1] else (core.item(-1), support.item(-1))
        return a, b, c, d

    def core(self, domain: Domain) -> float:
        """A value of which it is most true."""
        column = domain.column
        if column.categories:
            codes = np.arange(len(column.categories), dtype=float)
            return float(self._middle(codes, domain).argmax())
        return float(np.clip(self.corners(domain)[1:3], column.low, column.high).mean())

    def _middle(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.atleast_2d(self.degree(x, domain)).mean(axis=0))
