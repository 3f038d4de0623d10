"""How long commands take to start, with a warm cache and with none.

python -m tests.benchmarks.startup [warm] [cold]
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from sklearn.datasets import load_diabetes

from tests.benchmarks.common import best_time, show

FUZZYLAB = [sys.executable, "-m", "fuzzylab"]
BASELINE = """import numba, numpy, pandas

@numba.njit(cache=True)
def total(values):
    return values.sum()

total(numpy.ones(3))"""
FIRST_RUNS = (
    "fit --sample diabetes",
    "fit --sample wine",
    "fit --sample diabetes --algorithm eglfp",
    "fit --sample wine --algorithm ishibuchi_ga",
)


def run(command, folder, **environment):
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )


def warm(folder):
    X, _ = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    X[:10].to_csv(folder / "ten.csv", index=False)
    (folder / "baseline.py").write_text(BASELINE)
    run([*FUZZYLAB, "fit", "--sample", "diabetes"], folder)
    commands = {
        "pandas and one cached kernel": [sys.executable, "baseline.py"],
        "predict": [*FUZZYLAB, "predict", "fuzzylab-model", "ten.csv"],
        "fit": [*FUZZYLAB, "fit", "--sample", "diabetes"],
        "--help": [*FUZZYLAB, "--help"],
    }
    seconds = {name: best_time(partial(run, line, folder), 7) for name, line in commands.items()}
    baseline = next(iter(seconds.values()))
    show([{"run": name, "seconds": s, "ratio": s / baseline} for name, s in seconds.items()])


def cold(folder):
    def first_run(line):
        cache = tempfile.mkdtemp(dir=folder)
        return best_time(partial(run, FUZZYLAB + line.split(), folder, NUMBA_CACHE_DIR=cache), 1)

    show([{"first run": line, "seconds": first_run(line)} for line in FIRST_RUNS])


if __name__ == "__main__":
    for part in sys.argv[1:] or ["warm", "cold"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"warm": warm, "cold": cold}[part](Path(scratch))
