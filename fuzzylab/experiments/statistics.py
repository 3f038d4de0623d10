"""Rank tests on a table with a row a data set and a column an algorithm. Lower is better."""

from dataclasses import dataclass
from itertools import combinations
from math import factorial, prod

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from fuzzylab.errors import DataError, check_choice

_MOST_ROWS_ENUMERATED = 13


@dataclass(frozen=True)
class Friedman:
    """Mean ranks (best first), Friedman's test corrected for ties, and Iman and Davenport's F."""

    ranks: pd.Series
    n_rows: int
    chi_square: float
    p_value: float
    iman_davenport: float
    iman_davenport_p_value: float

    @property
    def standard_error(self) -> float:
        """Of the difference of two mean ranks, if the algorithms do not differ."""
        k = len(self.ranks)
        return float(np.sqrt(k * (k + 1) / (6 * self.n_rows)))

    def critical_difference(self, alpha: float = 0.05) -> float:
        """The least difference of two mean ranks that Nemenyi's test calls significant."""
        quantile = stats.studentized_range.ppf(1 - alpha, len(self.ranks), np.inf)
        return float(quantile / np.sqrt(2) * self.standard_error)


def friedman(table: pd.DataFrame) -> Friedman:
    """Do the algorithms differ at all?"""
    _check_table(table)
    n, k = table.shape
    ranks = table.rank(axis=1)
    centred = ranks.to_numpy() - (k + 1) / 2
    # Ranks are multiples of a half, so these sums are exact and can be compared.
    between, total = (centred.sum(axis=0) ** 2).sum(), n * (centred**2).sum()
    chi_square = n * (k - 1) * between / total if total else 0.0
    if 0 < total == between:  # all rows agree: F is infinite, yet the chance of that is not 0
        f, p_value = np.inf, _chance_of_agreement(ranks)
    else:
        f = (n - 1) * between / (total - between) if total else 0.0
        p_value = stats.f.sf(f, k - 1, (k - 1) * (n - 1))
    return Friedman(
        ranks=ranks.mean().sort_values(kind="stable"),
        n_rows=n,
        chi_square=float(chi_square),
        p_value=float(stats.chi2.sf(chi_square, k - 1)),
        iman_davenport=float(f),
        iman_davenport_p_value=float(p_value),
    )


def _chance_of_agreement(ranks: pd.DataFrame) -> float:
    """That every row, shuffled at random, comes out like the first."""
    orders = factorial(ranks.shape[1]) // prod(map(factorial, ranks.iloc[0].value_counts()))
    return (1 / orders) ** (len(ranks) - 1)


def holm(test: Friedman, control: str | None = None, alpha: float = 0.05) -> pd.DataFrame:
    """Each algorithm against the control (by default the best ranked), by Holm's procedure."""
    control = test.ranks.index[0] if control is None else control
    check_choice("control", control, test.ranks.index)
    others = test.ranks.drop(control)
    z = (others.to_numpy() - test.ranks[control]) / test.standard_error
    table = pd.DataFrame({"algorithm": others.index, "rank": others.to_numpy(), "z": z})
    table["p"] = 2 * stats.norm.sf(np.abs(z))
    return _with_verdicts(table, alpha).sort_values("p", kind="stable", ignore_index=True)


def wilcoxon(table: pd.DataFrame, alpha: float = 0.05, relative: bool = False) -> pd.DataFrame:
    """The two-sided signed-rank test of each pair, and how often its first member is better.

    `relative` divides each difference by the pair's mean, for rows that differ in their units.
    """
    _check_table(table)
    rows = []
    for first, second in combinations(table.columns, 2):
        differences = (table[first] - table[second]).to_numpy(float, copy=True)
        if relative:
            means = (table[first].abs() + table[second].abs()).to_numpy() / 2
            np.divide(differences, means, out=differences, where=means > 0)
        counts = [int((np.sign(differences) == sign).sum()) for sign in (-1, 0, 1)]
        rows.append((first, second, *counts, _signed_rank_p(differences)))
    pairs = pd.DataFrame(rows, columns=["first", "second", "wins", "ties", "losses", "p"])
    return _with_verdicts(pairs, alpha)


def _signed_rank_p(differences: np.ndarray) -> float:
    nonzero = differences[differences != 0]
    if len(differences) > _MOST_ROWS_ENUMERATED and len(nonzero):
        return float(stats.wilcoxon(differences).pvalue)
    # SciPy also tries every choice of signs here, but with ties it is too slow for many pairs.
    ranks = stats.rankdata(np.abs(nonzero))
    signs = 1 - 2 * (np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1)
    return float(np.mean(np.abs(signs @ ranks) >= abs(np.sign(nonzero) @ ranks)))


def holm_adjusted(p_values: ArrayLike) -> np.ndarray:
    """Holm's step-down adjustment, in the order given."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def _with_verdicts(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    adjusted = holm_adjusted(table["p"])
    return table.assign(holm_p=adjusted, significant=adjusted <= alpha)


def _check_table(table: pd.DataFrame) -> None:
    if min(table.shape) < 2 or table.isna().any(axis=None):
        raise DataError("A rank test needs two rows and two algorithms at least, and no gaps.")
