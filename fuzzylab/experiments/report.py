"""The tables, the plots and the HTML report of a study."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from fuzzylab.common.escaping import csv_text
from fuzzylab.experiments import plots
from fuzzylab.experiments.analysis import Analysis, Comparison, higher_is_better
from fuzzylab.experiments.outcomes import Outcomes
from fuzzylab.experiments.tables import ResultTable, format_value
from fuzzylab.report.pages import figure_bytes, render_page

_TESTED = {
    "test_error": "Test error of the pick",
    "size": "Size of the pick",
    "test_hypervolume": "Hypervolume on test rows",
    "train_hypervolume": "Hypervolume on training rows",
    "test_coverage": "Coverage on test rows",
    "train_coverage": "Coverage on training rows",
    "seconds": "Seconds a run",
}
_ONLY_LISTED = {
    "train_error": "Training error of the pick",
    "test_accuracy": "Test accuracy of the pick",
    "test_f_score": "Test macro F-score of the pick",
}


class _Files(dict[str, str | bytes]):
    """The content of each file of the report, by its path in the output folder."""

    def add_table(self, name: str, table: ResultTable) -> ResultTable:
        texts = {"csv": table.to_csv(), "md": table.to_markdown(), "tex": table.to_latex()}
        self.update({f"tables/{_file_name(name)}.{kind}": text for kind, text in texts.items()})
        return table

    def add_figure(self, name: str, figure: Figure) -> bytes:
        stem = f"plots/{_file_name(name)}"
        while f"{stem}.svg" in self:  # names that differ only in letter case or signs
            stem += "_"
        self[f"{stem}.svg"] = svg = figure_bytes(figure)
        figure.set_layout_engine("none")  # keeps the layout just made, which is half of the work
        self[f"{stem}.pdf"] = figure_bytes(figure, "pdf")
        return svg


def report_files(results: Outcomes, settings: dict[str, Any]) -> dict[str, str | bytes]:
    """The content of each file, by its path in the output folder."""
    files = _Files()
    findings = (
        _findings(results, Analysis(results, **settings), files) if len(results.runs) else None
    )
    about = results.about
    files["report.html"] = render_page(
        "experiments/report.html",
        about["title"],
        about=about,
        setup=_setup(about),
        failures=results.failures.to_dict("records"),
        notices=results.notices,
        findings=findings,
    )
    return files


def _findings(results: Outcomes, analysis: Analysis, files: _Files) -> dict[str, Any]:
    files["tables/runs.csv"] = csv_text(analysis.runs)
    files["tables/members.csv"] = csv_text(analysis.members)
    logged = {f"log_{name}": f"Logbook mean of {name}" for name in analysis.settings.logbook}
    measures = [
        _measure(analysis, name, heading, files)
        for name, heading in (_TESTED | _ONLY_LISTED | logged).items()
        if name in analysis.runs and analysis.runs[name].notna().any()
    ]
    has_fronts = analysis.members["size"].notna().any()
    return {
        "settings": analysis.settings,
        "errors": dict.fromkeys(analysis.error_name(data) for data, _ in analysis.problems),
        "overview": files.add_table("overview", analysis.overview()),
        "measures": measures,
        "not_logged": [
            name for name in analysis.settings.logbook if f"log_{name}" not in analysis.runs
        ],
        "points": files.add_table("points", _points(analysis, results.about["indices"])),
        "fronts": list(_fronts(analysis, files)) if has_fronts else [],
        "time": files.add_figure("time-coverage", _time_figure(analysis)) if has_fronts else None,
    }


def _measure(analysis: Analysis, name: str, heading: str, files: _Files) -> dict[str, Any]:
    best = None if name.startswith("log_") else "max" if higher_is_better(name) else "min"
    means = ResultTable(heading, analysis.table(name).reset_index(allow_duplicates=True), best)
    part = {"name": name, "table": files.add_table(name, means), "tests": None}
    if name in _TESTED and (comparison := analysis.compare(name)):
        part["tests"] = _tests(comparison, name, analysis.settings.alpha, files)
    return part


def _tests(comparison: Comparison, name: str, alpha: float, files: _Files) -> dict[str, Any]:
    test, heading = comparison.friedman, _TESTED[name]
    numbers = {
        comparison.unit: test.n_rows,
        "Friedman chi-square": test.chi_square,
        "p of Friedman": test.p_value,
        "Iman-Davenport F": test.iman_davenport,
        "p of Iman-Davenport": test.iman_davenport_p_value,
    }
    control = f"{comparison.control} (rank {format_value(test.ranks[comparison.control])})"
    tables = {
        "friedman": ResultTable(f"{heading}: Friedman's test", pd.DataFrame([numbers])),
        "holm": ResultTable(f"{heading}: Holm's test against {control}", comparison.holm),
        "wilcoxon": ResultTable(f"{heading}: Wilcoxon's test of each pair", comparison.wilcoxon),
    }
    figure = Figure((8, 1.1 + 0.2 * len(test.ranks)), layout="constrained")
    plots.plot_critical_difference(test, alpha, figure.subplots())
    return {
        "comparison": comparison,
        "differ": test.iman_davenport_p_value <= alpha,
        "tables": [files.add_table(f"{name}-{kind}", table) for kind, table in tables.items()],
        "diagram": files.add_figure(f"ranks-{name}", figure),
    }


def _points(analysis: Analysis, indices: list[str]) -> ResultTable:
    points = analysis.points()
    learner = ["learner"] if analysis.settings.compare == "selections" else []
    scores = [name for name in points.select_dtypes("number") if name.startswith("score_")]
    columns = [analysis.settings.size, "train_error", "test_error", *indices, *scores]
    groups = points.groupby(["data", *learner, "algorithm", "point"], sort=False)
    means = groups[[name for name in dict.fromkeys(columns) if name in points]].mean()
    return ResultTable("Three points of each front", means.reset_index())


def _panels(analysis: Analysis) -> tuple[Figure, Any]:
    figure = Figure((10.5, max(3.6, 0.8 + 0.22 * len(analysis.algorithms))), layout="constrained")
    return figure, zip(("train", "test"), figure.subplots(1, 2), strict=True)


def _fronts(analysis: Analysis, files: _Files) -> Iterator[tuple[str, bytes]]:
    for data, learner in analysis.problems:
        figure, panels = _panels(analysis)
        for rows, ax in panels:
            plots.plot_fronts(analysis, data, rows, learner=learner, legend=rows == "test", ax=ax)
        name = f"{data} {learner}".strip()
        yield name, files.add_figure(f"fronts-{name}", figure)


def _time_figure(analysis: Analysis) -> Figure:
    figure, panels = _panels(analysis)
    for rows, ax in panels:
        plots.plot_time_against_coverage(analysis, rows, legend=rows == "test", ax=ax)
    return figure


def _setup(about: dict[str, Any]) -> dict[str, pd.DataFrame]:
    data = [
        (
            name,
            facts["task"],
            facts["splitting"],
            len(facts["folds"]),
            facts["rows"],
            facts["inputs"],
        )
        for name, facts in about["data"].items()
    ]
    algorithms = [
        (name, ", ".join(f"{key} = {value}" for key, value in facts["settings"].items()))
        for name, facts in about["algorithms"].items()
    ]
    return {
        "data": pd.DataFrame(
            data, columns=["data", "task", "split", "folds run", "rows", "inputs"]
        ),
        "algorithms": pd.DataFrame(algorithms, columns=["algorithm", "settings"]),
    }


def _file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text.lower())[:60]
