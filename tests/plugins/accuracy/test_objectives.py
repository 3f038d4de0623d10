import numpy as np
import pytest
from sklearn import metrics

import fuzzylab as fl
from tests.model.strategies import random_model, random_rows

ROWS = random_rows(90)
WEIGHTS = np.linspace(0.2, 3, 90)
MODELS = [random_model(seed, 15) for seed in range(12)]


def measure(name, model, y):
    return fl.registry.get("objective", name)(fl.Candidate(model, model.encode(ROWS, y, WEIGHTS)))


@pytest.mark.parametrize("model", [m for m in MODELS if m.task == "regression"])
def test_errors_match_scikit_learn(model):
    predicted = model.predict(ROWS)
    y = np.random.default_rng(0).normal(3, 2, predicted.shape)
    mean = np.broadcast_to(np.average(y, 0, WEIGHTS), y.shape)
    mse = metrics.mean_squared_error(y, predicted, sample_weight=WEIGHTS)
    mae, spread = (
        metrics.mean_absolute_error(y, guess, sample_weight=WEIGHTS, multioutput="raw_values")
        for guess in (predicted, mean)
    )
    expected = {
        "mse": mse,
        "half_mse": mse / 2,
        "rmse": mse**0.5,
        "mae": mae.mean(),
        "rse": 1 - metrics.r2_score(y, predicted, sample_weight=WEIGHTS),
        "rae": (mae / spread).mean(),
    }
    assert {name: measure(name, model, y) for name in expected} == pytest.approx(expected, 1e-9)
    with pytest.raises(fl.errors.SettingError, match="'f_score' is for classification"):
        measure("f_score", model, y)


@pytest.mark.parametrize("model", [m for m in MODELS if m.task == "classification"])
def test_class_measures_match_scikit_learn(model):
    y, predicted = np.random.default_rng(0).choice(["a", "b", "c"], 90), model.predict(ROWS)
    correct = 100 * metrics.accuracy_score(y, predicted, sample_weight=WEIGHTS)
    expected = {
        "percent_correct": correct,
        "percent_wrong": 100 - correct,
        "f_score": metrics.f1_score(y, predicted, average="macro", sample_weight=WEIGHTS),
    }
    assert {name: measure(name, model, y) for name in expected} == pytest.approx(expected, 1e-9)
