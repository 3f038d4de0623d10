"""A model changed through its text.

The text rounds numbers. So the model's own text is read beside the edited one, and wherever the
two agree, the model's exact value is kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.language import syntax
from fuzzylab.language.drafting import with_forgotten_inputs
from fuzzylab.language.resolving import (
    Resolver,
    check_categorical,
    closed_partition,
    numeric_column,
    threshold_of,
    widened,
    with_fills,
    with_ranges,
)
from fuzzylab.language.syntax import WrittenModel, WrittenRule
from fuzzylab.model import lookup
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.domain import Domain
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Rule


def edit(model: FuzzyModel, text: str) -> FuzzyModel:
    """The model that `text`, an edited `str(model)`, describes.

    Its rules replace the model's. Labels, ELSE and the closing lines stay as they are if left out.
    """
    lookup.names_of("condition", model.conditions)
    lookup.names_of("consequent", model.varying)
    written, printed = syntax.read_text(text), syntax.read_text(str(model))
    if (known := with_forgotten_inputs(model.schema, written)) is not model.schema:
        model = replace(model, schema=known)
    check_categorical(model.schema, written.categorical)
    partitions = _partitions(model, written, printed)
    schema = with_ranges(model.schema, _changed_ranges(model, written, printed))
    schema = with_fills(schema, written.fills)
    combination = written.combination(model.combination)
    editor = _Editor(model, printed, Resolver(schema, partitions, combination))
    rules = [editor.rule(rule) for rule in written.rules]
    otherwise = editor.otherwise(written.otherwise)
    new_conditions = {c for rule in rules for c in rule.conditions} - set(model.conditions)
    is_kept = written.threshold in (None, printed.threshold)
    edited = replace(
        model,
        schema=widened(schema, editor.changed, new_conditions),
        rules=rules,
        default=otherwise.consequent,
        else_weight=otherwise.weight,
        partitions=partitions,
        t_norm=written.manner.get("t_norm", model.t_norm),
        combination=combination,
        threshold=model.threshold if is_kept else threshold_of(schema, written.threshold),
    )
    return model if edited == model else edited.annotated({}, {**model.provenance, "edited": True})


def _partitions(
    model: FuzzyModel, written: WrittenModel, printed: WrittenModel
) -> dict[str, Partition]:
    partitions = dict(model.partitions)
    for name, (line, names, cores) in written.partitions.items():
        with syntax.on_line(line):
            column = numeric_column(model.schema, name)
            low, high, edges = column.low, column.high, np.ravel(cores)
            if name in model.partitions:
                exact = model.partitions[name].cores.ravel()
                low, high = exact[0], exact[-1]
                edges = _restored_edges(edges, np.ravel(printed.partitions[name].cores), exact)
            partitions[name] = closed_partition(edges, names, low, high)
    return partitions


def _changed_ranges(
    model: FuzzyModel, written: WrittenModel, printed: WrittenModel
) -> dict[str, Any]:
    return {
        name: _restored(ends, printed.ranges[name], model.schema[name].limits)
        if name in printed.ranges
        else ends
        for name, ends in written.ranges.items()
        if ends != printed.ranges.get(name)
    }


def _restored_edges(written: np.ndarray, printed: np.ndarray, exact: np.ndarray) -> np.ndarray:
    """Edges in (left, right) pairs. They are found by value, since labels may have been added."""
    by_side = [dict(zip(printed[side::2], exact[side::2], strict=True)) for side in (0, 1)]
    edges = np.array([by_side[at % 2].get(edge, edge) for at, edge in enumerate(written)])
    crossed = (edges[::2] > edges[1::2]) & (written[::2] <= written[1::2])
    return np.where(crossed.repeat(2), written, edges)


def _restored(written: Sequence[Any], printed: Sequence[Any], exact: Sequence[Any]) -> list[Any]:
    triples = zip(written, printed, exact, strict=True)
    return [kept if new == shown else new for new, shown, kept in triples]


class _Editor:
    def __init__(self, model: FuzzyModel, printed: WrittenModel, after: Resolver) -> None:
        self.model, self.printed, self.after = model, printed, after
        self.before = Resolver(model.schema, model.partitions, model.combination)
        self.changed = {
            name: partition
            for name, partition in after.partitions.items()
            if name not in model.partitions
            or not np.array_equal(partition.cores, model.partitions[name].cores)
        }
        self._holders: dict[Any, list[int]] = defaultdict(list)
        for position, rule in enumerate(printed.rules):
            for key in {rule.conditions, *rule.conditions, ("then", rule.outcomes)}:
                self._holders[key].append(position)

    def rule(self, written: WrittenRule) -> Rule:
        rule, position = self.after.rule(written), self._origin(written)
        if position is not None:
            exact = self.model.rules[position]
            rule = self._merged(rule, self.before.rule(self.printed.rules[position]), exact)
            if rule == exact and not self.changed:
                return exact
        self.after.check(rule, written.line)
        return rule

    def otherwise(self, written: WrittenRule | None) -> Rule:
        exact = Rule((), self.model.default, self.model.else_weight)
        if self.after.combination.adds_up != self.model.adds_up:
            exact = exact._replace(consequent=self.after.default_for(self.model.fallback.tolist()))
        if written is None or self.printed.otherwise is None:
            return exact
        new, shown = self.after.otherwise(written), self.before.otherwise(self.printed.otherwise)
        if self.model.schema.classes and new.consequent != shown.consequent:
            exact = exact._replace(consequent=new.consequent)  # shares change together
        return self._merged(new, shown, exact)

    def _origin(self, written: WrittenRule) -> int | None:
        """The position of the model's rule that this one is most like."""
        number = written.number or 0
        numbered = [number - 1] if 0 < number <= self.model.n_rules else []
        keys = (*written.conditions, ("then", written.outcomes))
        alike = self._holders.get(written.conditions) or [
            position for key in keys for position in self._holders.get(key, [])[:1]
        ]

        def likeness(position: int) -> tuple[int, bool]:
            rule = self.printed.rules[position]
            differences = set(rule.conditions) ^ set(written.conditions)
            differences |= set(rule.outcomes) ^ set(written.outcomes)
            return -len(differences), rule.weight == written.weight

        return max([*numbered, *alike], key=likeness, default=None)

    def _merged(self, new: Rule, shown: Rule, exact: Rule) -> Rule:
        pairs = zip(shown.conditions, exact.conditions, strict=True)
        by_column = {pair[0].column: pair for pair in pairs}
        conditions = tuple(
            _part(c, *by_column.get(c.column, (c, c)), self.after.domains[c.column])
            for c in new.conditions
        )
        same_rows = {*conditions} == {*exact.conditions} and not self.changed.keys() & by_column
        return Rule(
            conditions,
            self._consequent(new, shown, exact),
            exact.weight if new.weight == shown.weight else new.weight,
            new.labels,
            *((exact.share, exact.observed) if same_rows else ()),
        )

    def _consequent(self, new: Rule, shown: Rule, exact: Rule) -> tuple[Any, ...]:
        if new.consequent == shown.consequent and new.labels is None:
            return exact.consequent
        is_shares = self.model.schema.classes and not self.model.adds_up  # they change together
        if is_shares or len(new.consequent) != len(shown.consequent):
            return new.consequent
        values = _restored(new.consequent, shown.consequent, exact.consequent)
        for at, domain in enumerate(self.after.domains.outputs):
            if isinstance(new.consequent[at], Consequent):
                values[at] = _part(
                    new.consequent[at], shown.consequent[at], exact.consequent[at], domain
                )
            elif new.labels is not None and shown.labels is not None:
                moved = new.labels[at] != shown.labels[at] or domain.column.name in self.changed
                if moved and new.consequent[at] == shown.consequent[at]:  # the old label's number
                    values[at] = domain.centroid(new.labels[at])
        return tuple(values)


def _part(new: Any, shown: Any, exact: Any, domain: Domain) -> Any:
    """A condition or a consequent with the exact digits that it can keep."""
    if not type(new) is type(shown) is type(exact):
        return new
    if new == shown:
        return exact
    try:
        return new.restored(shown, exact).checked(domain)
    except ModelError, KeyError:  # the mix of old and new numbers is malformed
        return new
