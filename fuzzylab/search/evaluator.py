"""From an individual to its rules and its objectives."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import isfinite
from typing import Any

from fuzzylab.common.limits import MAX_RULES
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.rows import thinned
from fuzzylab.errors import ModelError, Notice, PluginError, SettingError, TooManyRules
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.observed import is_laid_out_alike
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.individual import Individual
lazy from fuzzylab.pruning.ranking import keep_best

PENALTY = 1e100  # per rule, on every objective, for a candidate with too many rules
_FEWEST_ROWS = 200  # a learner that cannot take this many is refused


def penalties(weights: tuple[float, ...], n_rules: int) -> tuple[float, ...]:
    return tuple([-weight * PENALTY * n_rules for weight in weights])


def within_limit(individual: Individual) -> bool:
    return min(individual.fitness.wvalues) > -PENALTY


def score(name: str, objective: Callable[[Candidate], float], candidate: Candidate) -> float:
    """An objective's value. NaN could win a selection, so only finite numbers pass."""
    value = objective(candidate)
    try:
        if isfinite(value):
            return float(value)
    except TypeError:
        pass
    raise PluginError(f"The objective {name!r} returned {value!r:.40}, not a finite number.")


class Evaluator:
    """Decodes a genome, learns its rules on `data`, and scores them on `sample`.

    Attributes:
        data: all training rows.
        sample: the rows that candidates are scored on, which are all until a sampler moves them.
        weights: for each objective, -1 to minimise or 1 to maximise.
        limit: the most rules that a candidate may have.
    """

    def __init__(
        self,
        data: Dataset,
        encoding: Any,
        learner: Any,
        objectives: Mapping[str, Callable[[Candidate], float]],
        weights: tuple[float, ...],
        max_rules: int | None,
        ranking: Any = None,
    ) -> None:
        self.data = self.sample = data
        self.encoding, self.learner, self.ranking = encoding, learner, ranking
        self.objectives, self.weights = objectives, weights
        self.limit = min(max_rules or MAX_RULES, MAX_RULES)
        self._memory: dict[Any, Candidate] | None = None

    def rules(self, individual: Individual) -> Any:
        """The individual's rule base. Raises `TooManyRules` past the limit."""
        return self.rules_of(individual.genome)

    def rules_of(self, genome: Any) -> Any:
        rules = self.encoding.decode(genome)
        if self.learner is not None:
            if hasattr(rules, "n_rules"):
                raise SettingError("This encoding holds the rules itself: pass rule_learner=None.")
            rules = self._learn_once(rules) if self.ranking else self.learner(self.data, rules)
        if not hasattr(rules, "n_rules"):
            source = "encoding, without a rule_learner," if self.learner is None else "rule_learner"
            raise PluginError(f"The {source} must give a rule base or a model, not {rules!r:.40}.")
        if rules.n_rules <= self.limit:
            return rules
        if self.ranking is None:
            raise TooManyRules(rules.n_rules)

        return keep_best(Candidate(rules, self.data).model, self.data, self.ranking, self.limit)

    def _learn_once(self, grid: Any) -> Any:
        """A one-shot learner's rules; from fewer rows, where all would give it too many."""

        data = self.data
        while True:
            try:
                rules = self.learner(data, grid)
                if getattr(rules, "n_rules", 0) > MAX_RULES:
                    raise TooManyRules(rules.n_rules)
            except TooManyRules:
                if data.n_rows <= _FEWEST_ROWS:
                    raise
                # In large steps, since a failure costs as much as a fit.
                fewer = max(data.n_rows // 8, _FEWEST_ROWS)
                n_rows = MAX_RULES if data.n_rows > MAX_RULES else fewer
                data = thinned(self.data, n_rows)
                continue
            if data is not self.data:
                rows = f"{data.n_rows:,} random rows of the {self.data.n_rows:,}"
                warnings.warn(f"Rules were learnt from {rows}: more give too many.", Notice, 2)
            return rules

    def candidate(self, individual: Individual) -> Candidate:
        if self._memory is None:
            return Candidate(self.rules(individual), self.sample, individual.genome)
        key = individual.key()
        if key not in self._memory:
            self._memory.clear()  # a candidate holds a prediction for every row
            self._memory[key] = Candidate(self.rules(individual), self.sample, individual.genome)
        return self._memory[key]

    def evaluate(self, individual: Individual) -> tuple[float, ...]:
        """The objectives, in the data's units. Past `max_rules`, each is a huge penalty."""
        try:
            candidate = self.candidate(individual)
        except TooManyRules as excess:
            return penalties(self.weights, excess.n_rules)
        return self.scores(candidate)

    def scores(self, candidate: Candidate) -> tuple[float, ...]:
        return tuple([score(name, f, candidate) for name, f in self.objectives.items()])

    def decode(self, individual: Individual) -> FuzzyModel:
        try:
            return self.observed(self.candidate(individual).model)
        except TooManyRules as excess:
            raise ModelError(f"This individual has more than {self.limit:,} rules.") from excess

    def observed(self, model: FuzzyModel) -> FuzzyModel:
        """With each rule's figures on all training rows, unless a part gave it other columns."""
        is_alike = is_laid_out_alike(model.schema, self.data.schema)
        return model.observed_on(self.data) if is_alike else model

    @contextmanager
    def bounded(self, n_rules: int | None) -> Iterator[None]:
        """Lower the limit for a while, but leave room for every category and class."""
        before, schema = self.limit, self.data.schema
        if n_rules is not None:
            widest = max(len(column.categories) for column in schema.inputs + schema.outputs)
            self.limit = min(before, max(n_rules, 2 * widest))
        try:
            yield
        finally:
            self.limit = before

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Keep the latest candidate, so that scoring and decoding it learn its rules once."""
        self._memory = {}
        try:
            yield
        finally:
            self._memory = None
