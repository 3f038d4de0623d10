"""The settings of a search itself, as opposed to those of its parts."""

from dataclasses import dataclass

from fuzzylab.errors import check_choice, check_n_jobs, check_number


@dataclass(frozen=True)
class SearchSettings:
    """An algorithm gives its own defaults for these.

    Attributes:
        max_rules: no model in the front has more.
        search_rules: where `max_rules` is None, the bound that holds while `evolve` runs. It grows
            to twice the categories of a column, so that each can have its rule.
        evaluations: the budget, first population included. Re-scoring is not counted.
        crossover_rate: the chance that a pair of parents is crossed.
        mutation_rate: the chance, for each mutation on its own, that a child undergoes it.
        refresh_period: generations between calls of `toolbox.refresh`.
        patience: stop after this many generations in which no survivor has new objectives.
        time_limit: stop after this many seconds.
        pick_tolerance: how far above the best estimated error the default pick may be, as a share.
        allow_constant: whether the model without rules may be the pick when rules do no better.
    """

    max_rules: int | None = None
    search_rules: int | None = None
    evaluations: int = 20_000
    population_size: int = 60
    crossover_rate: float = 0.7
    mutation_rate: float = 0.2
    refresh_period: int = 20
    patience: int | None = None
    time_limit: float | None = None
    pick_tolerance: float = 0.05
    allow_constant: bool = True
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        for name in ("evaluations", "population_size", "refresh_period"):
            check_number(name, getattr(self, name), 1, whole=True)
        for name in ("max_rules", "search_rules", "patience"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), 1, whole=True)
        for name in ("crossover_rate", "mutation_rate"):
            check_number(name, getattr(self, name), 0, 1)
        check_number("pick_tolerance", self.pick_tolerance, 0)
        check_choice("allow_constant", self.allow_constant, (True, False))
        if self.time_limit is not None:
            check_number("time_limit", self.time_limit, 0)
        check_n_jobs(self.n_jobs)
