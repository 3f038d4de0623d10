import io
import re
import signal

import numpy as np
import pandas as pd
import pytest

import fuzzylab as fl
from fuzzylab.cli import main
from fuzzylab.data.rows import held_out_rows
from tests.tables import as_task, mixed_table

X, y = mixed_table()
QUICK = "--algorithm eglfp --evaluations 300"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X.assign(out=y).to_csv("data.csv", index=False)

    def command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_fit_then_predict(run, tmp_path):
    status, text, _ = run(f"fit data.csv {QUICK} --max-rules 8 --out result")
    model, held = fl.load_model("result/model.json"), held_out_rows(X, y, 0.2, False, 0)
    rmse = np.sqrt(np.mean((model.predict(X[held]) - y[held]) ** 2))
    assert status == 0
    for expected in (
        "Task: regression",
        "<- chosen",
        str(model),
        f"RMSE {rmse:.4g}",
        "96 of the 120",
    ):
        assert expected in text
    assert (tmp_path / "result/report.html").exists()
    X.iloc[:, ::-1].to_csv("new.csv", index=False)
    predicted = pd.read_csv(io.StringIO(run("predict result/model.json new.csv")[1]))
    np.testing.assert_allclose(predicted["prediction"], model.predict(X))


def test_held_out_rows_play_no_part_and_no_model_is_overwritten(run):
    run(f"fit data.csv {QUICK}")
    held = held_out_rows(X, y, 0.2, False, 0)
    X.assign(in0=X["in0"].mask(held, 99), out=y.mask(held, -99)).to_csv("data.csv", index=False)
    run(f"fit data.csv {QUICK}")
    assert fl.load_model("fuzzylab-model") == fl.load_model("fuzzylab-model-2")


def test_classes_are_inferred_and_reported_one_by_one(run):
    X.assign(out=(as_task(y, "classification") == "yes") * 1).to_csv("data.csv", index=False)
    _, text, _ = run("fit data.csv --evaluations 200")
    assert "Task: classification" in text
    assert "precision" in text
    frame = pd.read_csv(io.StringIO(run("predict fuzzylab-model data.csv --probabilities")[1]))
    assert list(frame) == ["prediction", "probability_0", "probability_1"]
    assert set(frame["prediction"]) == {0, 1}


def test_a_stratified_split_keeps_a_row_of_every_class():
    labels = pd.Series(["a"] * 50 + ["b"] * 20 + list("cdefg"))
    held = held_out_rows(X[: len(labels)], labels, 0.2, True, 0)
    assert labels[held].value_counts().to_dict() == {"a": 10, "b": 4}


def test_settings_reach_the_algorithm(run):
    _, text, _ = run(
        f"fit data.csv {QUICK} --set max_labels=2 --set objectives=mae,rules --holdout 0"
    )
    assert "trained on all 120 rows" in text
    assert "mae" in fl.load_model("fuzzylab-model").scores
    assert fl.load_model("fuzzylab-model").provenance["settings"]["max_labels"] == 2


def test_ctrl_c_keeps_the_best_front_so_far(run):
    calls = []

    def interrupting(candidate):
        calls.append(1)
        if len(calls) == 200:
            signal.raise_signal(signal.SIGINT)
        return candidate.n_rules

    with fl.registry.temporary():
        fl.registry.register("objective", "size", interrupting)
        status, text, _ = run("fit data.csv --algorithm eglfp --set objectives=mse,size")
    assert (status, "interrupted" in text, len(calls) < 400) == (0, True, True)
    assert fl.load_model("fuzzylab-model").n_rules > 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "DATA"),
        ("fit absent.csv", "absent.csv"),
        ("fit few.csv", "Too few rows"),
        ("fit infinite.csv", "inf"),
        ("fit text.csv", "oops"),
        ("fit data.csv --target ot", "Did you mean 'out'"),
        ("fit data.csv --algorithm elgfp", "Did you mean 'eglfp'"),
        ("fit data.csv --max-rules many", "--max-rules"),
        ("fit data.csv --set colour", "NAME=VALUE"),
        ("fit data.csv --set seed=3", "no setting 'seed'"),
        ("fit data.csv --out data.csv", "Not a directory"),
        ("predict model.json narrow.csv", "in0"),
        ("predict damaged.json data.csv", "damaged"),
        ("predict model.json data.csv --out data.csv", "would replace the data"),
        ("fix", "invalid choice"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, tmp_path, line, cause):
    table = X.assign(out=y)
    table[1:4].to_csv("few.csv", index=False)
    table.assign(in0=table["in0"].mask(y.index == 5, np.inf)).to_csv("infinite.csv", index=False)
    table.assign(out=y.astype(object).mask(y.index == 5, "oops")).to_csv("text.csv", index=False)
    table.drop(columns="in0").to_csv("narrow.csv", index=False)
    fl.FuzzyRegressor("wang_mendel").fit(X, y).model_.save("model.json")
    (tmp_path / "damaged.json").write_text((tmp_path / "model.json").read_text()[:300])
    status, output, error = run(line)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_the_order_of_a_files_columns_changes_the_model_only_where_position_counts(run):
    backwards = X.columns[::-1]
    X[backwards].assign(out=y).to_csv("backwards.csv", index=False)
    texts = [run(f"fit {name}.csv {QUICK}")[1] for name in ("data", "backwards")]
    assert texts[0] == texts[1].replace("fuzzylab-model-2", "fuzzylab-model")
    first, second = fl.load_model("fuzzylab-model"), fl.load_model("fuzzylab-model-2")
    assert np.array_equal(first.predict(X), second.predict(X[backwards].to_numpy()))
    for model, columns in ((first, X.columns), (second, backwards)):
        exported = re.findall(r"InputVariable: (\w+)", fl.export(model, "fll"))
        assert exported == list(columns)
