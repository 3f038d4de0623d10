"""A study's results: what it measured, with the analysis and the report."""

import os
from pathlib import Path
from typing import Any

from fuzzylab.experiments.analysis import Analysis
from fuzzylab.experiments.folder import replace_outputs
from fuzzylab.experiments.outcomes import KIND, RESULTS_FILE, Outcomes
from fuzzylab.experiments.store import Store, read_document
lazy from fuzzylab.experiments.report import report_files


class Results(Outcomes):
    """The runs of a study: `runs`, `members`, `failures`, each run's `model` and `logbook`."""

    def analysis(self, **settings: Any) -> Analysis:
        """Indicators and tests. Keywords replace those of the study's `[analysis]`."""
        return Analysis(self, **settings)

    def write_report(self, out: str | os.PathLike[str], **settings: Any) -> Path:
        """Write `tables/`, `plots/` and `report.html` into `out`; return the report's path."""
        replace_outputs(Path(out), report_files(self, settings), {})
        return Path(out, "report.html")


def load_results(out: str | os.PathLike[str]) -> Results:
    """The results that a study last wrote into `out`. Nothing is run, no plugin file either."""
    return Results(read_document(Path(out) / RESULTS_FILE, KIND), Store(Path(out)))
