"""What a model remembers of its training table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fuzzylab.common.reading import Reading
from fuzzylab.common.tasks import CLASSIFICATION, REGRESSION

UNSEEN = -1.0  # the code of a category that training did not have


def read_only(array: np.ndarray) -> np.ndarray:
    """A view that cannot be written. Kernels then see one array type, and compile once."""
    view = array.view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True)
class Column:
    """A column's training range and the value that fills its gaps.

    A categorical column is coded by position in `categories`; `fill` is then a code.
    An input's categories are text. A target's are the class labels, as they were given.
    Values are clipped to the range, unless it is `open_ended`: a guess, made without a table.
    """

    name: str
    low: float
    high: float
    fill: float
    categories: tuple[Any, ...] = ()
    open_ended: bool = False
    had_gaps: bool = False

    @classmethod
    def of_categories(cls, name: str, categories: tuple[Any, ...], fill: int = 0) -> Column:
        return cls(name, 0.0, len(categories) - 1.0, float(fill), categories)

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def limits(self) -> tuple[float, float]:
        """What values are clipped to."""
        if self.open_ended:
            return -np.inf, np.inf
        return UNSEEN if self.categories else self.low, self.high

    def extends(self, other: Column) -> bool:
        """Whether it is the other column, but for a range that may be wider."""
        low, high = min(self.low, other.low), max(self.high, other.high)
        return self == replace(other, low=low, high=high)

    def read(self, values: np.ndarray) -> np.ndarray:
        """The values as rules see them: clipped, and with gaps filled."""
        return np.where(np.isnan(values), self.fill, values.clip(*self.limits))


@dataclass(frozen=True)
class Schema:
    """The usable inputs and the targets. `names` has every column of X, in order."""

    names: tuple[str, ...]
    inputs: tuple[Column, ...]
    outputs: tuple[Column, ...]
    reading: Reading = field(default_factory=Reading)

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.outputs[0].categories

    @property
    def task(self) -> str:
        return CLASSIFICATION if self.classes else REGRESSION

    @property
    def n_scores(self) -> int:
        """The length of a consequent: a number an output, or a share a class."""
        return len(self.classes) or len(self.outputs)

    @cached_property
    def variables(self) -> tuple[Column, ...]:
        """What can have a partition: the inputs, then the numeric outputs."""
        return self.inputs if self.classes else self.inputs + self.outputs

    @cached_property
    def index(self) -> dict[str, int]:
        """Each variable's position, by name."""
        return {column.name: position for position, column in enumerate(self.variables)}

    @cached_property
    def bounds(self) -> np.ndarray:
        """For kernels, a row a variable: low, high, fill, number of categories."""
        rows = [(v.low, v.high, v.fill, len(v.categories)) for v in self.variables]
        return np.array(rows, dtype=float).reshape(-1, 4)

    def with_only(self, inputs: Iterable[str]) -> Schema:
        """Of any other input, nothing but its name is left."""
        kept = tuple(self[name] for name in inputs)
        names = {column.name for column in kept + self.outputs}
        units = tuple(pair for pair in self.reading.units if pair[0] in names)
        return Schema(self.names, kept, self.outputs, self.reading._replace(units=units))

    def __getitem__(self, name: str) -> Column:
        return self.variables[self.index[name]]
