"""One run: a plan's components, built for one table and one seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import PluginError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import Resolved, bind_component
from fuzzylab.plugin.components import DEFAULT_LOOP
from fuzzylab.search.evaluator import Evaluator
from fuzzylab.search.individual import Fitness, Individual
from fuzzylab.search.plan import Plan
from fuzzylab.search.variation import chance_of_any

_AFTER_THE_EVALUATOR = ("estimate", "loop")


def constant_model(data: Dataset, like: FuzzyModel | None = None) -> FuzzyModel:
    """The model that has the ELSE rule alone; or a start alone, if the rules of `like` add up."""
    baseline = data.baseline.tolist()
    if like is None or not like.adds_up:
        return FuzzyModel(data.schema, (), baseline)
    start = like.combiner.default_for(baseline, bool(data.schema.classes))
    return FuzzyModel(data.schema, (), start, t_norm=like.t_norm, combination=like.combination)


def starting_model(options: Mapping[str, Any]) -> FuzzyModel | None:
    """The finished model that a setting holds, if one does."""
    return next((value for value in options.values() if isinstance(value, FuzzyModel)), None)


class _NoGenes:
    """In place of an encoding, so that every toolbox has `population`, `evaluate` and `decode`."""

    def __init__(self, meaning: Any) -> None:
        self.meaning = meaning

    def population(self, n: int) -> list[np.ndarray]:
        return [np.zeros(1) for _ in range(n)]

    def decode(self, genome: np.ndarray) -> Any:
        return self.meaning

    def is_valid(self, genome: np.ndarray) -> bool:
        return True


class Run:
    """The state behind a toolbox, which has it as `toolbox.run`.

    Attributes:
        parts: the built components of each part of the plan.
        mutation_rates: one for each mutation.
        composed: the toolbox's functions as they were first registered.
        replaced: the functions that a user had registered anew when `evolve` last started.
    """

    def __init__(self, plan: Plan, data: Dataset, seed: int) -> None:
        self.plan, self.data, self.seed, self.settings = plan, data, seed, plan.search
        self.rng = np.random.default_rng(seed)
        self.composed: dict[str, Any] = {}
        self.replaced: dict[str, Any] = {}
        # A learner whose rules are ranked and cut afterwards must not give up early.
        max_rules = None if plan.parts["ranking"] else self.settings.max_rules
        values = {**plan.options, "data": data, "rng": self.rng, "seed": seed}
        values["max_rules"] = max_rules

        if _nothing_to_learn(data) and starting_model(plan.options) is None:
            idle = {role: () for role in plan.parts if role != "objectives"}
            plan = replace(plan, parts={**plan.parts, **idle}, mutation_rates=())
            encoding = _NoGenes(constant_model(data))
        else:
            encoding = next((e.bind(values) for e in plan.parts["encoding"]), _NoGenes(None))
        values["encoding"] = encoding
        self.parts: dict[str, list[Any]] = {
            role: [encoding] if role == "encoding" else [part.bind(values) for part in found]
            for role, found in plan.parts.items()
            if role not in _AFTER_THE_EVALUATOR
        }
        default_rate = self.settings.mutation_rate
        self.mutation_rates = [default_rate if r is None else r for r in plan.mutation_rates]
        objectives = plan.parts["objectives"]
        self.evaluator = Evaluator(
            data,
            encoding,
            self.part("rule_learner"),
            dict(zip(_distinct_names(objectives), self.parts["objectives"], strict=True)),
            tuple(map(_weight, objectives, self.parts["objectives"], strict=True)),
            self.settings.max_rules,
            self.part("ranking"),
        )
        values["evaluator"] = self.evaluator
        for role in _AFTER_THE_EVALUATOR:
            self.parts[role] = [part.bind(values) for part in plan.parts[role]]

    def part(self, role: str) -> Any:
        """The built component of a part, or None where the algorithm has none."""
        return next(iter(self.parts[role]), None)

    def has(self, role: str) -> bool:
        return bool(self.parts[role]) or role in self.replaced

    @property
    def varies(self) -> bool:
        return self.has("mate") or self.has("mutate")

    @property
    def searches(self) -> bool:
        return bool(self.parts["loop"]) or self.varies

    def loop(self) -> Any:
        """The plan's loop, or the default where a user registered the only operators later."""
        if self.parts["loop"]:
            return self.part("loop")
        return bind_component("loop", DEFAULT_LOOP, {}, rng=self.rng)

    @property
    def mutation_chance(self) -> float:
        """The chance that a child undergoes at least one mutation."""
        return chance_of_any(self.mutation_rates or [self.settings.mutation_rate])

    def genomes(self, n: int) -> Sequence[Any]:
        genomes = self.evaluator.encoding.population(n)
        if len(genomes) != n:
            raise PluginError(f"The encoding made {len(genomes)} genomes when asked for {n}.")
        return genomes

    def population(self, n: int | None = None) -> list[Individual]:
        genomes = self.genomes(self.settings.population_size if n is None else n)
        return [Individual(genome, Fitness(self.evaluator.weights)) for genome in genomes]

    def observe(self, population: Sequence[Individual]) -> None:
        for observe in self.methods("observe"):
            observe(population)

    def move(self, population: Sequence[Individual]) -> bool:
        """Move the parts and the sampler to new rows. True if earlier scores no longer hold."""
        evaluator, sampler = self.evaluator, self.part("sampler")
        moved = [refresh(population, evaluator) for refresh in self.methods("refresh")]
        before = evaluator.sample
        drawn = sampler(population, evaluator) if sampler else None
        if not isinstance(drawn, tuple | None):
            drawn = (np.asarray(drawn),)  # rows without weights
        evaluator.sample = self.data if drawn is None else self.data.take(*drawn)
        return any(moved) or evaluator.sample is not before

    def finish(self, population: Sequence[Individual]) -> list[Individual]:
        """Return to all rows, and give the parts their last word on the individuals."""
        individuals = [individual.clone() for individual in population]
        if self.evaluator.sample is not self.data:
            self.evaluator.sample = self.data
            for individual in individuals:
                del individual.fitness.values
        for finish in self.methods("finish"):
            individuals = list(finish(individuals, self.evaluator))
        return individuals

    def statistics(self) -> dict[str, float]:
        return {k: v for statistics in self.methods("statistics") for k, v in statistics().items()}

    def methods(self, name: str) -> Iterator[Any]:
        """Each part's method for this moment of the run."""
        for built in self.parts.values():
            for part in built:
                owner = getattr(part, "func", part)  # an object that was given settings
                if hasattr(owner, name):
                    yield getattr(owner, name)


def _nothing_to_learn(data: Dataset) -> bool:
    truth = data.table[data.n_inputs :]
    constant = (truth == truth[:, :1]).all() or not any(c.span for c in data.schema.outputs)
    return bool(constant or data.n_inputs == 0)


def _weight(resolved: Resolved, built: Any) -> float:
    owners = (built, resolved.component, getattr(resolved.component, "func", None))
    return 1.0 if any(getattr(owner, "maximize", False) for owner in owners) else -1.0


def _distinct_names(objectives: Sequence[Resolved]) -> list[str]:
    names: list[str] = []
    for objective in objectives:
        taken = objective.name in names
        names.append(f"{objective.name}_{len(names) + 1}" if taken else objective.name)
    return names
