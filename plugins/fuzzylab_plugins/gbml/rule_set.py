"""One graded set of rules, its model, and its fitness."""

from functools import cached_property

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab.kit import UNDERFLOW
from fuzzylab_plugins.gbml.contest import DONT_CARE, Outcome, Triangles, firing_of


class RuleSet:
    """The distinct rules of a genome that have a positive weight."""

    def __init__(
        self,
        data: fl.Dataset,
        triangles: Triangles,
        genome: np.ndarray,
        outcome: Outcome,
        percent_won: float,
    ) -> None:
        self.data, self.triangles, self.percent_won = data, triangles, percent_won
        graded = np.flatnonzero(outcome.certainties[0]).tolist()
        kept = list({genome[r].tobytes(): r for r in graded}.values())
        self.genes, self.n_rules = genome[kept], len(kept)
        self.classes, self.weights = outcome.classes[0, kept], outcome.certainties[0, kept]

    @property
    def n_conditions(self) -> int:
        return int(np.count_nonzero(self.genes != DONT_CARE))

    def firing(self, data: fl.Dataset) -> np.ndarray:
        if data is not self.data:  # other rows may lie past the range
            return self._model.firing(data)
        return firing_of(self.genes, data.scaled, *self.triangles).T

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        scores = np.zeros((len(data.baseline), data.n_rows))
        for code, pulls in zip(self.classes, (self.firing(data) * self.weights).T, strict=True):
            np.maximum(scores[code], pulls, out=scores[code])
        totals = scores.sum(axis=0)
        fallback = self.data.baseline[:, None]
        return np.where(totals > UNDERFLOW, scores / totals.clip(UNDERFLOW), fallback)

    def to_model(self) -> fl.FuzzyModel:
        return self._model

    @cached_property
    def _model(self) -> fl.FuzzyModel:
        indicators = np.eye(len(self.data.baseline))
        rules = [
            fl.Rule(
                tuple([self._condition(v, g) for v, g in enumerate(genes) if g != DONT_CARE]),
                tuple(indicators[code]),
                weight,
            )
            for genes, code, weight in zip(self.genes, self.classes, self.weights, strict=True)
        ]
        rules.sort(key=lambda rule: (rule.consequent.index(1), -rule.weight))
        default = self.data.baseline.tolist()
        return fl.FuzzyModel(self.data.schema, rules, default, {}, "product", "winner")

    def _condition(self, variable: int, gene: int) -> fl.Condition:
        column = self.data.schema.inputs[variable]
        if column.categories:
            return fl.OneOf(column.name, (column.categories[gene - 1],))
        steps, label = self.triangles.steps[gene], self.triangles.labels[gene]
        places = (label + np.array([-1, 0, 0, 1])).clip(0, steps)
        corners = np.where(places < steps, column.low + column.span * places / steps, column.high)
        return fl.Trapezoid(column.name, *corners.tolist())


@fl.maximize
def percent_won(candidate: fl.Candidate) -> float:
    """Rows on which a rule fires and the class is right, from 0 to 100. ELSE wins none."""
    data, rules = candidate.data, candidate.rules
    if not data.schema.classes:
        raise SettingError("The objective 'percent_won' is for classification, not regression.")
    if isinstance(rules, RuleSet) and rules.data is data:
        return rules.percent_won
    is_won = candidate.model.covered(data) & (candidate.predictions == candidate.y)
    return 100 * float(np.average(is_won, weights=candidate.weights))
