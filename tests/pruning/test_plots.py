import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import fuzzylab as fl
from tests.pruning.models import random_case


@pytest.fixture(autouse=True)
def never_shown(monkeypatch):
    monkeypatch.setattr(pyplot, "show", lambda: pytest.fail("a plot called show"))
    yield
    pyplot.close("all")


def test_spectrum_and_quartiles_share_a_figure():
    left, right = Figure().subplots(1, 2)
    values = np.array([1.0, 9, 0, 8])
    assert fl.plots.plot_spectrum(values, [0, 1], ax=left) is left
    spectrum, kept, gap = left.lines
    assert spectrum.get_ydata().tolist() == [9, 8, 1, 0]
    assert kept.get_xdata().tolist() == [1, 3]
    assert gap.get_xdata()[0] == 2.5
    assert fl.plots.plot_quartiles(values, {"_a": [0, 1], r"$\no$": [2]}, ax=right) is right
    assert [bar.get_height() for bar in right.patches] == [1, 0, 1, 0, 0, 0, 0, 1]
    assert len(right.get_legend().get_texts()) == 3
    right.figure.draw_without_rendering()


@pytest.mark.parametrize("values", [[], [0.0, 0.0], [1.0, 0.0]])
def test_a_spectrum_without_much_in_it(values):
    ax = fl.plots.plot_spectrum(values, log=True)
    assert ax.lines[0].get_ydata().tolist() == values


def test_a_plane_for_each_pair_of_objectives():
    model, X, y = random_case()
    front = fl.select_rules(model, X, y, objectives=("mse", "rules", "rel_ra"), evaluations=100)
    planes = fl.plots.plot_planes(front)
    pairs = [(ax.get_ylabel(), ax.get_xlabel()) for ax in planes]
    assert pairs == [("mse", "rules"), ("mse", "rel_ra"), ("rules", "rel_ra")]
    assert list(planes[1].lines[0].get_xdata()) == [member.scores["rel_ra"] for member in front]
    single = Figure().subplots()
    assert fl.plots.plot_planes(front, ["mse", "conditions"], ax=single) is single
    with pytest.raises(ValueError, match="need 3 Axes"):
        fl.plots.plot_planes(front, ax=single)
