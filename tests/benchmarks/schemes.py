"""MOEA/D and NSGA-III against NSGA-II in `eglfp`, at the same budget.

python -m tests.benchmarks.schemes [two | three]
"""

import sys
import time

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.experiments.indicators import hypervolume
from tests.benchmarks.common import folder_of, folds, show

SCHEMES = {"nsga2": {}, "moead": {"loop": "moead"}, "nsga3": {"select": "nsga3"}}
DATA_SETS = ("ele-1", "dee", "ele-2", "concrete", "treasury", "newthyroid", "wine")
SIZES = {"two": ("rules",), "three": ("rules", "variables")}
SEEDS = 5


def held_out_points(scheme, task, split, sizes, seed):
    """Each member's sizes, and its test error over that of the model without rules."""
    X, y, X_test, y_test = split
    of_numbers = task == "regression"
    objectives = ("mse" if of_numbers else "f_score", *sizes)
    start = time.process_time()
    options = {"objectives": objectives, "random_state": seed, **SCHEMES[scheme]}
    front = fl.evolve(fl.build_toolbox("eglfp", X, y, task, **options))
    seconds = time.process_time() - start

    def error(model):
        scores = model.score(X_test, y_test)
        return scores["RMSE"] ** 2 if of_numbers else 1 - scores["macro F1"]

    constant = error(front[0].subset([]))
    points = [[*(getattr(m, f"n_{s}") for s in sizes), error(m) / constant] for m in front]
    return np.array(points), seconds


def against_nsga2(name, sizes):
    """Seed k runs on fold k. The box ends at 1.1 times the largest model, as in a study."""
    runs = [
        (scheme, *held_out_points(scheme, folder_of(name).parent.name, split, sizes, seed))
        for seed, split in zip(range(SEEDS), folds(name), strict=False)
        for scheme in SCHEMES
    ]
    corner = [*(1.1 * np.vstack([points for _, points, _ in runs]).max(axis=0)[:-1]), 1.0]
    table = pd.DataFrame(
        {"scheme": scheme, "hypervolume": hypervolume(points, corner), "s": seconds}
        for scheme, points, seconds in runs
    )
    means = table.groupby("scheme", sort=False).mean()
    shares = (means / means.iloc[0])[1:]
    times = shares["s"].add_suffix(" time")
    return {"set": name, "nsga2": means["hypervolume"].iloc[0], **shares["hypervolume"], **times}


if __name__ == "__main__":
    for part in sys.argv[1:] or SIZES:
        print(f"\n{part} objectives: NSGA-II's hypervolume, and the others' as a share of it")
        show([against_nsga2(name, SIZES[part]) for name in DATA_SETS])
