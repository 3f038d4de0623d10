"""Compiled inference. Searches and finished models both run through `infer`.

Rows go in blocks that fit the cache. A block's memberships fill one line a slot. With few rules,
each rule then sweeps the block in vector instructions. With many, bit sets pick out the few rules
that can fire on each row. All ways do the same arithmetic in the same order.
"""

import numpy as np

from fuzzylab.compiling import Array, kernel
from fuzzylab.model.floors import UNDERFLOW
from fuzzylab.model.formulas import blend, combine, conjoin, lowest_bit, membership

MEAN, WINNER, FIRING, SUM = range(4)

# The fields of a shape. Neighbouring shapes with one slot are united; slot 0 is always true.
SLOT, INPUT, LOW, HIGH, FILL, CORE_LEFT, RISE, CORE_RIGHT, FALL = range(9)
SHAPE_FIELDS = 9

BLOCK = 256
LINE = BLOCK + 8  # not a power of two, or the lines would share cache sets
_GROUP = 8
_FEWEST_FOR_BIT_SETS = 128


@kernel
def fill_memberships(
    flat: Array,
    offsets: Array,
    step: int,
    start: int,
    n: int,
    shapes: Array,
    values: Array,
    memberships: Array,
) -> None:
    for s in range(len(shapes)):
        low, high, fill = shapes[s, LOW], shapes[s, HIGH], shapes[s, FILL]
        is_read = s > 0 and shapes[s, INPUT] == shapes[s - 1, INPUT]
        if not (is_read and high == shapes[s - 1, HIGH] and fill == shapes[s - 1, FILL]):
            source = flat[offsets[int(shapes[s, INPUT])] + start * step :]
            if step == 1:
                for i in range(n):
                    values[i] = source[i]
            else:
                for i in range(n):
                    values[i] = source[np.uint64(i * step)]
            for i in range(n):
                x = values[i] if values[i] > low else low
                x = x if x < high else high
                values[i] = x if values[i] == values[i] else fill
        slot = int(shapes[s, SLOT])
        unite = s > 0 and shapes[s - 1, SLOT] == slot
        left, rise = shapes[s, CORE_LEFT], shapes[s, RISE]
        right, fall = shapes[s, CORE_RIGHT], shapes[s, FALL]
        for i in range(n):
            outside = memberships[slot, i] if unite else 0.0
            memberships[slot, i] = membership(values[i], left, rise, right, fall, outside)


@kernel(inline="always")
def blank_memberships(shapes: Array) -> Array:
    """A line a slot, with that of slot 0 filled."""
    memberships = np.empty((int(shapes[-1, SLOT]) + 1 if len(shapes) else 1, LINE))
    for i in range(LINE):
        memberships[0, i] = 1.0
    return memberships


@kernel(inline="always")
def fire_rule(
    memberships: Array, n: int, antecedents: Array, r: int, product: bool, strength: Array
) -> None:
    width = antecedents.shape[1]
    for j in range(0, width, 4):
        a = antecedents[r, j]
        b = antecedents[r, j + 1] if j + 1 < width else 0
        c = antecedents[r, j + 2] if j + 2 < width else 0
        d = antecedents[r, j + 3] if j + 3 < width else 0
        later = j > 0
        if product:
            for i in range(n):
                h = strength[i] if later else 1.0
                h = h * memberships[a, i] * memberships[b, i]
                strength[i] = h * memberships[c, i] * memberships[d, i]
        else:
            for i in range(n):
                h = strength[i] if later else 1.0
                h = _least(h, memberships[a, i], memberships[b, i])
                strength[i] = _least(h, memberships[c, i], memberships[d, i])


@kernel
def _sweep_rules(
    memberships: Array,
    n: int,
    antecedents: Array,
    consequents: Array,
    weights: Array,
    product: bool,
    mode: int,
    strength: Array,
    totals: Array,
    sums: Array,
) -> None:
    for r in range(len(antecedents)):
        fire_rule(memberships, n, antecedents, r, product, strength)
        weight = weights[r]
        if mode == FIRING:
            for i in range(n):
                sums[r, i] = strength[i]
            continue
        for i in range(n):
            totals[i] += strength[i] * weight
        for k in range(consequents.shape[1]):
            vote = weight * consequents[r, k]
            if vote == 0.0:
                continue
            if mode != WINNER:
                for i in range(n):
                    sums[k, i] += strength[i] * vote
            else:
                for i in range(n):
                    sums[k, i] = combine(sums[k, i], strength[i] * vote, True)


@kernel(inline="always")
def _least(a: float, b: float, c: float) -> float:
    return conjoin(conjoin(a, b, False), c, False)


@kernel
def _sweep_for_one_mean(
    memberships: Array,
    n: int,
    antecedents: Array,
    consequents: Array,
    weights: Array,
    shared: Array,
    totals: Array,
    sums: Array,
) -> None:
    """`_sweep_rules` for one output under the minimum, where a search spends most of its time.

    A grid's rules come in order, so neighbours mostly differ in their last two conditions alone.
    The minimum of the others stays in `shared`, and two such rules go in one pass.
    """
    last = antecedents.shape[1] - 1
    n_shared = max(last - 1, 0)
    for i in range(n):
        shared[i] = 1.0
    r = 0
    while r < len(antecedents):
        changed, paired = r == 0, r + 1 < len(antecedents)
        for j in range(n_shared):
            changed = changed or antecedents[r, j] != antecedents[r - 1, j]
            paired = paired and antecedents[r, j] == antecedents[r + 1, j]
        for j in range(0, n_shared if changed else 0, 2):
            a, b = antecedents[r, j], antecedents[r, min(j + 1, n_shared - 1)]
            for i in range(n):
                shared[i] = _least(shared[i] if j else 1.0, memberships[a, i], memberships[b, i])
        a, b = antecedents[r, n_shared], antecedents[r, last]
        weight, vote = weights[r], weights[r] * consequents[r, 0]
        if paired:
            c, d = antecedents[r + 1, n_shared], antecedents[r + 1, last]
            next_weight, next_vote = weights[r + 1], weights[r + 1] * consequents[r + 1, 0]
            for i in range(n):
                h = _least(shared[i], memberships[a, i], memberships[b, i])
                g = _least(shared[i], memberships[c, i], memberships[d, i])
                totals[i] = totals[i] + h * weight + g * next_weight
                sums[0, i] = sums[0, i] + h * vote + g * next_vote
        else:
            for i in range(n):
                h = _least(shared[i], memberships[a, i], memberships[b, i])
                totals[i] += h * weight
                sums[0, i] += h * vote
        r += 2 if paired else 1


@kernel
def bit_sets(antecedents: Array, n_slots: int, wanted: bool) -> Array:
    """alive[word, group, mask]: the rules left when the slots in `mask` of that group are zero.

    It is empty where it would not pay: scatter rules share no slots.
    """
    n_groups = (n_slots + _GROUP - 1) // _GROUP
    wanted = wanted and 0 < n_groups <= 2 * antecedents.shape[1] + 8
    n_words = (len(antecedents) + 63) // 64 if wanted else 0
    alive = np.empty((n_words, n_groups, 1 << _GROUP), np.uint64)
    for word in range(len(alive)):
        first = word * 64
        count = min(64, len(antecedents) - first)
        everyone = ~np.uint64(0) >> np.uint64(64 - count)
        for group in range(alive.shape[1]):
            alive[word, group, 0] = everyone
            for bit in range(_GROUP):
                alive[word, group, 1 << bit] = everyone
        for r in range(count):
            for j in range(antecedents.shape[1]):
                slot = antecedents[first + r, j] - 1
                if slot >= 0:
                    others = ~(np.uint64(1) << np.uint64(r))
                    alive[word, slot // _GROUP, 1 << (slot % _GROUP)] &= others
        for group in range(alive.shape[1]):
            for bit in range(1, _GROUP):
                single = alive[word, group, 1 << bit]
                for rest in range(1, 1 << bit):
                    alive[word, group, (1 << bit) + rest] = single & alive[word, group, rest]
    return alive


@kernel(inline="always")
def zero_masks(memberships: Array, n: int, n_groups: int) -> Array:
    """Groups x rows: a bit for each slot that is zero."""
    masks = np.zeros((n_groups, BLOCK), np.uint8)
    for slot in range(1, len(memberships)):
        group, bit = (slot - 1) // _GROUP, np.uint8(1 << ((slot - 1) % _GROUP))
        for i in range(n):
            masks[group, i] |= bit if memberships[slot, i] == 0.0 else np.uint8(0)
    return masks


@kernel(inline="always")
def rows_left(alive: Array, word: int, masks: Array, n: int, rows: Array, bits: Array) -> np.uint64:
    """List the rows, rising, on which some rules of this word can fire; return how many."""
    n_left = np.uint64(0)
    for i in range(n):
        rows[n_left], bits[n_left] = i, alive[word, 0, masks[0, i]]
        n_left += np.uint64(bits[n_left] != 0)
    for group in range(1, len(masks)):
        n_before, n_left = n_left, np.uint64(0)
        for p in range(n_before):
            row = rows[p]
            left = bits[p] & alive[word, group, masks[group, row]]
            rows[n_left], bits[n_left] = row, left
            n_left += np.uint64(left != 0)
    return n_left


@kernel
def _pick_rules(
    memberships: Array,
    n: int,
    antecedents: Array,
    consequents: Array,
    weights: Array,
    product: bool,
    mode: int,
    alive: Array,
    totals: Array,
    sums: Array,
) -> int:
    """Fire only the rules that can fire, and return how many did."""
    masks = zero_masks(memberships, n, alive.shape[1])
    rows, bits, n_fired = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64), 0
    for word in range(len(alive)):
        for p in range(rows_left(alive, word, masks, n, rows, bits)):
            row, left = rows[p], bits[p]
            while left:
                r = np.uint64(word * 64) + lowest_bit(left)
                left &= left - np.uint64(1)
                n_fired += 1
                h = 1.0
                for j in range(antecedents.shape[1]):
                    h = conjoin(h, memberships[np.uint32(antecedents[r, j]), row], product)
                totals[row] += h * weights[r]
                for k in range(consequents.shape[1]):
                    vote = h * (weights[r] * consequents[r, k])
                    sums[k, row] = combine(sums[k, row], vote, mode == WINNER)
    return n_fired


@kernel
def infer(
    flat: Array,
    offsets: Array,
    step: int,
    shapes: Array,
    antecedents: Array,
    consequents: Array,
    weights: Array,
    default: Array,
    else_weight: float,
    product: bool,
    mode: int,
    out: Array,
    covered: Array,
) -> None:
    """Fill `out` (scores x rows, or rules x rows for FIRING) and `covered`.

    SUM leaves out the start.
    """
    n_rules, memberships = len(antecedents), blank_memberships(shapes)
    values, strength, totals = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    sums = np.empty((len(out), LINE))

    is_large = mode != FIRING and n_rules >= _FEWEST_FOR_BIT_SETS and len(covered) >= BLOCK
    alive = bit_sets(antecedents, len(memberships) - 1, is_large)
    pick = len(alive) > 0

    for start in range(0, len(covered), BLOCK):
        n = min(BLOCK, len(covered) - start)
        fill_memberships(flat, offsets, step, start, n, shapes, values, memberships)
        for i in range(n):
            totals[i] = 0.0
        for k in range(len(out)):
            for i in range(n):
                sums[k, i] = 0.0
        if pick:
            n_fired = _pick_rules(
                memberships, n, antecedents, consequents, weights, product, mode, alive,
                totals, sums,
            )  # fmt: skip
            pick = n_fired * 16 < n * n_rules
        elif mode != WINNER and mode != FIRING and len(out) == 1 and not product:
            _sweep_for_one_mean(
                memberships, n, antecedents, consequents, weights, strength, totals, sums
            )
        else:
            _sweep_rules(
                memberships, n, antecedents, consequents, weights, product, mode, strength,
                totals, sums,
            )  # fmt: skip
        fired = covered[start:]
        for i in range(n):
            fired[i] = totals[i] > UNDERFLOW
        if mode == WINNER:
            for i in range(n):
                totals[i] = 0.0
            for k in range(len(out)):
                for i in range(n):
                    totals[i] += sums[k, i]
        for k in range(len(out)):
            line = out[k, start:]
            if mode >= FIRING:
                for i in range(n):
                    line[i] = sums[k, i]
            else:
                fallback = default[k]
                for i in range(n):
                    line[i] = blend(sums[k, i], totals[i], fallback, else_weight)
