"""Comparing a study's results with stored ones, and saying what differs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.errors import DataError
from fuzzylab.experiments.allowance import ERRORS, excesses, run_name
from fuzzylab.experiments.outcomes import KIND, RESULTS_FILE, RUN
from fuzzylab.experiments.results import Results
from fuzzylab.experiments.runner import run_study
from fuzzylab.experiments.store import read_document
from fuzzylab.experiments.study import PathLike, Study, load_study

_NUMBERS = ("models", "rules", *ERRORS, "constant_error")
_PARTS = {"versions", "machine", "data", "seeds", "indices", "algorithms", "runs"}
_MOST_LINES = 8

Run = tuple[Any, ...]


@dataclass(frozen=True)
class Check:
    """`differences` has sentences under data, settings, versions, machine and numbers."""

    passed: bool
    verdict: str
    differences: dict[str, list[str]]

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = [f"{'PASSED' if self.passed else 'FAILED'}: {self.verdict}"]
        for kind, found in self.differences.items():
            lines += [f"  {kind}: {sentence}" for sentence in found[:_MOST_LINES]]
            if len(found) > _MOST_LINES:
                lines.append(f"  {kind}: and {len(found) - _MOST_LINES} more")
        return "\n".join(lines)


def record_path(study: PathLike) -> Path:
    """Where the results of a study file are recorded: NAME.results.json, beside it."""
    return Path(study).with_suffix(f".{RESULTS_FILE}")


def read_stored(stored: PathLike) -> dict[str, Any]:
    """The summary in a recorded file, or in a study's output folder."""
    path = Path(stored) / RESULTS_FILE if Path(stored).is_dir() else Path(stored)
    if not path.exists():
        raise DataError(f"There are no stored results at {path}: run or record the study first.")
    summary = read_document(path, KIND)
    if missing := _PARTS - summary.keys():
        raise DataError(f"{path} is damaged: it has no {min(missing)!r}.")
    return summary


def check_study(
    study: PathLike | Mapping[str, Any] | Study,
    stored: PathLike | None = None,
    *,
    data_folder: PathLike | None = None,
    **running: Any,
) -> Check:
    """Do every run again and compare it with `stored`, by default the file beside the study.

    Nothing is written. Other keywords are those of `run_study`.
    """
    study = load_study(study, data_folder)
    if stored is None and study.path is None:
        raise DataError("A study without a file has nothing recorded beside it: name `stored`.")
    summary = read_stored(stored or record_path(study.path or ""))
    return compare(summary, run_study(study, **running), study.tolerance)


def compare(stored: dict[str, Any], results: Results, tolerance: float) -> Check:
    """Judge `results` against a stored summary."""
    now = results.summary()
    before, after = _by_run(stored), _by_run(now)
    moved = [run for run in after if run in before and after[run] != before[run]]
    found = {
        "data": list(
            _changes(_facts(stored, "data", "task", "folds"), _facts(now, "data", "task", "folds"))
        ),
        "settings": list(_changes(_settings(stored), _settings(now))),
        "versions": list(_changes(stored["versions"], now["versions"])),
        "machine": list(_changes(stored["machine"], now["machine"])),
        "numbers": [f"{run_name(run)}: {_movement(before[run], after[run])}" for run in moved],
    }
    found["numbers"] += [f"{run_name(run)}: not stored" for run in after if run not in before]
    found["numbers"] += [f"{run_name(run)}: no longer run" for run in before if run not in after]
    old, new = (summary["versions"] | {"fuzzylab": None} for summary in (stored, now))
    other_platform = found["machine"] or old != new
    # The hash covers every number of a run, so where it holds the stored numbers were edited.
    edited = any(before[run].get("hash") == after[run].get("hash") for run in moved)
    passed = False
    if found["data"] or found["settings"] or before.keys() != after.keys():
        verdict = "the stored results are those of other data or settings."
    elif len(results.failures) or any("error" in run for run in before.values()):
        verdict = "some runs failed, now or when the results were stored."
    elif not moved:
        passed, verdict = True, f"all {len(after)} runs give the stored numbers."
    elif edited or not other_platform:
        verdict = f"{len(moved)} of {len(after)} runs give other numbers."
    else:
        classified = [name for name, data in now["data"].items() if data["task"] == CLASSIFICATION]
        beyond = list(excesses(_frame(before), _frame(after), classified, tolerance))
        passed, found["numbers"] = not beyond, beyond or found["numbers"]
        verdict = (
            f"on other versions or another machine, {len(moved)} of {len(after)} runs give other "
            f"numbers, {'within' if passed else 'beyond'} the allowance."
        )
    return Check(passed, verdict, {kind: lines for kind, lines in found.items() if lines})


def _by_run(summary: dict[str, Any]) -> dict[Run, dict[str, Any]]:
    return {
        tuple(run.get(name) for name in RUN): {
            name: run[name] for name in (*_NUMBERS, "hash", "error") if name in run
        }
        for run in summary["runs"]
    }


def _facts(summary: dict[str, Any], part: str, *names: str) -> dict[str, Any]:
    return {key: {name: facts[name] for name in names} for key, facts in summary[part].items()}


def _settings(summary: dict[str, Any]) -> dict[str, Any]:
    algorithms = {name: entry["settings"] for name, entry in summary["algorithms"].items()}
    return {"seeds": summary["seeds"], "indices": summary["indices"], "algorithm": algorithms}


def _changes(before: dict[str, Any], after: dict[str, Any], place: str = "") -> Iterator[str]:
    for key in before | after:
        old, new, name = before.get(key), after.get(key), f"{place} {key}".strip()
        if key not in before or key not in after:
            yield f"{name} is {'new' if key in after else 'gone'}"
        elif isinstance(old, dict) and isinstance(new, dict):
            yield from _changes(old, new, name)
        elif old != new and key == "folds":
            yield f"{place} has other rows, or other folds"
        elif old != new:
            yield f"{name} was {old!r}, is {new!r}"


def _movement(before: dict[str, Any], after: dict[str, Any]) -> str:
    if "error" in after or "error" in before:
        return f"failed: {after['error']}" if "error" in after else "had failed"
    old, new = [{name: run.get(name) for name in _NUMBERS} for run in (before, after)]
    return "; ".join(_changes(old, new)) or "other members or scores on the front"


def _frame(runs: dict[Run, dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(runs, orient="index").rename_axis(RUN)
