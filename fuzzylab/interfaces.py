"""What each kind of component must do.

A component is a function, or a class that is built once a run. After the arguments shown here,
its parameters are filled by name. These come from the run:

- `data`: the training `Dataset`;
- `rng`: the run's `numpy.random.Generator`, for whatever is not called by `evaluate`;
- `seed`: a whole number, for a learner that draws numbers and must still be pure;
- `encoding`: the run's encoding;
- `max_rules`: the user's limit, or None;
- `evaluator`: the run's `Evaluator`, for the `estimate` and the `loop` alone.

Every other parameter is a setting, which users pass by its name. Where a setting is given a
`FuzzyModel`, the run starts from that model, and `data` is the table as the model reads it.

A part that is an object may also have the methods of `Stateful`. A part that cannot work beside
another says so in its attribute `refuses`, as `{"sampler": "the reason"}`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

lazy import numpy as np

from fuzzylab.errors import TooManyRules as TooManyRules
lazy from fuzzylab.data.dataset import Dataset
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.search.candidate import Candidate
lazy from fuzzylab.search.evaluator import Evaluator
lazy from fuzzylab.search.front import Front
lazy from fuzzylab.search.individual import Individual
lazy from fuzzylab.search.loop import Search


class RuleBase(Protocol):
    """Rules in whatever form is quickest to score. A `FuzzyModel` serves in its place.

    It may also have `n_conditions`, `n_variables`, `n_labels` and `firing(data)`. Without them,
    an objective that asks for one makes the model be built.
    """

    @property
    def n_rules(self) -> int: ...

    def outputs(self, data: Dataset) -> np.ndarray:
        """Outputs x rows in the data's units, or class probabilities x rows."""

    def to_model(self) -> FuzzyModel: ...


class RuleSubset(RuleBase, Protocol):
    """A rule base that has some rules of one model, unchanged, so indices study that model once.

    Attributes:
        whole: that model, as one candidate that all its subsets share; None if the rules changed.
        kept: the rules' positions in it.
    """

    whole: Candidate | None
    kept: np.ndarray


class Encoding(Protocol):
    """What a genome is. It may be any object; one with a `copy()` of its own is cloned by that."""

    def population(self, n: int) -> Sequence[Any]:
        """The genomes of a first population."""

    def decode(self, genome: Any) -> Any:
        """A `Grid` for the rule learner; or, in an algorithm without one, a `RuleBase`."""

    def is_valid(self, genome: Any) -> bool: ...


class BatchEncoding(Encoding, Protocol):
    """An encoding without a rule learner, whose genomes are too quick to handle one by one.

    If each objective has the method `many(batch, data)`, which gives its value for every genome,
    a generation is scored in one call. A crossover may likewise have `many(genomes)`, which gives
    the children of the first two genomes, then of the next two, and leaves them as they are.
    Whatever a user registers in the toolbox is still called for one individual at a time.
    """

    def decode_many(self, genomes: Sequence[Any]) -> Any:
        """The `batch`: any object whose `n_rules` is an array with a count for each genome."""


class RuleLearner(Protocol):
    """Rules for these partitions. It is pure, and may run on several threads at once.

    It may raise `TooManyRules` as soon as it knows that it will pass `max_rules`.
    """

    def __call__(self, data: Dataset, grid: Any, /) -> RuleBase | FuzzyModel: ...


class Operator(Protocol):
    """As in DEAP, but the arguments are left as they are.

    - `mate(first, second)` returns two individuals.
    - `mutate(individual)` returns a tuple of one.
    - `tune(child, parent)` returns the tuned child, or the parent to refuse it. The toolbox
      applies it after `mate` and after `mutate`.
    - `select(individuals, k)` returns exactly k survivors, best first.
    - `parents(population, k)` returns k individuals to vary, with repeats.
    """

    def __call__(self, *arguments: Any) -> Any: ...


class Loop(Protocol):
    """The generational scheme: a generator of populations, each a list of scored individuals.

    It gets the first population, scored but in no order, and yields that as generation 0. During
    each `yield` the run logs, calls back, tells the parts and may move to new rows; it never
    reorders the list. The run ends at a `yield`, or when the loop returns, and the front comes from
    the last population that was yielded.
    """

    def __call__(
        self, population: list[Individual], search: Search, /
    ) -> Iterator[Sequence[Individual]]: ...


class Objective(Protocol):
    """A finite number, minimised unless the objective's `maximize` is true.

    As an algorithm's `estimate`, it gives the error to expect on unseen rows, and must also take
    the model that has no rules, whose `genome` is None.
    """

    def __call__(self, candidate: Candidate, /) -> float: ...


class RelevanceMeasure(Protocol):
    """A value for each column of P, the firing matrix with rows that add up to 1.

    It also gets `model=` if it has a parameter of that name. Its attribute `leading(P, y, count)`,
    if it has one, cuts large models: P is sparse, and only the `count` best need their true order.
    """

    def __call__(self, P: np.ndarray, y: np.ndarray, /) -> np.ndarray: ...


class Sampler(Protocol):
    """The rows to score on until the next refresh: (rows, weights or None), or None for all."""

    def __call__(
        self, population: Sequence[Individual], evaluator: Evaluator, /
    ) -> tuple[np.ndarray, np.ndarray | None] | None: ...


class RuleSelector(Protocol):
    """A front of subsets of the model's rules."""

    def __call__(self, model: FuzzyModel, data: Dataset, /) -> Front: ...


class Tuner(Protocol):
    """A model of the same columns that fits the rows better."""

    def __call__(self, model: FuzzyModel, data: Dataset, /) -> FuzzyModel: ...


class Exporter(Protocol):
    """The model in another format: text, or the bytes of a binary file."""

    def __call__(self, model: FuzzyModel, /) -> str | bytes: ...


class TNorm(Protocol):
    """Two arrays of degrees, joined element by element.

    It is commutative, associative and monotone, and 1 is neutral. The other parts of a model are
    subclasses of `fuzzylab.Condition`, `fuzzylab.Consequent` and `fuzzylab.Combination`.
    """

    def __call__(self, a: np.ndarray, b: np.ndarray, /) -> np.ndarray: ...


class Stateful(Protocol):
    """Moments of a run. A part defines those that it needs."""

    def observe(self, population: Sequence[Individual]) -> None:
        """Before each generation's variation."""

    def refresh(self, population: Sequence[Individual], evaluator: Evaluator) -> bool:
        """Every `refresh_period` generations. True if scores given earlier no longer hold."""

    def finish(
        self, individuals: Sequence[Individual], evaluator: Evaluator
    ) -> Sequence[Individual]:
        """The individuals to draw the front from. Those without a fitness are scored again."""

    def statistics(self) -> dict[str, float]:
        """Columns for this generation's line in the logbook."""
