"""Compiled scoring of a batch of genomes. Rows go in blocks that fit the cache."""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import UNDERFLOW, combine, conjoin, membership
from fuzzylab_plugins.lateral.labels import move_edges
from fuzzylab_plugins.lateral.measures import HALF
from fuzzylab_plugins.lateral.outputs import fill_outputs
from fuzzylab_plugins.lateral.packing import AT_ONCE, GRAVITY, OPEN, SUM, WINNER

UNTRUE = 4  # its place among the `Measures`
_BLOCK = 256
_LINE = _BLOCK + 8  # not a power of two, or the lines would share cache sets
_STEEPEST = 1e300
_LEAST_CHANCE = 1e-15

_inline = kernel(inline="always")
_lean = kernel(_nrt=False)  # counting references to so many arrays costs as much as a small table


@_inline
def _fill_degrees(
    slots: Array, needed: Array, edges: Array, lines: Array, start: int, n: int, degrees: Array
) -> None:
    for s in range(1, len(slots)):
        if needed[s]:
            left = rise = right = fall = 0.0
            if slots[s, 1] != OPEN:
                left = edges[slots[s, 2]]
                rise = min(1 / (left - edges[slots[s, 1]]), _STEEPEST)
            if slots[s, 3] != OPEN:
                right = edges[slots[s, 3]]
                fall = min(1 / (edges[slots[s, 4]] - right), _STEEPEST)
            line = slots[s, 0]
            for i in range(n):
                x = lines[line, np.uint64(start + i)]
                degrees[s, i] = membership(x, left, rise, right, fall, 0.0)


@_inline
def _fire(antecedents: Array, r: int, degrees: Array, n: int, product: bool, firing: Array) -> bool:
    """False as soon as the rule cannot fire on any of these rows."""
    for j in range(0, antecedents.shape[1], AT_ONCE):
        a, b, c = antecedents[r, j], antecedents[r, j + 1], antecedents[r, j + 2]
        if j > 0 and a == 0:
            break
        n_fired = 0
        for i in range(n):
            h = conjoin(firing[i] if j > 0 else 1.0, degrees[a, i], product)
            h = conjoin(conjoin(h, degrees[b, i], product), degrees[c, i], product)
            firing[i] = h
            n_fired += h > 0.0
        if n_fired == 0:
            return False
    return True


@_lean
def _tally(
    table: Array, is_sum: bool, start: int, n: int, outputs: Array, totals: Array, work: Array
) -> tuple[float, float, float, float]:
    """The first four of the measures, on these rows."""
    targets, classes, weights = table.targets, table.classes, table.weights
    for i in range(n):
        work[0, i], work[1, i], work[2, i] = 0.0, -1.0, 0.0  # loss, best chance, best class
    for k in range(len(targets)):
        precision = table.precisions[k]
        for i in range(n):
            miss = outputs[k, i] - targets[k, np.uint64(start + i)]
            work[0, i] += precision * miss * miss
        for i in range(n if len(classes) else 0):
            is_higher = outputs[k, i] > work[1, i]
            work[1, i] = outputs[k, i] if is_higher else work[1, i]
            work[2, i] = float(k) if is_higher else work[2, i]
    for i in range(n if is_sum and len(classes) else 0):
        work[0, i] = -np.log(max(outputs[int(classes[start + i]), i], _LEAST_CHANCE))
    for i in range(n if len(classes) else 0):
        work[2, i] = 1.0 if work[2, i] == classes[np.uint64(start + i)] else 0.0
    loss = right = uncovered = guessed = 0.0
    for i in range(n):
        weight = weights[np.uint64(start + i)]
        loss += weight * work[0, i]
        right += weight * work[2, i]
        idle = weight * (totals[i] <= UNDERFLOW)
        uncovered += idle
        guessed += idle * work[2, i]
    return loss, right, uncovered, guessed


@_lean
def _watch(table: Array, r: int, start: int, n: int, firing: Array, lifts: Array) -> None:
    """Add to the rule's lift of each score. The last place counts the rows that meet it."""
    for k in range(table.leanings.shape[1]):
        lift = 0.0
        for i in range(n if table.leanings[r, k] else 0):
            lift += firing[i] * table.deviations[k, start + i]
        lifts[r, k] += lift
    for i in range(0 if lifts[r, -1] else n):
        if firing[i] >= HALF and table.weights[start + i] > 0:
            lifts[r, -1] = 1.0
            break


@kernel
def measure(
    genomes: Array,
    moves: Array,
    original: Array,
    rules: Array,
    table: Array,
    measures: Array,
    all_outputs: Array,
) -> None:
    """Add to `measures` (fields x genomes). `all_outputs`, unless empty, gets the last one's."""
    slots, antecedents, votes, values = rules.slots, rules.antecedents, rules.votes, table.values
    lines, weights, n_rows, n_scores = (
        table.lines,
        rules.weights,
        len(table.weights),
        len(rules.default),
    )
    n_rules, n_watched, is_max = len(votes), len(table.are_met), rules.mode in (WINNER, GRAVITY)
    edges, needed = original.copy(), np.empty(len(slots), np.bool_)
    degrees, lanes = np.ones((len(slots), _LINE)), np.empty((votes.shape[1], _LINE))
    outputs, work = np.empty((n_scores, _LINE)), np.empty((3, _LINE))
    firing, totals, lifts = np.empty(_LINE), np.empty(_LINE), np.empty((n_watched, n_scores + 1))
    for g in range(len(genomes)):
        move_edges(genomes[g, n_rules:], moves, original, edges)
        needed.fill(False)
        lifts.fill(0.0)
        for r in range(n_rules):
            for j in range(antecedents.shape[1] if genomes[g, r] > 0.5 else 0):
                needed[antecedents[r, j]] = True
        for start in range(0, n_rows, _BLOCK):
            n = min(_BLOCK, n_rows - start)
            _fill_degrees(slots, needed, edges, lines, start, n, degrees)
            for i in range(n):
                totals[i] = 0.0
            for k in range(len(lanes)):
                for i in range(n):
                    lanes[k, i] = 0.0
            for r in range(n_rules):
                if not genomes[g, r] > 0.5:
                    continue
                if not _fire(antecedents, r, degrees, n, rules.product, firing):
                    continue
                weight = weights[r]
                for i in range(n):
                    totals[i] += firing[i] * weight
                for k in range(len(lanes)):
                    vote = votes[r, k]
                    if len(values):
                        for i in range(n):
                            own = firing[i] * (vote * values[r, k, np.uint64(start + i)])
                            lanes[k, i] = combine(lanes[k, i], own, is_max)
                    elif vote != 0.0:
                        for i in range(n):
                            lanes[k, i] = combine(lanes[k, i], firing[i] * vote, is_max)
                if n_watched:
                    _watch(table, r, start, n, firing, lifts)
            fill_outputs(rules, len(table.classes) > 0, edges, n, lanes, totals, work, outputs)
            counted = _tally(table, rules.mode == SUM, start, n, outputs, totals, work)
            for field in range(UNTRUE):
                measures[field, g] += counted[field]
            for k in range(len(all_outputs)):
                for i in range(min(n, all_outputs.shape[1] - start)):
                    all_outputs[k, start + i] = outputs[k, i]
        for r in range(n_watched):
            if genomes[g, r] > 0.5:
                measures[UNTRUE, g] += table.are_met[r] and lifts[r, -1] == 0.0
                for k in range(n_scores):
                    leaning = table.leanings[r, k]
                    measures[UNTRUE, g] += leaning != 0.0 and leaning * lifts[r, k] <= 0.0
