"""What the walk asks of a format. An expression is text, and a step is a named expression."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.kit import quoted, size_text
from fuzzylab_plugins.export.system import decision_text

# How a text is compared: as it is, without outer spaces, or also in lower case.
type Form = Literal["exact", "trimmed", "lowered"]
type Cases = Sequence[tuple[str, str]]


class Step(NamedTuple):
    """`note` is printable, on one line, and holds a user's words only within quotes."""

    name: str
    expression: str
    note: str = ""


class Dialect(ABC):
    """All formats share +, -, *, / and the comparisons <, <=, > and >=."""

    def __init__(self, model: fl.FuzzyModel) -> None:
        self.model = model
        self.steps: list[Step] = []

    def define(self, name: str, expression: str, note: str = "") -> str:
        """Add a step, and give the expression that refers to it."""
        self.steps.append(Step(name, expression, note))
        return name

    def number(self, value: float) -> str:
        return repr(float(value))

    def as_float(self, expression: str) -> str:
        """For an expression made of literals alone."""
        return expression

    def call(self, function: str, *arguments: str) -> str:
        """One of abs, exp, log, min and max. The last two get at least two arguments."""
        return f"{function}({', '.join(arguments)})"

    @abstractmethod
    def cases(self, cases: Cases, otherwise: str) -> str:
        """The value of the first test that holds. Later ones must not be evaluated."""

    @abstractmethod
    def among(self, value: str, numbers: Sequence[float]) -> str:
        """The test whether a value is one of the numbers."""

    @abstractmethod
    def read_number(self, column: str, marks: Sequence[str]) -> str:
        """A numeric input; or a gap, as which the texts `marks` count too."""

    @abstractmethod
    def is_gap(self, value: str) -> str:
        """The test for a gap in what `read_number` gave."""

    @abstractmethod
    def read_text(self, column: str) -> str:
        """A categorical input as text, which is empty for a gap."""

    @abstractmethod
    def look_up(self, text: str, form: Form, codes: Mapping[str, int], otherwise: str) -> str:
        """The code of a text."""

    @abstractmethod
    def label(self, position: str) -> str:
        """The class at a position, counted from 0."""


def heading(model: fl.FuzzyModel) -> list[str]:
    """What the user of any export must know, a line each."""
    lines = [f"Made by fuzzylab: {size_text(model)}."]
    if model.schema.classes:
        lines.append(f"Each class has a probability. {decision_text(model)}")
    if model.interval:
        lines.append(f"The interval from low to high has the level {model.interval.level!r}.")
    return lines


def of_one_type(labels: Sequence[Any]) -> Sequence[Any]:
    """For a column with a type: labels of several types, or too large for 64 bits, become text."""
    is_plain = {*map(type, labels)} in ({bool}, {int}, {float}, {int, float})
    return labels if is_plain and max(map(abs, labels)) < 2**63 else [*map(str, labels)]


def distinct(names: Iterable[str], longest: int = 250) -> list[str]:
    """Names that differ in more than letter case, cut to about `longest` bytes."""
    chosen: dict[str, str] = {}
    for name in names:
        stem = name = name.encode(errors="replace")[:longest].decode(errors="ignore")
        count = 1
        while name.lower() in chosen:
            count += 1
            name = f"{stem}_{count}"
        chosen[name.lower()] = name
    return [*chosen.values()]


def without_nul(text: str, format: str) -> str:
    if "\0" in text:
        raise ModelError(f"{format} cannot hold {quoted(text)}, which has a NUL character.")
    return text
