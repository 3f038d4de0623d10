"""A model in words, with the table's own names and units. `syntax` reads these words back."""

import re
from collections import Counter, defaultdict
from numbers import Real

import numpy as np

from fuzzylab.cells.spelling import GAPS, identity
from fuzzylab.data.schema import Column
from fuzzylab.language.figures import overall_bracket, rule_bracket
from fuzzylab.language.syntax import FLAG_CLASSES, NUMBER_CLASSES
from fuzzylab.model.condition import Condition
from fuzzylab.model.conditions import NoneOf, OneOf, Trapezoid
from fuzzylab.model.consequents import ClassShares
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.phrases import VALUE
from fuzzylab.model.rules import Rule
from fuzzylab.model.words import (
    counted,
    fill_text,
    name_text,
    number_text,
    quoted,
    term_text,
    word_text,
)

LABELS_HEADING = "Labels (each fades into the next between these values):"
_NUMERIC = re.compile(r"^[-+.\d]|\*")  # as a number or a formula begins, or goes on


def size_text(model: FuzzyModel) -> str:
    sizes = {"rule": model.n_rules, "condition": model.n_conditions, "input": model.n_variables}
    return ", ".join(counted(count, noun) for noun, count in sizes.items())


def condition_text(model: FuzzyModel, condition: Condition) -> str:
    return f"{name_text(condition.column)} is {condition.text(model.domains[condition.column])}"


def antecedent_text(model: FuzzyModel, rule: Rule) -> str:
    return " AND ".join(condition_text(model, c) for c in rule.conditions) or "anything"


def consequent_text(model: FuzzyModel, rule: Rule) -> str:
    outcomes = zip(model.outcomes(rule), model.domains.outputs, strict=True)
    said = {domain.column.name: outcome.text(domain) for outcome, domain in outcomes}
    if not model.adds_up:
        return " AND ".join(f"{name_text(name)} is {words}" for name, words in said.items())
    if model.schema.classes:
        return said.popitem()[1]
    moved = {name: words for name, words in said.items() if words != "0"} or said
    return " AND ".join(_effect_text(w, name if len(said) > 1 else "") for name, w in moved.items())


def _effect_text(words: str, name: str) -> str:
    is_negative = words.startswith("-") and VALUE.fullmatch(words)
    effect, link = (f"subtract {words[1:]}", "from") if is_negative else (f"add {words}", "to")
    return f"{effect} {link} {term_text(name)}" if name else effect


def rule_text(model: FuzzyModel, rule: Rule) -> str:
    return _rule_text(model, rule, antecedent_text(model, rule))


def _rule_text(model: FuzzyModel, rule: Rule, antecedent: str) -> str:
    size = number_text(rule.weight)
    weight = "" if size == "1" else f" WITH weight {size}"
    return f"IF {antecedent} THEN {consequent_text(model, rule)}{weight}"


def default_name(model: FuzzyModel) -> str:
    """What stands in a table in place of a rule's number."""
    return "start" if model.adds_up else "ELSE"


def default_outcome(model: FuzzyModel) -> str:
    """What ELSE says, or where rules that add up start."""
    if not model.adds_up:
        return consequent_text(model, Rule((), model.default))
    if model.schema.classes:
        values = [ClassShares(tuple(model.fallback.tolist())).in_full(model.domains.outputs[0])]
    else:
        starts = zip(model.default, model.schema.outputs, strict=True)
        values = [number_text(value, output.span) for value, output in starts]
    pairs = zip(model.schema.outputs, values, strict=True)
    return " and ".join(f"{term_text(output.name)} at {value}" for output, value in pairs)


def else_text(model: FuzzyModel) -> str:
    """The line of ELSE, or of the start."""
    if model.adds_up:
        return f"Start with {default_outcome(model)}."
    weight = f" WITH weight {number_text(model.else_weight)}" if model.else_weight else ""
    return f"ELSE {default_outcome(model)}{weight}"


def range_texts(model: FuzzyModel) -> list[str]:
    """A sentence for each output that rules which add up could take out of its range."""
    return [
        f"{term_text(output.name)} stays between "
        f"{' and '.join(number_text(end, output.span) for end in output.limits)}."
        for output in model.schema.outputs
        if model.adds_up and not (output.categories or output.open_ended)
    ]


def closing_texts(model: FuzzyModel) -> list[str]:
    """The outputs' ranges, how rules read the gaps that training had, and any threshold."""
    filled = [model.schema[name] for name in model.filled_variables]
    gaps = [f"A gap in {term_text(c.name)} counts as {fill_text(c)}." for c in filled if c.had_gaps]
    return [*range_texts(model), *gaps, *decision_texts(model), *kept_texts(model)]


def kept_texts(model: FuzzyModel) -> list[str]:
    """For each rule that its user asked for, what the data say of it."""
    lines = []
    for place, rule in enumerate(model.rules if model.kept else (), 1):
        if (expected := model.kept.get(rule.conditions)) is None:
            continue
        verdict, seen = "", rule.observed
        if seen and model.observed and not seen.means:
            verdict = ", but no row meets it"
        elif seen and model.observed:
            lifts = np.subtract(seen.means, model.observed.means)
            effects = [value if isinstance(value, float) else 0 for value in rule.consequent]
            if (lifts * [expected, effects]).min() < 0:
                verdict = ", but the data contradict it: its rows point the other way"
            elif not any(rule.consequent):
                verdict = ", but beside the other rules it has no effect"
        lines.append(f"Rule {place} was kept as asked{verdict}.")
    return lines


def decision_texts(model: FuzzyModel) -> list[str]:
    """Its interval or its threshold."""
    if interval := model.interval:
        pairs = zip(interval.margins, model.schema.outputs, strict=True)
        within = ", ".join(
            f"{number_text(m)} of the predicted {term_text(o.name)}" for m, o in pairs
        )
        share = f"{100 * interval.level:.12g}%"
        return [f"Measured on {interval.rows:,} rows: {share} of new rows lie within {within}."]
    if model.threshold is None:
        return []
    second = word_text(model.schema.classes[1])
    return [f"Predict {second} from a chance of {100 * model.threshold:.12g}% up."]


def partition_text(model: FuzzyModel, name: str) -> str:
    """Where each of a column's labels is fully true."""
    partition, domain = model.partitions[name], model.domains[name]
    cores = partition.cores.copy()
    if is_closed := model.combiner.closes_labels and domain.column in model.schema.outputs:
        cores[0, 0], cores[-1, 1] = domain.extent
    elif len(partition) == 1:
        return f"{word_text(partition.names[0])} everywhere"
    elif partition.is_by_value:
        return " or ".join(partition.names)
    # Where few rules fire, a hundredth of a slope can decide between one of them and ELSE.
    detail = (cores[1:, 0] - cores[:-1, 1]).min(initial=np.ptp(cores)) / 10
    spans = []
    for label, core in enumerate(cores):
        left, right = (number_text(edge, detail) for edge in core)
        if label == 0 and not is_closed:
            span = f"up to {right}"
        elif label == len(partition) - 1 and not is_closed:
            span = f"from {left}"
        else:
            span = f"at {left}" if left == right else f"{left} to {right}"
        spans.append(f"{word_text(partition.names[label])} {span}")
    return "; ".join(spans)


def manner_text(model: FuzzyModel) -> str:
    t_norm = getattr(model.join, "words", "") or word_text(model.t_norm)
    combination = model.combiner.words or word_text(model.combination)
    return f"Conditions join by {t_norm}, and rules by {combination}."


def kind_texts(model: FuzzyModel) -> list[str]:
    """A sentence for each column whose categories, classes or range could be mistaken."""
    shown = {
        condition.column
        for condition in model.conditions
        if isinstance(condition, NoneOf)
        or (isinstance(condition, OneOf) and len(condition.categories) > 1)
    }
    lines, own_sets = [], defaultdict(list)
    for condition in model.conditions:
        if isinstance(condition, Trapezoid):
            own_sets[condition.column].append(condition)
    for name in model.variables:
        if alike := _look_alikes(model.schema[name].categories):
            among = ", ".join(map(quoted, alike))
            lines.append(f"{term_text(name)} holds categories, among them {{{among}}}.")
        elif model.schema[name].categories and name not in shown:
            lines.append(f"{term_text(name)} holds categories.")
        elif _ends_in_a_step(own_sets[name], column := model.schema[name]):
            low, high = (number_text(end, column.span) for end in (column.low, column.high))
            lines.append(f"{term_text(name)} was seen from {low} to {high}.")
    if classes := _class_kind(model):
        lines.append(f"{term_text(model.schema.outputs[0].name)} holds {classes}.")
    return lines


def _ends_in_a_step(sets: list[Trapezoid], column: Column) -> bool:
    """Whether its outermost set has a vertical edge, which would pass for the end of the range."""
    low, high = min([c.a for c in sets], default=0), max([c.d for c in sets], default=0)
    return any(column.low < low == c.b or column.high > high == c.c for c in sets)


def _look_alikes(categories: tuple[str, ...]) -> list[str]:
    """Those that a model which did not know them would take for another, or for a gap."""
    keys = Counter(map(identity, categories))
    return [word for word in categories if keys[identity(word)] > 1 or word in GAPS]


def _class_kind(model: FuzzyModel) -> str:
    classes = model.schema.classes
    if classes and all(isinstance(label, bool | np.bool_) for label in classes):
        return FLAG_CLASSES
    if classes and all(isinstance(label, Real) and type(label) is not bool for label in classes):
        return NUMBER_CLASSES
    is_unclear = any(_NUMERIC.search(str(c)) or c in model.variables for c in classes)
    return "classes" if is_unclear and not model.adds_up else ""


def model_text(model: FuzzyModel) -> str:
    width, lines = len(str(model.n_rules)), []
    words = {id(condition): condition_text(model, condition) for condition in model.conditions}
    for number, rule in enumerate(model.rules, 1):
        antecedent = " AND ".join([words[id(c)] for c in rule.conditions]) or "anything"
        figures = rule_bracket(model, rule)
        lines.append(f"{number:>{width}}. {_rule_text(model, rule, antecedent)}{figures}")
    default = else_text(model) + overall_bracket(model)
    if model.adds_up:
        lines.insert(0, default)
    else:
        lines.append(" " * (width + 2) * bool(model.rules) + default)
    if model.partitions:
        lines += ["", LABELS_HEADING]
        lines += [f"  {name_text(n)}: {partition_text(model, n)}" for n in model.partitions]
    closing = [manner_text(model), *closing_texts(model)] if model.rules else decision_texts(model)
    if closing := closing + kind_texts(model):
        lines += ["", *closing]
    return "\n".join(lines)
