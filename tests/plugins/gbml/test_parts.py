import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import PluginError, SettingError
from fuzzylab_plugins.gbml.operators import MichiganStep, RedrawConditions, SwapRules
from tests.tables import mixed_table

TRIANGLES = [(count, label) for count in (2, 3, 4, 5) for label in range(count)]


def toolbox_of(**options):
    X, y = mixed_table()
    weights = 0.5 + np.random.default_rng(0).random(len(y))
    return fl.build_toolbox("fh_gbml", X, np.digitize(y, (2, 5)), None, weights, **options)


def encoding_of(**options):
    return toolbox_of(**options).run.evaluator.encoding


def plain_firing(rule, scaled):
    firing = np.ones(scaled.shape[1])
    for v, gene in enumerate(rule):
        if gene and v == 2:
            firing *= scaled[v] == gene - 1
        elif gene:
            count, label = TRIANGLES[gene - 1]
            firing *= np.interp(scaled[v], np.linspace(0, 1, count), np.arange(count) == label)
    return firing


def test_the_contest_is_that_of_the_definition():
    encoding = encoding_of()
    scaled, weights, _ = encoding.rows
    y, genomes = np.sort(encoding.data.y), np.array(encoding.population(8))
    outcome = encoding.contest(genomes, 30)
    for genome, classes, certainties, wins, missed in zip(genomes, *outcome, strict=True):
        firing = np.array([plain_firing(rule, scaled) for rule in genome])
        sums = np.array([np.bincount(y, weights * line) for line in firing])
        assert classes.tolist() == sums.argmax(axis=1).tolist()
        assert certainties == pytest.approx((2 * sums.max(axis=1) / sums.sum(axis=1) - 1).clip(0))
        pulls = firing * certainties[:, None]
        is_right = (classes[pulls.argmax(axis=0)] == y) & pulls.any(axis=0)
        assert wins == pytest.approx(np.bincount(pulls.argmax(axis=0), weights * is_right, 10))
        assert not is_right[missed].any()
        assert len(set(missed)) > 5


def test_a_rule_set_fires_and_scores_as_its_model():
    encoding = encoding_of()
    data, percent_won = encoding.data, fl.registry.get("objective", "percent_won")
    for rules in map(encoding.decode, encoding.population(5)):
        model = rules.to_model()
        assert np.sort(rules.firing(data)) == pytest.approx(np.sort(model.firing(data)))
        assert rules.n_conditions == model.n_conditions
        assert rules.percent_won == pytest.approx(percent_won(fl.Candidate(model, data)))


def test_a_rows_triangles_are_drawn_by_membership():
    encoding = encoding_of(dont_care=0.2)
    scaled = encoding.rows.scaled
    for row in (7, scaled[0].argmax()):
        rules = encoding.rules_from(np.full(20_000, row))
        memberships = np.array([plain_firing([g], scaled)[row] for g in range(1, 15)])
        shares = np.bincount(rules[:, 0], minlength=15) / len(rules)
        assert shares == pytest.approx([0.2, *(0.8 * memberships / 4)], abs=0.01)
        assert set(rules[:, 2]) == {0, scaled[2, row] + 1}


def test_crossover_swaps_whole_rules_and_mutation_redraws_at_its_rate():
    encoding = encoding_of()
    ones = np.ones((2000, 10, 3), np.int16)
    first, second = SwapRules(encoding, encoding.rng).batch(ones, 2 * ones)
    assert (first + second == 3).all()
    assert not np.ptp(first, axis=2).any()
    assert first.mean() == pytest.approx(1.5, abs=0.01)
    (mutated,) = RedrawConditions(encoding, encoding.rng).batch(ones)
    assert (mutated != 1).mean(axis=(0, 1)) == pytest.approx([14 / 45, 14 / 45, 1 / 4], abs=0.01)
    assert mutated.max(axis=(0, 1)).tolist() == [14, 14, 3]


def test_a_michigan_step_replaces_the_worst_by_a_made_and_a_bred_rule():
    encoding = encoding_of(dont_care=0)
    (genome,) = encoding.population(1)
    outcome = encoding.contest(genome[None], 2000)
    made, bred = outcome.wins[0].argsort(kind="stable")[:2]
    step = MichiganStep(encoding, encoding.rng, redraw_rate=0)
    (children,) = step.batch(np.array([genome] * 50))
    assert set(np.flatnonzero((children != genome).any(axis=(0, 2)))) == {made, bred}
    wrong = encoding.rows.scaled[:, outcome.missed[0]]
    assert all(plain_firing(rule, wrong).any() for rule in children[:, made])
    assert (children[:, bred, None] == genome).any(axis=1).all()


@pytest.mark.parametrize("gene", [-1, 15])
def test_a_gene_out_of_range_never_reaches_the_kernel(gene):
    with pytest.raises(PluginError, match="whole genes"):
        encoding_of().decode(np.full((10, 3), gene))


@pytest.mark.parametrize(
    "option",
    [{"set_size": 0}, {"granularities": ()}, {"granularities": "35"}, {"dont_care": 2},
     {"search_rows": 1}, {"redraw_rate": -1}, {"michigan_rate": 2}, {"replaced_share": 2},
     {"rule_crossover_rate": None}],
    ids=str,
)  # fmt: skip
def test_bad_settings_are_named(option):
    with pytest.raises(SettingError, match=next(iter(option))):
        toolbox_of(**option)
