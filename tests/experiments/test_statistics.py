import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fuzzylab.errors import DataError
from fuzzylab.experiments.plots import groups_within
from fuzzylab.experiments.statistics import Friedman, friedman, holm, holm_adjusted, wilcoxon


@pytest.fixture(params=["no ties", "ties"])
def table(request):
    values = np.random.default_rng(0).normal(size=(16, 4)) + np.array([0, 0.5, 1, 2])
    return pd.DataFrame(values.round() if request.param == "ties" else values, columns=list("abcd"))


def test_friedman_equals_scipy(table):
    test, expected = friedman(table), stats.friedmanchisquare(*table.to_numpy().T)
    assert (test.chi_square, test.p_value) == pytest.approx(tuple(expected))
    assert test.ranks[table.columns].tolist() == pytest.approx(
        stats.rankdata(table, axis=1).mean(0)
    )


def test_iman_davenport_is_an_analysis_of_variance_of_the_ranks(table):
    # Rows of ranks all have one mean, so they take their degrees of freedom and no variance.
    one_way = stats.f_oneway(*stats.rankdata(table, axis=1).T).statistic
    expected = one_way * (3 * 15) / (4 * 15)
    test = friedman(table)
    assert test.iman_davenport == pytest.approx(expected)
    assert test.iman_davenport_p_value == pytest.approx(stats.f.sf(expected, 3, 45))


def test_two_data_sets_that_agree_prove_nothing():
    test = friedman(pd.DataFrame({"a": [1, 1], "b": [2, 2]}))
    assert test.iman_davenport_p_value == stats.binomtest(2, 2).pvalue


def test_equal_algorithms_do_not_differ():
    table = pd.DataFrame(np.ones((5, 3)))
    assert friedman(table).p_value == friedman(table).iman_davenport_p_value == 1
    assert wilcoxon(table)[["ties", "p"]].to_numpy().tolist() == [[5, 1]] * 3


def test_the_worked_example_of_demsar_2006():
    ranks = pd.Series({"m+cf": 1.964, "m": 2.000, "cf": 2.893, "plain": 3.143})
    test = Friedman(ranks, 14, *[np.nan] * 4)
    assert test.critical_difference(0.05) == pytest.approx(1.25, abs=0.005)
    assert test.critical_difference(0.10) == pytest.approx(1.12, abs=0.005)
    against = holm(test, "plain")
    assert against["algorithm"].tolist() == ["m+cf", "m", "cf"]
    assert against["p"].tolist() == pytest.approx([0.016, 0.019, 0.607], abs=0.002)
    assert against["significant"].tolist() == [True, True, False]


def test_holm_rejects_what_the_step_down_procedure_rejects():
    for p in np.random.default_rng(0).uniform(0, 0.06, (200, 4)):
        rejected = []
        for step, position in enumerate(np.argsort(p)):
            if p[position] > 0.05 / (4 - step):
                break
            rejected.append(position)
        assert np.flatnonzero(holm_adjusted(p) <= 0.05).tolist() == sorted(rejected)


@pytest.mark.parametrize("n_rows", [7, 16])
def test_wilcoxon_equals_scipy(table, n_rows):
    table = table[:n_rows]
    for pair in wilcoxon(table).itertuples():
        first, second = table[pair.first], table[pair.second]
        assert pair.p == pytest.approx(stats.wilcoxon(first, second).pvalue)
        assert (pair.wins, pair.losses) == ((first < second).sum(), (first > second).sum())


def test_relative_differences_ignore_the_units_of_a_row():
    table = pd.DataFrame(np.random.default_rng(1).uniform(1, 2, (9, 3)))
    scaled = table.mul(10.0 ** np.arange(9), axis=0)
    assert wilcoxon(scaled, relative=True).equals(wilcoxon(table, relative=True))
    assert not wilcoxon(scaled).equals(wilcoxon(table))


def test_a_table_with_gaps_is_refused():
    with pytest.raises(DataError, match="no gaps"):
        friedman(pd.DataFrame([[1, 2], [np.nan, 1]]))


def test_bars_join_the_longest_runs_of_close_ranks():
    assert groups_within(np.array([1.0, 1.5, 1.9, 2.7, 5.0]), 1.0) == [(0, 2), (2, 3)]
