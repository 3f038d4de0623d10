"""From a genome to a model in the data's units, whose rules are true of all training rows."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import number_text
from fuzzylab_plugins.compact.calibration import offsets, softmax
from fuzzylab_plugins.compact.followers import with_all_outputs
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.lines import FLAG
from fuzzylab_plugins.compact.rounding import Numbers, rounded


class DecodedRules:
    """A genome as a `RuleBase`. The work is put off, as the default objectives need none of it."""

    def __init__(self, genome: Genome, encoding: Any) -> None:
        self.genome, self.encoding, self.n_rules = genome, encoding, genome.n_rules

    @property
    def n_conditions(self) -> int:
        cuts = self.genome.cuts
        return sum(len({cuts[literal >> 1].line for literal in rule}) for rule in self.genome.rules)

    def outputs(self, data: fl.Dataset) -> np.ndarray:
        return self._model.outputs(data)

    def to_model(self) -> fl.FuzzyModel:
        return self._model

    @cached_property
    def _model(self) -> fl.FuzzyModel:
        model = _true_model(self.genome, self.encoding)
        return with_all_outputs(model, self.encoding.data, self.encoding.targets)


def _true_model(genome: Genome, encoding: Any) -> fl.FuzzyModel:
    scorer, data, targets = encoding.final, encoding.data, encoding.targets
    if scorer(genome) == np.inf:
        genome = scorer.tuned(genome, 0)
    firmness = scorer.record(genome).firmness
    flipped = _on_rarer_sides(genome, encoding)
    numbers = rounded(flipped, firmness, encoding)
    if numbers.fit.loss < np.inf:
        genome = flipped
    else:
        numbers = rounded(genome, firmness, encoding)
    moved = np.abs(genome.effects).sum(axis=1) * numbers.fit.firing.std(axis=1)
    order = np.argsort(-moved, kind="stable").tolist()
    model = _Writer(genome, numbers, encoding).model(order)
    if scorer.sample.is_whole or len(encoding.lines.factors):
        return model
    if targets.classes:
        shifts = offsets(model.outputs(data), data.weights, data.baseline)
        model = replace(model, default=model.default + shifts)
    model = model.observed_on(data)
    # A sample can mislead, and an effect that all rows do not bear out must go.
    figures = [model.observed, *[rule.observed for rule in model.rules]]
    means = np.array([each.means for each in figures if each])[:, targets.scores]
    is_false = ((means[1:] - means[0]) * genome.effects[order] < 0) & ~targets.has_strays
    is_false &= ~encoding.lines.are_kept(genome)[order, None]
    if not is_false.any():
        return model
    draft = genome.draft()
    for place, lane in np.argwhere(is_false).tolist():
        draft.effects[order[place]][lane] = 0
    return _true_model(scorer.tuned(encoding.tidy(draft), 0), encoding)


def _on_rarer_sides(genome: Genome, encoding: Any) -> Genome:
    """The same sum, in which a single condition names the exception and the start is the rule."""
    scorer, draft = encoding.final, genome.draft()
    shares, kept = scorer.record(genome).shares, encoding.lines.are_kept(genome)
    for r, rule in enumerate(genome.rules):
        steps, slopes = np.split(genome.effects[r], [len(genome.start)])
        is_usual = len(rule) == 1 and shares[r] > 0.5 and not (slopes.any() or kept[r])
        if is_usual and (rule[0] ^ 1,) not in genome.rules:
            draft.start = draft.start + steps
            draft.rules[r], draft.effects[r] = [rule[0] ^ 1], -genome.effects[r]
    return encoding.tidy(draft)


class _Writer:
    def __init__(self, genome: Genome, numbers: Numbers, encoding: Any) -> None:
        self.genome, self.numbers, self.encoding = genome, numbers, encoding
        self.lines, self.schema = encoding.lines, encoding.known.schema

    def model(self, order: list[int]) -> fl.FuzzyModel:
        """With the rules in this order."""
        start, consequents = self.encoding.consequents(self.genome, self.numbers, self._start())
        rules = [fl.Rule(self._conditions(r), consequents[r]) for r in order]
        labelled = {cut.line for cut in self.genome.cuts if not cut.members}
        partitions = {
            self.schema.inputs[line].name: self._partition(line)
            for line in labelled
            if not self.lines.is_gap(line)
        }
        return fl.FuzzyModel(
            self.schema, rules, start, partitions, "product", "sum", kept=self.encoding.known.kept
        )

    def _start(self) -> np.ndarray:
        targets, fit = self.encoding.targets, self.numbers.fit
        start = np.zeros(self.schema.n_scores)
        start[targets.scores] = self.genome.start
        if not targets.classes:
            return targets.centres + targets.spreads * start
        scores = np.zeros((len(start), fit.sample.n_rows))
        scores[targets.scores] = fit.scores
        return start + offsets(softmax(scores), fit.sample.shares, self.encoding.data.baseline)

    def _conditions(self, r: int) -> tuple[fl.Condition, ...]:
        if self.lines.are_kept(self.genome)[r]:
            return self.lines.known.kept[
                self.lines.known.sides_of(self.genome.rules[r], self.genome)
            ][0]
        by_line = groupby(self.genome.rules[r], lambda literal: self.genome.cuts[literal >> 1].line)
        return tuple(self._condition(line, list(literals)) for line, literals in by_line)

    def _condition(self, line: int, literals: list[int]) -> fl.Condition:
        cuts, column = self.genome.cuts, self.schema.inputs[self.lines.inputs[line]]
        cut, is_opposite = cuts[literals[0] >> 1], bool(literals[0] & 1)
        if self.lines.is_gap(line):
            return fl.Missing(column.name, is_opposite)
        if cut.members:
            sides: tuple[list[str], list[str]] = [], []
            for name, is_member in zip(column.categories, cut.members, strict=True):
                sides[is_member != is_opposite].append(name)
            if len(sides[0]) < len(sides[1]):  # the shorter list
                return fl.NoneOf(column.name, tuple(sides[0]))
            return fl.OneOf(column.name, tuple(sides[1]))
        given = self.encoding.known.partitions.get(line)
        first, last = 0, len(given) - 1 if given else cuts.count(cut)
        for literal in literals:
            ramp = (literal >> 1) - cuts.index(cut)
            if given:
                ramp = self.lines.known.ramp_of(cut, self.genome.ends[literal >> 1])
            first, last = (first, ramp) if literal & 1 else (ramp + 1, last)
        return fl.Labels(column.name, first, last)

    def _partition(self, line: int) -> fl.Partition:
        column = self.schema.inputs[line]
        if line in self.encoding.known.partitions:
            return self.encoding.known.partitions[line]
        if self.lines.kinds[line] == FLAG:
            values = [column.low, column.high]
            return fl.Partition(values, [number_text(value, column.span) for value in values])
        edges = self.numbers.edges[self.numbers.fit.lines.repeat(2) == line].tolist()
        for e in range(1, len(edges)):  # the data's units must neither close a ramp nor cross two
            edges[e] = max(edges[e], np.nextafter(edges[e - 1], np.inf) if e % 2 else edges[e - 1])
        return fl.Partition(np.reshape([column.low, *edges, max(column.high, edges[-1])], (-1, 2)))
