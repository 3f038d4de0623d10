"""Running a study: only the runs that are not stored yet, each stored as it ends."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from fuzzylab.errors import check_n_jobs
from fuzzylab.experiments.cluster import cluster
from fuzzylab.experiments.datasets import DataSet
from fuzzylab.experiments.execution import Job, failure
from fuzzylab.experiments.fingerprints import digest, machine
from fuzzylab.experiments.folder import replace_outputs
from fuzzylab.experiments.outcomes import RESULTS_FILE
from fuzzylab.experiments.results import Results
from fuzzylab.experiments.store import Store
from fuzzylab.experiments.study import PathLike, Study, load_study
from fuzzylab.experiments.variants import Variant
from fuzzylab.experiments.workers import spread
from fuzzylab.search.provenance import versions
lazy from fuzzylab.experiments.report import report_files


@dataclass(frozen=True)
class _Run:
    data: DataSet
    fold: int
    seed: int
    variant: Variant
    key: str
    learner_key: str | None


def run_study(
    study: PathLike | Mapping[str, Any] | Study,
    out: PathLike | None = None,
    *,
    n_jobs: int | None = None,
    dask: str | None = None,
    data_folder: PathLike | None = None,
    report: bool = True,
    progress: bool = False,
) -> Results:
    """Run a study, or what is missing of it in the folder `out`.

    Args:
        study: a TOML file, a dict with the same keys, or what `load_study` returned.
        out: gets the runs, `results.json` and, with `report`, the tables, plots and report.
            Without it nothing is written and nothing is reused.
        n_jobs: joblib's number of workers; -1 is one a core.
        dask: the address of a Dask scheduler.
        data_folder: where `keel` data sets are found; by default, the one in FUZZYLAB_DATA.
        progress: show a bar on standard error, if that is a terminal.
    """
    check_n_jobs(n_jobs)
    study = load_study(study, data_folder)
    store = Store(None if out is None else Path(out))
    runs = list(_list_runs(study))
    missing = {run.key: run for run in runs if not store.has_succeeded(run.key)}
    reused = sum(run.key not in missing for run in runs)
    bar = tqdm(desc=study.title, total=len(missing), unit="run", disable=None if progress else True)
    with bar, cluster(dask):
        for key, outcome in _outcomes(missing, study, store, n_jobs):
            store.put(key, outcome)
            bar.update()
    results = Results(_description(study, runs), store, reused)
    if out is not None:
        files = report_files(results, {}) if report else {}
        replace_outputs(Path(out), {RESULTS_FILE: results.write_summary, **files}, study.inputs)
    return results


def _list_runs(study: Study) -> Iterator[_Run]:
    for data in study.data:
        for number, fold in enumerate(data.folds, 1):
            for seed in study.seeds:
                keys: dict[str, str] = {}
                for variant in study.variants:
                    learner_key = keys[variant.learner] if variant.selection else None
                    code = asdict(variant.by_task[data.task].fingerprint), versions()
                    inputs = fold.digest, data.task, seed, learner_key
                    keys[variant.name] = digest(code, inputs, variant.settings, study.keep_models)
                    yield _Run(data, number, seed, variant, keys[variant.name], learner_key)


def _outcomes(
    runs: dict[str, _Run], study: Study, store: Store, n_jobs: int | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The learners first. A selection then starts from its learner's stored model."""

    def job_of(key: str) -> Job:
        run = runs[key]
        payload, fingerprint = run.variant.by_task[run.data.task]
        start = None
        if run.learner_key:
            learnt = store.get(run.learner_key)
            start = learnt["models"][str(learnt["pick"])]
        split = run.data.folds[run.fold - 1].split()
        code = versions(), fingerprint.packages
        return Job(key, payload, run.data.task, split, run.seed, start, study.keep_models, *code)

    yield from spread((key for key, run in runs.items() if not run.learner_key), job_of, n_jobs)
    ready = []
    for key, run in runs.items():
        if run.learner_key and store.has_succeeded(run.learner_key):
            ready.append(key)
        elif run.learner_key:
            yield key, failure(f"{run.variant.learner} made no model to select rules from.")
    yield from spread(ready, job_of, n_jobs)


def _description(study: Study, runs: list[_Run]) -> dict[str, Any]:
    return {
        "title": study.title,
        "description": study.description,
        "versions": versions(),
        "machine": machine(),
        "analysis": study.analysis,
        "data": {
            data.name: {
                "task": data.task,
                "rows": len(data.folds[0].y),
                "inputs": data.folds[0].X.shape[1],
                "splitting": data.splitting,
                "folds": [fold.digest for fold in data.folds],
                "notices": data.notices,
            }
            for data in study.data
        },
        "seeds": study.seeds,
        "indices": study.indices,
        "algorithms": {
            variant.name: {
                "learner": variant.learner,
                "selection": variant.selection,
                "settings": variant.settings,
            }
            for variant in study.variants
        },
        "runs": [
            {
                "data": run.data.name,
                "algorithm": run.variant.name,
                "fold": run.fold,
                "seed": run.seed,
                "key": run.key,
            }
            for run in runs
        ],
    }
