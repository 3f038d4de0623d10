"""Studies: run a comparison from one file, analyse it, and check that it repeats."""

from fuzzylab.experiments import statistics
from fuzzylab.experiments.analysis import Analysis
from fuzzylab.experiments.checking import Check, check_study
from fuzzylab.experiments.results import Results, load_results
from fuzzylab.experiments.runner import run_study
from fuzzylab.experiments.study import Study, load_study

__all__ = [
    "Analysis",
    "Check",
    "Results",
    "Study",
    "check_study",
    "load_results",
    "load_study",
    "run_study",
    "statistics",
]
