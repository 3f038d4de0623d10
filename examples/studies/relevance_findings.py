"""The findings of relevance.toml: python relevance_findings.py RESULTS [STUDY]

Prints three tables, and writes the planes and quartiles of one run into RESULTS/plots.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import gmean

import fuzzylab as fl
from fuzzylab.kit import by_rank, kept_by_quartile, mean_errors

MEASURES = ("svd", "pqr", "ols")
TRIAL = ["data", "learner", "fold", "seed"]
WHOLE = "whole model"


def against_controls(analysis, points):
    """Mean hypervolumes. Then the data sets on which a selection beats its control, and Wilcoxon's
    p: by test hypervolume, and by the test error of the most accurate model.
    """
    train, test = (analysis.table(f"{rows}_hypervolume") for rows in ("train", "test"))
    table = pd.DataFrame({"training": train.mean(), "test": test.mean()}).drop(WHOLE)
    fittest = points[points["point"] == "most accurate"]
    losses = {
        "volume": -test.groupby("data").mean(),
        "error": np.log(fittest.pivot_table("test_error", "data", "algorithm", gmean)),
    }
    for name in table.index if len(losses["volume"]) > 1 else ():
        control = "ols control" if name == "default" else f"{name.split()[0]} control"
        for kind, by_data in losses.items() if name != control else ():
            pair = fl.experiments.statistics.wilcoxon(by_data[[name, control]]).iloc[0]
            table.loc[name, [f"{kind} wins", f"{kind} p"]] = pair["wins"], pair["p"]
    return table


def three_points(points):
    """Geometric means of the test error and of the rules, each over the whole model's."""
    whole = points[points["algorithm"] == WHOLE].groupby(TRIAL)[["test_error", "rules"]].first()
    shares = points.join(whole.add_suffix("_whole"), on=TRIAL)
    for column in whole:
        shares[column] /= shares[f"{column}_whole"]
    means = shares.groupby(["algorithm", "point"], sort=False)[list(whole)].agg(gmean)
    return means.unstack(sort=False).drop(WHOLE)


def kept_rules(points, results, study):
    """The most accurate models: the share of each quarter of the ranking that they keep, how many
    keep a rule of the lowest and drop one of the highest, and the test error of as many rules from
    the top of the ranking, over theirs.
    """
    folds = {data.name: data.folds for data in study.data}
    fittest = points[(points["point"] == "most accurate") & (points["algorithm"] != WHOLE)]
    lines = []
    for (data, learner, fold, seed), members in fittest.groupby(TRIAL):
        model, rows = results.model(data, learner, fold, seed), folds[data][fold - 1].split()
        for measure in MEASURES:
            values = fl.relevance(model, rows.X_train, rows.y_train, measure)
            sizes = kept_by_quartile(values, range(model.n_rules))
            for member in members.itertuples():
                if member.algorithm.split()[0] not in (measure, "default"):
                    continue
                shares = kept_by_quartile(values, member.kept_rules) / np.maximum(sizes, 1)
                head = model.subset(by_rank(values)[: member.rules])
                error = mean_errors(head.predict(rows.X_test), rows.y_test.to_numpy())
                name = f"{measure} {member.algorithm.split()[-1]}"
                lines.append(
                    (name, *shares, shares[3] > 0 and shares[0] < 1, error / member.test_mse)
                )
    columns = ["highest", "second", "third", "lowest", "both", "top of the ranking"]
    frame = pd.DataFrame(lines, columns=["selection", *columns])
    means = dict.fromkeys(columns[:-1], "mean") | {columns[-1]: gmean}
    return frame.groupby("selection", sort=False).agg(means)


def plot_one_run(study, results, path):
    """The last data set's first fold and learner, searched again under pqr and RelRA."""
    data, learner = study.data[-1], study.variants[0].name
    model, (X, y, *_) = results.model(data.name, learner), data.folds[0].split()
    front = fl.select_rules(model, X, y, objectives=("mse", "rules", "rel_ra"))
    values, kept = fl.relevance(model, X, y), front.best().provenance["kept_rules"]
    figure = Figure((12, 7), layout="constrained")
    top, bottom = figure.subfigures(2)
    fl.plots.plot_planes(front, ax=top.subplots(1, 3))
    left, right = bottom.subplots(1, 2)
    fl.plots.plot_spectrum(values, kept, ax=left)
    fl.plots.plot_quartiles(values, kept, ax=right)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)


def main(out, source=None):
    results = fl.experiments.load_results(out)
    study = fl.experiments.load_study(source or Path(__file__).with_name("relevance.toml"))
    analysis = results.analysis()
    points = analysis.points()
    tables = {
        against_controls: against_controls(analysis, points),
        three_points: three_points(pd.concat([points, analysis.runs.assign(point="pick")])),
        kept_rules: kept_rules(points, results, study),
    }
    for maker, table in tables.items():
        print(" ".join(maker.__doc__.split()), table.round(3).to_string(), sep="\n", end="\n\n")
    plot_one_run(study, results, Path(out, "plots", "relevance.svg"))


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
