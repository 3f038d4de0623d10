"""Explanations in words. A table may have millions of votes, so they are worded in bulk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

import numpy as np

from fuzzylab.common.escaping import one_line
from fuzzylab.explain.readings import Readings
from fuzzylab.language import text
from fuzzylab.model.fired import ELSE, LIMIT, Votes
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import counted, name_text, number_text, rate_text, word_text
from fuzzylab.report.cells import fine_percents, joined, percents, short_of_certain, terms
from fuzzylab.report.sums import ODDS, SumWords

_HEADINGS = ("match", "share", "adds", "rule")
_MOST_GIVEN = 10


class Story(NamedTuple):
    """One row's explanation. `lines` has the cells under `headings` of each rule with a share.

    Where rules add up, the start comes before them and the total after.
    """

    label: str
    outcome: str
    given: str
    headings: tuple[str, ...]
    lines: list[tuple[str, ...]]
    remarks: Sequence[str]

    @property
    def heading(self) -> str:
        return f"Row {self.label}: {self.outcome}"

    def __str__(self) -> str:
        cells = [self.headings, *self.lines]
        width = max([len(line[-2]) for line in cells])
        before = max([len(line[-3]) for line in cells]) if self.headings[1] == ODDS else 5
        form = "%5s  " * (len(self.headings) - 3) + f"%{before}s  %{width}s  %s"
        parts = [self.heading, self.given, *map(form.__mod__, cells), *self.remarks]
        return "\n  ".join(filter(None, parts))


class Narrator:
    """Words one model's votes. A rule is worded once, when it first fires."""

    def __init__(self, model: FuzzyModel) -> None:
        self._model = model
        self._targets = [name_text(output.name) for output in model.schema.outputs]
        self._classes = [word_text(label) for label in model.schema.classes]
        self._line_of = {name: line for line, name in enumerate(model.variables)}
        self._texts = np.full(model.n_rules + 2, text.else_text(model), dtype=object)
        self._texts[LIMIT] = " ".join(text.range_texts(model))
        self._numbered = self._texts.copy()
        self._inputs = {ELSE: 0, LIMIT: 0}  # by rule, a bit for each input that it reads
        self._sum = SumWords(model) if model.adds_up else None
        self._headings = self._sum.headings if self._sum else _HEADINGS

    def rule_texts(self, numbers: np.ndarray) -> np.ndarray:
        self._word(numbers)
        return self._texts[numbers]

    def stories(
        self,
        start: int,
        labels: Iterable[object],
        outputs: np.ndarray,
        votes: Votes,
        readings: Readings,
        notes: Mapping[int, Sequence[str]],
    ) -> Iterator[Story]:
        """For the rows from `start` on, whose `labels`, `outputs` and `votes` are given."""
        n_rows, has_share = outputs.shape[1], (votes.shares != 0) | (votes.numbers <= ELSE)
        outvoted = np.bincount(votes.rows[~has_share] - start, minlength=n_rows).tolist()
        votes = Votes(*(part[has_share] for part in votes))
        lines = self._lines(outputs, votes._replace(rows=votes.rows - start))
        totals = lines[len(votes.rows) :]
        spans = pairwise(votes.rows.searchsorted(np.arange(start, start + n_rows + 1)).tolist())
        read = list(map(self._inputs.__getitem__, votes.numbers.tolist()))
        each = zip(labels, self._outcomes(outputs), spans, outvoted, strict=True)
        for row, (label, outcome, (first, end), lost) in enumerate(each, start):
            remarks = notes.get(row, [])
            if lost:
                remarks = [f"{self._model.combiner.outvoted}: {counted(lost, 'rule')}.", *remarks]
            given = _given(readings, row, reduce(or_, read[first:end], 0))
            own = lines[first:end] + totals[row - start : row - start + 1]
            yield Story(one_line(label), outcome, given, self._headings, own, remarks)

    def _word(self, numbers: np.ndarray) -> None:
        for number in np.flatnonzero(np.bincount(numbers.clip(ELSE))).tolist():
            if number not in self._inputs:
                rule = self._model.rules[number - 1]
                self._texts[number] = text.rule_text(self._model, rule)
                self._numbered[number] = f"{number}. {self._texts[number]}"
                read = {condition.column for condition in rule.conditions}
                for outcome in self._model.outcomes(rule) if self._model.varying else ():
                    read.update(outcome.inputs)
                self._inputs[number] = sum(1 << self._line_of[name] for name in read)

    def _outcomes(self, outputs: np.ndarray) -> list[str]:
        if self._classes:
            codes = self._model.decide(outputs)
            chances = short_of_certain(outputs)[codes, np.arange(len(codes))]
            pairs = zip(codes, map(rate_text, chances.tolist()), strict=True)
            name, least = self._targets[0], self._model.threshold
            bar = "" if least is None else f" ({self._classes[1]} needs {100 * least:.12g}%)"
            return [f"{name} is {self._classes[k]}, with probability {p}{bar}" for k, p in pairs]
        each = zip(self._targets, self._model.schema.outputs, outputs.tolist(), strict=True)
        return joined(
            [f"{name} is {number_text(value, output.span)}" for value in values]
            for name, output, values in each
        )

    def _lines(self, outputs: np.ndarray, votes: Votes) -> list[tuple[str, ...]]:
        """A line a vote; and after them all, for a sum, the total of each row."""
        self._word(votes.numbers)
        matches = np.where(votes.numbers <= ELSE, "", percents(votes.strengths)).tolist()
        texts = self._numbered[votes.numbers].tolist()
        if self._sum:
            return self._sum.lines(outputs, votes, matches, texts)
        if self._classes:
            predicted = self._model.decide(outputs)[votes.rows]
            chances = votes.contributions[np.arange(len(predicted)), predicted]
            is_signed = chances.min() < 0
            adds = fine_percents(chances) if is_signed else [*percents(chances)]
        else:
            pairs = zip(self._model.schema.outputs, votes.contributions.T, strict=True)
            adds = joined(terms(values, votes.rows, output.span) for output, values in pairs)
        return list(zip(matches, percents(votes.shares).tolist(), adds, texts, strict=True))


def _given(readings: Readings, row: int, inputs: int) -> str:
    """The row's values of the inputs that have a bit in `inputs`."""
    equations: list[str] = []
    while inputs and len(equations) < _MOST_GIVEN:
        lowest = inputs & -inputs
        equations.append(readings.equation(lowest.bit_length() - 1, row))
        inputs ^= lowest
    more = f"; and {inputs.bit_count()} more" if inputs else ""
    return f"Given {'; '.join(equations)}{more}." if equations else ""
