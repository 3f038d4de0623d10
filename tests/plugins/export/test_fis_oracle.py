""".fis exports, run by the Octave that OCTAVE names, with fuzzy-logic-toolkit (`tox -e fis`)."""

import os
import re
import subprocess

import numpy as np
import pytest

import fuzzylab as fl
from tests.plugins.export import cases

pytestmark = pytest.mark.skipif("OCTAVE" not in os.environ, reason="run by tox -e fis")

SCRIPT = """
pkg load fuzzy-logic-toolkit
outputs = evalfis(load('rows.txt'), readfis('model.fis'), 5001);
dlmwrite('outputs.txt', outputs, ' ', 'precision', 17);
"""


def check(model, folder):
    X = cases.rows_for(model, int(np.clip(1000 // (model.n_conditions + 1), 8, 60)), beyond=0)
    text = fl.export(model, "fis")
    (folder / "model.fis").write_text(text, encoding="utf-8")
    for name, function in re.findall(r"save as (\S+) in your folder: (.*)", text):
        (folder / name).write_text(function + "\n")
    np.savetxt(folder / "rows.txt", cases.coded(model, X))
    command = [
        os.environ["OCTAVE"],
        "--no-gui",
        "--quiet",
        "--norc",
        "--no-history",
        "--eval",
        SCRIPT,
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    outputs = np.loadtxt(folder / "outputs.txt").reshape(len(X), -1)
    if model.adds_up and not model.schema.classes:  # as the file's notes ask
        outputs = outputs.clip(*np.transpose([output.limits for output in model.schema.outputs]))
    cases.assert_same(model, X, outputs, sampled_centroid=1e-3)


@pytest.mark.parametrize(
    "algorithm", [name for name, task in cases.ALGORITHMS if task == "regression"]
)
def test_every_regression_algorithm_predicts_the_same(algorithm, tmp_path):
    for model in cases.learnt_models(algorithm, "regression"):
        check(model, tmp_path)


@pytest.mark.parametrize("name", sorted(cases.HANDMADE.keys() - {"winner", "bounded difference"}))
def test_every_kind_of_model_predicts_the_same(name, tmp_path):
    check(cases.HANDMADE[name](), tmp_path)
