import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.model_selection import cross_val_score

import fuzzylab as fl
from fuzzylab.testing import check_component

OURS = [
    ("encoding", "quantile_partitions"),
    ("operator", "recount"),
    ("objective", "tail_error"),
    ("relevance", "support"),
    ("algorithm", "quantile_search"),
]
X, y = make_friedman1(400, 5, random_state=0)


@pytest.mark.parametrize(("kind", "name"), OURS)
def test_contract(kind, name):
    assert fl.registry.origin(kind, name) == "sample"
    check_component(kind, name)


def test_support_adds_up_to_one():
    model = fl.FuzzyRegressor("wang_mendel").fit(X, y).model_
    assert np.sum(fl.relevance(model, X, y, measure="support")) == pytest.approx(1)


def test_in_worker_processes():
    estimator = fl.FuzzyRegressor("quantile_search", evaluations=500)
    assert cross_val_score(estimator, X, y, cv=2, n_jobs=2, error_score="raise").min() > 0.2


def test_from_the_command_line(tmp_path):
    def fuzzylab(line):
        command = [sys.executable, "-m", "fuzzylab", *line.split()]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    assert "recount [sample]: Mutation of label counts" in fuzzylab("plugins operator")
    fit = "fit --sample diabetes --algorithm quantile_search --set objectives=tail_error,rules"
    assert "tail_error" in fuzzylab(fit)
    assert "Saved" in fuzzylab("prune fuzzylab-model --sample diabetes --measure support")
