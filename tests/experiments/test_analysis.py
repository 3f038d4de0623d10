import re

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from fuzzylab.cli import main
from fuzzylab.experiments import load_results, plots, run_study
from fuzzylab.experiments.tables import ResultTable
from tests.experiments.conftest import edit, probe, probes

ODD_NAME = r"_=$\x{<b>&|$"


def tree(depth, **more):
    estimator = "sklearn.tree.DecisionTreeRegressor"
    return {
        "name": f"depth {depth}",
        "estimator": estimator,
        "options": {"max_depth": depth},
    } | more


@pytest.fixture(scope="module")
def results():
    data = [{"generate": f"friedman{k}", "rows": 120} for k in (1, 2, 3)]
    algorithms = [tree(1, name=ODD_NAME), tree(3), "eglfp", "sklearn.linear_model.Ridge"]
    return run_study({"data": data, "algorithms": algorithms, "folds": 2, "evaluations": 200})


def test_indicators_of_a_run_follow_their_definitions(results):
    analysis = results.analysis(size_limit=10)
    runs = analysis.runs.query("data == 'friedman2' and fold == 2").set_index("algorithm")
    stump = runs.loc[ODD_NAME]
    height = 1 - stump["test_mse"] / stump["constant_test_mse"]
    assert stump["test_hypervolume"] == pytest.approx((1 - 2 / 10) * height)
    members = analysis.fronts("friedman2", fold=2).dropna(subset="rules")
    for rows in ("train", "test"):
        joint = members[["rules", f"{rows}_mse"]].to_numpy()
        own = joint[members["algorithm"] == "eglfp"]
        beaten = [any((p <= q).all() and (p < q).any() for p in joint) for q in own]
        assert runs.loc["eglfp", f"{rows}_coverage"] == pytest.approx(np.mean(beaten))
    assert runs.loc["Ridge", ["size", "test_coverage"]].isna().all()


def test_ranks_follow_the_direction_of_each_measure(results):
    analysis = results.analysis(control="eglfp")
    for measure, ascending in [("test_error", True), ("test_hypervolume", False)]:
        comparison = analysis.compare(measure)
        expected = analysis.table(measure).rank(axis=1, ascending=ascending).mean().dropna()
        assert comparison.friedman.ranks.to_dict() == expected.to_dict()
        assert (comparison.unit, comparison.control) == ("data sets", "eglfp")


def test_a_mean_that_lacks_a_run_is_empty(study):
    analysis = run_study(probes(study, probe(act="raise"), tree(1), tree(2))).analysis()
    assert analysis.table("test_error").isna().to_numpy().tolist() == [[True, False, False]]
    comparison = analysis.compare("test_error")
    assert (comparison.unit, len(comparison.friedman.ranks)) == ("runs", 2)


def test_selections_are_compared_within_each_learner():
    learners = [{"name": f"best {n}", "algorithm": "wang_mendel", "max_rules": n} for n in (6, 12)]
    study = {"data": ["diabetes"], "folds": 2, "algorithms": learners, "selections": ["forward"]}
    analysis = run_study(study).analysis(compare="selections")
    sizes = analysis.table("size").loc["diabetes"]
    assert sizes["whole model"].to_dict() == {"best 6": 6, "best 12": 12}
    assert analysis.compare("size").friedman.n_rows == 2
    assert len(analysis.points()) == 3 * len(analysis.runs)


def test_plots_draw_into_given_axes(results):
    analysis = results.analysis()
    figure, (left, right) = pyplot.subplots(1, 2)
    assert plots.plot_fronts(analysis, "friedman1", ax=left) is left
    assert plots.plot_time_against_coverage(analysis, ax=right) is right
    figure.canvas.draw()
    assert len(left.get_legend().get_texts()) == 4
    assert len(right.get_legend().get_texts()) == 3
    pyplot.close(figure)


def test_the_report_stands_alone_and_keeps_names_as_text(results, tmp_path):
    page = results.write_report(tmp_path).read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;" in page
    assert set(re.findall(r'(?:src|href)="(#|\w+)', page)) == {"#", "data"}
    assert page.count("<img") == len(list(tmp_path.glob("plots/*.pdf"))) == 3 + 1 + 7
    written = pd.read_csv(tmp_path / "tables" / "test_error.csv", index_col="data")
    pd.testing.assert_frame_equal(written, results.analysis().table("test_error"))


def test_a_study_whose_runs_all_fail_reports_them_and_no_old_table(study, capsys):
    out = study.with_name("out")
    run_study(probes(study, probe(), seeds=1), out)
    (out / "tables" / "own.txt").touch()
    study.write_text("plugins = ['mine.py']\ndata = ['table.csv']\nseeds = [1]\n")
    edit(study, "seeds", "algorithms = [{estimator = 'mine.Probe', options.act = 'raise'}]\nseeds")
    assert main(["experiment", str(study), "--out", str(out), "--jobs", "1"]) == 1
    assert "Probe on table, fold 1, seed 1: KeyError" in capsys.readouterr().err
    assert "5 of 5 runs failed" in (out / "report.html").read_text(encoding="utf-8")
    assert [path.name for path in out.glob("tables/*")] == ["own.txt"]
    assert len(load_results(out).failures) == 5


def test_a_table_in_three_formats():
    frame = pd.DataFrame({"data": ["=a_1"], "x": [12345.678], "y": [0.123456], "z": [np.nan]})
    table = ResultTable("5% off", frame, best="min")
    assert table.to_csv() == "data,x,y,z\n'=a_1,12345.678,0.123456,\n"
    assert table.to_markdown().splitlines()[2] == r"| =a\_1 | 12346 | **0.1235** | n/a |"
    assert r"=a\_1 & 12346 & \textbf{0.1235} & n/a \\" in table.to_latex()
    assert r"\caption{5\% off}" in table.to_latex()
