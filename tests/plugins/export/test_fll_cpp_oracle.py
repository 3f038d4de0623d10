"""FLL exports, run by the C++ program that FUZZYLITE names (Debian: fuzzylite)."""

import os
import subprocess

import numpy as np
import pytest

import fuzzylab as fl
from tests.plugins.export import cases

pytestmark = pytest.mark.skipif("FUZZYLITE" not in os.environ, reason="FUZZYLITE is not set")


# Version 6 does not aggregate by term, and drops the tails of Gaussians below 1e-6.
BEYOND_IT = {"winner", "first order", "linear effects"}


@pytest.mark.parametrize("name", sorted(cases.HANDMADE.keys() - BEYOND_IT))
def test_every_kind_of_model_predicts_the_same(name, tmp_path):
    model = cases.HANDMADE[name]()
    X = cases.rows_for(model, 100, beyond=0.3)[2:]  # those two lie within its tolerance of a foot
    (tmp_path / "model.fll").write_text(fl.export(model, "fll"), encoding="utf-8")
    np.savetxt(tmp_path / "rows.fld", cases.coded(model, X))
    options = (
        "-i model.fll -d rows.fld -o out.fld -of fld -decimals 20 -dheader false -dinputs false"
    )
    subprocess.run([os.environ["FUZZYLITE"], *options.split()], cwd=tmp_path, check=True)
    cases.assert_same(model, X, np.loadtxt(tmp_path / "out.fld"), sampled_centroid=1e-5)
