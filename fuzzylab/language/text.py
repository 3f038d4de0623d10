"""A model in words, with the table's own names and units. `syntax` reads these words back."""

from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Condition, Labels, OneOf, Rule
from fuzzylab.model.words import (
    SMALLEST_SHARE,
    counted,
    name_text,
    number_text,
    percent_text,
    word_text,
)
lazy from fuzzylab.model.fuzzy_model import FuzzyModel

LABELS_HEADING = "Labels (each fades into the next between these values):"
T_NORM_WORDS = {"min": "minimum", "product": "product"}
COMBINATION_WORDS = {"mean": "weighted mean", "winner": "single winner"}


def size_text(model: FuzzyModel) -> str:
    sizes = {"rule": model.n_rules, "condition": model.n_conditions, "input": model.n_variables}
    return ", ".join(counted(count, noun) for noun, count in sizes.items())


def set_text(model: FuzzyModel, condition: Condition) -> str:
    """What a condition asks of its column: the words after "is"."""
    if isinstance(condition, OneOf):
        words = [word_text(category) for category in condition.categories]
        return words[0] if len(words) == 1 else f"one of {{{', '.join(words)}}}"
    if isinstance(condition, Labels):
        names = model.partitions[condition.column].names
        first, last = word_text(names[condition.first]), word_text(names[condition.last])
        if condition.first == condition.last:
            return first
        if condition.first == 0:
            return f"at most {last}"
        return f"at least {first}" if condition.last == len(names) - 1 else f"{first} to {last}"
    a, b, c, d = (number_text(corner, condition.d - condition.a) for corner in condition[1:])
    return f"about {b if b == c else f'{b} to {c}'} (from {a} to {d})"


def condition_text(model: FuzzyModel, condition: Condition) -> str:
    return f"{name_text(condition.column)} is {set_text(model, condition)}"


def antecedent_text(model: FuzzyModel, rule: Rule) -> str:
    return " AND ".join(condition_text(model, c) for c in rule.conditions) or "anything"


def outcome_texts(model: FuzzyModel, rule: Rule) -> list[str]:
    """What a rule says of each output: the words after "is"."""
    if model.schema.classes:
        shares = zip(model.schema.classes, rule.consequent, strict=True)
        ranked = sorted(shares, key=lambda pair: -pair[1])
        if ranked[0][1] >= 1 - SMALLEST_SHARE:
            return [word_text(ranked[0][0])]
        shown = [pair for pair in ranked if pair[1] > SMALLEST_SHARE]
        if sum(share for _, share in shown) >= 0.98:
            return [", ".join(f"{word_text(c)} ({share:.0%})" for c, share in shown)]
        return [", ".join(f"{word_text(c)} ({100 * p:.2g}%)" for c, p in ranked if p >= 1e-5)]
    texts = []
    for position, output in enumerate(model.schema.outputs):
        text = number_text(rule.consequent[position], output.span)
        if rule.labels is not None:
            label = model.partitions[output.name].names[rule.labels[position]]
            text = f"{word_text(label)} ({text})"
        texts.append(text)
    return texts


def consequent_text(model: FuzzyModel, rule: Rule) -> str:
    outcomes = zip(model.schema.outputs, outcome_texts(model, rule), strict=True)
    return " AND ".join(f"{name_text(output.name)} is {text}" for output, text in outcomes)


def rule_text(model: FuzzyModel, rule: Rule) -> str:
    weight = "" if rule.weight == 1 else f" WITH weight {number_text(rule.weight)}"
    return f"IF {antecedent_text(model, rule)} THEN {consequent_text(model, rule)}{weight}"


def else_text(model: FuzzyModel) -> str:
    weight = f" WITH weight {number_text(model.else_weight)}" if model.else_weight else ""
    return f"ELSE {consequent_text(model, Rule((), model.default))}{weight}"


def partition_text(partition: Partition) -> str:
    """Where each label is fully true."""
    if len(partition) == 1:
        return f"{word_text(partition.names[0])} everywhere"
    # Where few rules fire, a hundredth of a slope can decide between one of them and ELSE.
    detail = (partition.cores[1:, 0] - partition.cores[:-1, 1]).min() / 10
    spans = []
    for label, core in enumerate(partition.cores):
        left, right = (number_text(edge, detail) for edge in core)
        if label == 0:
            span = f"up to {right}"
        elif label == len(partition) - 1:
            span = f"from {left}"
        else:
            span = f"at {left}" if left == right else f"{left} to {right}"
        spans.append(f"{word_text(partition.names[label])} {span}")
    return "; ".join(spans)


def manner_text(model: FuzzyModel) -> str:
    t_norm, combination = T_NORM_WORDS[model.t_norm], COMBINATION_WORDS[model.combination]
    return f"Conditions join by {t_norm}, and rules by {combination}."


def model_text(model: FuzzyModel) -> str:
    width = len(str(model.n_rules))
    lines = [
        f"{number:>{width}}. {rule_text(model, rule)}"
        + ("" if rule.share is None else f"  [{percent_text(rule.share)} of rows]")
        for number, rule in enumerate(model.rules, 1)
    ]
    lines.append(" " * (width + 2) * bool(model.rules) + else_text(model))
    if model.partitions:
        lines += ["", LABELS_HEADING]
        lines += [f"  {name_text(n)}: {partition_text(p)}" for n, p in model.partitions.items()]
    if model.rules:
        lines += ["", manner_text(model)]
    return "\n".join(lines)
