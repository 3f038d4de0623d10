"""The speed-ups against `eglfp`: `python -m tests.benchmarks.speedups [DATA_SET | scaling]...`."""

import sys
import time
import warnings

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.experiments.indicators import hypervolume
from tests.benchmarks.common import folds, show
from tests.benchmarks.eglfp import friedman

ALGORITHMS = ("eglfp", "eglfp_p1", "eglfp_p2_1", "eglfp_p2_2", "eglfp_fast")
DATA_SETS = ("pole", "compactiv", "california", "elevators")
SEEDS = 3


def timed_fit(algorithm, X, y, seed=0):
    start = time.perf_counter()
    front = fl.FuzzyRegressor(algorithm, random_state=seed).fit(X, y).front_
    return front, time.perf_counter() - start


def squared_error(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def against_eglfp(name):
    """Whole fits at the defaults. Seed k runs on fold k; the box is that of a study."""
    runs = []
    for seed, (X, y, X_test, y_test) in zip(range(SEEDS), folds(name), strict=False):
        constant = np.mean((y_test - y.mean()) ** 2)
        for algorithm in ALGORITHMS:
            front, seconds = timed_fit(algorithm, X, y, seed)
            reported = [model.scores["mse"] for model in front]
            np.testing.assert_allclose(reported, [squared_error(m, X, y) for m in front], 1e-9)
            points = [(m.n_rules, squared_error(m, X_test, y_test) / constant) for m in front]
            runs.append({"algorithm": algorithm, "s": seconds, "points": np.array(points)})
    size_limit = 1.1 * max(run["points"][:, 0].max() for run in runs)
    for run in runs:
        run["hypervolume"] = hypervolume(run.pop("points"), (size_limit, 1.0))
    means = pd.DataFrame(runs).groupby("algorithm", sort=False).mean()
    means["speed"] = means["s"].iloc[0] / means["s"]
    means["kept"] = means["hypervolume"] / means["hypervolume"].iloc[0]
    show(means.reset_index())


def scaling():
    """`eglfp_fast` on Friedman's problem with 10 inputs, at two sizes."""
    small, large = (timed_fit("eglfp_fast", *friedman(n, 10))[1] for n in (100_000, 1_000_000))
    show([{"100,000 rows s": small, "a million rows s": large, "ratio": large / small}])


if __name__ == "__main__":
    warnings.simplefilter("ignore", fl.errors.Notice)
    fl.FuzzyRegressor("eglfp_fast", evaluations=200).fit(*friedman(2000, 5))  # loads the kernels
    for part in sys.argv[1:] or (*DATA_SETS, "scaling"):
        print(f"\n{part}")
        scaling() if part == "scaling" else against_eglfp(part)
