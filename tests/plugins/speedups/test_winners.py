import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from tests.tables import numeric_table

X, y = numeric_table(2000)


def test_at_a_refresh_the_winners_give_the_rules_that_all_rows_give():
    toolbox = fl.build_toolbox("eglfp_p1", X, y, max_winners=1000)
    population, whole = toolbox.population(9), fl.build_toolbox("eglfp", X, y)
    assert toolbox.refresh(population)
    assert list(map(toolbox.decode, population)) == list(map(whole.decode, population))

    winners = {row for i in population for row in whole.run.evaluator.rules(i).source_rows}
    found = {row for i in population for row in toolbox.run.evaluator.rules(i).source_rows}
    pool = toolbox.run.part("rule_learner").pool
    assert found == winners < set(pool.rows)
    assert pool.n_rows <= len(winners) + 100
    assert toolbox.run.statistics() == {
        "winner_share": len(winners) / 2000,
        "learning_share": pool.n_rows / 2000,
    }


def test_small_rule_bases_keep_their_winners_when_there_are_too_many():
    toolbox = fl.build_toolbox("eglfp_p1", X, y, max_winners=30, random_share=0)
    population, whole = toolbox.population(9), fl.build_toolbox("eglfp", X, y)
    toolbox.refresh(population)
    smallest = min(population, key=lambda individual: individual.fitness.values[1])
    assert toolbox.run.part("rule_learner").pool.n_rows <= 31
    assert toolbox.decode(smallest) == whole.decode(smallest)


@pytest.mark.parametrize(("renewals", "expected"), [(1, 1), (3, 3), (None, 5)])
def test_the_winners_are_renewed_as_often_as_asked(renewals, expected):
    toolbox = fl.build_toolbox("eglfp_p1", X, y, renewals=renewals)
    population = toolbox.population(4)
    assert sum(toolbox.refresh(population) for _ in range(5)) == expected


@pytest.mark.parametrize(
    "setting", [{"renewals": 0}, {"random_share": 2}, {"max_winners": 0}, {"learner": None}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(SettingError, match=next(iter(setting))):
        fl.build_toolbox("eglfp_p1", X, y, **setting)
