"""Run a study, or check that it gives its stored results."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from fuzzylab.common.files import refuse_to_replace
from fuzzylab.errors import DataError
lazy from fuzzylab.experiments import Results, Study, load_study, run_study
lazy from fuzzylab.experiments.checking import compare, read_stored, record_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "studies", nargs="+", type=Path, metavar="STUDY", help="a TOML file, or a folder of them"
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="for runs, tables, plots and report; a study resumes there (default: NAME-results)",
    )
    parser.add_argument(
        "--data", metavar="DIR", help="the folder of KEEL data sets (default: $FUZZYLAB_DATA)"
    )
    parser.add_argument(
        "--jobs", type=int, default=-1, metavar="N", help="worker processes (default: one a core)"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check",
        action="store_true",
        help="do every run again, write nothing, and compare with the results in --out, "
        "or else with those recorded beside the study",
    )
    mode.add_argument(
        "--record",
        action="store_true",
        help="record the results as NAME.results.json, beside the study",
    )
    mode.add_argument(
        "--compare",
        action="store_true",
        help="run or resume in --out as usual, then compare with the recorded results",
    )


def run(arguments: Namespace) -> int:
    """0 if all went well, 1 if a run failed or a result moved."""

    paths = [file for path in arguments.studies for file in _study_files(path)]
    studies = [load_study(path, arguments.data) for path in paths]
    own_folders = len(paths) > 1 or arguments.studies[0].is_dir()
    outs = [_out(path, arguments.out, own_folders) for path in paths]
    stored = [_stored(path, out, arguments) for path, out in zip(paths, outs, strict=True)]
    went_well = [
        _run_one(*one, arguments) for one in zip(studies, paths, outs, stored, strict=True)
    ]
    return 0 if all(went_well) else 1


def _study_files(path: Path) -> list[Path]:
    files = sorted(path.glob("*.toml")) if path.is_dir() else [path]
    if not files:
        raise DataError(f"{path} holds no study file (*.toml).")
    return files


def _out(study: Path, given: Path | None, own_folders: bool) -> Path:
    if given is None:
        return Path(f"{study.stem}-results")
    return given / study.stem if own_folders else given


def _stored(study: Path, out: Path, arguments: Namespace) -> dict[str, Any] | None:

    recorded = record_path(study)
    if arguments.check and (arguments.out or (out.is_dir() and not recorded.exists())):
        return read_stored(out)
    return read_stored(recorded) if arguments.check or arguments.compare else None


def _run_one(
    study: Study, path: Path, out: Path, stored: dict[str, Any] | None, arguments: Namespace
) -> bool:

    writes = not arguments.check and (arguments.out or not arguments.record)
    results = run_study(
        study, out if writes else None, n_jobs=arguments.jobs, dask=arguments.dask, progress=True
    )
    _print_outcome(results, out if writes else None)
    went_well = results.failures.empty
    if arguments.record and went_well:
        refuse_to_replace([record_path(path)], study.inputs)
        results.record(record_path(path))
        print(f"Recorded {record_path(path)}", flush=True)
    if stored is not None:
        check = compare(stored, results, study.tolerance)
        print(check, flush=True)
        went_well = check.passed
    return went_well


def _print_outcome(results: Results, out: Path | None) -> None:
    total, failures = len(results.about["runs"]), results.failures
    counts = f"{total} runs, {results.reused} already stored, {len(failures)} failed"
    print(f"{results.about['title']}: {counts}", flush=True)
    if out and len(results.runs):
        overview = results.analysis().overview()
        print(f"\n{overview.caption}\n{overview.cells.to_string(index=False)}\n")
    for run in failures.drop_duplicates(["data", "algorithm"]).itertuples():
        where = f"{run.algorithm} on {run.data}, fold {run.fold}, seed {run.seed}"
        print(f"Failed: {where}: {run.error}", file=sys.stderr)
    if out:
        print(f"Report: {out / 'report.html'}", flush=True)
