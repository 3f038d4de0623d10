"""The lines that explain a sum: the start, plus these rules, equals the prediction."""

import numpy as np

from fuzzylab.model.adding import Sum
from fuzzylab.model.fired import ELSE, Votes
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import name_text, number_text, word_text
from fuzzylab.report.cells import fine_percents, joined, short_of_certain, terms

ODDS = "odds"


class SumWords:
    """For classes, the lines follow the chance of the predicted one.

    Of two, they follow the one that most rules name, and its odds too, which multiply as the
    rules say.
    """

    def __init__(self, model: FuzzyModel) -> None:
        self._model, self._classes = model, [word_text(c) for c in model.schema.classes]
        self._has_odds = len(self._classes) == 2 and type(model.combiner) is Sum
        self._has_odds &= not model.varying
        self.headings = ("match", *[ODDS] * self._has_odds, "adds", "rule")
        if self._has_odds:
            effects = model.definition.consequents
            self._followed = followed = int(np.count_nonzero(effects, axis=0).argmax())
            by_number = np.vstack([model.default, effects * model.definition.weights[:, None]])
            self._leads = by_number[:, followed] - by_number[:, 1 - followed]

    def lines(
        self, outputs: np.ndarray, votes: Votes, matches: list[str], texts: list[str]
    ) -> list[tuple[str, ...]]:
        """A line a vote, and then the total of each row."""
        n_rows = outputs.shape[1]
        rows = np.r_[votes.rows, np.arange(n_rows)]
        ends = short_of_certain(outputs) if self._classes else outputs
        amounts = np.vstack([votes.contributions, ends.T])
        is_step = np.r_[votes.numbers != ELSE, np.zeros(n_rows, bool)].tolist()
        if self._classes:
            shown = (
                np.full(n_rows, self._followed) if self._has_odds else self._model.decide(outputs)
            )
            chances = amounts[np.arange(len(rows)), shown[rows]]
            columns = [fine_percents(chances)]
            totals = [f"In all: the probability of {self._classes[code]}." for code in shown]
        else:
            pairs = zip(self._model.schema.outputs, amounts.T, strict=True)
            columns = [terms(values, rows, output.span) for output, values in pairs]
            names = ", ".join(name_text(output.name) for output in self._model.schema.outputs)
            totals = [f"In all: the prediction of {names}."] * n_rows
        adds = joined([*map(_signed, column, is_step, strict=True)] for column in columns)
        odds = [self._odds(votes, n_rows, is_step)] if self._has_odds else []
        return list(zip(matches + [""] * n_rows, *odds, adds, texts + totals, strict=True))

    def _odds(self, votes: Votes, n_rows: int, is_step: list[bool]) -> list[str]:
        leads = self._leads[votes.numbers] * votes.strengths
        logs = np.r_[leads, np.bincount(votes.rows, leads, n_rows)].clip(-700, 700)
        pairs = zip(np.exp(logs).tolist(), is_step, strict=True)
        return ["x " * is_factor + number_text(value) for value, is_factor in pairs]


def _signed(number: str, is_step: bool) -> str:
    return f"+{number}" if is_step and number[0] != "-" else number
