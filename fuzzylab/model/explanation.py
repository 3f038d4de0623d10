"""Why a model predicts what it does: the rules behind each row, and their shares."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.matching import UNSEEN, encode_column, matched_frame
from fuzzylab.data.schema import Column
from fuzzylab.escaping import one_line
from fuzzylab.model import text
from fuzzylab.model.fuzzy_model import FuzzyModel

ELSE = 0  # in place of a rule's number
_CELLS_AT_ONCE = 2_000_000
_ROWS_IN_REPR = 10
_HEADINGS = ("share", "adds", "rule")


class FiredRule(NamedTuple):
    """One rule's part in one prediction.

    Attributes:
        number: as the model prints it, from 1; 0 is the ELSE rule.
        strength: how well the row matches the rule, from 0 to 1.
        share: the rule's part in the vote. A row's shares add up to 1.
        contribution: what it adds to each output, or to each class's probability.
    """

    number: int
    strength: float
    share: float
    contribution: tuple[float, ...]
    text: str


@dataclass(frozen=True, repr=False)
class RowExplanation:
    """One prediction. `outputs`, a number an output or a class, is the sum of the contributions."""

    model: FuzzyModel
    row: Any
    outputs: tuple[float, ...]
    rules: tuple[FiredRule, ...]
    notes: tuple[str, ...]

    @property
    def prediction(self) -> Any:
        if self.model.schema.classes:
            return self.model.schema.classes[int(np.argmax(self.outputs))]
        return self.outputs[0] if len(self.outputs) == 1 else self.outputs

    @property
    def outcome(self) -> str:
        """The prediction in words."""
        schema = self.model.schema
        if schema.classes:
            said = [f"{text.word_text(self.prediction)}, with probability {max(self.outputs):.0%}"]
        else:
            said = self._numbers(self.outputs)
        pairs = zip(schema.outputs, said, strict=True)
        return ", ".join(f"{text.name_text(output.name)} is {words}" for output, words in pairs)

    @property
    def heading(self) -> str:
        return f"Row {one_line(self.row)}: {self.outcome}"

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes, and a count of the rules that lost to a single winner."""
        lost = sum(not rule.share for rule in self.rules)
        outvoted = f"Outvoted by a stronger rule for the same class: {text.counted(lost, 'rule')}."
        return (outvoted, *self.notes) if lost else self.notes

    def table(self) -> pd.DataFrame:
        """The rules that have a share, as printed. "adds" is to the predicted class, if any."""
        return pd.DataFrame(self._cells(), columns=list(_HEADINGS), dtype=object)

    def __repr__(self) -> str:
        cells = [_HEADINGS, *self._cells()]
        width = max(len(adds) for _, adds, _ in cells)
        lines = [f"  {share:>5}  {adds:>{width}}  {rule}" for share, adds, rule in cells]
        return "\n".join([self.heading, *lines, *(f"  {note}" for note in self.remarks)])

    def _cells(self) -> list[tuple[str, str, str]]:
        return [
            (
                text.percent_text(rule.share),
                self._adds(rule),
                f"{rule.number}. {rule.text}" if rule.number else rule.text,
            )
            for rule in self.rules
            if rule.share
        ]

    def _adds(self, rule: FiredRule) -> str:
        if self.model.schema.classes:
            return text.percent_text(rule.contribution[self.outputs.index(max(self.outputs))])
        return ", ".join(self._numbers(rule.contribution))

    def _numbers(self, values: Sequence[float]) -> list[str]:
        pairs = zip(values, self.model.schema.outputs, strict=True)
        return [text.number_text(value, output.span) for value, output in pairs]


class _Votes(NamedTuple):
    """A line for each rule that fired on each row: by row, then largest share first."""

    rows: np.ndarray
    numbers: np.ndarray
    strengths: np.ndarray
    shares: np.ndarray
    contributions: np.ndarray


class Explanation(Sequence[RowExplanation]):
    """A `RowExplanation` for each row of X. Print it, index it by position, or `to_frame` it."""

    def __init__(self, model: FuzzyModel, X: Any) -> None:
        if isinstance(X, pd.Series):
            X = pd.DataFrame([X])
        rows = model.rows(X)
        self.model = model
        self._index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows.n_rows)
        self._outputs, covered = model.packed.infer(rows)
        self._votes = _all_votes(model, rows, covered)
        self._starts = np.searchsorted(self._votes.rows, np.arange(rows.n_rows + 1))
        self._notes = _notes(model, X, covered)

    def __len__(self) -> int:
        return len(self._index)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[row] for row in range(len(self))[position]]
        row = range(len(self))[position]
        lines = (part[self._starts[row] : self._starts[row + 1]].tolist() for part in self._votes)
        rules = tuple(
            FiredRule(number, strength, share, tuple(contribution), self._texts[number])
            for _, number, strength, share, contribution in zip(*lines, strict=True)
        )
        outputs, notes = self._outputs[:, row].tolist(), self._notes.get(row, ())
        return RowExplanation(self.model, self._index[row], tuple(outputs), rules, tuple(notes))

    def to_frame(self) -> pd.DataFrame:
        """A line for each rule that fired on each row. `row` holds the labels of X's index."""
        schema, votes = self.model.schema, self._votes
        names = schema.classes or [output.name for output in schema.outputs]
        single = not schema.classes and len(names) == 1
        if schema.classes:
            predictions = {"prediction": self.model.classes[self._outputs.argmax(axis=0)]}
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
                "text": pd.Series(self._texts[votes.numbers], dtype=object),
                "notes": pd.Series(notes[votes.rows], dtype=object),
            }
        )

    @cached_property
    def _texts(self) -> np.ndarray:
        texts = np.full(self.model.n_rules + 1, text.else_text(self.model), dtype=object)
        for number in set(np.flatnonzero(np.bincount(self._votes.numbers)).tolist()) - {ELSE}:
            texts[number] = text.rule_text(self.model, self.model.rules[number - 1])
        return texts

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def __repr__(self) -> str:
        hidden = len(self) - _ROWS_IN_REPR
        more = [f"... and {text.counted(hidden, 'more row')}"] if hidden > 0 else []
        return "\n\n".join([*map(str, self[:_ROWS_IN_REPR]), *more])

    def _repr_html_(self) -> str:
        from fuzzylab.displays import explanation_html

        return explanation_html(self[:_ROWS_IN_REPR], len(self))


def explain(model: FuzzyModel, X: Any) -> Explanation:
    """For each row of X, the rules that fired and their shares of the prediction."""
    return Explanation(model, X)


def firing_in_blocks(model: FuzzyModel, rows: Rows) -> Iterator[tuple[int, np.ndarray]]:
    """Each block's first row and its firing matrix, so that memory stays small."""
    size = max(1, _CELLS_AT_ONCE // max(1, model.n_rules))
    for start in range(0, max(1, rows.n_rows), size):
        offsets, n_rows = rows.offsets + start * rows.step, min(size, rows.n_rows - start)
        yield start, model.packed.firing(Rows(rows.flat, offsets, rows.step, n_rows))


def _all_votes(model: FuzzyModel, rows: Rows, covered: np.ndarray) -> _Votes:
    blocks = []
    for start, firing in firing_in_blocks(model, rows):
        votes = _votes(model, firing, covered[start : start + len(firing)])
        blocks.append(votes._replace(rows=votes.rows + start))
    return _Votes(*map(np.concatenate, zip(*blocks, strict=True)))


def _votes(model: FuzzyModel, firing: np.ndarray, covered: np.ndarray) -> _Votes:
    packed = model.packed
    rules, rows = np.nonzero((firing.T > 0) & covered)
    with_else = np.flatnonzero(~covered | (model.else_weight > 0))
    strengths = np.concatenate([firing[rows, rules], np.ones(len(with_else))])
    numbers = np.concatenate([rules + 1, np.full(len(with_else), ELSE)])
    rows = np.concatenate([rows, with_else])
    consequents = np.vstack([packed.default, packed.consequents])[numbers]
    pulls = strengths * np.append(model.else_weight or 1.0, packed.weights)[numbers]
    if packed.winner:
        votes = _strongest_only(rows, pulls[:, None] * consequents)
        pulls = votes.sum(axis=1)
        consequents = votes / np.where(pulls > 0, pulls, 1.0)[:, None]
    shares = pulls / np.bincount(rows, pulls, len(firing))[rows]
    order = np.lexsort((-strengths, -shares, rows))
    parts = rows, numbers, strengths, shares, shares[:, None] * consequents
    return _Votes(*(part[order] for part in parts))


def _strongest_only(rows: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Lines x classes, with each row's largest vote for a class kept, and the others zero."""
    kept = np.zeros_like(votes)
    strongest = pd.DataFrame(votes).groupby(rows).idxmax().to_numpy(dtype=np.int64)
    classes = np.arange(votes.shape[1])
    kept[strongest, classes] = votes[strongest, classes]
    return kept


def _notes(model: FuzzyModel, X: Any, covered: np.ndarray) -> dict[int, list[str]]:
    notes = defaultdict(list)
    frame = None if isinstance(X, Dataset) else matched_frame(model.schema, X, model.variables)
    for name in model.variables:
        column = model.schema[name]
        if frame is None:
            values = X.values[model.schema.index[name]]
        else:
            values = encode_column(column, frame[name])
        unusual = np.flatnonzero(~((column.low <= values) & (values <= column.high)))
        given = values[unusual] if frame is None else frame[name].iloc[unusual]
        for row, cell in zip(unusual.tolist(), given, strict=True):
            notes[row].append(f"{text.name_text(name)} {_remark(column, values[row], cell)}.")
    for row in np.flatnonzero(~covered).tolist():
        notes[row].append("No rule fires, so ELSE decides.")
    return dict(notes)


def _remark(column: Column, value: float, cell: object) -> str:
    if np.isnan(value):
        if column.categories:
            return (
                f"is missing, and counts as {text.word_text(column.categories[int(column.fill)])}"
            )
        return f"is missing, and counts as {text.number_text(column.fill, column.span)}"
    if column.categories and value == UNSEEN:
        return f"is {text.word_text(cell)}, a new category that matches no condition"
    side, end = ("below", column.low) if value < column.low else ("above", column.high)
    detail = min(column.span, 10 * abs(value - end))
    shown, limit = text.number_text(value, detail), text.number_text(end, detail)
    return f"is {shown}, {side} the model's range, and counts as {limit}"
