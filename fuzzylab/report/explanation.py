"""Why a model predicts what it does: the rules behind each row, and their shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fuzzylab.common import bound
from fuzzylab.explain.readings import Readings, Value
from fuzzylab.explain.votes import votes_in_blocks
from fuzzylab.model.fired import Votes
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import counted
from fuzzylab.report.narration import Narrator, Story

ROWS_IN_REPR = 10
_CELLS_A_PART = 500_000  # rows x (rules + inputs)
_ROWS_A_PART = 100, 5_000


class FiredRule(NamedTuple):
    """One rule's part in one prediction.

    Attributes:
        number: as the model prints it, from 1; 0 is ELSE or the start, and -1 the limit
            that keeps a sum within the output's range.
        strength: how well the row matches the rule, from 0 to 1.
        share: the rule's part in the vote. A row's shares add up to 1. Where rules add up,
            its part of all their effects, whatever their signs.
        contribution: what it adds to each output, or to each class's probability.
    """

    number: int
    strength: float
    share: float
    contribution: tuple[float, ...]
    text: str


@dataclass(frozen=True, repr=False)
class RowExplanation:
    """One prediction. `outputs`, a number an output or a class, is the sum of the contributions.

    `inputs` has the row's value, or None for a gap, of each input that the model uses.
    """

    model: FuzzyModel
    row: Any
    inputs: dict[str, Value]
    outputs: tuple[float, ...]
    rules: tuple[FiredRule, ...]
    notes: tuple[str, ...]
    story: Story

    @property
    def prediction(self) -> Any:
        if self.model.schema.classes:
            return self.model.schema.classes[
                int(self.model.decide(np.reshape(self.outputs, (-1, 1)))[0])
            ]
        return self.outputs[0] if len(self.outputs) == 1 else self.outputs

    def table(self) -> pd.DataFrame:
        """The lines as printed. "adds" is to the predicted class, or the one that a total names."""
        return pd.DataFrame(self.story.lines, columns=list(self.story.headings), dtype=object)

    def __repr__(self) -> str:
        return str(self.story)


class Explanation(Sequence[RowExplanation]):
    """A `RowExplanation` for each row of X. Print it, index it by position, or `to_frame` it."""

    def __init__(self, model: FuzzyModel, X: Any, narrator: Narrator | None = None) -> None:
        if isinstance(X, pd.Series):
            X = pd.DataFrame([X])
        rows = model.rows(X)
        self.model, self._narrator = model, narrator or Narrator(model)
        self._index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows.n_rows)
        self._outputs, covered = model.inference_for(rows.n_rows).infer(rows)
        self._votes = Votes(*map(np.concatenate, zip(*votes_in_blocks(model, rows), strict=True)))
        self._starts = np.searchsorted(self._votes.rows, np.arange(rows.n_rows + 1))
        self._readings = Readings(model, X, rows)
        self._notes = self._readings.notes()
        decides = "the start stands" if model.adds_up else "ELSE decides"
        stand_in = model.combiner.stand_in
        for row in np.flatnonzero(~covered).tolist():
            has_rule = stand_in and (self._votes_of(row, row + 1).numbers > 0).any()
            self._notes[row].append(f"No rule fires, so {stand_in if has_rule else decides}.")

    def __len__(self) -> int:
        return len(self._index)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[row] for row in range(len(self))[position]]
        row = range(len(self))[position]
        return next(self._rows(row, row + 1))

    def __iter__(self) -> Iterator[RowExplanation]:
        for start, stop in _parts(self.model, len(self)):
            yield from self._rows(start, stop)

    def to_frame(self) -> pd.DataFrame:
        """A line for each rule that fired on each row. `row` holds the labels of X's index."""
        schema, votes = self.model.schema, self._votes
        names = schema.classes or [output.name for output in schema.outputs]
        single = not schema.classes and len(names) == 1
        if schema.classes:
            predictions = {"prediction": self.model.classes[self.model.decide(self._outputs)]}
        else:
            headings = ["prediction"] if single else [f"prediction of {name}" for name in names]
            predictions = dict(zip(headings, self._outputs, strict=True))
        headings = ["contribution"] if single else [f"contribution to {name}" for name in names]
        notes = np.full(len(self), "", dtype=object)
        notes[list(self._notes)] = [" ".join(sentences) for sentences in self._notes.values()]
        return pd.DataFrame(
            {
                "row": self._index.to_flat_index()[votes.rows],
                **{heading: values[votes.rows] for heading, values in predictions.items()},
                "rule": votes.numbers,
                "strength": votes.strengths,
                "share": votes.shares,
                **dict(zip(headings, votes.contributions.T, strict=True)),
                "text": pd.Series(self._narrator.rule_texts(votes.numbers), dtype=object),
                "notes": pd.Series(notes[votes.rows], dtype=object),
            }
        )

    def _votes_of(self, start: int, stop: int) -> Votes:
        return Votes(*(part[self._starts[start] : self._starts[stop]] for part in self._votes))

    def _stories(self, start: int, stop: int) -> Iterator[Story]:
        labels, outputs = self._index[start:stop], self._outputs[:, start:stop]
        votes = self._votes_of(start, stop)
        return self._narrator.stories(start, labels, outputs, votes, self._readings, self._notes)

    def _rows(self, start: int, stop: int) -> Iterator[RowExplanation]:
        votes, readings = self._votes_of(start, stop), self._readings
        numbers = (part.tolist() for part in (votes.numbers, votes.strengths, votes.shares))
        contributions = map(tuple, votes.contributions.tolist())
        fired = list(
            map(
                FiredRule,
                *numbers,
                contributions,
                self._narrator.rule_texts(votes.numbers),
                strict=True,
            )
        )
        for row, story in enumerate(self._stories(start, stop), start):
            first, end = self._starts[row : row + 2] - self._starts[start]
            yield RowExplanation(
                self.model,
                self._index[row],
                {c.name: readings.value(line, row) for line, c in enumerate(readings.columns)},
                tuple(self._outputs[:, row].tolist()),
                tuple(fired[first:end]),
                tuple(self._notes.get(row, ())),
                story,
            )

    def __str__(self) -> str:
        parts = _parts(self.model, len(self))
        return "\n\n".join(str(story) for part in parts for story in self._stories(*part))

    def __repr__(self) -> str:
        hidden = len(self) - ROWS_IN_REPR
        more = [f"... and {counted(hidden, 'more row')}"] if hidden > 0 else []
        return "\n\n".join([*map(str, self[:ROWS_IN_REPR]), *more])

    def _repr_html_(self) -> str:
        return bound.html(self)


def explain_in_parts(model: FuzzyModel, X: pd.DataFrame) -> Iterator[Explanation]:
    """The explanations of a few rows at a time, so that memory does not grow with the rows."""
    narrator = Narrator(model)
    for start, stop in _parts(model, len(X)):
        yield Explanation(model, X.iloc[start:stop], narrator)


def _parts(model: FuzzyModel, n_rows: int) -> Iterator[tuple[int, int]]:
    size = int(np.clip(_CELLS_A_PART // (1 + model.n_rules + model.n_variables), *_ROWS_A_PART))
    return ((start, min(start + size, n_rows)) for start in range(0, n_rows, size))
