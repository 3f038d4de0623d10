"""The curves of a classifier, and residuals."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics

import fuzzylab as fl
from fuzzylab.data.curves import Sweep, calibration
from fuzzylab.errors import ModelError

X = pd.DataFrame({"x": np.random.default_rng(0).integers(0, 11, 300)})
Y = pd.Series(np.where(np.random.default_rng(1).random(300) < X["x"] / 14, "yes", "no"), name="y")
LABELS = "\nx: low up to 0; high from 10"
MODEL = fl.parse_model(
    "Start with y at no (90%), yes (10%).\nIF x is high THEN odds of yes x 20" + LABELS, X, Y
)


def axes():
    return Figure().add_subplot()


def test_areas_are_those_of_scikit_learn_with_ties():
    chances, actual = MODEL.predict_proba(X)[:, 1], (Y == "yes").to_numpy()
    sweep = Sweep.of(chances, actual)
    assert_allclose(sweep.auc, metrics.roc_auc_score(actual, chances))
    assert_allclose(sweep.average_precision, metrics.average_precision_score(actual, chances))


def test_calibration_keeps_equal_chances_together():
    found = calibration(np.repeat([0.2, 0.9], [30, 10]), np.arange(40) % 4 == 0, 4)
    assert_allclose(found[:2], [[0.2, 0.9], [8 / 30, 0.2]])
    assert_allclose(found[2:, 0], binomtest(8, 30).proportion_ci(method="wilson"), atol=1e-4)


def test_the_dot_stands_at_the_threshold():
    model = MODEL.with_threshold(0.2)
    (quiet, false), (missed, hits) = metrics.confusion_matrix(Y, model.predict(X))
    roc = fl.plots.plot_roc(model, X, Y, ax=axes())
    assert_allclose(roc.lines[1].get_xydata(), [[false / (false + quiet), hits / (hits + missed)]])
    curve = fl.plots.plot_precision_recall(model, X, Y, ax=axes())
    assert_allclose(curve.lines[1].get_xydata(), [[hits / (hits + missed), hits / (hits + false)]])
    other = fl.plots.plot_calibration(model, X, Y, output="no", ax=axes())
    assert_allclose(other.lines[-1].get_xdata(), 0.8)


def test_residuals_show_the_interval_and_each_task_refuses_the_other():
    y = X["x"] + np.tile([-1.0, 1.0], 150)
    text = "Start at 0.\nIF x is high THEN add 10" + LABELS
    model = fl.parse_model(text, X, y.rename("y")).with_interval(X, y)
    ax = fl.plots.plot_residuals(model, X, y, ax=axes())
    assert_allclose(ax.lines[0].get_ydata(), y - X["x"])
    assert_allclose(ax.patches[0].get_height(), 2)
    with pytest.raises(ModelError, match="plot_residuals"):
        fl.plots.plot_roc(model, X, y)
    with pytest.raises(ModelError, match="plot_calibration"):
        fl.plots.plot_residuals(MODEL, X, Y)
