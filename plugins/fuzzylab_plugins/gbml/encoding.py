"""A genome is rules x inputs. A gene is 0 for "don't care", or else a triangle or a category."""

import warnings
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import Notice, PluginError, SettingError, check_number
from fuzzylab.kit import MAX_LABELS, MAX_RULES, thinned
from fuzzylab_plugins.gbml.contest import DONT_CARE, Outcome, Rows, Triangles, contest
from fuzzylab_plugins.gbml.rule_set import RuleSet

_GENE = np.int16


class TriangleRuleSets:
    """Sets of rules over the triangles of several even partitions. The rows give class and weight.

    Args:
        set_size: the rules of a set, unless `max_rules` is less.
        granularities: the number of triangles of each partition.
        dont_care: the chance that a rule which is made from a row ignores an input.
        search_rows: of a larger table, `evolve` reads so many at a time, and all at the end.
    """

    refuses: ClassVar = {
        "rule_learner": "it holds the rules itself",
        "sampler": "it draws its own rows",
    }

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        set_size: int = 10,
        granularities: Sequence[int] = (2, 3, 4, 5),
        dont_care: float = 0.5,
        search_rows: int = 2000,
    ) -> None:
        if not data.schema.classes:
            raise SettingError("'triangle_rule_sets' is for classification, not regression.")
        check_number("set_size", set_size, 1, MAX_RULES, whole=True)
        check_number("dont_care", dont_care, 0, 1)
        check_number("search_rows", search_rows, 2, whole=True)
        self.counts = _counts(granularities)
        self.data, self.rng, self.dont_care, self.search_rows = data, rng, dont_care, search_rows
        self.shape = min(set_size, max_rules or set_size), data.n_inputs
        n_categories = np.array([len(column.categories) for column in data.schema.inputs])
        self.n_genes = 1 + np.where(n_categories, n_categories, self.counts.sum())
        self.triangles = Triangles(
            n_categories > 0,
            np.append(0.0, (self.counts - 1).repeat(self.counts)),
            np.concatenate([[0.0], *map(np.arange, self.counts)]),
        )
        self.rows = self.all_rows = _by_class(data)

    def population(self, n: int) -> list[np.ndarray]:
        weights = self.rows.weights
        rows = self.rng.choice(len(weights), (n, self.shape[0]), p=weights / weights.sum())
        return [self.rules_from(own) for own in rows]

    def rules_from(self, rows: np.ndarray) -> np.ndarray:
        """A rule for each of these `self.rows`, with triangles drawn by the row's memberships."""
        values = self.rows.scaled.T[rows]
        # Each partition's memberships add up to 1, so draw a partition, then one of two labels.
        which, rounding, ignoring = self.rng.random((3, *values.shape))
        partitions = (which * len(self.counts)).astype(np.intp)
        steps, firsts = (
            self.counts[partitions] - 1,
            (self.counts.cumsum() - self.counts)[partitions],
        )
        labels = np.minimum(values * steps + rounding, steps)
        genes = 1 + np.where(self.triangles.is_categorical, values, firsts + np.floor(labels))
        return np.where(ignoring < self.dont_care, DONT_CARE, genes).astype(_GENE)

    def contest(self, genomes: np.ndarray, n_missed: int = 0) -> Outcome:
        """How each of a stack of sets does. It draws numbers only for `n_missed` wrong rows."""
        self.check(genomes)
        shape = len(genomes), n_missed
        draws = self.rng.random(shape) if n_missed else np.empty(shape)
        genomes = np.ascontiguousarray(genomes, _GENE)
        return Outcome(*contest(genomes, draws, *self.rows, *self.triangles))

    def percent_won(self, outcome: Outcome) -> np.ndarray:
        return 100 * outcome.wins.sum(axis=1) / self.rows.weights.sum()

    def decode(self, genome: np.ndarray) -> RuleSet:
        outcome = self.contest(np.asarray(genome)[None])
        return RuleSet(self.data, self.triangles, genome, outcome, self.percent_won(outcome).item())

    def is_valid(self, genome: Any) -> bool:
        return isinstance(genome, np.ndarray) and self._accepts(genome[None])

    def check(self, genomes: np.ndarray) -> None:
        """Refuse a stack with a genome that is not valid."""
        if not self._accepts(genomes):
            raise PluginError(
                f"A rule set must be {self.shape[0]} x {self.shape[1]} whole genes, each below its "
                "input's `encoding.n_genes`. fuzzylab.testing.check_component finds what made this."
            )

    def _accepts(self, genomes: np.ndarray) -> bool:
        if genomes.shape[1:] != self.shape or genomes.dtype.kind not in "iu":
            return False
        return bool(genomes.min() >= 0 and (genomes.max(axis=0) < self.n_genes).all())

    def refresh(self, population: Any, evaluator: Any) -> bool:
        if self.data.n_rows <= self.search_rows:
            return False
        if self.rows is self.all_rows:
            rows = f"{self.search_rows:,} random rows of the {self.data.n_rows:,}"
            warnings.warn(f"The search reads {rows} at a time; see search_rows.", Notice, 2)
        self.rows = _by_class(thinned(self.data, self.search_rows, self.rng))
        return True

    def finish(self, individuals: list[fl.Individual], evaluator: Any) -> list[fl.Individual]:
        if self.rows is self.all_rows:
            return individuals
        self.rows = self.all_rows
        return [individual.with_genome(individual.genome) for individual in individuals]


def required(encoding: Any, part: str) -> TriangleRuleSets:
    """The encoding, if a part of this plugin can work on it."""
    if not isinstance(encoding, TriangleRuleSets):
        raise SettingError(f"{part!r} works on the encoding 'triangle_rule_sets' alone.")
    return encoding


def _counts(granularities: Any) -> np.ndarray:
    counts = list(granularities) if np.iterable(granularities) else [granularities]
    for count in counts or [granularities]:
        check_number("Each of granularities", count, 2, MAX_LABELS, whole=True)
    return np.unique(counts)


def _by_class(data: fl.Dataset) -> Rows:
    order = data.y.argsort(kind="stable")
    starts = data.y[order].searchsorted(np.arange(len(data.baseline) + 1))
    # Unsigned, so that the kernel's loops need no test for a negative index, and vectorise.
    return Rows(data.scaled.take(order, axis=1), data.weights[order], starts.astype(np.uint64))
