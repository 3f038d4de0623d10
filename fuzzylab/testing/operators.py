"""The contracts of crossover, mutation, tuning and selection."""

from typing import Any

from deap import base

from fuzzylab.errors import check_choice
from fuzzylab.plugin.binding import takes_arguments
from fuzzylab.search.individual import Fitness, Individual
from fuzzylab.testing.contract import Contract, snapshot
from fuzzylab.testing.fixtures import hosts, role_in_use, scored_population

_ROLES = ("mate", "mutate", "tune", "select", "parents")
_CHAIN = 8


def check_operator(
    operator: Any, *, role: str | None = None, algorithm: Any = None, **options: Any
) -> None:
    """Valid children or k survivors, untouched arguments, and one result for one seed.

    `role` is mate, mutate, tune, select or parents. By default it is the role that an algorithm
    gives the operator, or else the one that its arguments suggest.
    """
    contract = Contract("operator", operator)
    role = role or role_in_use(contract) or _role_by_arguments(contract.component)
    check_choice("role", role, _ROLES)
    exercise = _select if role in ("select", "parents") else _vary
    with contract.watching():
        for build in hosts(contract, role, algorithm, options):
            contract.repeatable(lambda build=build: exercise(contract, build(), role))  # type: ignore[misc]


def _role_by_arguments(operator: Any) -> str:
    arguments = takes_arguments(operator)
    if len(arguments) < 2:
        return "mutate"
    return {"k": "select", "n": "select", "parent": "tune"}.get(arguments[1], "mate")


def _untouched(contract: Contract, operator: Any, *arguments: Any) -> Any:
    before = snapshot(arguments)
    result = operator(*arguments)
    contract.require(
        snapshot(arguments) == before,
        "changed its arguments. Work on `individual.genome.copy()`, return "
        "`individual.with_genome(copy)`, and use `sorted` in place of `list.sort`.",
    )
    return result


def _vary(contract: Contract, toolbox: base.Toolbox, role: str) -> list[Individual]:
    """A chain of variations, since a fault often shows only on an operator's own children."""
    operator, encoding = toolbox.run.part(role), toolbox.run.evaluator.encoding
    population = scored_population(toolbox)
    n_children = 2 if role == "mate" else 1
    for _ in range(_CHAIN):
        for place in range(len(population)):
            parents = (population[place], population[place - 1])[: 1 + (role != "mutate")]
            result = _untouched(contract, operator, *parents)
            children = (result,) if role == "tune" else result
            contract.require(
                isinstance(children, tuple | list)
                and len(children) == n_children
                and all(isinstance(child, Individual) for child in children),
                f"returned {result!r:.50}. As `{role}` it must return "
                + {"mate": "`(first, second)`", "mutate": "`(child,)`"}.get(role, "an individual")
                + ", made by `individual.with_genome`.",
            )
            contract.require(
                all(encoding.is_valid(child.genome) for child in children),
                "made a child that the encoding's `is_valid` refuses. Keep each gene in bounds.",
            )
            population[place] = children[0]
    return population


def _select(contract: Contract, toolbox: base.Toolbox, role: str) -> list[Any]:
    operator, population = toolbox.run.part(role), scored_population(toolbox)
    results = []
    for k in (1, 5, len(population)):
        chosen = list(_untouched(contract, operator, population, k))
        contract.require(len(chosen) == k, f"returned {len(chosen)} when asked for exactly {k}.")
        known = [snapshot(individual) for individual in population]
        contract.require(
            all(snapshot(individual) in known for individual in chosen),
            "returned something other than the individuals that it was given.",
        )
        results.append(chosen)
    if role == "select":
        weights = population[0].fitness.weights
        best, worst = (
            Individual(individual.genome, Fitness(weights, (weighted,) * len(weights)))
            for individual, weighted in zip(population, (-1.0, -9.0), strict=False)
        )
        contract.require(
            all(operator(pair, 1)[0] is best for pair in ([best, worst], [worst, best])),
            "kept a dominated individual. Compare `fitness.wvalues`, where more is always better.",
        )
    return results
