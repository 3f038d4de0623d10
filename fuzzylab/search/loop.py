"""What a loop works with: the run's operators, checked, and its budget."""

from collections.abc import Callable, Iterable, Sequence

from deap import base

from fuzzylab.errors import PluginError
from fuzzylab.search import batches
from fuzzylab.search.deap_parts import undecorated
from fuzzylab.search.deap_selection import Selection, by_front
from fuzzylab.search.evaluator import within_limit
from fuzzylab.search.individual import Individual
from fuzzylab.search.provenance import part_names
from fuzzylab.search.run import Run
from fuzzylab.search.toolbox import score_all
from fuzzylab.search.variation import guarded

_CALLS_PAST_THE_BUDGET = 100  # for each member: a generation may score one child at a time


class Search:
    """A loop's second argument. Its operators are the toolbox's, and leave their arguments alone.

    Attributes:
        mate: `mate(first, second)` gives two children, tuned if the algorithm tunes.
        mutate: `mutate(individual)` gives a tuple of one.
        crossover_rate: the chance to cross a pair; 0 without a crossover.
        mutation_rate: the chance to call `mutate` with, so that each mutation has its own rate.
        remaining: the evaluations that are left.
        rescored: whether the population got new scores, on new rows, during the last `yield`.
            Any other score that the loop has kept is then out of date.
        toolbox: for any further function that a user has registered.
    """

    def __init__(self, toolbox: base.Toolbox, remaining: int, size: int) -> None:
        run: Run = toolbox.run
        self.toolbox, self.remaining, self.rescored = toolbox, remaining, False
        self.mate: Callable[[Individual, Individual], Sequence[Individual]]
        self.mutate: Callable[[Individual], Sequence[Individual]]
        self.mate, self.mutate = (self._operator(role) for role in ("mate", "mutate"))
        self.crossover_rate = run.settings.crossover_rate if run.has("mate") else 0.0
        self.mutation_rate = run.mutation_chance if run.varies else 0.0
        self._spare_calls = _CALLS_PAST_THE_BUDGET * size

    def _operator(self, role: str) -> Callable[..., Sequence[Individual]]:
        run, operator = self.toolbox.run, getattr(self.toolbox, role)
        if not run.parts["tune"]:
            return guarded(role, operator, self.toolbox, tuned=run.has("tune"))
        if role in run.replaced:
            return guarded(role, operator, self.toolbox, tuned=False)
        return operator  # guarded when its tuning was added

    def mate_pairs(self, parents: Sequence[Individual]) -> list[Individual]:
        """The children of the first two parents, then of the next two, and so on."""
        if parents and batches.can_mate(self.toolbox):
            return batches.mate(self.toolbox, parents)
        pairs = zip(parents[::2], parents[1::2], strict=True)
        return [child for pair in pairs for child in self.mate(*pair)]

    def score(self, individuals: Iterable[Individual]) -> list[Individual]:
        """Those that the budget still pays for, from the first on, each with its new fitness."""
        if not self.remaining:
            self._spare_calls -= 1
            if self._spare_calls < 0:
                raise PluginError("The loop must yield once search.remaining is 0, but goes on.")
        paid = list(individuals)[: self.remaining]
        try:
            score_all(self.toolbox, paid)
        except (ValueError, LookupError, TypeError, ArithmeticError) as error:
            encoding = self.toolbox.run.evaluator.encoding
            if all(encoding.is_valid(child.genome) for child in paid):
                raise
            names = part_names(self.toolbox.run)
            makers = [name for role in ("mate", "mutate", "tune") for name in names.get(role, ())]
            raise PluginError(
                f"{', '.join(makers) or 'An operator'} or the loop made a genome that the "
                "encoding does not accept, so it cannot be scored. "
                "fuzzylab.testing.check_component tells which."
            ) from error
        self.remaining -= len(paid)
        return paid

    def select(self, individuals: Sequence[Individual], k: int) -> list[Individual]:
        """k survivors, best first."""
        chosen, operator = self._chosen("select", individuals, k), undecorated(self.toolbox.select)
        is_unordered = isinstance(operator, Selection) and operator.__name__ != "selBest"
        return by_front(chosen) if is_unordered and chosen else chosen

    def parents(self, population: Sequence[Individual], k: int) -> list[Individual]:
        """k individuals to vary, with repeats, from a population in the order of `select`."""
        return self._chosen("parents", population, k)

    def newcomers(self, n: int) -> list[Individual]:
        """n individuals, made as a first population is, and not scored yet."""
        return self.toolbox.population(n) if n else []

    @staticmethod
    def within_limit(individual: Individual) -> bool:
        """False for one with too many rules, whose fitness is a penalty of 1e100 or more."""
        return within_limit(individual)

    def _chosen(self, role: str, individuals: Sequence[Individual], k: int) -> list[Individual]:
        chosen = list(getattr(self.toolbox, role)(individuals, k))
        if len(chosen) != k:
            raise PluginError(f"{role} must return exactly {k} individuals, not {len(chosen)}.")
        return chosen
