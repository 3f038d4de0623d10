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
from fuzzylab.model.words import counted, name_text, number_text, percent_text, word_text

_HEADINGS = ("match", "share", "adds", "rule")
_HEADINGS_OF_SUMS = ("match", "adds", "rule")
_MOST_GIVEN = 10
_DIGITS = 4
_PERCENTS = np.array([*(percent_text(n / 100) for n in range(101)), "<1%"], dtype=object)


class Story(NamedTuple):
    """One row's explanation. `lines` has the cells under `headings` of each rule with a share."""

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
        form = "%5s  " * (len(self.headings) - 2) + f"%{width}s  %s"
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
        self._headings = _HEADINGS_OF_SUMS if model.adds_up else _HEADINGS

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
        spans = pairwise(votes.rows.searchsorted(np.arange(start, start + n_rows + 1)).tolist())
        read = list(map(self._inputs.__getitem__, votes.numbers.tolist()))
        each = zip(labels, self._outcomes(outputs), spans, outvoted, strict=True)
        for row, (label, outcome, (first, end), lost) in enumerate(each, start):
            remarks = notes.get(row, [])
            if lost:
                remarks = [f"{self._model.combiner.outvoted}: {counted(lost, 'rule')}.", *remarks]
            given = _given(readings, row, reduce(or_, read[first:end], 0))
            yield Story(one_line(label), outcome, given, self._headings, lines[first:end], remarks)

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
            pairs = zip(outputs.argmax(axis=0), outputs.max(axis=0).tolist(), strict=True)
            name = self._targets[0]
            return [f"{name} is {self._classes[k]}, with probability {p:.0%}" for k, p in pairs]
        each = zip(self._targets, self._model.schema.outputs, outputs.tolist(), strict=True)
        return _joined(
            [f"{name} is {number_text(value, output.span)}" for value in values]
            for name, output, values in each
        )

    def _lines(self, outputs: np.ndarray, votes: Votes) -> list[tuple[str, ...]]:
        self._word(votes.numbers)
        if self._classes:
            predicted = outputs.argmax(axis=0)[votes.rows]
            chances = votes.contributions[np.arange(len(predicted)), predicted]
            is_signed = self._model.adds_up or chances.min() < 0
            adds = [*map("{:.1%}".format, chances.tolist())] if is_signed else [*_percents(chances)]
        else:
            pairs = zip(self._model.schema.outputs, votes.contributions.T, strict=True)
            adds = _joined(_terms(values, votes.rows, output.span) for output, values in pairs)
        matches = np.where(votes.numbers <= ELSE, "", _percents(votes.strengths)).tolist()
        shares = [] if self._model.adds_up else [_percents(votes.shares).tolist()]
        return list(
            zip(matches, *shares, adds, self._numbered[votes.numbers].tolist(), strict=True)
        )


def _percents(shares: np.ndarray) -> np.ndarray:
    whole = np.rint(100 * shares).astype(int)
    if whole.min() < 0 or whole.max() > 100:  # a combination may mix in any shares
        return np.array([f"{percent}%" for percent in whole.tolist()], dtype=object)
    return _PERCENTS[np.where((whole == 0) & (shares > 0), -1, whole)]


def _terms(values: np.ndarray, rows: np.ndarray, span: float) -> list[str]:
    """With the same decimals throughout a row, so that they can be added by eye."""
    largest = np.zeros(rows[-1] + 1)
    np.maximum.at(largest, rows, np.abs(values))
    size = np.minimum(np.where(largest > 0, largest, 1.0), span or np.inf)
    decimals = (_DIGITS - 1 - np.floor(np.log10(size))).astype(int).clip(0)[rows]
    return list(map("%.*f".__mod__, zip(decimals.tolist(), values.tolist(), strict=True)))


def _joined(columns: Iterable[list[str]]) -> list[str]:
    first, *others = columns
    return list(map(", ".join, zip(first, *others, strict=True))) if others else first


def _given(readings: Readings, row: int, inputs: int) -> str:
    """The row's values of the inputs that have a bit in `inputs`."""
    equations: list[str] = []
    while inputs and len(equations) < _MOST_GIVEN:
        lowest = inputs & -inputs
        equations.append(readings.equation(lowest.bit_length() - 1, row))
        inputs ^= lowest
    more = f"; and {inputs.bit_count()} more" if inputs else ""
    return f"Given {'; '.join(equations)}{more}." if equations else ""
