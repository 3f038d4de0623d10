"""The contracts of encodings, rule learners, objectives, samplers and whole algorithms."""

import json
import pickle
from functools import partial
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from fuzzylab.errors import TooManyRules
from fuzzylab.model.storage import from_dict, to_dict
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.evaluator import Evaluator
from fuzzylab.search.evolve import evolve
from fuzzylab.search.individual import Individual
from fuzzylab.search.plan import tasks_of
from fuzzylab.testing.contract import Contract, snapshot
from fuzzylab.testing.fixtures import (
    LARGE,
    POPULATION,
    Builder,
    builder,
    hosts,
    role_in_use,
    scored_population,
)

_PURE = "gave two results for one candidate. It must be pure: keep no state, and draw no numbers."


def check_encoding(encoding: Any, *, algorithm: Any = None, **options: Any) -> None:
    """As many valid genomes as asked for, which copy, pickle and decode to sound rules."""
    contract = Contract("encoding", encoding)

    def first_genomes(build: Builder, n: int) -> list[Any]:
        return list(build().run.evaluator.encoding.population(n))

    with contract.watching():
        for build in hosts(contract, "encoding", algorithm, options):
            evaluator = build().run.evaluator
            for n in (1, 2, POPULATION):
                genomes = contract.repeatable(partial(first_genomes, build, n))
                contract.require(len(genomes) == n, f"made {len(genomes)} genomes, not {n}.")
            for genome in genomes:
                contract.require(
                    evaluator.encoding.is_valid(genome),
                    "made a first genome that its own `is_valid` refuses.",
                )
                contract.require(
                    snapshot(pickle.loads(pickle.dumps(genome.copy()))) == snapshot(genome),
                    "has genomes that change when copied and pickled. Use an array.",
                )
            _check_rules(contract, build)


def check_rule_learner(learner: Any, *, algorithm: Any = None, **options: Any) -> None:
    """The same sound rules for the same partitions, which it leaves as they are."""
    contract = Contract("rule_learner", learner)
    with contract.watching():
        for build in hosts(contract, "rule_learner", algorithm, options):
            _check_rules(contract, build)


def check_objective(objective: Any, *, algorithm: Any = None, **options: Any) -> None:
    """The same finite number for the same candidate."""
    contract = Contract("objective", objective)
    role = "estimate" if role_in_use(contract) == "estimate" else "objectives"
    with contract.watching():
        for build in hosts(contract, role, algorithm, options):
            toolbox = build()
            for individual in toolbox.population(POPULATION):
                if candidate := _candidate(toolbox.run.evaluator, individual):
                    value = contract.repeatable(partial(toolbox.run.part(role), candidate), _PURE)
                    contract.require(
                        isinstance(value, Real) and isfinite(value),
                        f"returned {value!r:.40}. Return one finite number, also for a "
                        "model of one rule or of none.",
                    )


def check_sampler(sampler: Any, *, algorithm: Any = None, **options: Any) -> None:
    """Rows of the table with positive weights, the same for the same seed."""
    contract = Contract("sampler", sampler)

    def draw(build: Builder) -> Any:
        toolbox = build()
        population = scored_population(toolbox)
        before = snapshot(population)
        drawn = toolbox.run.part("sampler")(population, toolbox.run.evaluator)
        contract.require(snapshot(population) == before, "changed the population; only read it.")
        return drawn

    with contract.watching():
        for build in hosts(contract, "sampler", algorithm, options, LARGE):
            drawn = contract.repeatable(partial(draw, build))
            if drawn is None:
                continue
            contract.require(
                isinstance(drawn, tuple) and len(drawn) == 2,
                "must return `(rows, weights or None)`, or None for all rows.",
            )
            rows, weights = np.asarray(drawn[0]), drawn[1]
            contract.require(
                rows.dtype.kind in "iu" and rows.ndim == 1 and rows.size and rows.min() >= 0
                and rows.max() < build().run.data.n_rows,
                "must return at least one row, each a whole number below `data.n_rows`.",
            )  # fmt: skip
            contract.require(
                weights is None
                or (np.shape(weights) == rows.shape and all(0 < w < np.inf for w in weights)),
                "must give each of its rows a positive, finite weight, or give None.",
            )


def check_algorithm(algorithm: Any, **options: Any) -> None:
    """For each task, the same front for the same seed: within `max_rules`, and fit to save."""
    contract = Contract("algorithm", algorithm)
    budget = {"max_rules": 8, "evaluations": 6 * POPULATION, "population_size": POPULATION}
    options = budget | options

    def search(build: Builder) -> list[Any]:
        return list(evolve(build()))

    with contract.watching():
        for task in tasks_of(algorithm):
            build = builder(algorithm, task, options)
            data = build().run.data
            for model in contract.repeatable(partial(search, build)):
                contract.require(
                    model.n_rules <= options["max_rules"], "returned a model past max_rules."
                )
                restored = from_dict(json.loads(json.dumps(to_dict(model))))
                contract.require(
                    np.array_equal(restored.outputs(data), model.outputs(data)),
                    "returned a model that predicts otherwise once saved. Return a FuzzyModel.",
                )


def _candidate(evaluator: Evaluator, individual: Individual) -> Candidate | None:
    try:
        return evaluator.candidate(individual)
    except TooManyRules:
        return None


def _check_rules(contract: Contract, build: Builder) -> None:
    toolbox = build()
    evaluator, data = toolbox.run.evaluator, toolbox.run.data

    def outputs(individual: Individual) -> Any:
        candidate = _candidate(evaluator, individual)
        return candidate and candidate.outputs

    for individual in toolbox.population(POPULATION if toolbox.run.searches else 1):
        before = snapshot(individual)
        result = contract.repeatable(partial(outputs, individual), _PURE)
        contract.require(snapshot(individual) == before, "changed the genome; work on a copy.")
        if result is None:
            continue
        contract.require(
            result.shape == data.targets.shape and np.isfinite(result).all(),
            f"gave outputs that are not finite, or not of the shape {data.targets.shape}.",
        )
        candidate = evaluator.candidate(individual)
        contract.require(
            candidate.model.n_rules == candidate.n_rules
            and np.allclose(candidate.model.outputs(data), result, rtol=1e-6, atol=1e-6),
            "gave a rule base whose `to_model()` differs from it in size or in outputs.",
        )
