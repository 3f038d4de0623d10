"""A model in words, with the table's own names and units."""

from math import ceil, log10
from typing import TYPE_CHECKING

import numpy as np

from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule

if TYPE_CHECKING:
    from fuzzylab.model.fuzzy_model import FuzzyModel

_DIGITS = 4


def number_text(value: float, detail: float = 0.0) -> str:
    """Four significant digits, or more where a hundredth of `detail` needs them."""
    digits = _DIGITS
    if value and detail > 0:
        digits = min(17, max(digits, ceil(log10(abs(value)) - log10(detail)) + 2))
    if 1e-4 <= abs(value) < 1e15:
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return f"{value + 0.0:.{digits}g}"


def condition_text(model: "FuzzyModel", condition: Condition) -> str:
    name = condition.column
    if isinstance(condition, OneOf):
        if len(condition.categories) == 1:
            return f"{name} is {condition.categories[0]}"
        return f"{name} is one of {{{', '.join(condition.categories)}}}"
    if isinstance(condition, Labels):
        words, first, last = model.partitions[name].names, condition.first, condition.last
        if first == last:
            return f"{name} is {words[first]}"
        if first == 0:
            return f"{name} is at most {words[last]}"
        if last == len(words) - 1:
            return f"{name} is at least {words[first]}"
        return f"{name} is {words[first]} to {words[last]}"
    a, b, c, d = (number_text(corner, condition.d - condition.a) for corner in condition[1:])
    return f"{name} is about {b if b == c else f'{b} to {c}'} (from {a} to {d})"


def consequent_text(model: "FuzzyModel", rule: Rule) -> str:
    outputs = model.schema.outputs
    if model.schema.classes:
        shares = zip(model.schema.classes, rule.consequent, strict=True)
        ranked = sorted((pair for pair in shares if pair[1] >= 0.005), key=lambda pair: -pair[1])
        if len(ranked) == 1:
            return f"{outputs[0].name} is {ranked[0][0]}"
        return f"{outputs[0].name} is " + ", ".join(f"{c} ({share:.0%})" for c, share in ranked)
    parts = []
    for position, output in enumerate(outputs):
        value = number_text(rule.consequent[position], output.span)
        if rule.labels is not None:
            value = f"{model.partitions[output.name].names[rule.labels[position]]} ({value})"
        parts.append(f"{output.name} is {value}")
    return " AND ".join(parts)


def rule_text(model: "FuzzyModel", rule: Rule) -> str:
    conditions = " AND ".join(condition_text(model, c) for c in rule.conditions) or "anything"
    weight = "" if rule.weight == 1 else f" WITH weight {number_text(rule.weight)}"
    return f"IF {conditions} THEN {consequent_text(model, rule)}{weight}"


def else_text(model: "FuzzyModel") -> str:
    weight = f" WITH weight {number_text(model.else_weight)}" if model.else_weight else ""
    return f"ELSE {consequent_text(model, Rule((), model.default))}{weight}"


def partition_text(partition: Partition) -> str:
    """Where each label is fully true."""
    gaps = partition.cores[1:, 0] - partition.cores[:-1, 1]
    detail = gaps.min() if len(gaps) else 0.0
    spans = []
    for label, core in enumerate(partition.cores):
        left, right = (number_text(edge, detail) for edge in core)
        if label == 0:
            span = f"up to {right}"
        elif label == len(partition) - 1:
            span = f"from {left}"
        else:
            span = f"at {left}" if left == right else f"{left} to {right}"
        spans.append(f"{partition.names[label]} {span}")
    return "; ".join(spans)


def model_text(model: "FuzzyModel") -> str:
    width = len(str(model.n_rules))
    lines = [
        f"{number:>{width}}. {rule_text(model, rule)}"
        + ("" if rule.share is None else f"  [{rule.share:.0%} of rows]")
        for number, rule in enumerate(model.rules, 1)
    ]
    lines.append(" " * (width + 2) * bool(model.rules) + else_text(model))
    if model.partitions:
        lines += ["", "Labels (each fades into the next between these values):"]
        lines += [f"  {name}: {partition_text(p)}" for name, p in model.partitions.items()]
    return "\n".join(lines)
