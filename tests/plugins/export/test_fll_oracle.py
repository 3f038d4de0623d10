"""FLL exports, run by pyfuzzylite in the Python that FUZZYLITE_PYTHON names (`tox -e fll`)."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import fuzzylab as fl
from tests.plugins.export import cases

pytestmark = pytest.mark.skipif("FUZZYLITE_PYTHON" not in os.environ, reason="run by tox -e fll")


def check(model):
    X = cases.rows_for(model, 400, beyond=0.3)
    done = subprocess.run(
        [os.environ["FUZZYLITE_PYTHON"], Path(__file__).with_name("run_fuzzylite.py")],
        input=json.dumps([fl.export(model, "fll"), cases.coded(model, X).tolist()]),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    cases.assert_same(model, X, json.loads(done.stdout), sampled_centroid=1e-5)


@pytest.mark.parametrize(("algorithm", "task"), cases.ALGORITHMS)
def test_every_algorithm_predicts_the_same(algorithm, task):
    for model in cases.learnt_models(algorithm, task):
        check(model)


@pytest.mark.parametrize("name", cases.HANDMADE)
def test_every_kind_of_model_predicts_the_same(name):
    check(cases.HANDMADE[name]())
