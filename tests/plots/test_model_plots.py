import re
from html import unescape
from io import StringIO

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix

import fuzzylab as fl
from fuzzylab.errors import SettingError
from tests import handmade
from tests.handmade import KINDS, ODD, random_model, random_rows, random_targets
from tests.tables import numeric_table


@pytest.fixture(autouse=True)
def never_shown(monkeypatch):
    monkeypatch.setattr(pyplot, "show", lambda *_: pytest.fail("a plot called show"))
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def front():
    return fl.evolve(fl.build_toolbox("eglfp", *numeric_table()), evaluations=300)


def drawn_texts(figure):
    """Each piece of text in the drawing. A formula would come out a letter at a time."""
    svg = StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return {unescape(text) for text in re.findall(r">([^<]+)</text>", svg.getvalue())}


@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_draws_into_the_axes_given_and_keeps_names_as_text(kind):
    model = random_model(kind, names=("a$b$_c", *ODD[:2], ODD[3]))
    X = random_rows(model)
    plots = [
        (fl.plots.plot_rules,),
        (fl.plots.plot_importance, X),
        (fl.plots.plot_predictions, X, random_targets(model, X)),
        (fl.plots.plot_response, "a$b$_c", X),
        (fl.plots.plot_response, [ODD[0], ODD[3]]),
        *[(fl.plots.plot_partition, "a$b$_c", X)] * (kind != "empty"),
    ]
    figure = Figure(figsize=(24, 10))
    for (plot, *arguments), ax in zip(plots, figure.subplots(2, 3).flat, strict=False):
        assert plot(model, *arguments, ax=ax) is ax
    assert not pyplot.get_fignums()
    expected = {"a$b$_c", ODD[0], ODD[3], *handmade.CATEGORIES, *model.schema.classes}
    if "a$b$_c" in model.partitions:
        expected.add("$low$")
    assert expected <= drawn_texts(figure)


@pytest.mark.filterwarnings("error:Glyph")
def test_a_sign_that_the_usual_font_lacks_is_taken_from_another():
    model = random_model("runs", names=("\N{SCRIPT SMALL G}", "b", "c", "d"))  # matplotlib has STIX
    fl.plots.plot_rules(model).figure.canvas.draw()
    with pytest.raises(UserWarning, match="Glyph"):
        pyplot.figure().suptitle(model.variables[0]).figure.canvas.draw()


def test_the_labels_drawn_are_the_models():
    model = random_model("mamdani")
    values = np.linspace(-3, 5, 50)
    lines = fl.plots.plot_partition(model, ODD[0], values).lines
    drawn = [np.interp(values, *line.get_data()) for line in lines]
    np.testing.assert_allclose(drawn, model.partitions[ODD[0]].memberships(values).T, atol=1e-12)


def test_a_response_is_the_mean_prediction_with_the_input_replaced():
    model = random_model("several")
    X = random_rows(model, 20)
    steps, means = fl.plots.plot_response(model, ODD[1], X, output="pi").lines[0].get_data()
    expected = [model.predict(X.assign(**{ODD[1]: step}))[:, 1].mean() for step in steps[::9]]
    np.testing.assert_allclose(means[::9], expected)


def test_a_surface_has_the_first_input_across():
    model = random_model("runs")
    surface = fl.plots.plot_response(model, [ODD[0], ODD[3]]).collections[0].get_array()
    row = pd.DataFrame([[5.0, 0.0, 0.0, handmade.CATEGORIES[2]]], columns=list(ODD))
    assert surface[2, -1] == pytest.approx(model.predict(row)[0])


def test_the_confusion_matrix_has_actual_classes_down():
    model = random_model("classes", n_rules=20)
    X = random_rows(model, 200)
    y = random_targets(model, X)
    counts = confusion_matrix(y, model.predict(X), labels=model.classes)
    texts = fl.plots.plot_predictions(model, X, y).texts
    shown = {text.get_position()[::-1]: int(text.get_text()) for text in texts}
    assert shown == {place: count for place, count in np.ndenumerate(counts) if count}


def test_the_front_shows_training_and_test_errors(front):
    training, test = numeric_table(), numeric_table(seed=1)
    lines = fl.plots.plot_front(front, training, test).lines
    for line, rows in zip(lines, (training, test), strict=False):
        expected = sorted((model.n_rules, model.score(*rows)["RMSE"]) for model in front)
        np.testing.assert_allclose(sorted(map(tuple, line.get_xydata())), expected)
    assert fl.plots.plot_front(front).get_ylabel() == "mse"


def test_convergence_follows_the_logbook(front):
    evaluations, errors = fl.plots.plot_convergence(front).lines[0].get_data()
    assert (evaluations[-1], errors[-1]) == (300, front.logbook[-1]["mse"])


def test_a_cut_rule_table_says_so():
    ax = fl.plots.plot_rules(random_model("runs", n_rules=30), max_rules=4)
    assert ax.get_xlabel() == "4 of 30 rules"


def test_a_long_cell_of_the_rules_loses_whole_items():
    shares = ", ".join(f"class{k} (25%)" for k in range(1, 5))
    factors = ", ".join(f"odds of class{k} x {k}.5" for k in range(1, 5))
    model = fl.parse_model(f"Start at {shares}.\nIF c is one of {{red}} THEN {factors}")
    assert "class4 x 4.5 …" in [text.get_text() for text in fl.plots.plot_rules(model).texts]


def test_a_wrong_column_is_refused_before_a_figure_opens():
    for plot in (fl.plots.plot_partition, fl.plots.plot_response):
        with pytest.raises(SettingError, match="Did you mean 'a\\$b_c'"):
            plot(random_model("runs"), "a$b_d")
    assert not pyplot.get_fignums()


def test_a_response_shows_a_gap_that_a_rule_asks_for():
    model = fl.parse_model(
        """Start at 1.
        IF x is missing THEN add 5
        IF x is high AND c is one of {a} THEN add 2
        IF c is missing THEN subtract 3
        x: low up to 0; high from 10"""
    )
    ax = fl.plots.plot_response(model, "x")
    assert [line.get_ydata()[-1] for line in ax.lines] == [3, 7]
    assert ax.get_xticklabels()[-1].get_text() == "missing"
    ax = fl.plots.plot_response(model, ["x", "c"])
    assert ax.collections[0].get_array()[:, -1].tolist() == [7, 4]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "missing"]
