"""A strong partition of one numeric column."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzylab.common.limits import MAX_LABELS
from fuzzylab.data.schema import read_only
from fuzzylab.errors import ModelError
from fuzzylab.model.phrases import VALUE

_WORDS = (
    ("any",),
    ("low", "high"),
    ("low", "medium", "high"),
    ("very low", "low", "high", "very high"),
    ("very low", "low", "medium", "high", "very high"),
    ("lowest", "very low", "low", "high", "very high", "highest"),
    ("lowest", "very low", "low", "medium", "high", "very high", "highest"),
)


def default_names(n_labels: int) -> tuple[str, ...]:
    if n_labels <= len(_WORDS):
        return _WORDS[n_labels - 1]
    return tuple(f"level {label + 1}" for label in range(n_labels))


@dataclass(frozen=True, eq=False, init=False)
class Partition:
    """Labels whose memberships add up to 1 everywhere.

    A label is 1 on its core, and falls linearly to the next core. The outer labels never end.

    Args:
        cores: (left, right) a label, or one peak a label, rising, in the data's units.
        names: a word a label; "low", "medium", "high" and the like by default.
    """

    cores: np.ndarray
    names: tuple[str, ...]

    def __init__(self, cores: Any, names: Sequence[str] | None = None) -> None:
        try:
            array = np.array(cores, dtype=float)
        except (TypeError, ValueError, OverflowError) as error:
            raise ModelError(f"A partition's cores must be numbers: {error}") from error
        if array.ndim == 1:
            array = np.column_stack([array, array])
        if array.shape[1:] != (2,) or not 0 < len(array) <= MAX_LABELS:
            raise ModelError(f"A partition needs 1 to {MAX_LABELS} peaks or (left, right) pairs.")
        left, right = array.T
        if not (np.isfinite(array).all() and (left <= right).all() and all(right[:-1] < left[1:])):
            raise ModelError(f"Cores must be finite, rising and apart, not {array.tolist()}.")
        words = default_names(len(array)) if names is None else tuple(names)
        if not all(isinstance(word, str) and word for word in words) or not (
            len(set(words)) == len(words) == len(array)
        ):
            raise ModelError(f"{len(array)} labels need as many distinct names, not {words}.")
        object.__setattr__(self, "cores", read_only(array))
        object.__setattr__(self, "names", words)

    def __len__(self) -> int:
        return len(self.cores)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partition)
            and self.names == other.names
            and np.array_equal(self.cores, other.cores)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition, (self.cores, self.names)

    @property
    def is_by_value(self) -> bool:
        """Whether it has two peaks, each named after its value."""
        if len(self) != 2 or not all(map(VALUE.fullmatch, self.names)):
            return False
        values = np.array([[float(name)] for name in self.names])
        return bool(abs(self.cores - values).max() <= np.ptp(self.cores) / 100)

    def position(self, values: Any) -> np.ndarray:
        """Each value counted in labels: 1.25 is a quarter of the way from label 1 to label 2."""
        return np.interp(values, self.cores.ravel(), np.arange(len(self)).repeat(2))

    def memberships(self, values: Any) -> np.ndarray:
        """Values x labels."""
        return np.maximum(0, 1 - np.abs(self.position(values)[..., None] - np.arange(len(self))))

    def corners(self, first: int, last: int) -> tuple[float, float, float, float]:
        """The trapezoid (a, b, c, d) of the labels `first` to `last`; an open end is infinite."""
        edges = [-np.inf, -np.inf, *self.cores.ravel().tolist()[1:-1], np.inf, np.inf]
        return edges[2 * first], edges[2 * first + 1], edges[2 * last + 2], edges[2 * last + 3]
