"""Learning rules from the few rows that decide them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab_plugins.speedups.rows import REFRESH_ROWS, RandomRows, row_count


class WinningExamples:
    """Another learner, shown only the rows that won it a rule at the last refresh, and a few more.

    Args:
        learner: names its winners in `source_rows`. One that does not is shown random rows.
        max_winners: a count or a share of the rows; by default a twentieth, from 300 to 4,000.
        random_share: the random rows that join the winners, as a share of those a refresh reads.
        refresh_rows: the most new rows among which a refresh looks for winners.
        renewals: how many refreshes look for winners, or None for all. New winners change the
            consequents of partitions that were tuned to the old ones, so late renewals do harm.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        *,
        learner: Any = fl.Part("rule_learner", "wang_mendel"),  # noqa: B008
        max_winners: float | None = None,
        random_share: float = 0.05,
        refresh_rows: float = REFRESH_ROWS,
        renewals: int | None = 2,
    ) -> None:
        if learner is None:
            raise SettingError("The rule learner 'winning_examples' needs a learner to wrap.")
        check_number("random_share", random_share, 0, 1)
        if renewals is not None:
            check_number("renewals", renewals, 1, whole=True)
        self.renewals_left = np.inf if renewals is None else renewals
        self.data, self.rng, self.learner, self.rows = data, rng, learner, RandomRows(data, rng)
        self.max_winners = row_count("max_winners", max_winners, data.n_rows)
        self.n_read = row_count("refresh_rows", refresh_rows, data.n_rows)
        self.n_random = max(round(random_share * self.n_read), 1)
        self.pool = data
        self.winner_share = np.nan

    @property
    def pool_rows(self) -> np.ndarray:
        return np.asarray(self.pool.rows)

    def __call__(self, data: fl.Dataset, grid: Any) -> Any:
        if self.pool is self.data:
            return self.learner(data, grid)
        if data is self.data:
            rows, pool = self.pool_rows, self.pool
        else:  # some of the training rows, as when the unseen error is estimated
            rows = np.flatnonzero(np.isin(np.asarray(data.rows), self.pool_rows))
            if not len(rows):
                return self.learner(data, grid)
            pool = data.take(rows)
        rules = self.learner(pool, grid)
        if getattr(rules, "source_rows", None) is not None:
            rules.source_rows = rows[rules.source_rows]
        return rules

    def refresh(self, population: Sequence[fl.Individual], evaluator: Any) -> bool:
        if self.max_winners == self.data.n_rows or not self.renewals_left:
            return False
        self.renewals_left -= 1
        found = sorted(self._winners(population, evaluator), key=len)
        if not found:
            self.pool = self.data.take(*self.rows.draw(self.max_winners))
            return True
        every = np.concatenate([self.rng.permutation(rows) for rows in found])
        firsts = np.sort(np.unique(every, return_index=True)[1])
        self.winner_share = len(firsts) / self.data.n_rows
        winners = every[firsts[: self.max_winners]]
        self.pool = self.data.take(np.union1d(winners, self.rows.draw(self.n_random)[0]))
        return True

    def statistics(self) -> dict[str, float]:
        return {
            "winner_share": self.winner_share,
            "learning_share": self.pool.n_rows / self.data.n_rows,
        }

    def _winners(self, population: Sequence[fl.Individual], evaluator: Any) -> Iterator[np.ndarray]:
        rows = self.rows.draw(self.n_read)[0]
        if self.pool is not self.data:
            rows = np.union1d(rows, self.pool_rows)
        read = self.data.take(rows)
        for individual in {individual.key(): individual for individual in population}.values():
            try:
                rules = self.learner(read, evaluator.encoding.decode(individual.genome))
            except TooManyRules:
                continue
            if getattr(rules, "source_rows", None) is None:
                return
            if rules.n_rules <= evaluator.limit:
                yield rows[rules.source_rows]
