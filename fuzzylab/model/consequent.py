"""The base of every kind of consequent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.model.domain import Domain
from fuzzylab.model.worded import Worded

type Inputs = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Consequent(Worded):
    """What a rule says of one output. A kind is a frozen dataclass with a `form` and a `value`.

    Attributes:
        categorical: whether it is for classes, and so gives a number for each.
        is_effect: whether it is for rules that add up; None for rules of any combination.
    """

    categorical: ClassVar[bool] = False
    is_effect: ClassVar[bool | None] = None

    def value(self, inputs: Inputs, domain: Domain) -> Any:
        """A number, or one a row; for classes, classes x rows, where 1 may stand for the rows.

        `inputs` has each of `self.inputs` as a condition would get it.
        """
        raise NotImplementedError("it has no method `value`")

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that it reads: by default, its fields that hold text."""
        return tuple(value for value in self.parameters.values() if isinstance(value, str))

    def named(self) -> list[int]:
        """The positions of the classes that it speaks for, if it does not speak for all."""
        return []

    @classmethod
    def classes_in(cls, phrase: str) -> list[str]:
        """The classes that its words name, for a model that is written without a table."""
        return []

    def stored(self) -> tuple[tuple[Any, ...], int | None]:
        """Its entries in a rule's `consequent`, and in its `labels`."""
        return (self,), None

    def slopes(self, inputs: Inputs, domain: Domain) -> list[Any]:
        """For a refit: how `value` changes, on each row, with each of the steps of `moved`."""
        raise ModelError(f"A consequent of the kind {type(self).__name__} cannot be refitted.")

    def moved(self, steps: np.ndarray, domain: Domain) -> Self | Consequent:
        raise NotImplementedError("it has `slopes`, but no method `moved`")
