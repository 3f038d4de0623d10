import os
import subprocess
import sys
import time

import joblib
import pytest

from fuzzylab.errors import SettingError
from fuzzylab.experiments import load_study, run_study, runner
from tests.experiments.conftest import edit, probe, probes


def test_two_workers_give_the_results_of_one(study):
    alone = run_study(study, n_jobs=1)
    assert len(alone.runs) == 6
    assert run_study(study, n_jobs=2).members.equals(alone.members)


def test_a_run_that_kills_its_worker_fails_alone(study):
    results = run_study(probes(study, probe(act="die"), seeds=2), n_jobs=2)
    assert results.runs["seed"].tolist() == [0]
    assert "worker process died" in results.failures["error"].item()


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
    ):
        yield cluster.scheduler_address


def test_dask_workers_need_neither_the_data_nor_the_plugin(study, scheduler, monkeypatch):
    loaded = load_study(study)
    expected = run_study(loaded)
    for name in ("mine.py", "beside.py", "table.csv"):
        study.with_name(name).unlink()
    assert run_study(loaded, dask=scheduler).members.equals(expected.members)
    monkeypatch.setitem(runner.versions(), "numpy", "0.1")
    refused = run_study(loaded, dask=scheduler).failures
    assert refused["error"].str.contains("another version of numpy").tolist() == [True] * 6


def test_a_run_that_kills_its_dask_worker_fails_alone(study, scheduler):
    with pytest.importorskip("distributed").Client(scheduler), joblib.parallel_config("dask"):
        results = run_study(probes(study, probe(act="die"), seeds=2))
    assert results.runs["seed"].tolist() == [0]
    assert "KilledWorker" in results.failures["traceback"].item()


def test_a_cluster_without_workers_is_named(study, monkeypatch):
    monkeypatch.setattr("fuzzylab.experiments.cluster._PATIENCE", 0.2)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        pytest.importorskip("distributed").LocalCluster(n_workers=0, **settings) as cluster,
        pytest.raises(SettingError, match="has no worker"),
    ):
        run_study(study, dask=cluster.scheduler_address)


def test_a_killed_study_resumes_without_repeating_or_losing_a_run(study):
    log, out = study.with_name("log"), study.with_name("out")
    edit(study, "folds = 2", "test_share = 0.5\nseeds = 4")
    edit(study, "sklearn.tree.DecisionTreeRegressor", "mine.Probe")
    edit(study, "max_depth = 2", f"act = 'hang', log = '{log}'")
    log.touch()
    command = [sys.executable, "-m", "fuzzylab", "experiment", study, "--out", out, "--jobs", "1"]
    with subprocess.Popen(command, env=os.environ | {"PROBE_HANGS": "1"}) as process:
        while process.poll() is None and "2" not in log.read_text():
            time.sleep(0.05)
        process.kill()
    resumed = run_study(study, out, report=False)
    assert resumed.reused == 8
    assert log.read_text().split() == ["0", "1", "2", "2", "3"]
    assert resumed.members.equals(run_study(study).members)
