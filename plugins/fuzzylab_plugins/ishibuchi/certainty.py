"""From β to a rule's class and weight."""

from dataclasses import dataclass

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError, check_choice

_TIE = 1e-9  # closer than this share is a tie, so that the data's units cannot decide it
_COMBINATIONS = {"winner": "winner", "sum": "mean"}


@dataclass(frozen=True)
class Grading:
    """How antecedents become weighted rules on one table. The fields are the learners' settings."""

    rule_weight: str
    voting: str
    balance: bool

    def __post_init__(self) -> None:
        check_choice("rule_weight", self.rule_weight, ("certainty", "penalised"))
        check_choice("voting", self.voting, _COMBINATIONS)
        check_choice("balance", self.balance, (True, False))

    def row_weights(self, data: fl.Dataset) -> np.ndarray:
        """What a row that matches fully adds to the β of its class."""
        if not data.schema.classes:
            raise SettingError("Ishibuchi's rules are for classification, not regression.")
        if not self.balance:
            return data.weights.copy()
        totals = np.bincount(data.y, data.weights, len(data.class_weights))
        return data.weights * (data.class_weights / np.where(totals > 0, totals, 1))[data.y]

    def rules(
        self, data: fl.Dataset, grid: fl.Grid, labels: np.ndarray, beta: np.ndarray
    ) -> fl.GridRules:
        """A rule for each antecedent that has one largest β and a positive weight."""
        others_share = 1.0 if self.rule_weight == "penalised" else 1 / max(1, beta.shape[1] - 1)
        kept, consequents, weights = _grade(beta, others_share)
        return fl.GridRules(
            grid,
            data,
            labels[kept],
            consequents=consequents,
            weights=weights,
            t_norm="product",
            combination=_COMBINATIONS[self.voting],
        )


@kernel
def _grade(beta: Array, others_share: float) -> tuple[Array, Array, Array]:
    """The positions of the antecedents that become rules, their classes' indicators and weights."""
    kept, weights = np.empty(len(beta), np.int64), np.empty(len(beta))
    consequents = np.zeros(beta.shape)
    count = 0
    for r in range(len(beta)):
        winner, largest, second, others = 0, 0.0, 0.0, 0.0
        for k in range(beta.shape[1]):
            loser = min(largest, beta[r, k])
            second, others = max(second, loser), others + loser
            if beta[r, k] > largest:
                winner, largest = k, beta[r, k]
        margin = largest - others * others_share
        if min(largest - second, margin) > _TIE * largest:
            kept[count], weights[count] = r, margin / (largest + others)
            consequents[count, winner] = 1.0
            count += 1
    return kept[:count], consequents[:count], weights[:count]
