"""Wang and Mendel's rule learner."""

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import MAX_RULES, label_positions

_BLOCK = 512
_TIE = 1e-12  # closer than this is a tie, so that the data's units cannot decide it
_KEY_CAPACITY = 2.0**52  # keys are built in floats, which hold whole numbers up to here
_MOST_DIRECT_CELLS = 1 << 14


def wang_mendel(data: fl.Dataset, grid: fl.Grid, *, max_rules: int | None = None) -> fl.GridRules:
    """Each row proposes its best labels; in each cell, the row that fits them best wins."""
    schema = data.schema
    if schema.classes:
        raise SettingError("The rule learner 'wang_mendel' is for regression, not classification.")
    limit = max_rules if max_rules and max_rules < MAX_RULES else MAX_RULES
    n_rules, rows, labels, output_labels = _winners(
        data.table, schema.bounds, grid.cores, grid.counts, grid.used, len(schema.inputs), limit
    )
    if n_rules > limit:
        raise TooManyRules(n_rules)
    return fl.GridRules(grid, data, labels, output_labels=output_labels, source_rows=rows)


@kernel
def _best_labels(
    values: Array, n: int, v: int, bounds: Array, cores: Array, count: int, best: Array, fit: Array
) -> None:
    """Write each value's best label to `best`, and multiply `fit` by its membership."""
    label_positions(values, n, v, bounds, cores, count, 0.0, best)
    if bounds[v, 3] > 0:
        return
    for i in range(n):
        label = np.ceil(best[i] - (0.5 + _TIE))
        fit[i] *= 1 - abs(best[i] - label)  # `label_membership`, less a clip that costs 4%
        best[i] = label


@kernel
def _find_slots(keys: Array, n: int, table: Array, slots: Array) -> None:
    """Each row's place in an open hash table, whose empty places hold -1."""
    mask = np.uint64(len(table) - 1)
    for i in range(n):
        mixed = np.uint64(0)
        for word in range(len(keys)):
            mixed = (mixed + np.uint64(np.int64(keys[word, i]))) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        slot = mixed & mask
        while table[slot, 0] >= 0:
            same = True
            for word in range(len(keys)):
                same &= table[slot, word] == keys[word, i]
            if same:
                break
            slot = (slot + np.uint64(1)) & mask
        for word in range(len(keys)):
            table[slot, word] = keys[word, i]
        slots[i] = slot


@kernel
def _grid_order(labels: Array, counts: Array, used: Array) -> Array:
    """The rules' order by their labels, first input first: a radix sort."""
    order, other = np.empty(len(labels), np.int64), np.empty(len(labels), np.int64)
    for r in range(len(labels)):
        order[r] = r
    for j in range(len(used) - 1, -1, -1):
        starts = np.zeros(counts[used[j]] + 1, np.int64)
        for r in range(len(labels)):
            starts[labels[r, j] + 1] += 1
        for k in range(1, len(starts)):
            starts[k] += starts[k - 1]
        for rule in order:
            other[starts[labels[rule, j]]] = rule
            starts[labels[rule, j]] += 1
        order, other = other, order
    return order


@kernel
def _winners(
    table: Array, bounds: Array, cores: Array, counts: Array, used: Array, n_inputs: int, limit: int
) -> tuple[int, Array, Array, Array]:
    """The number of rules, and each one's winning row, input labels and output labels.

    Past `limit` it stops, with no rules and the count that it had reached.
    """
    n_rows, n_used = table.shape[1], len(used)
    n_variables = n_used + len(cores) - n_inputs
    variables, word_of = np.empty(n_variables, np.int64), np.empty(n_used, np.int64)
    n_words, n_cells = 1, 1.0
    for j in range(n_variables):
        variables[j] = used[j] if j < n_used else n_inputs + j - n_used
        if j < n_used:
            if n_cells * counts[used[j]] > _KEY_CAPACITY:
                n_words, n_cells = n_words + 1, 1.0
            word_of[j], n_cells = n_words - 1, n_cells * counts[used[j]]
    most = min(n_rows, limit + _BLOCK)
    direct = n_words == 1 and n_cells <= min(_MOST_DIRECT_CELLS, 16 * most)
    n_slots = int(n_cells) if direct else 2
    while not direct and n_slots < 2 * most:
        n_slots *= 2
    hashed = np.empty((0 if direct else n_slots, n_words))
    for slot in range(len(hashed)):
        hashed[slot, 0] = -1.0
    to_beat, winner = np.empty(n_slots), np.empty(n_slots, np.int64)
    for slot in range(n_slots):
        to_beat[slot] = -1.0
    occupied, slots = np.empty(most, np.int64), np.empty(_BLOCK, np.int64)
    keys, best, fit = np.empty((n_words, _BLOCK)), np.empty(_BLOCK), np.empty(_BLOCK)

    n_rules = n_found = 0
    for start in range(0, n_rows, _BLOCK):
        n = min(_BLOCK, n_rows - start)
        for word in range(n_words):
            for i in range(n):
                keys[word, i], fit[i] = 0.0, 1.0
        for j in range(n_variables):
            v = variables[j]
            _best_labels(table[v, start:], n, v, bounds, cores, counts[v], best, fit)
            if j < n_used:
                word, radix = word_of[j], float(counts[v])
                for i in range(n):
                    keys[word, i] = keys[word, i] * radix + best[i]
        if direct:
            for i in range(n):
                slots[i] = np.int64(keys[0, i])
        else:
            _find_slots(keys, n, hashed, slots)
        for i in range(n):
            place = np.uint64(slots[i])
            if fit[i] > to_beat[place]:
                if to_beat[place] < 0:
                    occupied[n_found] = slots[i]
                    n_found += 1
                to_beat[place], winner[place] = fit[i] * (1 + _TIE), start + i
        n_rules = n_found
        if n_found > limit:
            n_found = 0
            break

    found = np.empty((n_found, n_variables), np.int64)
    values, best, fit = np.empty(n_found), np.empty(n_found), np.zeros(n_found)
    for j in range(n_variables):
        v = variables[j]
        for r in range(n_found):
            values[r] = table[v, winner[occupied[r]]]
        _best_labels(values, n_found, v, bounds, cores, counts[v], best, fit)
        for r in range(n_found):
            found[r, j] = np.int64(best[r])
    order = _grid_order(found, counts, used)
    rows, labels = np.empty(n_found, np.int64), np.empty((n_found, n_used), np.int64)
    output_labels = np.empty((n_found, n_variables - n_used), np.int64)
    for r in range(n_found):
        rows[r] = winner[occupied[order[r]]]
        for j in range(n_used):
            labels[r, j] = found[order[r], j]
        for j in range(n_used, n_variables):
            output_labels[r, j - n_used] = found[order[r], j]
    return n_rules, rows, labels, output_labels
