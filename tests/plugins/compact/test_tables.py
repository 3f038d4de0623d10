"""Tables as they come."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs, make_friedman1

import fuzzylab as fl
from fuzzylab.errors import Notice
from tests.tables import as_task, mixed_table, numeric_table

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")

X, y = numeric_table(300)
X_TEST, Y_TEST = numeric_table(1000, seed=1)
NOISE = 0.1**2
ESTIMATORS = {"regression": fl.FuzzyRegressor, "classification": fl.FuzzyClassifier}


def regressor(X, y, sample_weight=None, **options):
    return fl.FuzzyRegressor(options=options).fit(X, y, sample_weight)


def classifier(X, y, **parameters):
    return fl.FuzzyClassifier(**parameters).fit(X, y)


def unseen_error(estimator, table=X_TEST):
    return np.mean((estimator.predict(table) - Y_TEST) ** 2)


def test_a_smooth_function_is_learnt_to_near_its_noise():
    estimator = regressor(X, y)
    assert unseen_error(estimator) < 1.5 * NOISE
    assert estimator.model_.variables == ("in0", "in1")
    assert 0.7 < estimator.model_.scores["estimated_error"] / unseen_error(estimator) < 2


@pytest.mark.parametrize("n_towns", [6, 90])
def test_categories_form_sets(n_towns):
    rng = np.random.default_rng(0)
    codes = rng.geometric(3 / n_towns, 2000) % n_towns
    table = pd.DataFrame({"town": [f"t{code}" for code in codes], "size": rng.random(2000)})
    estimator = regressor(table, 5.0 * (codes % 2) + rng.normal(0, 0.1, 2000))
    assert estimator.score(table, 5.0 * (codes % 2)) > 0.8
    if n_towns == 6:
        (condition,) = estimator.model_.conditions
        assert condition.categories in {("t0", "t2", "t4"), ("t1", "t3", "t5")}


def test_gaps_cost_little_more_than_what_they_hide():
    rng, missing = np.random.default_rng(7), [0, 0.1, 0.5]
    holed, holed_test = (table.mask(rng.random(table.shape) < missing) for table in (X, X_TEST))
    hidden = missing[1] * np.sin(3 * X["in1"]).var()
    assert unseen_error(regressor(holed, y), holed_test) < 2 * (NOISE + hidden)


def test_a_stray_input_or_target_does_little_harm():
    assert unseen_error(regressor(X.mask(X.iloc[7, 0] == X, 1e6), y)) < 4 * NOISE
    with pytest.warns(Notice, match=r"Far from all other values of 'out'.*1e\+06"):
        estimator = regressor(X, spoilt := y.mask(y == y.max(), 1e6))
    assert unseen_error(estimator) < 1.5 * NOISE
    real_error = np.mean((estimator.predict(X) - spoilt) ** 2)
    assert estimator.model_.scores["estimated_error"] == pytest.approx(real_error, rel=0.01)


def test_heavy_tails():
    assert unseen_error(regressor(np.exp(4 * X), y), np.exp(4 * X_TEST)) < 3 * NOISE


def test_hundreds_of_irrelevant_columns_stay_out():
    wide = X.join(pd.DataFrame(np.random.default_rng(5).random((300, 300))).add_prefix("noise"))
    model = regressor(wide, y).model_
    assert model.variables == ("in0", "in1")
    assert unseen_error(model) < 2 * NOISE


def test_inputs_that_matter_only_together_are_found():
    table = np.random.default_rng(0).random((1500, 30))
    labels = (table[:, 4] > 0.5) ^ (table[:, 17] > 0.5)
    assert classifier(table[:500], labels[:500]).score(table[500:], labels[500:]) > 0.95


def test_heavy_rows_decide():
    light = np.arange(len(y)) % 2 == 1
    assert unseen_error(regressor(X, y + 3 * light, np.where(light, 0.001, 1))) < 2 * NOISE


def test_a_rare_class_is_found_in_a_table_that_is_searched_on_a_sample():
    table = np.random.default_rng(0).random((20_000, 3))
    rare = (table[:, 0] > 0.9) & (table[:, 1] < 0.1)
    estimator = classifier(table, rare, options={"search_rows": 800, "final_rows": 4000})
    predicted = estimator.predict(table)
    assert (predicted & rare).sum() / (predicted | rare).sum() > 0.85


def test_a_small_region_is_found_in_a_table_that_is_searched_on_a_sample():
    rng = np.random.default_rng(0)
    table = rng.random((60_000, 4))
    truth = table[:, 2] + 30 * ((table[:, 0] > 0.97) & (table[:, 1] > 0.9))
    estimator = regressor(table, truth + rng.normal(size=len(truth)), search_rows=800)
    assert estimator.score(table, truth) > 0.9


def test_the_chance_of_a_rare_event_is_its_rate():
    rng = np.random.default_rng(0)
    table = rng.random((30_000, 3))
    chances = 0.02 * table[:, 0] ** 2
    events = rng.random(len(table)) < chances
    found = classifier(table, events, options={"final_rows": 5000}).predict_proba(table)[:, 1]
    assert found.mean() == pytest.approx(events.mean(), rel=1e-3)
    assert np.abs(found - chances).mean() < 0.003


def test_weights_count_as_rows():
    table, labels = pd.DataFrame({"group": list("aabb")}), ["no", "yes"] * 2
    fitted = fl.FuzzyClassifier().fit(table, labels, [300, 100, 40, 60])
    assert fitted.predict_proba(table)[::2, 1] == pytest.approx([0.25, 0.6], abs=0.02)


def test_class_weights_move_the_mean_chance():
    high = y + np.random.default_rng(1).normal(size=len(y)) > 4
    chances = classifier(X, high, class_weight="balanced").predict_proba(X)[:, 1]
    assert high.mean() < 0.3
    assert (chances[high].mean() + chances[~high].mean()) / 2 == pytest.approx(0.5, abs=0.01)


def test_one_heavy_row_does_not_silence_the_rest():
    assert unseen_error(regressor(X, y, np.r_[1e5, np.ones(len(y) - 1)])) < 3 * NOISE


def test_copies_of_rows_do_not_make_noise_a_pattern():
    noisy = y[:100] + np.random.default_rng(1).normal(size=100)
    copies = np.arange(100).repeat(15)
    estimator = regressor(X.iloc[copies], noisy.iloc[copies])
    assert estimator.model_.n_rules <= 3
    assert unseen_error(estimator) < 0.2


def test_a_few_large_claims_are_not_fitted():
    rng = np.random.default_rng(1)
    table = rng.random((50_000, 6))
    claims = (rng.random(len(table)) < 0.05) * rng.lognormal(5, 1.2, len(table))
    assert regressor(table[:3000], claims[:3000]).score(table[3000:], claims[3000:]) > -0.02


@pytest.mark.parametrize(("code", "share"), [(-9999, 0.05), (9_999_999, 0.3), (99_999, 0.6)])
def test_a_code_for_gaps_does_not_widen_the_ramps(code, share):
    X, y = numeric_table(1500)
    coded = X.mask(np.random.default_rng(1).random(X.shape) < [share, 0, 0], code)
    y = y.mask(coded["in0"] == code, y - 4 * X["in0"] + 2)
    assert unseen_error(regressor(coded, y)) < 4 * NOISE


def test_an_input_gets_as_many_labels_as_its_bands_need():
    table = np.random.default_rng(0).random((4000, 2))
    stripes = (table[:, 0] * 9).astype(int) % 2
    estimator = classifier(table, stripes)
    assert estimator.score(table, stripes) > 0.98
    assert len(estimator.model_.partitions["x0"]) == 9


@pytest.mark.parametrize("column", ["in1", "colour"])
def test_being_missing_is_a_condition(column):
    table, _ = mixed_table(600)
    model = classifier(table, table[column].isna()).model_
    assert model.conditions == (fl.Missing(column),)
    assert (model.predict(table) == table[column].isna()).all()


@pytest.mark.parametrize("tick", ["yes", 1])
def test_a_box_that_is_ticked_or_left_empty_is_learnt(tick):
    box = pd.Series(tick, X.index).where(X["in2"] > 0.7)
    table, target = X[["in0", "in1"]].assign(box=box), y + 5 * box.notna()
    assert regressor(table, target).score(table, target) > 0.98


@pytest.mark.parametrize(("n_rows", "n_rare", "effect"), [(1000, 6, 20), (40_000, 40, 4)])
def test_a_rare_category_that_matters_gets_one_rule(n_rows, n_rare, effect):
    rng = np.random.default_rng(0)
    plans = np.where(np.arange(n_rows) < n_rare, "vip", rng.choice(list("pqr"), n_rows))
    table = pd.DataFrame({"plan": plans, "a": rng.random(n_rows)})
    target = 3 * table["a"] + effect * (plans == "vip") + rng.normal(size=n_rows)
    conditions = regressor(table, target).model_.conditions
    assert [c for c in conditions if c.column == "plan"] == [fl.OneOf("plan", ("vip",))]


def test_a_lookup_table_is_learnt():
    table = pd.DataFrame({"key": [f"k{n}" for n in range(12)] * 16})
    assert classifier(table, table["key"].str.upper()).score(table, table["key"].str.upper()) == 1


@pytest.mark.parametrize("whole", [False, True])
def test_the_weights_of_a_survey_are_not_counts(whole):
    rng = np.random.default_rng(0)
    table = rng.integers([50, 2, 5, 4, 4], size=(800, 5))
    answers, weights = rng.random(800) < 0.2 + 0.3 * table[:, 1], rng.uniform(500, 2500, 800)
    fitted = fl.FuzzyClassifier().fit(table, answers, weights.round() if whole else weights)
    assert 1 <= fitted.model_.n_rules <= 3


def test_a_chessboard_is_learnt():
    table = np.random.default_rng(0).random((4000, 2))
    colours = (4 * table).astype(int).sum(axis=1) % 2
    assert classifier(table, colours).score(table, colours) > 0.95


@pytest.mark.parametrize("seed", range(6))
def test_five_rows_of_noise_claim_no_small_error(seed):
    rng = np.random.default_rng(seed)
    table, target = rng.random((5, 4)), rng.normal(size=5)
    assert regressor(table, target).model_.scores["estimated_error"] > 0.05 * target.var()


def test_a_grid_of_27_classes_is_learnt():
    table = np.random.default_rng(0).random((3000, 3))
    labels = (3 * table).astype(int) @ [9, 3, 1]
    estimator = classifier(table[:1500], labels[:1500])
    assert estimator.model_.n_rules <= 3 * 27
    assert estimator.score(table[1500:], labels[1500:]) > 0.93


def test_forty_clusters_get_more_rules():
    table, labels = make_blobs(3000, 5, centers=40, random_state=0)
    estimator = classifier(table[:1500], labels[:1500])
    assert 24 < estimator.model_.n_rules <= 3 * 40
    assert estimator.score(table[1500:], labels[1500:]) > 0.93


def test_the_front_has_a_small_model_as_good_as_a_small_fit():
    errors = []
    for seed in range(10):  # either fit is unlucky one time in four
        table, target = make_friedman1(3000, noise=1, random_state=seed)
        for limit in (None, 3):
            model = fl.FuzzyRegressor(max_rules=limit).fit(table[:800], target[:800]).front_.best(3)
            errors.append(np.mean((model.predict(table[800:]) - target[800:]) ** 2))
    assert sum(errors[::2]) < 1.1 * sum(errors[1::2])


@pytest.mark.parametrize("n_outputs", [2, 6, 20])
def test_several_outputs_in_unlike_units_share_the_rules(n_outputs):
    def outputs(table):
        return pd.DataFrame(
            {f"out{k}": 10.0**k * (table["in0"] * (k - 2) + table["in1"]) for k in range(n_outputs)}
        )

    errors = regressor(X, outputs(X)).predict(X_TEST) - outputs(X_TEST)
    assert (errors.std() < 0.15 * outputs(X_TEST).std()).all()


@pytest.mark.parametrize("task", ESTIMATORS)
@pytest.mark.parametrize("shape", [(40, 4), (400, 6), (100, 150)])
def test_pure_noise_gives_a_constant_or_nearly(task, shape):
    rng = np.random.default_rng(0)
    target = as_task(pd.Series(rng.normal(size=shape[0])), task)
    assert ESTIMATORS[task]().fit(rng.random(shape), target).model_.n_rules <= 2


@pytest.mark.parametrize("task", ESTIMATORS)
def test_six_rows_with_a_plain_pattern_are_learnt(task):
    table, target = np.arange(6.0)[:, None], as_task(pd.Series(2 * np.arange(6.0)), task)
    assert ESTIMATORS[task](evaluations=60).fit(table, target).score(table, target) > 0.95
