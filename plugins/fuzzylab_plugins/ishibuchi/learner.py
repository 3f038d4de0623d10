"""Ishibuchi's rule learner."""

from weakref import WeakKeyDictionary

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.errors import SettingError, check_choice, check_number
from fuzzylab.interfaces import TooManyRules
from fuzzylab.kit import MAX_RULES
from fuzzylab_plugins.ishibuchi.cells import touched_cells
from fuzzylab_plugins.ishibuchi.short_rules import short_antecedents

_COMBINATIONS = {"winner": "winner", "sum": "mean"}
_FEWEST_RULES_A_CLASS = 4
_LIGHTEST_CLASS = 0.01  # in average rows: a class with next to no weight is not made an equal
_TIE = 1e-9  # closer than this share is a tie, so that the data's units cannot decide it
_known_weights: WeakKeyDictionary[fl.Dataset, dict[tuple[bool, bool], np.ndarray]]
_known_weights = WeakKeyDictionary()  # a search asks for the same ones at every evaluation


def ishibuchi(
    data: fl.Dataset,
    grid: fl.Grid,
    *,
    rule_weight: str = "certainty",
    voting: str = "winner",
    balance: bool = True,
    weigh_classes: bool = True,
    min_support: float = 0.0,
    max_cells: int = 2000,
    short_rules: str = "fallback",
    max_conditions: int = 3,
    n_short_rules: int = 150,
    above_chance: bool = True,
) -> fl.GridRules:
    """A weighted rule for each cell that the rows touch; on a large grid, the best short rules.

    Args:
        rule_weight: "certainty" sets the largest β against the mean of the others, and
            "penalised" against their sum.
        voting: "winner" lets the strongest rule decide, and "sum" adds up each class's rules.
        balance: divide each class's β by its number of rows.
        weigh_classes: then multiply it by the class's weight.
        min_support: drop a rule whose β is below this share of its class's best rule's.
        max_cells: when the rows touch more cells than this, no cell becomes a rule.
        short_rules: "fallback" makes them only in place of the cells, "always" also beside them.
            With "never", too many cells raise `TooManyRules`, which a search steers away from.
        max_conditions: the most that a short rule has.
        n_short_rules: how many to keep. The classes share them equally, but each may have four.
        above_chance: they are ranked by support x confidence; count the confidence from the
            class's share of all rows. Otherwise rules that match everything crowd out the rest.
    """
    if not data.schema.classes:
        raise SettingError("The rule learner 'ishibuchi' is for classification, not regression.")
    check_choice("rule_weight", rule_weight, ("certainty", "penalised"))
    check_choice("voting", voting, _COMBINATIONS)
    flags = {"balance": balance, "weigh_classes": weigh_classes, "above_chance": above_chance}
    for name, flag in flags.items():
        check_choice(name, flag, (True, False))
    check_choice("short_rules", short_rules, ("fallback", "always", "never"))
    check_number("min_support", min_support, 0, 1)
    check_number("max_cells", max_cells, 0, MAX_RULES, whole=True)
    check_number("max_conditions", max_conditions, 1, whole=True)
    check_number("n_short_rules", n_short_rules, 1, MAX_RULES, whole=True)

    known = _known_weights.setdefault(data, {})
    if (balance, weigh_classes) not in known:
        known[balance, weigh_classes] = _row_weights(data, balance, weigh_classes)
    weights = known[balance, weigh_classes]
    found = touched_cells(data, grid, weights, int(max_cells))
    if found is None and short_rules == "never":
        raise TooManyRules(max_cells + len(grid.used))  # so that a search prefers fewer inputs
    if found is None or (short_rules == "always" and len(grid.used)):
        per_class = max(_FEWEST_RULES_A_CLASS, int(n_short_rules) // len(data.baseline))
        short = short_antecedents(data, grid, weights, int(max_conditions), per_class, above_chance)
        found = short if found is None else _joined(short, found)
    labels, beta = found
    others_share = 1.0 if rule_weight == "penalised" else 1 / max(1, beta.shape[1] - 1)
    kept, consequents, certainties = _grade(beta, others_share, float(min_support))
    return fl.GridRules(
        grid,
        data,
        labels[kept],
        consequents=consequents,
        weights=certainties,
        t_norm="product",
        combination=_COMBINATIONS[voting],
    )


def _row_weights(data: fl.Dataset, balance: bool, weigh_classes: bool) -> np.ndarray:
    """What a row that matches fully adds to the β of its class."""
    # Either divisor cancels the class weights that the rows carry.
    divisors = data.class_weights
    if balance:
        divisors = np.bincount(data.y, data.weights, len(divisors)).clip(_LIGHTEST_CLASS)
        # Class weights that make the classes equal are this very division, which is done once.
        weigh_classes = weigh_classes and bool(np.ptp(data.baseline[data.baseline > 0]) > _TIE)
    factors = (data.class_weights if weigh_classes else 1) / np.where(divisors > 0, divisors, 1)
    return data.weights * factors[data.y]


def _joined(*parts: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Labels and β without repeats: with few inputs a short antecedent can be a whole cell."""
    labels, beta = map(np.concatenate, zip(*parts, strict=True))
    firsts = np.sort(np.unique(labels, axis=0, return_index=True)[1])
    return labels[firsts], beta[firsts]


@kernel
def _grade(beta: Array, others_share: float, min_support: float) -> tuple[Array, Array, Array]:
    """The positions of the antecedents that become rules, their classes' indicators and weights.

    An antecedent needs one largest β, and a positive weight.
    """
    winners, weights = np.empty(len(beta), np.int64), np.zeros(len(beta))
    strongest = np.zeros(beta.shape[1])
    for r in range(len(beta)):
        winners[r], largest, second, others = 0, 0.0, 0.0, 0.0
        for k in range(beta.shape[1]):
            loser = min(largest, beta[r, k])
            second, others = max(second, loser), others + loser
            if beta[r, k] > largest:
                winners[r], largest = k, beta[r, k]
        margin = largest - others * others_share
        if min(largest - second, margin) > _TIE * largest:
            weights[r] = margin / (largest + others)
            strongest[winners[r]] = max(strongest[winners[r]], largest)
    kept, consequents = np.empty(len(beta), np.int64), np.zeros(beta.shape)
    count = 0
    for r in range(len(beta)):
        if weights[r] > 0 and beta[r, winners[r]] >= min_support * strongest[winners[r]]:
            kept[count], weights[count], consequents[count, winners[r]] = r, weights[r], 1.0
            count += 1
    return kept[:count], consequents[:count], weights[:count]
