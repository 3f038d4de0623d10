"""A model and a table as the arrays that the kernel trusts."""

from typing import NamedTuple

import numpy as np

import fuzzylab as fl
from fuzzylab_plugins.lateral.labels import Labels
from fuzzylab_plugins.lateral.measures import Truths, deviations, precisions

MEAN, WINNER, SUM, GRAVITY = range(4)
_MODES = {"mean": MEAN, "winner": WINNER, "sum": SUM, "centre_of_gravity": GRAVITY}
OPEN = -1  # in place of the corners of a side that never ends
AT_ONCE = 3  # conditions that one pass over the rows joins
_VECTOR = 16
_MOST_CELLS = 2**25  # of degrees and consequents that are stored for each row


class Rules(NamedTuple):
    """Votes are gathered in lanes: one a score, or one a label where the outputs' labels move.

    Attributes:
        slots: for each condition, its line of `Table.lines` and where its corners are among the
            edges. Slot 0 is always true.
        antecedents: each rule's slots, padded with 0 to a multiple of `AT_ONCE`.
        votes: rules x lanes, with the rule's weight.
        labelled: for each output whose labels move: its first edge, first lane and labels.
        offsets: for each of their lanes, what is added to the label's centroid.
        limits: scores x (low, high): the range of a sum, or the extent of the labels.
    """

    slots: np.ndarray
    antecedents: np.ndarray
    votes: np.ndarray
    weights: np.ndarray
    labelled: np.ndarray
    offsets: np.ndarray
    limits: np.ndarray
    default: np.ndarray
    else_weight: float
    product: bool
    mode: int


class Table(NamedTuple):
    """Each array has the rows on its last axis.

    Attributes:
        lines: the values of each input with labels, then the degree of each other condition.
        values: rules x scores, where some consequent reads the rows; else empty.
        classes: the class codes, as floats; empty for numbers.
    """

    lines: np.ndarray
    values: np.ndarray
    targets: np.ndarray
    classes: np.ndarray
    weights: np.ndarray
    deviations: np.ndarray
    precisions: np.ndarray
    leanings: np.ndarray
    are_met: np.ndarray


def has_kernel(labels: Labels, n_rows: int) -> bool:
    """Whether the kernel knows all the parts of the model, and what it stores is not too large."""
    model = labels.model
    others = [c for c in model.conditions if type(c) is not fl.Labels]
    stored = len(others) + bool(model.varying) * model.n_rules * len(model.default)
    return (
        model.t_norm in ("min", "product")
        and model.combination in _MODES
        and stored * n_rows <= _MOST_CELLS
        and not any(part.uses_partition for part in (*others, *model.varying))
        and all(c.degree(np.zeros(1), model.domains[c.column]).ndim == 1 for c in others)
        and not (labels.offsets and any(len(set(d.extent)) == 1 for d in model.domains.outputs))
    )


def _sources(model: fl.FuzzyModel) -> list[str | fl.Condition]:
    """What each of `Table.lines` holds."""
    return list(dict.fromkeys(c.column if type(c) is fl.Labels else c for c in model.conditions))


def packed_rules(labels: Labels) -> Rules:
    model, zero = labels.model, len(labels.edges) - 2
    line_of = {source: line for line, source in enumerate(_sources(model))}
    slots: list[tuple[int, ...]] = [(0, OPEN, OPEN, OPEN, OPEN)]
    for c in model.conditions:
        if type(c) is fl.Labels:
            left, right = (labels.first[c.column] + at for at in (2 * c.first, 2 * c.last + 1))
            rise = (left - 1, left) if c.first else (OPEN, OPEN)
            is_last = c.last == len(model.partitions[c.column]) - 1
            slots.append(
                (line_of[c.column], *rise, *((OPEN, OPEN) if is_last else (right, right + 1)))
            )
        else:  # a degree is its own membership in a ramp from 0 to 1
            slots.append((line_of[c], zero, zero + 1, OPEN, OPEN))
    slot_of = {id(condition): slot for slot, condition in enumerate(model.conditions, 1)}
    longest = max([1, *(len(rule.conditions) for rule in model.rules)])
    antecedents = np.zeros((model.n_rules, longest + -longest % AT_ONCE), np.int64)
    for line, rule in zip(antecedents, model.rules, strict=True):
        line[: len(rule.conditions)] = [slot_of[id(condition)] for condition in rule.conditions]
    weights = np.array([rule.weight for rule in model.rules], dtype=float)
    votes, labelled = _lanes(labels)
    limits = [d.extent if labels.offsets else d.column.limits for d in model.domains.outputs]
    return Rules(
        np.array(slots, np.int64),
        antecedents,
        votes * weights[:, None],
        weights,
        np.array(labelled, np.int64).reshape(-1, 3),
        np.concatenate([[], *labels.offsets]),
        np.array(limits, dtype=float),
        np.array(model.default),
        model.else_weight,
        model.t_norm == "product",
        _MODES[model.combination],
    )


def _lanes(labels: Labels) -> tuple[np.ndarray, list[tuple[int, int, int]]]:
    model, shape = labels.model, (labels.model.n_rules, len(labels.model.default))
    if model.varying:
        return np.ones(shape), []
    if not labels.offsets:
        return np.array([rule.consequent for rule in model.rules]).reshape(shape), []
    counts = list(map(len, labels.offsets))
    lanes = np.cumsum([0, *counts])
    votes = np.zeros((model.n_rules, lanes[-1]))
    np.put_along_axis(votes, np.array([rule.labels for rule in model.rules]) + lanes[:-1], 1.0, 1)
    firsts = [labels.first[output.name] for output in model.schema.outputs]
    return votes, list(zip(firsts, lanes.tolist(), counts, strict=False))


def packed_table(model: fl.FuzzyModel, data: fl.Dataset, kept: Truths) -> Table:
    rows, sources = model.rows(data), _sources(model)
    inputs = model.definition.inputs_of(rows)
    lines = np.empty((len(sources), data.n_rows))
    for line, source in zip(lines, sources, strict=True):
        if isinstance(source, str):
            line[:] = inputs[source]
        else:
            line[:] = source.degree(inputs.seen_by(source), model.domains[source.column])
    by_row = (
        lines,
        model.definition.fired(rows).values if model.varying else np.zeros((0, 0, 0)),
        data.targets,
        data.y if data.schema.classes else np.zeros(0),
        data.weights,
        deviations(data) if len(kept.are_met) else np.zeros((0, 0)),
    )
    return Table._make([*map(_padded, by_row), precisions(data), *kept])


def _padded(array: np.ndarray) -> np.ndarray:
    """With rows of no weight, so that vector instructions leave none to take one by one."""
    n_rows = array.shape[-1]
    padded = np.zeros((*array.shape[:-1], n_rows + -n_rows % _VECTOR))
    padded[..., :n_rows] = array
    return padded
