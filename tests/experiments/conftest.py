import pytest

# An objective and an estimator that a test can edit, break, slow down or count.
PLUGIN = """
import os
import time
from pathlib import Path

import numpy as np
from sklearn.dummy import DummyRegressor

import fuzzylab as fl
from beside import POWER


def power_error(candidate):
    return float(np.mean(np.abs(candidate.y - candidate.predictions) ** POWER))


class Probe(DummyRegressor):
    def __init__(self, act="", log="", random_state=None):
        super().__init__()
        self.act, self.log, self.random_state = act, log, random_state

    def fit(self, X, y):
        if self.log:
            with Path(self.log).open("a") as file:
                file.write(f"{self.random_state}\\n")
        if self.act == "raise" and self.random_state == 1:
            raise KeyError("no luck")
        if self.act == "die" and self.random_state == 1:
            os._exit(1)
        while self.act == "hang" and self.random_state == 2 and os.environ.get("PROBE_HANGS"):
            time.sleep(0.1)
        return super().fit(X, y)


@fl.hookimpl
def fuzzylab_objectives():
    return {"power_error": power_error}
"""

STUDY = """
plugins = ["mine.py"]
data = ["table.csv"]
folds = 2
evaluations = 200

[[algorithms]]
algorithm = "eglfp"

[[algorithms]]
name = "mine"
algorithm = "eglfp"
options = { objectives = ["power_error", "rules"] }

[[algorithms]]
name = "tree"
estimator = "sklearn.tree.DecisionTreeRegressor"
options = { max_depth = 2 }
"""


def write_study(folder):
    (folder / "mine.py").write_text(PLUGIN)
    (folder / "beside.py").write_text("POWER = 1\n")
    rows = [f"{i % 7},{i * 13 % 11},{(i % 7) ** 2 + i * 13 % 11 + i % 3}" for i in range(60)]
    (folder / "table.csv").write_text("\n".join(["a,b,y", *rows]))
    (folder / "study.toml").write_text(STUDY)
    return folder / "study.toml"


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def probe(**options):
    return {"estimator": "mine.Probe", "options": options}


def probes(study, *algorithms, seeds=3):
    """A study of one split, in which a run is known by its seed."""
    return {
        "plugins": [study.with_name("mine.py")],
        "data": [str(study.with_name("table.csv"))],
        "test_share": 0.5,
        "seeds": seeds,
        "algorithms": list(algorithms),
    }
